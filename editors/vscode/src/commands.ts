/** The commands that ask the server something and show its answer. A code lens supplies their place. */

import * as path from "node:path";
import * as vscode from "vscode";
import { chooseLog } from "./logs";
import { drawingPage, explanationPage } from "./page";
import { type Panel, svgOf } from "./panel";
import type { Commands, LogQuestion, Place } from "./protocol";
import type { Ask } from "./server";
import { NO_SOURCE, type Sources } from "./sources";
import type { ViewKind, Views } from "./views";

export interface Tools {
  ask: Ask;
  sources: Sources;
  views: Views;
  panel: Panel;
  memory: vscode.Memento;
}

export type Command = (tools: Tools, place?: Place) => Promise<unknown>;

const MATCHER: ViewKind = { title: "Matcher", language: "tablegen-matcher" };
const CHANGES: ViewKind = { title: "Changes", language: "diff" };
const RECORDS: ViewKind = { title: "Records", language: "tablegen-records" };
const SKIPPED: ViewKind = { title: "Skipped Patterns", language: "plaintext" };
const VERDICT: ViewKind = { title: "Why Not", language: "selection-dag" };
const LINKED_LOG: ViewKind = { title: "Linked Log", language: "selection-dag" };
const FOUND: ViewKind = { title: "Found", language: "tablegen-records" };
const SEARCHES = [
  { search: "encoding", label: "Instructions with an encoding", example: "0x00b50533, or 33 05 b5 00" },
  { search: "mnemonic", label: "Instructions with a mnemonic", example: "add, or vadd.*" },
  { search: "dag", label: "Patterns that select a dag", example: "(add x, (shl y, c))" },
  { search: "unselected", label: "Instructions that no pattern selects", example: "" },
];
const CHOSEN_ROOTS = "chosenRoots";

export const COMMANDS: Record<string, Command> = {
  previewMatcher,
  previewFileMatcher: ({ sources, views }) => views.follow(MATCHER, "previewMatcher", sources.file()),
  matcherChanges: ({ sources, views }, place = sources.file()) => views.follow(CHANGES, "matcherChanges", place),
  changesSince,
  showRecords: ({ sources, views }, place = sources.cursor()) => views.follow(RECORDS, "showRecords", place),
  skippedPatterns: ({ sources, views }, place = sources.file()) => views.follow(SKIPPED, "skippedPatterns", place),
  drawPattern: async ({ ask, sources, panel }, place = sources.cursor()) =>
    panel.show("Pattern", drawingPage(await svgOf(await ask("drawPattern", place)))),
  find,
  generateMatcher,
  explainSelection: aboutLog(explainSelection),
  whyNotPattern: (tools, place = tools.sources.cursor()) => aboutLog(whyNotPattern)(tools, place),
  annotateLog: aboutLog(annotateLog),
  drawDag: aboutLog(drawDag),
  chooseRoot,
};

/** Tells a new server the roots that were chosen in this workspace. One that is gone by now is refused. */
export async function restoreRoots({ ask, memory }: Tools): Promise<void> {
  const chosen = memory.get<Record<string, string>>(CHOSEN_ROOTS, {});
  await Promise.allSettled(Object.entries(chosen).map(([uri, root]) => ask("chooseRoot", { uri, root })));
}

/** Where the cursor is on no pattern, the file is previewed. */
async function previewMatcher({ sources, views }: Tools, place = sources.cursor()): Promise<void> {
  const report = await views.follow(MATCHER, "previewMatcher", place);
  if (report.links.length === 0) {
    await views.follow(MATCHER, "previewMatcher", { uri: place.uri });
  }
}

async function changesSince({ sources, views }: Tools, place = sources.file()): Promise<void> {
  const against = await vscode.window.showInputBox({ prompt: "A git revision, or a folder", value: "HEAD" });
  if (against) {
    await views.follow(CHANGES, "matcherChanges", { ...place, against });
  }
}

async function find({ ask, sources, views }: Tools, place = sources.file()): Promise<void> {
  const choice = await vscode.window.showQuickPick(SEARCHES, { placeHolder: "Find…" });
  if (!choice) {
    return;
  }
  const { search: kind, label: title, example: placeHolder } = choice;
  const query = placeHolder ? await vscode.window.showInputBox({ title, placeHolder }) : "";
  if (query !== undefined) {
    await views.show(FOUND, place, await askWithProgress(ask, "Searching", "find", { ...place, kind, query }));
  }
}

async function generateMatcher({ ask, sources, memory }: Tools, place = sources.file()): Promise<void> {
  const { current: root } = await ask("listRoots", place);
  const { dir, name } = path.parse(root);
  const lastOutput = `output:${root}`;
  const file = await vscode.window.showSaveDialog({
    title: "Generate Matcher",
    defaultUri: vscode.Uri.file(memory.get(lastOutput, path.join(dir, `${name}GenDAGISel.inc`))),
  });
  if (!file) {
    return;
  }
  await memory.update(lastOutput, file.fsPath);
  const { patterns } = await askWithProgress(ask, `Generating the matcher of ${name}`, "generateMatcher", {
    uri: place.uri,
    output: file.fsPath,
  });
  void vscode.window
    .showInformationMessage(`Wrote the matcher, with ${patterns} patterns.`, "Open")
    .then((choice) => choice && vscode.window.showTextDocument(file));
}

async function chooseRoot({ ask, sources, memory }: Tools, place = sources.file()): Promise<void> {
  const { current, roots } = await ask("listRoots", place);
  const choices = roots.map((root) => ({
    label: path.basename(root),
    description: root === current ? "current" : undefined,
    detail: vscode.workspace.asRelativePath(root),
    root,
  }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Analyse this file as part of…" });
  if (choice) {
    await ask("chooseRoot", { uri: place.uri, root: choice.root });
    await memory.update(CHOSEN_ROOTS, { ...memory.get(CHOSEN_ROOTS, {}), [place.uri]: choice.root });
  }
}

/** Without a place, the log says which target it is of. */
function aboutLog(answer: (tools: Tools, question: LogQuestion) => Promise<void>): Command {
  return async (tools, place) => {
    const log = await chooseLog();
    if (log === undefined) {
      return;
    }
    const { uri } = place ?? (await tools.ask("targetOfLog", { log, uris: tools.sources.uris() }));
    if (uri === null) {
      throw new Error(NO_SOURCE);
    }
    const settings = vscode.workspace.getConfiguration("tablegen", vscode.Uri.parse(uri));
    await answer(tools, { ...place, uri, log, features: settings.get<string[]>("subtargetFeatures") ?? undefined });
  };
}

async function explainSelection({ ask, panel }: Tools, question: LogQuestion): Promise<void> {
  const explanation = await askWithProgress(ask, "Explaining the selection", "explainSelection", question);
  panel.show(`Selection (${explanation.target})`, explanationPage(explanation, await svgOf(explanation)));
}

async function whyNotPattern({ ask, views }: Tools, question: LogQuestion): Promise<void> {
  await views.show(VERDICT, question, await askWithProgress(ask, "Trying the pattern", "whyNotPattern", question));
}

async function annotateLog({ ask, views }: Tools, question: LogQuestion): Promise<void> {
  const report = await askWithProgress(ask, "Linking the log", "annotateLog", question);
  for (const warning of report.warnings) {
    void vscode.window.showWarningMessage(warning);
  }
  await views.show(LINKED_LOG, question, report);
}

async function drawDag({ ask, panel }: Tools, question: LogQuestion): Promise<void> {
  let drawing = await ask("drawDag", question);
  if (drawing.available.length > 1) {
    const choices = drawing.available.map((dag) => ({ label: dag.stage, description: dag.block, dag }));
    const choice = await vscode.window.showQuickPick(choices, { placeHolder: "Which DAG?", matchOnDescription: true });
    if (!choice) {
      return;
    }
    drawing = await ask("drawDag", { ...question, ...choice.dag });
  }
  panel.show("DAG", drawingPage(await svgOf(drawing)));
}

async function askWithProgress<Name extends keyof Commands>(
  ask: Ask,
  title: string,
  name: Name,
  argument: Commands[Name][0],
): Promise<Commands[Name][1]> {
  const options = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
  return vscode.window.withProgress(options, (_progress, token) =>
    ask(name, argument, token).catch((error) => {
      throw token.isCancellationRequested ? new vscode.CancellationError() : error;
    }),
  );
}

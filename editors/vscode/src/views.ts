/** Read-only documents beside the source that show the server's reports, follow edits and link back. */

import * as path from "node:path";
import * as vscode from "vscode";
import { anchorsOf } from "./anchors";
import { remember } from "./memory";
import type { Commands, Place, Report } from "./protocol";
import type { Ask } from "./server";
import { fileOf, isSource, type Sources } from "./sources";
import { type Mark, ontoText, trackMarks } from "./tracking";

export const VIEW_SCHEME = "tablegen-view";
const REVEAL_COMMAND = "tablegen.reveal";
const OPEN_VIEWS = "openViews";
const PAUSE_MILLISECONDS = 250;
const NOT_ASKED: Report = { text: "// Loading…\n", links: [] };

export interface ViewKind {
  title: string;
  language: string;
}

type LiveCommand = "previewMatcher" | "matcherChanges" | "showRecords" | "skippedPatterns";

/** It is plain data, so that it outlasts the window. */
interface View {
  kind: ViewKind;
  source: string;
  /** What is asked again after each edit. */
  question?: { command: LiveCommand; against?: string };
  /** The place that is asked about, unless that is the whole file. */
  cursor: Mark[];
  report: Report;
  /** Where each link of the report leads by now. */
  targets: Mark[];
  /** The count of edits when it last asked. An answer to an earlier question is dropped. */
  edits: number;
}

export class Views implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  private readonly views = new Map<string, View>();
  private readonly unanswered = new Set<View>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private edits = 0;
  private pause: NodeJS.Timeout | undefined;
  private isRestored = false;

  constructor(
    private readonly ask: Ask,
    private readonly sources: Sources,
    private readonly memory: vscode.Memento,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: VIEW_SCHEME }, this),
      vscode.commands.registerCommand(REVEAL_COMMAND, (view: string, link: number) => {
        const target = this.views.get(Buffer.from(view, "hex").toString())?.targets[link];
        return target && this.sources.reveal(target);
      }),
      vscode.workspace.onDidChangeTextDocument((event) => this.track(event)),
      vscode.workspace.onDidSaveTextDocument((document) => isSource(document) && this.noteEdit()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshSoon()),
      vscode.window.tabGroups.onDidChangeTabs(() => this.refreshSoon()),
      { dispose: () => clearTimeout(this.pause) },
    );
  }

  /** Opens the views that the window had when it was last loaded. */
  async restore(): Promise<void> {
    for (const { column, ...view } of this.memory.get<(View & { column: number })[]>(OPEN_VIEWS, [])) {
      await this.open({ ...view, edits: -1 }, column);
    }
    this.isRestored = true;
  }

  /** Shows a report that stays as it is. */
  show(kind: ViewKind, { uri: source }: Place, report: Report): Promise<void> {
    return this.open({ kind, source, cursor: [], report, targets: targetsOf(report), edits: this.edits });
  }

  /** Shows the answer to a question, and keeps it current. */
  async follow<Name extends LiveCommand>(kind: ViewKind, command: Name, argument: Commands[Name][0]): Promise<Report> {
    const { uri: source, position, ...rest } = argument;
    const view: View = {
      kind,
      source,
      question: { command, ...rest },
      cursor: position ? [cursorMark(source, position)] : [],
      report: NOT_ASKED,
      targets: [],
      edits: this.edits,
    };
    this.unanswered.add(view);
    view.report = await this.load(view).finally(() => this.unanswered.delete(view));
    view.targets = targetsOf(view.report);
    await this.open(view);
    return view.report;
  }

  /** The sources have changed, in an editor or on disk. */
  noteEdit(): void {
    this.edits += 1;
    this.refreshSoon();
  }

  sourceOf(document: vscode.TextDocument): string | undefined {
    return this.views.get(document.uri.toString())?.source;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.views.get(uri.toString())?.report.text ?? "Run the command again to fill this view.";
  }

  /** A link to the file itself would open it on top of the view, and at the line that it had. */
  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const { text = "", links = [] } = this.views.get(document.uri.toString())?.report ?? {};
    const lines = text.split("\n");
    // The editor decodes a command's arguments more than once, which would change a URI among them.
    const view = Buffer.from(document.uri.toString()).toString("hex");
    return links.flatMap((link, index) => {
      const query = encodeURIComponent(JSON.stringify([view, index]));
      const target = vscode.Uri.from({ scheme: "command", path: REVEAL_COMMAND, query });
      const tooltip = `Go to ${nameOf(link.location.uri)}`;
      return anchorsOf(link, lines).map(({ line, start, end }) => ({
        range: new vscode.Range(line, start, line, end),
        target,
        tooltip,
      }));
    });
  }

  /** Each source has one view of a kind, which is reused. */
  private async open(view: View, column = vscode.ViewColumn.Beside): Promise<void> {
    const uri = uriOf(view);
    this.views.set(uri.toString(), view);
    this.changed.fire(uri);
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      view.kind.language,
    );
    const viewColumn = editorOf(view)?.viewColumn ?? column;
    await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true, preview: false });
    await this.save();
    this.refreshSoon();
  }

  private async load({ source, question, cursor, report }: View): Promise<Report> {
    if (!question) {
      return report;
    }
    return this.ask(question.command, { uri: source, position: cursor[0]?.position, against: question.against });
  }

  private track({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!isSource(document) || contentChanges.length === 0) {
      return;
    }
    for (const view of [...this.views.values(), ...this.unanswered]) {
      view.cursor = trackMarks(view.cursor, document.uri.toString(), contentChanges);
      view.targets = trackMarks(view.targets, document.uri.toString(), contentChanges);
    }
    this.noteEdit();
  }

  private refreshSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      for (const view of this.views.values()) {
        if (view.question && view.edits !== this.edits && editorOf(view)) {
          void this.refresh(view);
        }
      }
      void this.save();
    }, PAUSE_MILLISECONDS);
  }

  private async refresh(view: View): Promise<void> {
    const edits = this.edits;
    view.edits = edits;
    const report = await this.load(view).catch((error: Error) => ({ text: `// ${error.message}\n`, links: [] }));
    if (edits === view.edits) {
      view.report = report;
      view.targets = targetsOf(report);
      this.changed.fire(uriOf(view));
    }
  }

  private async save(): Promise<void> {
    if (!this.isRestored) {
      return;
    }
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    const open = tabs.flatMap((tab) => {
      const view = this.views.get(String(fileOf(tab)));
      const askedAgain = view?.question ? { report: NOT_ASKED, targets: [] } : {};
      return view ? { ...view, ...askedAgain, column: tab.group.viewColumn } : [];
    });
    await remember(this.memory, OPEN_VIEWS, open);
  }
}

function uriOf({ kind, source }: View): vscode.Uri {
  return vscode.Uri.from({ scheme: VIEW_SCHEME, path: `/${kind.title} (${nameOf(source)})`, query: source });
}

function nameOf(uri: string): string {
  return path.posix.basename(vscode.Uri.parse(uri).path);
}

function editorOf(view: View): vscode.TextEditor | undefined {
  return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uriOf(view).toString());
}

function cursorMark(source: string, position: Mark["position"]): Mark {
  const uri = vscode.Uri.parse(source).toString();
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri);
  const text = document?.getText(new vscode.Range(position.line, 0, position.line + 1, 0));
  return { uri, position: ontoText(position, text ?? "") };
}

function targetsOf({ links }: Report): Mark[] {
  return links.map(({ location }) => ({
    uri: vscode.Uri.parse(location.uri).toString(),
    position: location.range.start,
  }));
}

/** Gets the `llc` log that a command is about. */

import * as vscode from "vscode";
import { chosenPart, isLogName, looksLikeLog } from "./logText";
import { isSource, tabbedFiles } from "./sources";
import { VIEW_SCHEME } from "./views";

/** Takes the active log, or what is selected of it, and otherwise asks. Undefined if the user backs out. */
export async function chooseLog(): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor && isLog(editor.document)) {
    const { document, selection } = editor;
    return chosenPart(document.getText(), document.offsetAt(selection.start), document.offsetAt(selection.end));
  }
  const choice = await vscode.window.showQuickPick(
    [
      ...openLogs().map((uri) => ({
        label: `$(output) ${vscode.workspace.asRelativePath(uri)}`,
        read: () => read(uri),
      })),
      { label: "$(clippy) Clipboard", read: () => vscode.env.clipboard.readText() },
      { label: "$(file) Log File…", read: readLogFile },
    ],
    { placeHolder: "Where is the “Cannot select” message or the -debug-only=isel log?" },
  );
  return choice?.read();
}

/** A tab that has not been shown since the window was loaded has no document yet. */
function openLogs(): vscode.Uri[] {
  const known = vscode.workspace.textDocuments.filter(isLog).map((document) => document.uri.toString());
  return tabbedFiles().filter((uri) => isLogName(uri.path) || known.includes(uri.toString()));
}

function isLog(document: vscode.TextDocument): boolean {
  if (document.uri.scheme === VIEW_SCHEME || isSource(document)) {
    return false;
  }
  return document.languageId === "selection-dag" || isLogName(document.uri.path) || looksLikeLog(document.getText());
}

async function readLogFile(): Promise<string | undefined> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Log of llc" })) ?? [];
  return file && read(file);
}

async function read(uri: vscode.Uri): Promise<string> {
  return (await vscode.workspace.openTextDocument(uri)).getText();
}

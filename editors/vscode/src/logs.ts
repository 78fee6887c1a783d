/** Gets the `llc` log that a command is about. */

import * as vscode from "vscode";
import { isSource } from "./sources";
import { VIEW_SCHEME } from "./views";

/** Takes the selected text or the open log, and otherwise asks. Undefined if the user backs out. */
export async function chooseLog(): Promise<string | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor && !editor.selection.isEmpty && !isSource(editor.document)) {
    return editor.document.getText(editor.selection);
  }
  if (editor && isLog(editor.document)) {
    return editor.document.getText();
  }
  const openLogs = vscode.workspace.textDocuments.filter(isLog);
  const choice = await vscode.window.showQuickPick(
    [
      ...openLogs.map((document) => ({
        label: `$(output) ${vscode.workspace.asRelativePath(document.uri)}`,
        read: async () => document.getText(),
      })),
      { label: "$(clippy) Clipboard", read: () => vscode.env.clipboard.readText() },
      { label: "$(file) Log File…", read: readLogFile },
    ],
    { placeHolder: "Where is the “Cannot select” message or the -debug-only=isel log?" },
  );
  return choice?.read();
}

function isLog(document: vscode.TextDocument): boolean {
  return document.languageId === "selection-dag" && document.uri.scheme !== VIEW_SCHEME;
}

async function readLogFile(): Promise<string | undefined> {
  const [file] = (await vscode.window.showOpenDialog({ title: "Log of llc" })) ?? [];
  return file && (await vscode.workspace.openTextDocument(file)).getText();
}

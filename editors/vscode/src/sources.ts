/** Finds the `.td` file that a command is about, and opens sources. */

import * as vscode from "vscode";
import type { Place } from "./protocol";

export const REVEAL_COMMAND = "tablegen.reveal";
export const SOURCES = ["file", "untitled"].map((scheme) => ({ language: "tablegen", scheme }));

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export class Sources implements vscode.Disposable {
  private latest: vscode.TextEditor | undefined;
  private readonly listeners = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(() => this.editor()),
    vscode.commands.registerCommand(REVEAL_COMMAND, (uri: string, line: number) =>
      this.reveal(vscode.Uri.parse(uri), line),
    ),
  );

  constructor() {
    this.editor();
  }

  /** The active `.td` editor or, from a log or a view, the one that was active last. */
  editor(): vscode.TextEditor | undefined {
    const active = vscode.window.activeTextEditor;
    if (active && isSource(active.document)) {
      this.latest = active;
    }
    return this.latest ?? vscode.window.visibleTextEditors.find((editor) => isSource(editor.document));
  }

  file(): Place {
    return { uri: this.requireEditor().document.uri.toString() };
  }

  cursor(): Place {
    const { line, character } = this.requireEditor().selection.active;
    return { ...this.file(), position: { line, character } };
  }

  /** Opens a source in the column where sources are read, so that it doesn't cover the view that led to it. */
  async reveal(file: vscode.Uri, line: number): Promise<void> {
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    const viewColumn = this.editor()?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(file, { selection, viewColumn });
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private requireEditor(): vscode.TextEditor {
    const editor = this.editor();
    if (!editor) {
      throw new Error("Open a .td file of the target first.");
    }
    return editor;
  }
}

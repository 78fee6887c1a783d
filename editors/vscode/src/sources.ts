/** Finds the `.td` file that a command is about, and opens sources. */

import * as vscode from "vscode";
import type { Place } from "./protocol";
import type { Mark } from "./tracking";

export const SOURCES = ["file", "untitled"].map((scheme) => ({ language: "tablegen", scheme }));
export const NO_SOURCE = "Open a .td file of the target first.";

export function isSource(document: vscode.TextDocument): boolean {
  return vscode.languages.match(SOURCES, document) > 0;
}

export function fileOf({ input }: vscode.Tab): vscode.Uri | undefined {
  if (input instanceof vscode.TabInputTextDiff) {
    return input.modified;
  }
  return input instanceof vscode.TabInputText ? input.uri : undefined;
}

/** Returns the file of each tab, once. */
export function tabbedFiles(): vscode.Uri[] {
  const files = vscode.window.tabGroups.all.flatMap((group) => group.tabs.flatMap((tab) => fileOf(tab) ?? []));
  return [...new Map(files.map((file) => [file.toString(), file])).values()];
}

export class Sources implements vscode.Disposable {
  private latest: vscode.TextEditor | undefined;
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => this.editor());

  constructor() {
    this.editor();
  }

  /** The active `.td` editor or, from a log or a view, the one that was active last and is still open. */
  editor(): vscode.TextEditor | undefined {
    const active = vscode.window.activeTextEditor;
    if (active && isSource(active.document)) {
      this.latest = active;
    } else if (!tabbedFiles().some((file) => file.toString() === this.latest?.document.uri.toString())) {
      this.latest = undefined;
    }
    return this.latest ?? vscode.window.visibleTextEditors.find((editor) => isSource(editor.document));
  }

  /** Returns the open `.td` files, likeliest first. A tab may have no editor and no document yet. */
  uris(): string[] {
    const tabbed = tabbedFiles().filter((file) => file.scheme === "file" && file.path.endsWith(".td"));
    return [...new Set([this.editor()?.document.uri ?? [], tabbed].flat().map(String))];
  }

  file(): Place {
    const [uri] = this.uris();
    if (!uri) {
      throw new Error(NO_SOURCE);
    }
    return { uri };
  }

  cursor(): Place {
    const cursor = this.editor()?.selection.active;
    return { ...this.file(), position: cursor && { line: cursor.line, character: cursor.character } };
  }

  /** Opens a source in the column where sources are read, so that it doesn't cover the view that led to it. */
  async reveal({ uri, position }: Mark): Promise<void> {
    const selection = new vscode.Range(position.line, 0, position.line, 0);
    const viewColumn = this.editor()?.viewColumn ?? vscode.ViewColumn.One;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { selection, viewColumn });
  }

  dispose(): void {
    this.listener.dispose();
  }
}

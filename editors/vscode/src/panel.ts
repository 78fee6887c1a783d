/** The webview that shows drawings. */

import { instance as loadGraphviz } from "@viz-js/viz";
import * as vscode from "vscode";
import { type Page, wholeDocument } from "./page";
import type { Drawing } from "./protocol";
import type { Sources } from "./sources";

/** Lays the drawing out here, where the server found no Graphviz. */
export async function svgOf({ dot, svg }: Drawing): Promise<string> {
  return svg ?? (dot && (await loadGraphviz()).renderString(dot, { format: "svg" }));
}

export class Panel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private page: Page | undefined;

  constructor(
    private readonly media: vscode.Uri,
    private readonly sources: Sources,
  ) {}

  show(title: string, page: Page): void {
    this.panel ??= this.create(title);
    const { webview } = this.panel;
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.media, name)).toString();
    this.page = page;
    this.panel.title = title;
    webview.html = wholeDocument(page, {
      origin: webview.cspSource,
      script: address("page.js"),
      style: address("page.css"),
    });
    this.panel.reveal(undefined, true);
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private create(title: string): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      "tablegen.drawing",
      title,
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableFindWidget: true, localResourceRoots: [this.media] },
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    panel.webview.onDidReceiveMessage((index: unknown) => {
      const target = typeof index === "number" ? this.page?.targets[index] : undefined;
      return target && this.sources.reveal(vscode.Uri.file(target.file), target.line);
    });
    return panel;
  }
}

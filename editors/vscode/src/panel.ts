/** The webview that shows drawings. */

import { instance as loadGraphviz } from "@viz-js/viz";
import * as vscode from "vscode";
import { remember } from "./memory";
import { type Page, wholeDocument } from "./page";
import type { Drawing } from "./protocol";
import type { Sources } from "./sources";
import { type Mark, trackMarks } from "./tracking";

const VIEW_TYPE = "tablegen.drawing";
const SHOWN = "panel";

interface Shown {
  title: string;
  page: Page;
  /** Where each link of the page leads by now. */
  targets: Mark[];
}

/** Lays the drawing out here, where the server found no Graphviz. */
export async function svgOf({ dot, svg }: Drawing): Promise<string> {
  return svg ?? (dot && (await loadGraphviz()).renderString(dot, { format: "svg" }));
}

export class Panel {
  private panel: vscode.WebviewPanel | undefined;
  private shown: Shown | undefined;

  constructor(
    private readonly media: vscode.Uri,
    private readonly sources: Sources,
    private readonly memory: vscode.Memento,
  ) {}

  register(): vscode.Disposable {
    [this.shown] = this.memory.get<Shown[]>(SHOWN, []);
    return vscode.Disposable.from(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: async (panel) =>
          this.panel || !this.shown ? panel.dispose() : this.fill(this.adopt(panel)),
      }),
      vscode.workspace.onDidChangeTextDocument((event) => this.track(event)),
    );
  }

  show(title: string, page: Page): void {
    const targets = page.targets.map(({ file, line }) => ({
      uri: vscode.Uri.file(file).toString(),
      position: { line: line - 1, character: 0 },
    }));
    this.shown = { title, page, targets };
    void remember(this.memory, SHOWN, [this.shown]);
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const panel =
      this.panel ?? this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, title, place, { enableFindWidget: true }));
    this.fill(panel);
    panel.reveal(undefined, true);
  }

  private adopt(panel: vscode.WebviewPanel): vscode.WebviewPanel {
    this.panel = panel;
    panel.webview.options = { enableScripts: true, localResourceRoots: [this.media] };
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
    // The page sends the index of a link, or anything else when it has been loaded.
    panel.webview.onDidReceiveMessage((index: unknown) => {
      const target = typeof index === "number" ? this.shown?.targets[index] : undefined;
      return target ? this.sources.reveal(target) : this.sendLines();
    });
    return panel;
  }

  private fill(panel: vscode.WebviewPanel): void {
    const { webview } = panel;
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(this.media, name)).toString();
    if (this.shown) {
      panel.title = this.shown.title;
      webview.html = wholeDocument(this.shown.page, {
        origin: webview.cspSource,
        script: address("page.js"),
        style: address("page.css"),
      });
      this.sendLines();
    }
  }

  private track({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!this.shown) {
      return;
    }
    const before = this.lines().join();
    this.shown.targets = trackMarks(this.shown.targets, document.uri.toString(), contentChanges);
    if (this.lines().join() !== before) {
      this.sendLines();
      void remember(this.memory, SHOWN, [this.shown]);
    }
  }

  private lines(): number[] {
    return this.shown?.targets.map(({ position }) => position.line + 1) ?? [];
  }

  private sendLines(): void {
    void this.panel?.webview.postMessage(this.lines());
  }
}

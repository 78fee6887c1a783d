/** Read-only documents beside the source that show the server's reports, follow edits and link back. */

import * as path from "node:path";
import * as vscode from "vscode";
import { anchorsOf } from "./anchors";
import type { Place, Report } from "./protocol";
import { isSource, REVEAL_COMMAND } from "./sources";
import { trackPosition } from "./tracking";

export const VIEW_SCHEME = "tablegen-view";
const PAUSE_MILLISECONDS = 250;

export interface ViewKind {
  title: string;
  language: string;
  followsEdits: boolean;
}

type Load = (place: Place) => Promise<Report>;

interface View {
  uri: vscode.Uri;
  kind: ViewKind;
  place: Place;
  load: Load;
  report: Report;
  /** The count of edits when it last asked. An answer to an earlier question is dropped. */
  edits: number;
}

export class Views implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  private readonly views = new Map<string, View>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private edits = 0;
  private pause: NodeJS.Timeout | undefined;

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.languages.registerDocumentLinkProvider({ scheme: VIEW_SCHEME }, this),
      vscode.workspace.onDidChangeTextDocument((event) => this.follow(event)),
      vscode.workspace.onDidSaveTextDocument((document) => isSource(document) && this.noteEdit()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refreshSoon()),
      { dispose: () => clearTimeout(this.pause) },
    );
  }

  /** Each source has one view of a kind, which is reused. */
  async show(kind: ViewKind, place: Place, load: Load): Promise<Report> {
    const edits = this.edits;
    const report = await load(place);
    const name = path.posix.basename(vscode.Uri.parse(place.uri).path);
    const uri = vscode.Uri.from({ scheme: VIEW_SCHEME, path: `/${kind.title} (${name})`, query: place.uri });
    this.views.set(uri.toString(), { uri, kind, place, load, report, edits });
    this.changed.fire(uri);
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(uri),
      kind.language,
    );
    const viewColumn = this.editorOf(uri)?.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(document, { viewColumn, preserveFocus: true, preview: false });
    this.refreshSoon();
    return report;
  }

  sourceOf(document: vscode.TextDocument): Place | undefined {
    return this.views.get(document.uri.toString())?.place;
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.views.get(uri.toString())?.report.text ?? "Run the command again to fill this view.";
  }

  /** A link to the file itself would open it on top of the view. */
  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    const { text = "", links = [] } = this.views.get(document.uri.toString())?.report ?? {};
    const lines = text.split("\n");
    return links.flatMap((link) => {
      const file = vscode.Uri.parse(link.location.uri);
      const sourceLine = link.location.range.start.line + 1;
      const query = encodeURIComponent(JSON.stringify([file.toString(), sourceLine]));
      const target = vscode.Uri.from({ scheme: "command", path: REVEAL_COMMAND, query });
      const tooltip = `Go to ${path.posix.basename(file.path)}:${sourceLine}`;
      return anchorsOf(link, lines).map(({ line, start, end }) => ({
        range: new vscode.Range(line, start, line, end),
        target,
        tooltip,
      }));
    });
  }

  private editorOf(uri: vscode.Uri): vscode.TextEditor | undefined {
    return vscode.window.visibleTextEditors.find((editor) => editor.document.uri.toString() === uri.toString());
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (!isSource(document) || contentChanges.length === 0) {
      return;
    }
    for (const view of this.views.values()) {
      if (view.place.position && view.place.uri === document.uri.toString()) {
        view.place = { ...view.place, position: contentChanges.reduce(trackPosition, view.place.position) };
      }
    }
    this.noteEdit();
  }

  private noteEdit(): void {
    this.edits += 1;
    this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.pause);
    this.pause = setTimeout(() => {
      for (const view of this.views.values()) {
        if (view.kind.followsEdits && view.edits !== this.edits && this.editorOf(view.uri)) {
          void this.refresh(view);
        }
      }
    }, PAUSE_MILLISECONDS);
  }

  private async refresh(view: View): Promise<void> {
    const edits = this.edits;
    view.edits = edits;
    const report = await view.load(view.place).catch((error: Error) => ({ text: `// ${error.message}\n`, links: [] }));
    if (edits === view.edits) {
      view.report = report;
      this.changed.fire(view.uri);
    }
  }
}

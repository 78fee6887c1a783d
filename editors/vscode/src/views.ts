/** Read-only documents beside the source that show the server's reports, follow edits and link back. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Link, Place, Report } from "./protocol";
import { isSource } from "./sources";
import { trackPosition } from "./tracking";

export const VIEW_SCHEME = "tablegen-view";
const PAUSE_MILLISECONDS = 250;
const SOURCE_MENTION = /[^\s([]+\.td:\d+|\bSrc(?=:)/;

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

export class Views
  implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.DefinitionProvider
{
  private readonly views = new Map<string, View>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private edits = 0;
  private pause: NodeJS.Timeout | undefined;

  register(): vscode.Disposable {
    const selector = { scheme: VIEW_SCHEME };
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(VIEW_SCHEME, this),
      vscode.languages.registerDocumentLinkProvider(selector, this),
      vscode.languages.registerDefinitionProvider(selector, this),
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

  /** Underlines the mention of the source, where there is one. Go to Definition works on every linked line. */
  provideDocumentLinks(document: vscode.TextDocument): vscode.DocumentLink[] {
    return this.linksOf(document).flatMap(({ line, endLine, location }) => {
      const target = vscode.Uri.parse(location.uri).with({ fragment: `L${location.range.start.line + 1}` });
      const lines = document.getText(new vscode.Range(line, 0, endLine + 1, 0));
      const mention = SOURCE_MENTION.exec(lines);
      if (!mention) {
        return [];
      }
      const start = document.positionAt(document.offsetAt(new vscode.Position(line, 0)) + mention.index);
      return [new vscode.DocumentLink(new vscode.Range(start, start.translate(0, mention[0].length)), target)];
    });
  }

  provideDefinition(document: vscode.TextDocument, position: vscode.Position): vscode.Location[] {
    return this.linksOf(document)
      .filter(({ line, endLine }) => line <= position.line && position.line <= endLine)
      .map(({ location: { uri, range } }) => {
        return new vscode.Location(vscode.Uri.parse(uri), new vscode.Position(range.start.line, range.start.character));
      });
  }

  private linksOf(document: vscode.TextDocument): Link[] {
    return this.views.get(document.uri.toString())?.report.links ?? [];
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

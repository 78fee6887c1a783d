/** Wires the server, the commands and the status item to the editor. */

import * as vscode from "vscode";
import { COMMANDS, type Command, restoreRoots, type Tools } from "./commands";
import { type Host, ServerConnection } from "./connection";
import { Panel } from "./panel";
import type { Place } from "./protocol";
import { askThrough, COMMAND_PREFIX } from "./server";
import { defSnippets } from "./snippets";
import { isSource, SOURCES, Sources } from "./sources";
import { describeStatus } from "./statusText";
import { type Phase, Supervisor } from "./supervisor";
import { Views } from "./views";

const LAUNCH_SETTINGS = ["tablegen.serverPath", "tablegen.pythonPath"];

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("TableGen", { log: true });
  const host: Host = {
    extensionPath: context.extensionPath,
    log,
    sourcesChanged: () => tools.views.noteEdit(),
    // A code lens names a command of the server, whose answer has to be shown.
    executeCommand: (name, args, sendToServer) => {
      const command = COMMANDS[name.slice(COMMAND_PREFIX.length)];
      return command ? run(command, tools, args[0]) : sendToServer(name, args);
    },
  };
  const changed = new vscode.EventEmitter<void>();
  const supervisor = new Supervisor(
    (events) => ServerConnection.create(host, events),
    () => changed.fire(),
  );
  const sources = new Sources();
  const ask = askThrough(supervisor);
  const memory = context.workspaceState;
  const tools: Tools = {
    ask,
    sources,
    views: new Views(ask, sources, memory),
    panel: new Panel(vscode.Uri.joinPath(context.extensionUri, "media"), sources, memory),
    memory,
  };
  let knownPhase = supervisor.phase;

  context.subscriptions.push(
    { dispose: () => supervisor.stop() },
    sources,
    tools.panel.register(),
    tools.views.register(),
    statusItem(supervisor, changed.event),
    opcodeHover(tools),
    snippets(),
    ...Object.entries(COMMANDS).map(([name, command]) =>
      vscode.commands.registerCommand(`tablegen.${name}`, () => run(command, tools)),
    ),
    vscode.commands.registerCommand("tablegen.restart", () => supervisor.restart()),
    vscode.commands.registerCommand("tablegen.showLog", () => log.show()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => supervisor.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => {
      return LAUNCH_SETTINGS.some((setting) => event.affectsConfiguration(setting)) && supervisor.restart();
    }),
    changed.event(() => {
      if (knownPhase !== supervisor.phase) {
        knownPhase = supervisor.phase;
        void enterPhase(knownPhase, tools);
      }
    }),
  );
  void supervisor.restart();
  void tools.views.restore();
}

async function run(command: Command, tools: Tools, place?: Place): Promise<void> {
  try {
    await command(tools, place);
  } catch (error) {
    if (!(error instanceof vscode.CancellationError)) {
      void vscode.window.showErrorMessage(plainText(error instanceof Error ? error.message : String(error)));
    }
  }
}

async function enterPhase(phase: Phase, tools: Tools): Promise<void> {
  if (phase.name === "running") {
    await restoreRoots(tools);
  } else if (phase.name === "failed") {
    const remedies = [
      { title: "Open Settings", command: ["workbench.action.openSettings", "tablegen. Path"] as const },
      { title: "Show Log", command: ["tablegen.showLog"] as const },
      { title: "Try Again", command: ["tablegen.restart"] as const },
    ];
    const remedy = await vscode.window.showErrorMessage(plainText(`td-lsp: ${phase.message}`), ...remedies);
    if (remedy) {
      const [name, ...args] = remedy.command;
      await vscode.commands.executeCommand(name, ...args);
    }
  }
}

/** A notification would turn `[label](command:…)`, quoted from a source, into a link that runs a command. */
function plainText(message: string): string {
  return message.replaceAll("](", "] (");
}

function statusItem(supervisor: Supervisor<ServerConnection>, changed: vscode.Event<void>): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "TableGen";
  const update = () => {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isSource(document)) {
      item.hide();
      return;
    }
    const { text, tooltip, isError } = describeStatus(
      supervisor.phase,
      supervisor.statuses.get(document.uri.toString()),
    );
    item.text = text;
    item.tooltip = tooltip;
    item.command = isError ? "tablegen.restart" : "tablegen.chooseRoot";
    item.backgroundColor = isError ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  };
  return vscode.Disposable.from(item, changed(update), vscode.window.onDidChangeActiveTextEditor(update));
}

function snippets(): vscode.Disposable {
  return vscode.languages.registerCompletionItemProvider(SOURCES, {
    provideCompletionItems: (document, position) =>
      defSnippets(document.lineAt(position).text.slice(0, position.character)).map(({ label, description, body }) => ({
        label: { label, description },
        kind: vscode.CompletionItemKind.Snippet,
        insertText: new vscode.SnippetString(body),
      })),
  });
}

function opcodeHover({ ask, sources, views }: Tools): vscode.Disposable {
  return vscode.languages.registerHoverProvider("tablegen-matcher", {
    async provideHover(document, position, token) {
      const range = document.getWordRangeAtPosition(position, /OPC_\w+/);
      const uri = views.sourceOf(document) ?? sources.uris()[0];
      const help = range && uri && (await ask("explainOpcode", { uri, word: document.getText(range) }, token));
      return help ? new vscode.Hover(new vscode.MarkdownString(help.markdown), range) : undefined;
    },
  });
}

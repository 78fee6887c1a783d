/** One server process and the language client that talks to it. */

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import * as vscode from "vscode";
import {
  CloseAction,
  ErrorAction,
  ExecuteCommandRequest,
  type InitializeParams,
  LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { chooseLaunch, isUsablePython, type Launch } from "./launch";
import { type FileStatus, REFRESH_NOTIFICATION, STATUS_NOTIFICATION } from "./protocol";
import { SOURCES } from "./sources";
import { type Connection, type ConnectionEvents, FAILED_TO_START } from "./supervisor";

export interface Host {
  extensionPath: string;
  log: vscode.LogOutputChannel;
  executeCommand: Middleware["executeCommand"];
  sourcesChanged(): void;
}

const SHUTDOWN_MILLISECONDS = 5000;

export class ServerConnection implements Connection {
  private readonly client: LanguageClient;
  private process: ChildProcess | undefined;
  private started: Promise<void> | undefined;

  static async create(host: Host, events: ConnectionEvents): Promise<ServerConnection> {
    const settings = vscode.workspace.getConfiguration("tablegen");
    const launch = await chooseLaunch({
      serverPath: settings.inspect<string>("serverPath") ?? {},
      pythonPath: settings.inspect<string>("pythonPath") ?? {},
      isTrusted: vscode.workspace.isTrusted,
      workspaceFolder: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
      bundledServer: vscode.Uri.joinPath(vscode.Uri.file(host.extensionPath), "dist", "server").fsPath,
      isUsablePython: (python) => isUsablePython(python, host.extensionPath),
    });
    return new ServerConnection(launch, host, events);
  }

  private constructor(
    private readonly launch: Launch,
    private readonly host: Host,
    events: ConnectionEvents,
  ) {
    this.client = new Client("tablegen", "TableGen", async () => this.process as ChildProcess, {
      documentSelector: SOURCES,
      outputChannel: host.log,
      initializationOptions: () => vscode.workspace.getConfiguration().get("td-lsp"),
      synchronize: { configurationSection: "td-lsp" },
      middleware: { executeCommand: host.executeCommand },
      // The supervisor restarts the server and reports failures.
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          setImmediate(events.closed);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
    });
    this.client.onNotification(REFRESH_NOTIFICATION, host.sourcesChanged);
    this.client.onNotification(STATUS_NOTIFICATION, (status: FileStatus) =>
      events.status({
        ...status,
        uri: vscode.Uri.parse(status.uri).toString(),
        server: this.client.initializeResult?.serverInfo?.version,
      }),
    );
  }

  start(): Promise<void> {
    this.started = this.spawnServer().then(() => this.initialize());
    return this.started;
  }

  async stop(): Promise<void> {
    if (!this.client.isRunning()) {
      this.process?.kill();
    }
    await this.started?.catch(() => undefined);
    await this.client.stop(SHUTDOWN_MILLISECONDS).catch(() => undefined);
    this.process?.kill();
  }

  execute(command: string, argument: unknown, token?: vscode.CancellationToken): Promise<unknown> {
    const params = { command, arguments: [argument] };
    return this.client.sendRequest(ExecuteCommandRequest.type, params, token);
  }

  private async initialize(): Promise<void> {
    try {
      await this.client.start();
    } catch {
      throw new Error(FAILED_TO_START);
    }
  }

  private async spawnServer(): Promise<void> {
    const { command, args, env } = this.launch;
    this.host.log.info(`Starting ${[command, ...args].join(" ")}`);
    // Windows and version managers look in the working folder, so that is never the workspace.
    this.process = spawn(command, args, { cwd: this.host.extensionPath, env: { ...process.env, ...env } });
    try {
      await once(this.process, "spawn");
    } catch (error) {
      throw new Error(`Could not run ${command} (${error}). Correct or clear the setting tablegen.serverPath.`);
    }
  }
}

class Client extends LanguageClient {
  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { tdLspStatus: true };
  }

  /** Logs without a notification: the supervisor and the commands word their own. */
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** Runs VS Code for the browser, with a fresh profile and the packaged extension. */

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import * as path from "node:path";

/** `VSIX` names that of this platform. Without it, the universal one is tested. */
export const IS_STANDALONE = process.env.VSIX !== undefined;

const QUIET_EDITOR = {
  "breadcrumbs.enabled": false,
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "window.commandCenter": false,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.commandPalette.experimental.enableNaturalLanguageSearch": false,
  "workbench.commandPalette.history": 0,
  "workbench.editor.enablePreview": false,
  "workbench.quickOpen.closeOnFocusLost": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
};

export class CodeServer {
  /** Settles once it listens. The system picks the port. */
  readonly address: Promise<string>;
  private readonly process: ChildProcess;
  private isStopped = false;

  constructor(profile: string, vsix: string) {
    const installation = process.env.CODE_SERVER;
    assert.ok(installation, "CODE_SERVER must name code-server's folder; `make test-editors` installs it");
    mkdirSync(path.join(profile, "User"), { recursive: true });
    writeFileSync(path.join(profile, "User/settings.json"), JSON.stringify(QUIET_EDITOR));
    writeFileSync(path.join(profile, "config.yaml"), "bind-addr: 127.0.0.1:0\nauth: none\n");

    // Its own launcher would take the first Node on PATH.
    const node = path.join(installation, "bin/node");
    const args = [
      path.join(installation, "share/code-server/out/node/entry.js"),
      `--config=${path.join(profile, "config.yaml")}`,
      `--user-data-dir=${profile}`,
      `--extensions-dir=${path.join(profile, "extensions")}`,
      "--disable-telemetry",
      "--disable-update-check",
    ];
    const { PORT: _, ...inherited } = process.env;
    const env = {
      ...inherited,
      ...(IS_STANDALONE && withoutPython(profile)),
      EXTENSIONS_GALLERY: "{}",
      XDG_DATA_HOME: profile,
      TD_LSP_CACHE_DIR: path.join(profile, "cache"),
    };
    execFileSync(node, [...args, "--install-extension", vsix], { env, stdio: "pipe" });
    this.process = spawn(node, [...args, "--disable-workspace-trust", "--disable-proxy"], { env, detached: true });
    this.address = addressOf(this.process);
    process.once("exit", () => this.stop());
    process.once("SIGINT", () => process.exit(1));
    process.once("SIGTERM", () => process.exit(1));
  }

  /** Ends its whole process group. */
  stop(): void {
    if (this.process.pid && this.process.exitCode === null && !this.isStopped) {
      this.isStopped = true;
      process.kill(-this.process.pid, "SIGKILL");
    }
    this.process.stdout?.destroy();
    this.process.stderr?.destroy();
  }
}

/** Leaves only git on PATH. `VSCODE_CLI` keeps VS Code from taking the PATH of a login shell instead. */
function withoutPython(profile: string): Record<string, string> {
  const folder = path.join(profile, "bin");
  mkdirSync(folder);
  symlinkSync(execFileSync("which", ["git"], { encoding: "utf8" }).trim(), path.join(folder, "git"));
  return { PATH: folder, VSCODE_CLI: "1" };
}

function addressOf(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk: Buffer) => {
      output += chunk;
      const address = /listening on (http:\/\/127\.0\.0\.1:\d+)\//.exec(output)?.[1];
      if (address) {
        resolve(address);
      }
    };
    server.stdout?.on("data", read);
    server.stderr?.on("data", read);
    server.on("exit", () => reject(new Error(`code-server ended:\n${output}`)));
  });
}

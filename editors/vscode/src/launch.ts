/** Decides which program is the server. */

import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { promisify } from "node:util";

export interface Program {
  command: string;
  args: string[];
}

export interface Launch extends Program {
  /** Variables to add to the environment. */
  env: Record<string, string>;
}

/** A path setting's value at each level. */
export interface PathSetting {
  globalValue?: string;
  workspaceValue?: string;
}

export interface Surroundings {
  serverPath: PathSetting;
  pythonPath: PathSetting;
  isTrusted: boolean;
  workspaceFolder: string | undefined;
  bundledServer: string;
  isUsablePython(python: Program): Promise<boolean>;
}

const PYTHON_NAMES = ["python3", "python", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
const WINDOWS_LAUNCHER: Program = { command: "py", args: ["-3"] };

export async function chooseLaunch(surroundings: Surroundings): Promise<Launch> {
  const server = executableOf(surroundings.serverPath, surroundings) ?? standaloneIn(surroundings.bundledServer);
  if (server) {
    return { command: server, args: ["--stdio"], env: {} };
  }
  const python = await findPython(surroundings);
  return {
    command: python.command,
    args: [...python.args, "-P", "-m", "td_lsp", "--stdio"],
    // The bundle has bytecode for one Python only. Any other must keep its own, or compile it again for each worker.
    env: { PYTHONPATH: surroundings.bundledServer, PYTHONDONTWRITEBYTECODE: "" },
  };
}

/** The VSIX of a platform has a server that needs no Python. The universal one has none. */
function standaloneIn(bundle: string): string | undefined {
  const server = path.join(bundle, process.platform === "win32" ? "td-lsp.exe" : "td-lsp");
  return existsSync(server) ? server : undefined;
}

export async function isUsablePython(python: Program, cwd: string): Promise<boolean> {
  const test = "import sys; print(sys.version_info >= (3, 11))";
  try {
    const { stdout } = await promisify(execFile)(python.command, [...python.args, "-I", "-c", test], {
      cwd,
      timeout: 60_000,
    });
    return stdout.trim() === "True";
  } catch {
    return false;
  }
}

function executableOf(setting: PathSetting, { isTrusted, workspaceFolder }: Surroundings): string | undefined {
  const value = ((isTrusted ? setting.workspaceValue : undefined) ?? setting.globalValue)?.trim();
  if (!value) {
    return undefined;
  }
  if (/^~[/\\]/.test(value)) {
    return path.join(os.homedir(), value.slice(2));
  }
  if (path.isAbsolute(value) || path.basename(value) === value) {
    return value;
  }
  // Even in the user's own settings, a relative path names a file that the workspace supplies.
  return isTrusted && workspaceFolder ? path.resolve(workspaceFolder, value) : undefined;
}

async function findPython(surroundings: Surroundings): Promise<Program> {
  const named = executableOf(surroundings.pythonPath, surroundings);
  const candidates: Program[] = (named ? [named] : PYTHON_NAMES).map((command) => ({ command, args: [] }));
  if (!named && process.platform === "win32") {
    candidates.push(WINDOWS_LAUNCHER);
  }
  for (const candidate of candidates) {
    if (await surroundings.isUsablePython(candidate)) {
      return candidate;
    }
  }
  throw new Error(
    named
      ? `${named} is not Python 3.11 or later. Correct or clear the setting tablegen.pythonPath.`
      : "No Python 3.11 or later is on PATH. Install one, or name it in the setting tablegen.pythonPath.",
  );
}

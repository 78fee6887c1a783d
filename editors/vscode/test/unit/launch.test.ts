import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { test } from "node:test";
import { chooseLaunch, isUsablePython, type Surroundings } from "../../src/launch";

const FOLDER = path.resolve("/workspace");

function launchWith(changes: Partial<Surroundings>, pythons = ["python3"]) {
  return chooseLaunch({
    serverPath: {},
    pythonPath: {},
    isTrusted: true,
    workspaceFolder: FOLDER,
    bundledServer: "/bundle",
    isUsablePython: async ({ command }) => pythons.includes(command),
    ...changes,
  });
}

test("the bundled server runs on the first Python that is new enough", async () => {
  assert.deepEqual(await launchWith({}, ["python3.11", "python3.12"]), {
    command: "python3.12",
    args: ["-P", "-m", "td_lsp", "--stdio"],
    env: { PYTHONPATH: "/bundle", PYTHONDONTWRITEBYTECODE: "" },
  });
});

test("without a Python, the message says what to do", async () => {
  await assert.rejects(launchWith({}, []), /Install one, or name it in the setting tablegen\.pythonPath/);
});

test("a named Python is not silently replaced", async () => {
  await assert.rejects(launchWith({ pythonPath: { globalValue: "/old/python" } }), /\/old\/python is not Python 3\.11/);
});

test("a named server needs no Python", async () => {
  const launch = await launchWith({ serverPath: { globalValue: "td-lsp" } }, []);
  assert.deepEqual(launch, { command: "td-lsp", args: ["--stdio"], env: {} });
});

test("a standalone server needs no Python, and gives way to a named one", async (context) => {
  const bundledServer = mkdtempSync(path.join(os.tmpdir(), "td-lsp-"));
  context.after(() => rmSync(bundledServer, { recursive: true }));
  const command = path.join(bundledServer, process.platform === "win32" ? "td-lsp.exe" : "td-lsp");
  writeFileSync(command, "");
  assert.deepEqual(await launchWith({ bundledServer }, []), { command, args: ["--stdio"], env: {} });
  assert.equal((await launchWith({ bundledServer, serverPath: { globalValue: "mine" } })).command, "mine");
});

test("a path may start at the workspace or at home", async () => {
  const inWorkspace = await launchWith({ serverPath: { globalValue: "mine", workspaceValue: "bin/td-lsp" } });
  assert.equal(inWorkspace.command, path.join(FOLDER, "bin/td-lsp"));
  const atHome = await launchWith({ serverPath: { globalValue: "~/bin/td-lsp" } });
  assert.equal(atHome.command, path.join(os.homedir(), "bin/td-lsp"));
});

test("an untrusted workspace cannot choose the server or the Python", async () => {
  const theirs = { workspaceValue: "/theirs" };
  const launch = await launchWith({ isTrusted: false, serverPath: theirs, pythonPath: theirs }, ["/theirs", "python3"]);
  assert.equal(launch.command, "python3");
  const mine = await launchWith({ isTrusted: false, serverPath: { ...theirs, globalValue: "/mine" } });
  assert.equal(mine.command, "/mine");
});

test("an untrusted workspace cannot supply the file that a user's relative path names", async () => {
  const launch = await launchWith({ isTrusted: false, serverPath: { globalValue: ".venv/bin/td-lsp" } });
  assert.equal(launch.command, "python3");
});

test("a missing program, or one that is no Python, is not usable", async () => {
  assert.equal(await isUsablePython({ command: path.join(FOLDER, "missing"), args: [] }, os.tmpdir()), false);
  assert.equal(await isUsablePython({ command: process.execPath, args: ["-e", "0", "--"] }, os.tmpdir()), false);
});

import assert from "node:assert/strict";
import { test } from "node:test";
import type { FileStatus } from "../../src/protocol";
import { describeStatus } from "../../src/statusText";

function describe(changes: Partial<FileStatus>) {
  const status: FileStatus = {
    uri: "",
    root: "/llvm/Kite.td",
    release: 21,
    state: "idle",
    message: "",
    headers: null,
    backends: [],
    warnings: [],
    notes: [],
    ...changes,
  };
  return describeStatus({ name: "running" }, status);
}

test("the item shows the root, the release and whether work is running", () => {
  assert.equal(describe({}).text, "$(check) Kite.td · LLVM 21");
  assert.equal(describe({ state: "checking" }).text, "$(sync~spin) Kite.td · LLVM 21");
  assert.equal(describeStatus({ name: "starting" }, undefined).text, "$(sync~spin) TableGen");
});

test("a failure is an error with its reason", () => {
  const worker = describe({ state: "failed", message: "Out of memory" });
  assert.deepEqual([worker.isError, worker.tooltip], [true, "Failed\nOut of memory\nRoot: /llvm/Kite.td"]);
  const server = describeStatus({ name: "failed", message: "No Python" }, undefined);
  assert.deepEqual([server.isError, server.tooltip], [true, "No Python"]);
});

test("a file's name is never an icon", () => {
  assert.equal(describe({ root: "/$(bug).td" }).text, "$(check) \\$(bug).td · LLVM 21");
});

test("installed headers, and those of another release, are named", () => {
  const headers = { path: "/usr/include", release: 14, installed: true };
  const { text, tooltip } = describe({ headers, notes: ["Set includeDirs"] });
  assert.equal(text, "$(check) Kite.td · LLVM 21 · installed headers of 14");
  assert.equal(
    tooltip,
    "Up to date\nSet includeDirs\nChecks: the language\nRoot: /llvm/Kite.td\nHeaders: /usr/include",
  );
  assert.match(describe({ headers: { ...headers, installed: false } }).text, /21 · headers of 14$/);
  assert.match(describe({ headers: { ...headers, installed: false, release: 21 } }).text, /LLVM 21$/);
});

test("a warning takes the place of the tick", () => {
  const { text, tooltip } = describe({ warnings: ["No such folder"] });
  assert.equal(text, "$(warning) Kite.td · LLVM 21");
  assert.match(tooltip, /No such folder/);
});

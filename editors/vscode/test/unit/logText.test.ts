import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { chosenPart, isLogName, looksLikeLog } from "../../src/logText";

const LOG = readFileSync("../test-data/crash.log", "utf8");

test("a log is known by its name or by its lines", () => {
  assert.deepEqual(["/a/crash.log", "/a/b.dag", "/a/log.td"].map(isLogName), [true, true, false]);
  const texts = [LOG, "t5: i32 = add t1, t2", "  Match failed at index 12", "int t5 = 1;"];
  assert.deepEqual(texts.map(looksLikeLog), [true, true, true, false]);
});

test("a selected word does not replace the log", () => {
  assert.equal(chosenPart(LOG, 0, "LLVM".length), LOG);
});

test("a selected failure keeps the arguments of its own run", () => {
  const text = LOG + LOG.replace("kite32", "kite64").replace("mul", "udiv");
  const part = chosenPart(text, LOG.length, text.lastIndexOf("In function"));
  assert.match(part, /udiv.*kite64.*Kite DAG/s);
  assert.doesNotMatch(part, /mul|kite32/);
});

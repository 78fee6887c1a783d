import assert from "node:assert/strict";
import { test } from "node:test";
import { anchorsOf } from "../../src/anchors";

function underlined(...lines: string[]): (string | undefined)[] {
  const anchors = anchorsOf({ line: 0, endLine: lines.length - 1 }, lines);
  return anchors.map(({ line, start, end }) => lines[line]?.slice(start, end));
}

test("each step of a matcher is linked by its index", () => {
  assert.deepEqual(underlined("/*  5*/ OPC_RecordChild0,", "   2/*#Ops*/,", "/* 16*/ OPC_MoveParent,"), ["5", "16"]);
});

test("a mention of the source is the link", () => {
  assert.deepEqual(underlined("  1. MULrr (Kite.td:56)"), ["Kite.td:56"]);
});

test("other text is linked by its first word alone", () => {
  assert.deepEqual(underlined("def ADD {", "  int Size = 4;", "}"), ["def"]);
});

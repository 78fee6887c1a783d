import assert from "node:assert/strict";
import { test } from "node:test";
import { trackPosition } from "../../src/tracking";

type Point = [line: number, character: number];

const CASES: [name: string, start: Point, end: Point, text: string, expected: Point][] = [
  ["an edit after it", [5, 11], [7, 0], "", [5, 10]],
  ["lines added above", [1, 0], [1, 0], "a\nb\n", [7, 10]],
  ["lines removed above", [1, 0], [3, 0], "", [3, 10]],
  ["typing before it", [5, 2], [5, 3], "abc", [5, 12]],
  ["a line break before it", [5, 4], [5, 4], "\r\n  ", [6, 8]],
  ["joining its line to the one above", [4, 7], [5, 0], "", [4, 17]],
  ["replacing the text around it", [5, 8], [6, 1], "x", [5, 8]],
];

const at = ([line, character]: Point) => ({ line, character });

for (const [name, start, end, text, expected] of CASES) {
  test(`a position stays on its text through ${name}`, () => {
    assert.deepEqual(trackPosition(at([5, 10]), { range: { start: at(start), end: at(end) }, text }), at(expected));
  });
}

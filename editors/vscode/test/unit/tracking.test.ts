import assert from "node:assert/strict";
import { test } from "node:test";
import { ontoText, trackMarks } from "../../src/tracking";

type Point = [line: number, character: number];
type Change = [start: Point, end: Point, text: string];

const PATTERN = "def : Pat<(a), (B)>;";
const CASES: [name: string, changes: Change[], expected: Point][] = [
  ["an edit after it", [[[5, 11], [7, 0], ""]], [5, 10]],
  ["lines added above", [[[1, 0], [1, 0], "a\nb\n"]], [7, 10]],
  ["lines removed above", [[[1, 0], [3, 0], ""]], [3, 10]],
  ["typing before it", [[[5, 2], [5, 3], "abc"]], [5, 12]],
  ["a line break before it", [[[5, 4], [5, 4], "\r\n  "]], [6, 8]],
  ["joining its line to the one above", [[[4, 7], [5, 0], ""]], [4, 17]],
  ["replacing the text around it", [[[5, 8], [6, 1], "x"]], [5, 8]],
  [
    "a delete and an undo",
    [
      [[4, 0], [6, 0], ""],
      [[4, 0], [4, 0], `// Why.\n${PATTERN}\n`],
    ],
    [5, 10],
  ],
  [
    "backspaces and one undo",
    [
      [[5, 10], [5, 11], ""],
      [[5, 9], [5, 10], ""],
      [[5, 9], [5, 9], "<("],
    ],
    [5, 10],
  ],
  [
    "a delete, an edit above and an undo",
    [
      [[5, 0], [6, 0], ""],
      [[0, 0], [0, 0], "\n"],
      [[6, 0], [6, 0], `${PATTERN}\n`],
    ],
    [6, 10],
  ],
];

const at = ([line, character]: Point) => ({ line, character });

function tracked(position: Point, changes: Change[], uri = "a.td") {
  const edits = changes.map(([start, end, text]) => ({ range: { start: at(start), end: at(end) }, text }));
  return trackMarks([{ uri: "a.td", position: at(position) }], uri, edits)[0]?.position;
}

for (const [name, changes, expected] of CASES) {
  test(`a mark stays on its text through ${name}`, () => {
    assert.deepEqual(tracked([5, 10], changes), at(expected));
  });
}

test("an edit of another file moves nothing", () => {
  assert.deepEqual(tracked([5, 10], [[[0, 0], [0, 0], "\n"]], "b.td"), at([5, 10]));
});

test("Enter at either end of the line leaves the cursor's mark on the pattern", () => {
  const end: Point = [5, PATTERN.length];
  assert.deepEqual(tracked([5, ontoText(at(end), `${PATTERN}\n`).character], [[end, end, "\n"]]), at([5, 19]));
  assert.deepEqual(tracked([5, ontoText(at([5, 0]), `  ${PATTERN}`).character], [[[5, 0], [5, 0], "\n"]]), at([6, 2]));
});

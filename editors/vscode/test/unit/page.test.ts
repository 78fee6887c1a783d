import assert from "node:assert/strict";
import { test } from "node:test";
import { drawingPage, explanationPage, wholeDocument } from "../../src/page";

function pageOf(text: string) {
  const source = { instruction: text, file: `/${text}.td`, pattern: text };
  const node = {
    id: text,
    node: text,
    summary: text,
    advice: text,
    candidates: [{ ...source, line: 3, assumes: [text] }],
    near_misses: [{ ...source, line: 9, failed: text }],
  };
  return explanationPage(
    {
      target: text,
      root: text,
      nodes: [node],
      notes: [text],
      warnings: [text],
      problems: [{ line: 1, message: text }],
      dot: "",
      svg: null,
    },
    "<svg></svg>",
  );
}

test("text from sources and logs stays text", () => {
  const tagsOf = (text: string) => pageOf(text).body.match(/[<>"]/g);
  assert.deepEqual(tagsOf('"><b class="x">'), tagsOf("plain"));
});

test("each link is the index of its pattern", () => {
  const { body, targets } = pageOf("ADD");
  const lines = [...body.matchAll(/data-target="(\d+)"/g)].map((match) => targets[Number(match[1])]?.line);
  assert.deepEqual(lines, [3, 9]);
});

test("the page names the target, and leads with the first node's cure", () => {
  assert.match(pageOf("`Kite`").body, /^<h1>`Kite` .*class="advice"><code>Kite<\/code>.*<figure>/s);
});

test("the page may load only the extension's own script and style", () => {
  const html = wholeDocument(drawingPage('<?xml version="1.0"?><svg></svg>'), {
    origin: "own:",
    script: "own:a",
    style: "own:b",
  });
  assert.match(html, /content="default-src 'none'; script-src own:; style-src own:;/);
  assert.match(html, /<figure><svg><\/svg><\/figure>/);
});

/** Builds the HTML that shows a drawing and, for Explain Selection, what became of each node. */

import * as path from "node:path";
import type { ExplainedNode, Explanation, PatternSource } from "./protocol";

export interface Page {
  body: string;
  /** The page names a pattern by its index here, so it can't make the editor open anything else. */
  targets: PatternSource[];
}

export interface Resources {
  origin: string;
  script: string;
  style: string;
}

export function drawingPage(svg: string): Page {
  return { body: figure(svg), targets: [] };
}

export function explanationPage(explanation: Explanation, svg: string): Page {
  const targets: PatternSource[] = [];
  const problems = explanation.problems.map(({ line, message }) => `Line ${line} of the log: ${message}`);
  const [first = "", ...others] = explanation.nodes.map((node) => nodeSection(node, targets));
  const body = `<h1>${escapeHtml(explanation.target)} <span class="note">${escapeHtml(path.basename(explanation.root))}</span></h1>
    ${paragraphs([...explanation.warnings, ...problems], "warning")}${first}${figure(svg)}${others.join("")}
    ${paragraphs(explanation.notes, "note")}`;
  return { body, targets };
}

export function wholeDocument(page: Page, { origin, script, style }: Resources): string {
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${origin}; style-src ${origin}; base-uri 'none'; form-action 'none'">
<link rel="stylesheet" href="${escapeHtml(style)}">
</head>
<body>${page.body}<script src="${escapeHtml(script)}"></script></body>
</html>`;
}

function figure(svg: string): string {
  return svg ? `<figure>${svg.slice(svg.indexOf("<svg"))}</figure>` : "";
}

function nodeSection(node: ExplainedNode, targets: PatternSource[]): string {
  const item = (source: PatternSource, remark: string, remarkClass: string) => {
    const place = `${escapeHtml(path.basename(source.file))}:<span class="line">${source.line}</span>`;
    return `<li><a href="#" data-target="${targets.push(source) - 1}"><b>${escapeHtml(source.instruction)}</b> ${place}</a>
      <code>${escapeHtml(source.pattern)}</code>${paragraphs(remark ? [remark] : [], remarkClass)}</li>`;
  };
  const candidates = node.candidates.map((candidate) =>
    item(candidate, candidate.assumes.length ? `Assumes ${candidate.assumes.join("; ")}` : "", "note"),
  );
  const misses = node.near_misses.map((miss) => item(miss, miss.failed, "warning"));
  return `<section data-node="node-${escapeHtml(node.id)}"><h2>${escapeHtml(node.node)}</h2><p>${escapeHtml(node.summary)}</p>
    ${node.advice && `<p class="advice">${withCode(node.advice)}</p>`}
    ${candidates.length ? `<h3>Candidates, in the matcher's order</h3><ol>${candidates.join("")}</ol>` : ""}
    ${misses.length ? `<h3>Nearest misses</h3><ul>${misses.join("")}</ul>` : ""}</section>`;
}

function paragraphs(texts: string[], className: string): string {
  return texts.map((text) => `<p class="${className}">${escapeHtml(text)}</p>`).join("");
}

function withCode(text: string): string {
  return escapeHtml(text).replace(/`([^`]*)`/g, "<code>$1</code>");
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

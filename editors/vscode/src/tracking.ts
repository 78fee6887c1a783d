/** Keeps places on the same text while their documents are edited. */

import type { Position, Range } from "vscode-languageclient";

export interface Edit {
  range: Range;
  text: string;
}

/** A character. Once that is deleted, `position` is the gap, and `lost` is how far into the deleted text it was. */
export interface Mark {
  uri: string;
  position: Position;
  lost?: Position;
}

/** A cursor at either end of a line stands for the line's text, which what is typed there does not move. */
export function ontoText({ line, character }: Position, lineText: string): Position {
  const first = lineText.search(/\S/);
  const last = lineText.trimEnd().length - 1;
  return { line, character: first < 0 ? character : Math.max(first, Math.min(character, last)) };
}

export function trackMarks(marks: Mark[], uri: string, edits: readonly Edit[]): Mark[] {
  return marks.map((mark) => (mark.uri === uri ? edits.reduce(trackMark, mark) : mark));
}

function trackMark(mark: Mark, { range, text }: Edit): Mark {
  const { uri, position, lost } = mark;
  if (isBefore(position, range.start)) {
    return mark;
  }
  const lines = text.split("\n");
  const end = plus(range.start, { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 });
  if (lost ? isBefore(range.end, position) : !isBefore(position, range.end)) {
    return { ...mark, position: plus(end, minus(position, range.end)) };
  }
  const depth = plus(minus(position, range.start), lost ?? { line: 0, character: 0 });
  if (!text.trim()) {
    return { uri, position: end, lost: depth };
  }
  // Text that fills the gap, as after an undo, takes the mark back.
  const line = Math.min(depth.line, text.trimEnd().split("\n").length - 1);
  return { uri, position: plus(range.start, ontoText({ ...depth, line }, lines[line] ?? "")) };
}

function isBefore(left: Position, right: Position): boolean {
  return left.line < right.line || (left.line === right.line && left.character < right.character);
}

function plus(start: Position, distance: Position): Position {
  return { line: start.line + distance.line, character: distance.character + (distance.line ? 0 : start.character) };
}

function minus(end: Position, start: Position): Position {
  return { line: end.line - start.line, character: end.character - (end.line === start.line ? start.character : 0) };
}

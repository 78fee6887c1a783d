/** Keeps a position on the same text while the document is edited. */

import type { Position, Range } from "vscode-languageclient";

export interface Edit {
  range: Range;
  text: string;
}

export function trackPosition(position: Position, { range, text }: Edit): Position {
  if (isBefore(position, range.start)) {
    return position;
  }
  if (isBefore(position, range.end)) {
    return { line: range.start.line, character: range.start.character };
  }
  const lines = text.split("\n");
  const line = position.line + lines.length - 1 - (range.end.line - range.start.line);
  if (position.line > range.end.line) {
    return { line, character: position.character };
  }
  const insertedEnd = (lines.length > 1 ? 0 : range.start.character) + (lines.at(-1)?.length ?? 0);
  return { line, character: insertedEnd + position.character - range.end.character };
}

function isBefore(left: Position, right: Position): boolean {
  return left.line < right.line || (left.line === right.line && left.character < right.character);
}

/** Chooses the text to underline for a link, since underlining whole lines would make a report hard to read. */

import type { Link } from "./protocol";

export interface Anchor {
  line: number;
  start: number;
  end: number;
}

const SOURCE_MENTION = /[^\s([]+\.td:\d+/;
const TABLE_INDEX = /(?<=^\/\* *)\d+(?=\*\/)/;
const FIRST_WORD = /\w+/;

export function anchorsOf(link: Pick<Link, "line" | "endLine">, lines: string[]): Anchor[] {
  const find = (line: number, pattern: RegExp): Anchor | undefined => {
    const match = pattern.exec(lines[line] ?? "");
    return match ? { line, start: match.index, end: match.index + match[0].length } : undefined;
  };
  const anchors: (Anchor | undefined)[] = [];
  for (let line = link.line; line <= link.endLine; line++) {
    anchors.push(find(line, SOURCE_MENTION) ?? find(line, TABLE_INDEX));
  }
  if (!anchors.some(Boolean)) {
    anchors.push(find(link.line, FIRST_WORD));
  }
  return anchors.filter((anchor) => anchor !== undefined);
}

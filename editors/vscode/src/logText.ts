/** Tells what llc printed from other text. */

const LOG_NAME = /\.(log|dag)$/i;
const LOG_LINE = /Cannot (yet )?select:|\b(t\d+|0x[\da-f]+): [\w,]+ = |(at index|index to|Continuing at) \d/;
const ABOUT_THE_RUN = /^.*(Program arguments:|Running pass '.*Instruction Selection).*$/gm;

export function isLogName(path: string): boolean {
  return LOG_NAME.test(path);
}

export function looksLikeLog(text: string): boolean {
  return LOG_LINE.test(text);
}

/** A selection counts if it holds a line of a log. It keeps what the rest says of the target and its features. */
export function chosenPart(text: string, start: number, end: number): string {
  const selected = text.slice(start, end);
  if (!looksLikeLog(selected)) {
    return text;
  }
  const run = selected.includes("Program arguments:") ? [] : (text.slice(end).match(ABOUT_THE_RUN) ?? []).slice(0, 2);
  return [selected, ...(run.length ? ["Stack dump:", ...run] : [])].join("\n");
}

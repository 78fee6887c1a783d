/** What the workspace remembers of the views, for when the window is loaded again. */

import type { Memento } from "vscode";

const MOST_CHARACTERS = 1_000_000;

/** Leaves out what is too large to be worth storing. */
export function remember(memory: Memento, key: string, items: object[]): Thenable<void> {
  const small = items.filter((item) => JSON.stringify(item).length <= MOST_CHARACTERS);
  return memory.update(key, small);
}

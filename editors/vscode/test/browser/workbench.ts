/**
 * Works VS Code's window as a user would. Each action is done once, and returns when its effect shows.
 * Places are reached by keyboard: lenses and hints move the text under the mouse whenever they arrive.
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as path from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

/** Only a failure waits this long. */
const PATIENCE_MILLISECONDS = 120_000;

export function launchChromium(): Promise<Browser> {
  const found = execFileSync("sh", ["-c", 'command -v "$0"', process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: found.trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-quic"],
  });
}

export class Workbench {
  constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  }

  /** The window shows before it is complete. Until its extensions are known, it may drop input. */
  async load(address: string): Promise<void> {
    await this.page.goto(address);
    await this.start();
  }

  async reload(): Promise<void> {
    const loaded = this.page.waitForEvent("load");
    await this.run("Reload Window");
    await loaded;
    await this.start();
  }

  private async start(): Promise<void> {
    await this.page.waitForFunction(() =>
      ["code/didStartWorkbench", "code/didLoadExtensions"].every((mark) => performance.getEntriesByName(mark).length),
    );
  }

  editor(name: string): Locator {
    return this.page.locator(`.editor-instance .monaco-editor[data-uri*="${name}"]`);
  }

  get sourceEditor(): Locator {
    return this.page.locator('.editor-instance .monaco-editor[data-uri^="vscode-remote"]');
  }

  get viewEditor(): Locator {
    return this.page.locator('.editor-instance .monaco-editor[data-uri^="tablegen-view"]');
  }

  get webview(): Locator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame").locator("body");
  }

  /** Opens a file in the active group, by its whole path: a search would rearrange its list as results arrive. */
  async open(file: string): Promise<void> {
    await this.pick(file, path.basename(file));
    await this.focusOf(this.editor(path.basename(file)));
  }

  async run(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  /** Answers a list that a command shows. */
  async choose(label: string): Promise<void> {
    await this.click(this.page.locator(".quick-input-list .monaco-list-row:visible", { hasText: label }));
  }

  async saveAll(): Promise<void> {
    await this.run("File: Save All Files");
    await this.page.locator(".tab.dirty").waitFor({ state: "detached" });
  }

  async focusGroup(which: "First" | "Last", editor: Locator): Promise<void> {
    await this.run(`Focus ${which} Editor Group`);
    await this.focusOf(editor);
  }

  /** Puts the cursor into the first `word` of the active editor, whose content is `text`. */
  async goTo(text: string, word: string): Promise<void> {
    assert.ok(text.includes(word), `the text has no ${word}`);
    const before = text.slice(0, text.indexOf(word) + 1).split("\n");
    const column = (before.at(-1) ?? "").length + 1;
    await this.pick(`:${before.length}:${column}`, new RegExp(`line ${before.length}\\D+${column}\\b`));
  }

  /** Returns the lines that an editor has on screen. */
  visibleText(editor: Locator): Promise<string> {
    return editor.locator(".view-line").evaluateAll((lines: HTMLElement[]) =>
      lines
        .sort((first, second) => first.offsetTop - second.offsetTop)
        .map((line) => line.textContent)
        .join("\n"),
    );
  }

  async showHover(expected: RegExp): Promise<void> {
    await this.run("Show or Focus Hover");
    await this.page.locator(".monaco-hover:visible", { hasText: expected }).waitFor();
  }

  /** Afterwards the mouse leaves, since it would start and end hovers over whatever appears under it. */
  async click(target: Locator): Promise<void> {
    await target.click();
    await this.page.mouse.move(0, 0);
  }

  focusOf(editor: Locator): Promise<void> {
    return editor.and(this.page.locator(".focused")).waitFor();
  }

  /** Types into the quick input, and accepts once the list has caught up and offers `label` first. */
  private async pick(query: string, label: string | RegExp): Promise<void> {
    const input = this.page.locator(".quick-input-box input");
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-list .monaco-list-row.focused:visible").waitFor();
    await input.fill(query);
    const first = this.page.locator(".quick-input-list .monaco-list-row.focused:visible", { hasText: label });
    // The list of all commands may offer the label too, but only a filtered list has highlights.
    await (query.startsWith(">") ? first.filter({ has: this.page.locator(".highlight") }) : first).waitFor();
    await input.press("Enter");
  }
}

/**
 * Works VS Code's window as a user would. The window drops input that comes too early, so actions are repeated.
 * No key that types is ever pressed: had the focus moved, it would change the source for good.
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const FIRST_PATIENCE_MILLISECONDS = 4000;
const POLL_MILLISECONDS = 50;
const ATTEMPTS = 6;

export function launchChromium(): Promise<Browser> {
  const found = execFileSync("sh", ["-c", 'command -v "$0"', process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" });
  return chromium.launch({
    executablePath: found.trim(),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-gpu", "--disable-quic"],
  });
}

export class Workbench {
  private patience = FIRST_PATIENCE_MILLISECONDS;

  constructor(readonly page: Page) {}

  /** Runs `attempt` until it sees its effect, with twice the patience each time. It must be safe to repeat. */
  async insist(attempt: () => Promise<unknown>): Promise<void> {
    for (let count = 1; ; count++) {
      this.patience = FIRST_PATIENCE_MILLISECONDS * 2 ** (count - 1);
      this.page.setDefaultTimeout(this.patience);
      try {
        await attempt();
        return;
      } catch (error) {
        if (count === ATTEMPTS) {
          throw error;
        }
        console.log(`Repeating: ${String(error).split("\n").slice(0, 3).join(" ")}`);
        await this.page.keyboard.press("Escape");
      }
    }
  }

  async until(description: string, holds: () => boolean): Promise<void> {
    const deadline = Date.now() + this.patience;
    while (!holds()) {
      assert.ok(Date.now() < deadline, `never saw that ${description}`);
      await this.page.waitForTimeout(POLL_MILLISECONDS);
    }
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

  async run(title: string): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input:visible").fill(`>${title}`);
    // Only a filtered list has highlights. Before that, a row may still change under the mouse.
    const filtered = { hasText: title, has: this.page.locator(".highlight") };
    await this.page.locator(".quick-input-list .label-name:visible", filtered).first().click();
  }

  /** Moves the mouse into the first `word` of the editor. */
  async pointAt(editor: Locator, word: string): Promise<void> {
    const line = editor.locator(".view-line", { hasText: word }).first();
    const { x, y } = await line.evaluate((element, word) => {
      let offset = (element.textContent ?? "").indexOf(word) + Math.floor(word.length / 2);
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      let text = texts.nextNode() as Text;
      while (offset >= text.length) {
        offset -= text.length;
        text = texts.nextNode() as Text;
      }
      const character = new Range();
      character.setStart(text, offset);
      character.setEnd(text, offset + 1);
      const box = character.getBoundingClientRect();
      return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    }, word);
    await this.page.mouse.move(0, 0);
    await this.page.mouse.move(x - 1, y);
    await this.page.mouse.move(x, y);
  }

  async clickOn(editor: Locator, word: string): Promise<void> {
    await this.pointAt(editor, word);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async hoverOn(editor: Locator, word: string, expected: RegExp): Promise<void> {
    await this.pointAt(editor, word);
    await this.page.locator(".monaco-hover:visible", { hasText: expected }).waitFor();
  }
}

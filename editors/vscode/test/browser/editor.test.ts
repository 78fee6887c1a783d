/** Drives real VS Code, with the packaged extension and its bundled server, on the example target. */

import assert from "node:assert/strict";
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { CodeServer } from "./codeServer";
import { launchChromium, Workbench } from "./workbench";

const PROJECT = path.resolve("../..");
const TEST_DATA = path.join(PROJECT, "editors/test-data");
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "td-lsp-")));
const folder = path.join(scratch, "targets");

let server: CodeServer | undefined;
let browser: Browser | undefined;
let page: Page;
let workbench: Workbench;
let hasFailed = false;

before(async () => {
  cpSync(path.join(PROJECT, "targets"), folder, { recursive: true });
  cpSync(path.join(TEST_DATA, "cannot-select.dag"), path.join(folder, "Kite/cannot-select.dag"));
  const source = path.join(folder, "Kite/KitePatterns.td");
  writeFileSync(source, readFileSync(path.join(TEST_DATA, "mistake.td"), "utf8") + readFileSync(source, "utf8"));

  const settings = { "tablegen.subtargetFeatures": [] };
  server = new CodeServer(path.join(scratch, "profile"), path.resolve("td-lsp.vsix"), settings);
  browser = await launchChromium();
  page = await browser.newPage({ viewport: { width: 1800, height: 760 } });
  workbench = new Workbench(page);
  const address = `${await server.address}/?folder=${encodeURIComponent(folder)}`;
  await workbench.insist(async () => {
    await page.goto(address, { timeout: 60_000 });
    await page.getByRole("treeitem", { name: "td-lsp.toml" }).waitFor({ timeout: 60_000 });
  });
});

after(async () => {
  await browser?.close();
  server?.stop();
  // A process that was just ended may still be writing there, which is no fault of the extension.
  await rm(scratch, { recursive: true, force: true, maxRetries: 10 }).catch((error) => console.log(`${error}`));
});

/** Each step builds on the one before, so none runs after a failure. */
function step(name: string, run: () => Promise<void>): void {
  test(name, async () => {
    assert.ok(!hasFailed, "an earlier step failed");
    try {
      await run();
    } catch (error) {
      hasFailed = true;
      await page.screenshot({ path: "build/failure.png" });
      throw error;
    }
  });
}

async function screenshot(name: string): Promise<void> {
  if (process.env.SCREENSHOTS) {
    const clip = (await page.locator(".part.editor").boundingBox()) ?? undefined;
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`), clip, animations: "disabled" });
  }
}

async function open(name: string): Promise<void> {
  const kite = page.getByRole("treeitem", { name: "Kite", exact: true });
  if ((await kite.getAttribute("aria-expanded")) === "false") {
    await kite.click();
  }
  await page.getByRole("treeitem", { name }).click();
  await workbench.editor(name).waitFor();
}

step("an included file shows a squiggle, and the status item its root", async () => {
  await workbench.insist(() => open("KitePatterns.td"));
  await workbench.insist(async () => {
    await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
    await page.locator(".statusbar-item", { hasText: "Kite.td · LLVM 22" }).waitFor();
    // The lens moves the text down, so nothing is pointed at before it is there.
    await page.locator(".codelens-decoration", { hasText: "Preview matcher" }).waitFor();
  });
});

step("a hover shows inferred types", async () => {
  await workbench.insist(() => workbench.hoverOn(workbench.sourceEditor, "mul_one_use", /i32.*i64/s));
  await screenshot("hover");
});

step("a quick fix mends the mistake", async () => {
  const line = workbench.sourceEditor.locator(".view-line", { hasText: "smin" });
  await workbench.insist(async () => {
    if ((await line.innerText()).includes("$rihgt")) {
      await workbench.clickOn(workbench.sourceEditor, "$rihgt");
      await page.keyboard.press("Control+Period");
      const fix = page.locator(".action-widget .monaco-list-row", { hasText: "to $right" });
      // The menu takes no click until the mouse has moved over it.
      await fix.hover({ force: true });
      await fix.click();
    }
    await line.filter({ hasText: /SUBrr.*\$right/ }).waitFor();
    await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  });
});

step("the preview shows the pattern's matcher, and explains an opcode", async () => {
  await workbench.insist(async () => {
    await workbench.clickOn(workbench.sourceEditor, "$mask");
    await workbench.run("Preview Emitted Matcher");
    await workbench.viewEditor.locator(".view-line", { hasText: "ANDN" }).first().waitFor();
  });
  await workbench.insist(() => workbench.hoverOn(workbench.viewEditor, "OPC_Record", /OPC_Record/));
  await screenshot("preview");
});

step("the whole matcher is generated", async () => {
  const output = path.join(folder, "Kite/KiteGenDAGISel.inc");
  await workbench.insist(async () => {
    if (!existsSync(output)) {
      await workbench.run("Generate Matcher");
      await page.waitForFunction(
        (output) => document.querySelector<HTMLInputElement>(".quick-input-box input")?.value === output,
        output,
      );
      await page.locator(".quick-input-widget").getByRole("button", { name: "OK", exact: true }).click();
    }
    await workbench.until(`${output} exists`, () => existsSync(output));
  });
  // The pattern that the quick fix mended is not saved yet.
  assert.match(readFileSync(output, "utf8"), /MatcherTable.*ISD::SMIN/s);
});

step("a Cannot select is explained and drawn, and a click leads to the pattern", async () => {
  await workbench.insist(async () => {
    await workbench.run("Clear All Notifications");
    await workbench.run("Focus First Editor Group");
    await workbench.run("Close Editors in Other Groups");
    await open("cannot-select.dag");
    await workbench.run("Explain Selection");
    await workbench.webview.locator("li", { hasText: "HasMul" }).first().waitFor();
  });
  await workbench.insist(async () => {
    await workbench.webview.locator("#node-t5.explained").click();
    await workbench.editor("KiteInstructions.td").locator(".view-line", { hasText: "MULrr" }).waitFor();
  });
  await screenshot("explain");
});

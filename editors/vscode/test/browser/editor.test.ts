/** Drives real VS Code, with the packaged extension and its bundled server, on the example target. */

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import type { Browser, Page } from "playwright-core";
import { CodeServer, IS_STANDALONE } from "./codeServer";
import { launchChromium, Workbench } from "./workbench";

const PROJECT = path.resolve("../..");
const TEST_DATA = path.join(PROJECT, "editors/test-data");
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), "td-lsp-")));
const folder = path.join(scratch, "targets");
const source = path.join(folder, "Kite/KitePatterns.td");
const instructions = path.join(folder, "Kite/KiteInstructions.td");
const log = path.join(folder, "Kite/crash.log");
const snippet = path.join(folder, "snippet.dag");

let server: CodeServer | undefined;
let browser: Browser | undefined;
let page: Page;
let workbench: Workbench;
let hasFailed = false;

before(async () => {
  cpSync(path.join(PROJECT, "targets"), folder, { recursive: true });
  cpSync(path.join(TEST_DATA, "crash.log"), log);
  writeFileSync(snippet, "t1: i32 = add undef:i32, Constant:i32<7>\n");
  writeFileSync(source, readFileSync(path.join(TEST_DATA, "mistake.td"), "utf8") + readFileSync(source, "utf8"));

  server = new CodeServer(path.join(scratch, "profile"), path.resolve(process.env.VSIX ?? "td-lsp.vsix"));
  browser = await launchChromium();
  page = await browser.newPage({ viewport: { width: 1800, height: 760 } });
  workbench = new Workbench(page);
  await workbench.load(`${await server.address}/?folder=${encodeURIComponent(folder)}`);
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

function goTo(word: string): Promise<void> {
  return workbench.goTo(readFileSync(source, "utf8"), word);
}

step("an included file shows a squiggle, and the status item its root", async () => {
  await workbench.open(source);
  await page.locator(".squiggly-error").first().waitFor({ state: "attached" });
  const isBusy = page.locator(".codicon-sync");
  await page.locator(".statusbar-item", { hasText: "Kite.td · LLVM 22", hasNot: isBusy }).waitFor();
  // The lens may scroll the text, which would end a hover.
  await page.locator(".codelens-decoration", { hasText: "Preview matcher" }).first().waitFor();
});

step("the status item names the engine, which in a standalone server is compiled", async () => {
  const engine = IS_STANDALONE ? "compiled" : "compiled|pure Python";
  const item = page.locator(".statusbar-item", { hasText: "Kite.td · LLVM 22" });
  assert.match((await item.getAttribute("aria-label")) ?? "", new RegExp(`Server: td-lsp [\\d.]+ \\((${engine})\\)`));
});

step("a hover shows inferred types", async () => {
  await goTo("mul_one_use");
  await workbench.showHover(/i32.*i64/s);
  await screenshot("hover");
});

step("a hover sums an instruction up", async () => {
  await goTo("MAC GPR");
  await workbench.showHover(/mac \$rd/);
  await screenshot("instruction");
});

step("a quick fix mends the mistake", async () => {
  await goTo("$rihgt");
  // A little after the cursor moves, the editor asks for fixes itself, which would cancel ours. The bulb shows it has.
  await workbench.sourceEditor.locator('[class*="lightbulb-auto"]:visible').waitFor();
  await page.keyboard.press("Control+Period");
  await page.locator(".action-widget .monaco-list-row.focused", { hasText: "to $right" }).waitFor();
  await page.keyboard.press("Enter");
  await workbench.sourceEditor.locator(".view-line", { hasText: /SUBrr.*\$right/ }).waitFor();
  await page.locator(".squiggly-error").first().waitFor({ state: "detached" });
});

step("the preview shows the pattern's matcher, and explains an opcode", async () => {
  await goTo("$mask");
  await workbench.run("Preview Emitted Matcher");
  await workbench.viewEditor.locator(".view-line", { hasText: "ANDN" }).first().waitFor();
  await workbench.focusGroup("Last", workbench.viewEditor);
  await workbench.goTo(await workbench.visibleText(workbench.viewEditor), "OPC_Record");
  await workbench.showHover(/OPC_Record/);
  await screenshot("preview");
});

step("an index of the preview leads to its pattern", async () => {
  await workbench.viewEditor.locator(".detected-link").first().waitFor();
  await workbench.goTo(await workbench.visibleText(workbench.viewEditor), "0*/");
  await workbench.run("Open Link");
  await workbench.focusOf(workbench.sourceEditor);
});

step("the preview follows a closed file on disk", async () => {
  writeFileSync(instructions, readFileSync(instructions, "utf8").replace('Namespace = "Kite"', 'Namespace = "Hawk"'));
  await workbench.viewEditor.locator(".view-line", { hasText: "Hawk::ANDN" }).first().waitFor();
});

step("the whole matcher is generated", async () => {
  const output = path.join(folder, "Kite/KiteGenDAGISel.inc");
  await workbench.run("Generate Matcher");
  await page.waitForFunction(
    (output) => document.querySelector<HTMLInputElement>(".quick-input-box input")?.value === output,
    output,
  );
  await workbench.click(page.locator(".quick-input-widget").getByRole("button", { name: "OK", exact: true }));
  await page.locator(".notification-toast", { hasText: "Wrote the matcher" }).waitFor();
  // The pattern that the quick fix mended is not saved yet.
  assert.match(readFileSync(output, "utf8"), /MatcherTable.*Src: \(add[^\n]*\(sub/s);
});

step("a search lists instructions", async () => {
  await workbench.run("Find Instruction or Pattern");
  await workbench.choose("no pattern selects");
  await workbench.editor("Found").locator(".view-line", { hasText: "MOVEshort" }).first().waitFor();
});

step("with no .td file open, a log finds its target, and a click leads to the pattern", async () => {
  await workbench.saveAll();
  await workbench.run("Close All Editor Groups");
  await page.locator(".editor-group-container").nth(1).waitFor({ state: "detached" });
  await workbench.open(log);
  await page.keyboard.press("Control+Shift+ArrowRight");
  await workbench.run("Explain Selection");
  await workbench.webview.locator("h1", { hasText: "Kite.td" }).waitFor();
  await workbench.webview.locator(".advice", { hasText: "-mattr=+mul" }).waitFor();
  // The page's script adds this class along with its listener.
  await workbench.click(workbench.webview.locator("#node-0x55d0c8a1bac0.explained"));
  await workbench.editor("KiteInstructions.td").locator(".view-line", { hasText: "MULrr" }).first().waitFor();
  await screenshot("explain");
});

step("the explanation's links follow an edit", async () => {
  const line = workbench.webview.locator("li", { hasText: "MULrr" }).first().locator(".line");
  const before = Number(await line.textContent());
  await workbench.focusGroup("First", workbench.sourceEditor);
  await page.keyboard.press("Enter");
  await line.filter({ hasText: String(before + 1) }).waitFor();
});

step("a wide pattern is drawn whole", async () => {
  await workbench.open(source);
  await goTo("kite_pair");
  await workbench.run("Draw Pattern");
  const figure = workbench.webview.locator("figure", { hasText: "REG_SEQUENCE" });
  const fits = () => figure.evaluate((element) => element.scrollWidth <= element.clientWidth);
  await workbench.webview.locator("figure.zoomable", { hasText: "REG_SEQUENCE" }).waitFor();
  assert.ok(await fits());
  await workbench.click(figure);
  await workbench.webview.locator("figure.enlarged").waitFor();
  assert.ok(!(await fits()), "at its full size, the drawing should be wider than the panel");
});

step("a reload brings the preview and the drawing back", async () => {
  const line = workbench.viewEditor.locator(".view-line", { hasText: "The matcher of" }).first();
  await workbench.focusGroup("First", workbench.sourceEditor);
  await workbench.saveAll();
  await workbench.run("Preview Emitted Matcher");
  await line.waitFor();
  await workbench.open(snippet);
  await workbench.reload();
  await line.waitFor();
  await workbench.click(page.locator(".tab").getByText("Pattern", { exact: true }));
  await workbench.webview.locator("figure", { hasText: "REG_SEQUENCE" }).waitFor();
});

step("a log that names no target takes that of a tab which has not been shown since", async () => {
  await workbench.focusGroup("First", workbench.editor("snippet.dag"));
  await workbench.run("Explain Selection");
  await workbench.webview.locator("li", { hasText: "ADDri" }).first().waitFor();
});

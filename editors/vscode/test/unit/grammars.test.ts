import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";
import manifest from "../../package.json";

// Like the real C++ grammar, this one opens regions that only their own closing bracket ends.
const CPP = {
  scopeName: "source.cpp",
  patterns: [
    { name: "keyword.cpp", match: "return" },
    { name: "meta.parens.cpp", begin: "\\(", end: "\\)" },
    { name: "comment.cpp", match: "//.*" },
  ],
};

const registry = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner: (patterns) => new OnigScanner(patterns),
    createOnigString: (text) => new OnigString(text),
  })),
  async loadGrammar(scope) {
    const file = manifest.contributes.grammars.find(({ scopeName }) => scopeName === scope)?.path;
    return parseRawGrammar(file ? readFileSync(file, "utf8") : JSON.stringify(CPP), "grammar.json");
  },
});

/** Returns the innermost scope at `word` in the last line of `text`. */
async function scopeAt(grammarScope: string, text: string, word: string): Promise<string | undefined> {
  const grammar = await registry.loadGrammar(grammarScope);
  assert.ok(grammar);
  const lines = text.split("\n");
  const lastLine = lines.pop() as string;
  const state = lines.reduce((stack, line) => grammar.tokenizeLine(line, stack).ruleStack, INITIAL);
  const column = lastLine.indexOf(word);
  return grammar
    .tokenizeLine(lastLine, state)
    .tokens.find((token) => column < token.endIndex)
    ?.scopes.at(-1);
}

const CASES: [grammar: string, text: string, word: string, scope: string][] = [
  ["source.tablegen", "class Shape<int sides>;", "Shape", "entity.name.type.tablegen"],
  ["source.tablegen", "def : Pat<(add GPR:$lhs, 1), (INC $lhs)>;", "add", "entity.name.function.tablegen"],
  ["source.tablegen", "def : Pat<(add GPR:$lhs, 1), (INC $lhs)>;", "$lhs", "variable.parameter.tablegen"],
  ["source.tablegen", "defvar size = !add(1, 2);", "!add", "support.function.tablegen"],
  ["source.tablegen", "let append traits = [A];", "append", "keyword.control.tablegen"],
  ["source.tablegen", "let a = 1, prepend traits = [A] in", "prepend", "keyword.control.tablegen"],
  ["source.tablegen", "let append = 1;", "append", "variable.other.property.tablegen"],
  ["source.tablegen", "int value = 3dnow;", "3dnow", "source.tablegen"],
  ["source.tablegen", "/* outer /* inner */ def */", "def", "comment.block.tablegen"],
  ["source.tablegen", 'string text = "open\ndef A;', "def", "storage.type.tablegen"],
  ["source.tablegen", "code check = [{\n  return true;", "return", "keyword.cpp"],
  ["source.tablegen", "code check = [{ call( }]; def A;", "def", "storage.type.tablegen"],
  ["source.tablegen", "code check = [{\n call( // why }];\ndef A;", "def", "storage.type.tablegen"],
  ["source.tablegen-records", "def A {", "def", "storage.type.tablegen"],
  ["source.tablegen-matcher", "/* 4*/ OPC_RecordChild0, // #0", "OPC_", "support.function.tablegen-matcher"],
  ["source.tablegen-matcher", "// Src: (add GPR:$lhs) - Complexity = 3", "$lhs", "variable.parameter.tablegen"],
  ["text.selection-dag", "t5: v4i32 = add t2, t4", "v4i32", "support.type.selection-dag"],
  ["text.selection-dag", "t5: v4i32 = add t2, t4", "add", "entity.name.function.selection-dag"],
];

for (const [grammar, text, word, scope] of CASES) {
  test(`${word} in ${JSON.stringify(text)} is ${scope}`, async () => {
    assert.equal(await scopeAt(grammar, text, word), scope);
  });
}

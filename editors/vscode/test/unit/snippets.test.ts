import assert from "node:assert/strict";
import { test } from "node:test";
import { defSnippets } from "../../src/snippets";

const CASES: [before: string, label: string, start: string | undefined][] = [
  ["Pat", "Pat", "def : Pat"],
  ["let Predicates = [A] in Pa", "Pat", "def : Pat"],
  ["def : Pat", "Pat", "Pat"],
  ["  def:", "Pat", "Pat"],
  ["def exact : PatF", "PatFrag", "PatFrag"],
  ["def simm5 : Operand<i32>, Imm", "ImmLeaf", "ImmLeaf"],
  ["def : Pat<(add GPR:$a, Pat", "Pat", undefined],
];

for (const [before, label, start] of CASES) {
  test(`the snippet after \`${before}\``, () => {
    const snippet = defSnippets(before).find((each) => each.label === label);
    assert.equal(snippet?.body.split("<")[0], start);
  });
}

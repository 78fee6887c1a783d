/** The snippets that make a def. Unlike those of snippets.json, they leave out what the line has already. */

export interface Snippet {
  label: string;
  description: string;
  body: string;
}

const DEFS = [
  {
    label: "Pat",
    description: "Selection pattern",
    head: "def : ",
    rest: "Pat<(${1:add} ${2:GPR}:\\$lhs, $2:\\$rhs),\n          (${3:ADD} \\$lhs, \\$rhs)>;",
  },
  {
    label: "PatFrag",
    description: "Pattern fragment",
    head: "def ${1:name} : ",
    rest: "PatFrag<(ops node:\\$${2:value}), (${3:load} node:\\$$2), [{\n\treturn ${0:true};\n}]>;",
  },
  {
    label: "ImmLeaf",
    description: "Immediate with a predicate",
    head: "def ${1:simm12} : ",
    rest: "ImmLeaf<${2:i32}, [{ return ${0:isInt<12>(Imm)}; }]>;",
  },
];
const START_OF_STATEMENT = /(^|[;{}]|\bin\s)\s*\w*$/;
const PARENT_OF_DEF = /\bdef\b[^;{}<(]*(:|:.*>\s*,|,)\s*\w*$|^\s*:\s*\w*$/;

/** `before` is the line up to the cursor. */
export function defSnippets(before: string): Snippet[] {
  const hasHead = PARENT_OF_DEF.test(before);
  if (!hasHead && !START_OF_STATEMENT.test(before)) {
    return [];
  }
  return DEFS.map(({ label, description, head, rest }) => ({ label, description, body: hasHead ? rest : head + rest }));
}

"""`-gen-asm-matcher`. `|` marks where each error must start."""

import pytest

from tests.support.assembly import ADD_TO, LOAD, NEGATE, alias, instruction, tiny
from tests.support.backends import assert_accepted, assert_refused, errors_of
from tests.support.marked import KITE, unmark
from tests.support.reference import Verdict

FLAG = "-gen-asm-matcher"
IMMEDIATE = instruction("li $d, $a", "(ins number:$a)", name="LI")
PLAIN = 'def Fast : Predicate<"fast">;'
TESTED = 'def A : SubtargetFeature<"a", "A", "true", "">; def Has : Predicate<"x">, AssemblerPredicate<(all_of A)>;'
TWICE = alias("twice $d, |$d", "(NEG G:$d, R0)")


def two_operands(constraint):
    return instruction("op $d, $a", body=f'let TwoOperandAliasConstraint = "{constraint}";')


REFUSED = {
    "unmatchable-assembly": [
        (instruction("", name="|OP"), "has no tokens"),
        (instruction("|$d, $a"), "Invalid instruction mnemonic"),
        (instruction("op $d|\\nop $a"), "multiline"),
        (instruction("op |${a:low}"), "operand modifier"),
    ],
    "unknown-assembly-operand": [
        (instruction("op $d, |$b"), "'$b'"),
        (instruction("op $d, |$a.w"), "write ${a}"),
        (NEGATE + alias("n $d, |$a", "(NEG G:$d, R0)"), "'$a'"),
    ],
    "invalid-two-operand-alias": [
        (two_operands("|$a"), "Missing '='"),
        (two_operands("|a = $d"), "Expected '$' prefix"),
        (two_operands("|$b = $d"), "Unknown source"),
        (two_operands("$a = |$b"), "Unknown destination"),
    ],
    "invalid-match-class": [
        (instruction("op $a", "(ins |unknown:$a)"), "does not derive from class Operand"),
        ('def C : AsmOperandClass { let Name = "C"; let SuperClasses = |[?]; }', "Invalid super class"),
    ],
    "invalid-alias-result": [
        (NEGATE + alias("n $d", "(|? G:$d, R0)"), "should be an instruction"),
        (
            "def V : RegClassByHwMode<[DefaultMode], [G]>;"
            + instruction("op $a", "(ins V:$a)")
            + alias("n $d", "(OP G:$d, |R0)"),
            "varies by HwMode",
        ),
        (NEGATE + alias("n $d", "(NEG G:$d, R0, |R1)"), "too many operands"),
        (NEGATE + alias("n $d", "(NEG G:$d, |F0)"), "not a member"),
        (NEGATE + alias("n $d, $a", "(NEG G:$d, |F:$a)"), "not a subclass"),
        (NEGATE + alias("n $d", "(NEG G:$d, |0)"), "must be a subclass of RegisterClass"),
        (NEGATE + alias("n $d", "(NEG G:$d, |G)"), "must have a name"),
        (NEGATE + alias("n $d", "(NEG G:$d, R0:|$a)"), "must not have a name"),
        (NEGATE + alias("n $d", "(NEG G:$d, |Low:$d)"), ""),
        (IMMEDIATE + alias("n $d", "(LI G:$d, |R0)"), "must be a subclass of Operand"),
        (LOAD + alias("n $d", "(LOAD G:$d, |R0)"), "one argument for each sub-operand"),
        (LOAD + alias("n $d", "(LOAD G:$d, (|number R0, 0))"), "operator must be mem"),
        (LOAD + alias("n $d", "(LOAD G:$d, |(mem R0))"), "exactly 2 sub-arguments"),
        (instruction("op", "(ins unknown:$a)") + alias("n $d", "(OP G:$d, |0)"), "No argument fits"),
    ],
    "unmatched-alias-operand": [
        (NEGATE + alias("n $d", "(NEG G:$d, G:|$a)"), "doesn't appear in asm string"),
        (NEGATE + TWICE, "can never be matched"),
    ],
    "invalid-mnemonic-alias": [
        ('def : MnemonicAlias<"a", "b">; def : MnemonicAlias<"|A", "c">;', "same 'from' mnemonic"),
        (TESTED + 'let Predicates = [Has] in def : MnemonicAlias<"A", "|a">;', "to the same string"),
        (PLAIN + 'let Predicates = |[Fast] in def : MnemonicAlias<"a", "b">;', "not marked as an AssemblerPredicate"),
    ],
    "invalid-token-alias": [('|def : TokenAlias<"x", "x">;', "identical")],
    "invalid-assembler-predicate": [
        ('def Has : Predicate<"x">, AssemblerPredicate<(all_of |G)>;', "AssemblerCondDag"),
        (TESTED.replace("def Has", 'def |""'), "has no name"),
    ],
    "missing-value": [
        ("def |O : RegisterOperand<?>;" + instruction("op $a", "(ins O:$a)"), "RegClass"),
        (
            "def |O : Operand<i32> { let ParserMatchClass = ?; }" + instruction("op $a", "(ins O:$a)"),
            "ParserMatchClass",
        ),
    ],
}


@pytest.mark.parametrize(("code", "text", "words"), [(code, *case) for code in REFUSED for case in REFUSED[code]])
def test_refuses(code, text, words):
    assert_refused(tiny(text), FLAG, code, words)


def test_accepts_their_neighbours():
    text = NEGATE + LOAD + ADD_TO + two_operands("$a = $d") + PLAIN + TESTED
    text += instruction("", body="let isCodeGenOnly = true;", name="HIDDEN")
    text += instruction("again $d, $d, $missing", name="SKIPPED") + instruction("op ${a}.w, [$d], $1", name="BRACED")
    text += alias("n $d", "(NEG Low:$d, zero_reg)") + alias("l $d, $b", "(LOAD G:$d, (mem G:$b, 0))")
    text += alias("a $d, $d, $b", "(ADDTO G:$d, G:$b)")
    text += 'def : MnemonicAlias<"a", "b">; let Predicates = [Has] in def : MnemonicAlias<"a", "c">;'
    assert_accepted(tiny(text), FLAG)


@pytest.mark.parametrize(
    ("text", "settings", "code"),
    [
        (instruction("op $d |; note"), {"variant": 'let CommentDelimiter = ";";'}, "unmatchable-assembly"),
        (
            ADD_TO + alias("a $d, |$d, $b", "(ADDTO G:$d, G:$b)"),
            {"parser": "let ReportMultipleNearMisses = true;"},
            "unmatched-alias-operand",
        ),
    ],
)
def test_follows_the_parser_and_its_variant(text, settings, code):
    assert_refused(tiny(text, **settings), FLAG, code)
    assert errors_of(tiny(unmark(text)[0]), FLAG) == []


@pytest.mark.parametrize(
    "text", ['def |R4 : Register<"r3">;', 'def R4 : Register<"r4", ["link"]>; def |R5 : Register<"r5", ["link"]>;']
)
def test_registers_need_distinct_names(text):
    parser = "let ShouldEmitMatchRegisterAltName = true;"
    assert_refused(tiny(text, parser=parser), FLAG, "ambiguous-register-name", verdict=Verdict.CRASHED)
    assert errors_of(tiny(unmark(text)[0], parser=parser + "let AllowDuplicateRegisterNames = true;"), FLAG) == []


def test_follows_its_flags():
    assert_accepted(tiny(NEGATE + instruction("op $missing")), FLAG + " -match-prefix=NE")
    text = tiny("").replace("[Parser]", "|[Parser]")
    assert_refused(text, FLAG + " -asmparsernum=1", "invalid-target", "an AsmParser #1")


def test_kite_passes_although_its_overrides_have_no_text():
    assert_accepted(KITE, FLAG)


def test_sub_operands_follow_one_another_before_22():
    assert_accepted(tiny(LOAD + alias("l $d, $b", "(LOAD G:$d, G:$b, 0)")), FLAG, 21)
    assert_refused(tiny(LOAD + alias("l $d, $b", "(LOAD G:$d, G:$b, |R0)")), FLAG, "invalid-alias-result", version=21)


# llvm-tblgen hangs on these, or reads past the end of the string, so it can't be asked.
@pytest.mark.parametrize(
    ("text", "code"),
    [
        ('def : TokenAlias<"x", "y">; def : TokenAlias<"y", "x">;', "invalid-token-alias"),
        ('def C : AsmOperandClass { let Name = "C"; let SuperClasses = [C]; }', "invalid-match-class"),
        (instruction("op ${a"), "unmatchable-assembly"),
    ],
)
def test_what_the_reference_does_not_survive(text, code):
    assert [error.rule.code for error in errors_of(tiny(text), FLAG)] == [code]


def test_24_compares_alternative_names_by_index():
    text = """def Abi : RegAltNameIndex; def Old : RegAltNameIndex;
let RegAltNameIndices = [Abi] in def R4 : Register<"r4", ["link"]>;
let RegAltNameIndices = [Old] in def R5 : Register<"r5", ["link"]>;
let RegAltNameIndices = [Abi] in def |R6 : Register<"r6", ["link"]>;"""
    text = tiny(text, parser="let ShouldEmitMatchRegisterAltNameWithIndex = true;")
    assert_refused(text, FLAG, "ambiguous-register-name", version=24, verdict=Verdict.CRASHED)


def test_24_prefers_features_only_among_several_near_misses():
    parser = "let PrioritizeFeatureInMultiMismatchFallback = |true;"
    assert_refused(tiny("", parser=parser), FLAG, "invalid-target", "ReportMultipleNearMisses", 24)
    assert_accepted(tiny("", parser=parser.replace("|", "") + "let ReportMultipleNearMisses = true;"), FLAG, 24)

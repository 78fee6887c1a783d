import json
import re

import pytest

from td_lsp.backends.global_isel_combiner.verdicts import Verdicts
from td_lsp.base.rules.workspace import UNCHECKED_BACKEND
from td_lsp.cli.main import run as run_command
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from tests.support.backends import assert_accepted, assert_refused, checked_session, errors_of
from tests.support.marked import INCLUDE_DIRS, REPOSITORY, unmark
from tests.support.reference import Verdict, run_tblgen
from tests.support.snapshots import MAIN

BACKEND = "-gen-global-isel-combiner"
FLAGS = f"{BACKEND} -combiners=C"
HEADER = """include "llvm/Target/Target.td"
include "llvm/Target/GlobalISel/Combine.td"
def Info : InstrInfo; def Toy : Target { let InstructionSet = Info; }
def data : GIDefMatchData<"int">; def int_one : Intrinsic<[llvm_i32_ty], [llvm_i32_ty]>;
"""
ADD, COPY, CODE = "(G_ADD $d, $a, $b)", "(COPY $d, $a)", '"return f();"'
STORE, PACK = "(G_STORE $a, $b):$d", "(G_BUILD_VECTOR $d, $a, GIVariadic<>:$b)"
NEGATE = "(G_FNEG $d, $a)"


def rule(match=ADD, apply=COPY, defs="root:$d"):
    return f"def RULE : GICombineRule<(defs {defs}), (match {match}), (apply {apply})>;"


def raw(arguments):
    return f"def RULE : GICombineRule<{arguments}>;"


def fragment(*alternatives, outs="root:$d", ins="$a", match="(FRAG $d, $a)", apply=COPY):
    listed = ", ".join(f"(pattern {each})" for each in alternatives)
    return f"def FRAG : GICombinePatFrag<(outs {outs}), (ins {ins}), [{listed}]>; " + rule(match, apply)


def combiner(*cases, kind="GICombiner"):
    """Gives each case a line, so that one run judges them all."""
    lines = [
        re.sub("RULE|FRAG", lambda name, n=number: f"{name[0].lower()}{n}", case) for number, case in enumerate(cases)
    ]
    listed = ", ".join(f"rule{number}" for number in range(len(cases)))
    return HEADER + "".join(f"{line}\n" for line in lines) + f'def C : {kind}<"Impl", [{listed}]>;'


REFUSED = {
    "invalid-combine-pattern": [
        (raw(f"(|match root:$d), (match {ADD}), (apply {COPY})"), "Expected 'defs'"),
        (raw(f"(defs root:$d), (|apply {ADD}), (apply {COPY})"), "Expected 'match'"),
        (raw(f"(defs root:$d), (|match {ADD}, {CODE})"), "expected both"),
        (raw(f"(defs root:$d), (|combine {ADD})"), "needs at least one pattern"),
        (raw(f"(defs root:$d), (match {ADD}), (|apply)"), "list is empty"),
        (rule(defs="root:$d, |i32:$n"), "among the defs"),
        ("def kind : GIDefKind;" + rule(defs="root:$d, |kind:$n"), "among the defs"),
        (fragment(NEGATE).replace("(ins", "(|outs"), "Expected 'ins'"),
        (rule("(|add $d, $a, $b)"), "Failed to parse"),
        (rule(apply="|GIEraseRoot"), "Failed to parse"),
        (rule("(|wip_match_opcode):$d", CODE), "Empty"),
        (rule("(wip_match_opcode G_ADD, |add):$d", CODE), "must be instructions"),
        (rule("(wip_match_opcode G_ADD):$d, (|wip_match_opcode G_OR)", CODE), "only be present once"),
        (rule(f"{ADD}, (|wip_match_opcode G_OR)", CODE), "must be the root"),
        (rule("(wip_match_opcode G_ADD):$d", "(|COPY $d, $a)"), "in combination"),
        (rule(apply="(|wip_match_opcode G_OR)"), "not supported in apply"),
        (fragment(NEGATE, apply="(|FRAG $d, $a)"), "not supported in apply"),
        (rule(f"{ADD}, (|GIEraseRoot)"), "cannot be used in a 'match'"),
        (rule(apply=f"{COPY}, |{CODE}"), "cannot mix"),
        (rule(defs="root:$d, data:|$n"), "entirely written in C++"),
        (rule(STORE, "(G_STORE $b, $a):$d, (|GIEraseRoot)"), "must be the only"),
        (rule("(|G_ADD $d, $a)"), "its form is (G_ADD $dst, $src1, $src2)"),
        (rule("(G_FNEG $d, $a, |$b)"), "expected 2 operands, got 3"),
        (rule("(|G_UNMERGE_VALUES $d)"), "at least 2"),
        (rule("(|int_one $d)"), "expected 2 operands"),
        (rule("(G_ADD $d, $a, |(G_FNEG $b, $c))"), "don't nest"),
        (rule('(G_ADD $d, |"a", |0b1)'), "cannot parse operand"),
        (rule("(G_ADD $d, $a, |(i32 $b))"), "cannot parse operand"),
        (rule("(G_ADD $d, $a, |i32)"), "expected an operand name"),
        (rule("(G_ADD $d, |data:$a, (|data 0))"), "unknown type"),
        (rule("(G_ADD |(i32 0), $a, $b):$d"), "cannot be an immediate"),
        (rule(apply='(COPY $d, (|GITypeOf<"a"> 0))'), "invalid operand name format"),
        (rule(PACK.replace("GIVariadic<", "|GIVariadic<0")), "greater than zero"),
        (rule(PACK.replace("GIVariadic<", "|GIVariadic<2, 2")), "greater than its minimum"),
        (rule(apply="(GIReplaceReg $d, |0)"), "to be a name"),
        (rule(apply="(GIReplaceReg $d, $a, |(MIFlags FmNsz))"), "only allowed on an instruction"),
        (rule(apply="(COPY $d, $a, (MIFlags FmNsz), |(MIFlags FmArcp))"), "only be present once"),
        (rule(apply="(COPY $d, $a, (MIFlags |i32))"), "not a subclass of 'MIFlagEnum'"),
        (rule(apply="(COPY $d, $a, (MIFlags (not |1)))"), "not a subclass of 'MIFlagEnum'"),
        (fragment(NEGATE).replace("(outs", "(|ins"), "Expected 'outs'"),
        (fragment(NEGATE).replace("(pattern", "(|match"), "Expected 'pattern'"),
    ],
    "invalid-combine-operand": [
        (rule(f"{ADD}:$m, (G_FNEG $a, $x):|$m"), "more than once"),
        (rule(apply="(G_FNEG $t, $a):$m, (G_FNEG $d, $t):|$m"), "more than once"),
        (rule(f"{ADD}, (G_FNEG |$d, $x)"), "multiple times in the 'match'"),
        (rule(apply=f"{COPY}, (COPY |$d, $b)"), "multiple times in the 'apply'"),
        (fragment(f"{NEGATE}, (G_FABS |$d, $a)"), "multiple times in one alternative"),
        (rule("(G_ADD $d, i32:$a, $b)", "(COPY $d, |i64:$a)"), "conflicting types"),
        (fragment("(G_ADD $d, i32:$a, |i8:$a)"), "conflicting types"),
        (rule('(G_ADD $d, $a, |GITypeOf<"$a">:$b)'), "not supported in 'match'"),
        (rule(apply='(COPY $d, |GITypeOf<"$b">:$a)'), "not supported in 'match'"),
        (rule(apply='(COPY $d, |(GITypeOf<"$x"> 0))'), "does not refer to a matched operand"),
        (rule(PACK, '(COPY $d, |(GITypeOf<"$b"> 0))'), "variadic pack"),
        (rule("(G_BUILD_VECTOR $d, |GIVariadic<>:$b, $a)"), "last operand"),
        (rule("(G_UNMERGE_VALUES $d, |GIVariadic<>:$b, $a)"), "on defs"),
        (rule("(G_ADD $d, $a, |GIVariadic<>:$b)"), "non-variadic"),
        (rule("(G_BUILD_VECTOR $d, $a, GIVariadic<>:|$b), (G_BUILD_VECTOR $a, $x, $b)"), "unique name"),
        (rule("(G_ADD $d, $a, $b, (MIFlags |$m)):$m"), "cannot refer to flags"),
        (rule(apply="(COPY $d, $a, (MIFlags |$m))"), "unknown instruction"),
        (rule(f"{ADD}, {CODE}:$m", "(COPY $d, $a, (MIFlags |$m))"), "does not refer to an instruction"),
        (rule("(G_ADD $d, $a, |$a), (G_FNEG $a, $x)"), "Nested instruction"),
        (rule("(G_ADD $d, $a, |$b), (G_UNMERGE_VALUES $a, $b, $x)"), "Nested instruction"),
        (rule("(G_ADD $d, $a, 0:|$b), (G_FNEG $b, $x)"), "named immediate"),
        (rule(apply="(COPY $d, |$x)"), "it is not matched"),
        (rule(apply="(GIReplaceReg $d, |$x)"), "it is not matched"),
        (rule(apply="(G_ADD $d, $a, |0:$n)"), "cannot be named"),
        (rule(apply="(G_CONSTANT $d, |0)"), "must be typed"),
        (rule(apply="(G_ZEXT |$t, $a), (G_TRUNC $d, $t)"), "must have a type"),
        (rule(apply=r"[{ \${x} \\${|y} ${a} $z ${|w} }]"), "undeclared variable 'y'"),
        (rule(f'{ADD}, "return ${{|t}};"', "(G_FNEG $t, $a), (G_FNEG $d, $t)"), "undeclared variable 't'"),
        (fragment(f'{NEGATE}, "return ${{|m}};"', match="(FRAG $d, $a):$m"), "undeclared variable 'm'"),
        (fragment("(G_ADD $d, $a, $t)", apply='"f(${|t});"'), "undeclared variable 't'"),
    ],
    "invalid-combine-root": [
        (raw(f"(|defs), (match {ADD}), (apply {COPY})"), "exactly one root"),
        (rule(defs="root:$d, root:|$a"), "exactly one root"),
        (rule(defs="root:|$x"), "Cannot find root '$x' in match"),
        (rule(defs="root:|$a"), "live-in"),
        (rule(f"|{CODE}:$d", CODE), "cannot be the root"),
        (fragment(CODE, outs="", ins="", match="(|FRAG):$d", apply=CODE), "cannot be the root"),
        (rule(STORE, "(|G_STORE $b, $a)"), "Cannot find root '$d' in apply"),
        (rule(apply="(COPY |$x, $a)"), "'$d' must be redefined"),
        (rule(apply="(G_FNEG $t, $a):|$d, (G_FNEG $d, $t)"), "supposed to be a root"),
        (rule(apply="(|GIEraseRoot)"), "no output operand"),
        (fragment(NEGATE, apply="(|GIEraseRoot)"), "if the root is an instruction"),
        (rule(f"{ADD}, (G_FNEG $b, $x)", f"{COPY}, (GIReplaceReg |$b, $x)"), "cannot replace '$b'"),
        (rule(apply=f"{COPY}, (GIReplaceReg |$b, $a)"), "cannot replace '$b'"),
        (rule(f"{ADD}, (|G_FNEG $x, $a)"), "unreachable"),
        (rule(apply=f"{COPY}, (|G_FNEG $x, $a)"), "unreachable"),
        (fragment(NEGATE, match=f"{ADD}, (|FRAG $x, $a)"), "unreachable"),
        (fragment(NEGATE, f"{NEGATE}, (|G_FABS $x, $a)"), "unreachable"),
        (rule(apply=f"(COPY |$a, $b), {COPY}"), "live-in"),
        (rule(f"{ADD}, (G_FNEG $a, $x)", f"(COPY |$a, $b), {COPY}"), "other than the root"),
    ],
    "invalid-combine-fragment": [
        (fragment(NEGATE, ins="|gi_mo"), "must be named"),
        (fragment(NEGATE, ins="|i32:$a"), "must be 'gi_mo' or 'gi_imm'"),
        (fragment(NEGATE, ins="|root:$a"), "must be 'gi_mo' or 'gi_imm'"),
        (fragment(NEGATE, outs="root:$d, |gi_imm:$e"), "must be 'root' or 'gi_mo'"),
        (fragment(NEGATE, ins="$a, |$a"), "duplicate parameter"),
        (fragment(NEGATE, outs="|$d"), "must have one root"),
        (fragment(f"{NEGATE}, (G_FABS $a, $x)", outs="root:$d, root:|$a", ins=""), "only have one root"),
        (fragment(NEGATE).replace("[(pattern", "[?, (pattern").replace("def FRAG", "def |FRAG"), "must be a dag"),
        (fragment(f"{NEGATE}, (|wip_match_opcode G_OR), (|GIEraseRoot)"), "cannot be used in"),
        ("def Inner : GICombinePatFrag<(outs), (ins), []>;" + fragment(f"{NEGATE}, (|Inner)"), "nested"),
        (fragment('(G_FNEG $d, |GITypeOf<"$d">:$a)'), "not supported in a GICombinePatFrag"),
        (fragment(f"{NEGATE}, (G_FABS |$a, $x)"), "cannot be redefined"),
        (fragment(NEGATE, "(|G_FABS $x, $a)"), "defined by all alternatives"),
        (fragment("(|G_UNMERGE_VALUES $d, $e, $a)"), "single output"),
        (fragment(NEGATE, match="(FRAG $d, |0)"), "to be a MachineOperand"),
        (fragment(NEGATE, ins="gi_imm:$a", match="(FRAG $d, |$a)"), "to be an immediate"),
        (fragment(NEGATE, ins="gi_imm:$a", match="(FRAG $d, |0:$a)"), "without a name"),
        (fragment(NEGATE, "(G_FABS $d, $x)", match="(FRAG $d, |$a)"), "cannot be unbound"),
        (fragment(*[NEGATE] * 5, match=f"{ADD}, (FRAG $a, $x), (|FRAG $b, $y)"), "25 permutations"),
    ],
}


@pytest.mark.parametrize("code", REFUSED)
def test_refused(code):
    """llvm-tblgen goes on after a faulty rule, so one run confirms the fault of each line."""
    cases = REFUSED[code]
    marked = combiner(*[case for case, _ in cases])
    text, offsets = unmark(marked)
    errors = errors_of(text, FLAGS)
    lines = dict(enumerate(cases, HEADER.count("\n") + 1))
    for line, (case, words) in lines.items():
        found = [error for error in errors if error.location.line == line]
        wanted = [(code, offset) for offset in offsets if text.count("\n", 0, offset) + 1 == line]
        assert [(each.rule.code, each.location.start) for each in found] == wanted, (case, [e.message for e in found])
        assert words in found[0].message, case
    assert len(errors) == len(offsets)
    refused = re.findall(r"<stdin>:(\d+):\d+: error", run_tblgen(text, *FLAGS.split()).messages)
    assert [case for line, case in lines.items() if str(line) not in refused] == []


@pytest.mark.parametrize(
    ("code", "case", "verdict"),
    [
        ("invalid-combine-pattern", "def Odd : GIBuiltinInst;" + rule(apply="(|Odd)"), Verdict.REJECTED),
        ("invalid-combine-pattern", rule("(G_ADD $d, $a, |?)"), Verdict.CRASHED),
        ("invalid-combine-pattern", rule(apply="(COPY $d, $a, (MIFlags |?))"), Verdict.CRASHED),
        ("invalid-combine-fragment", fragment(match="(|FRAG $d, $a)"), Verdict.CRASHED),
        (
            "invalid-combine-operand",
            rule(apply="(COPY i32:$t, $u), (COPY i32:$u, |$t), (COPY $d, $t)"),
            Verdict.REJECTED,
        ),
        ("invalid-combine-operand", rule(apply="(G_BUILD_VECTOR $d, |(GIVariadic<> 1))"), Verdict.REJECTED),
        ("invalid-intrinsic", "def |odd : Intrinsic<[llvm_i32_ty]>;" + rule("(odd $d)", CODE), Verdict.REJECTED),
        ("missing-value", "def |Odd : Predicate<?>; let Predicates = [Odd] in " + rule(), Verdict.REJECTED),
        ("missing-value", "let MaxPermutations = ? in " + rule().replace("RULE", "|RULE"), Verdict.REJECTED),
        ("missing-value", "def |RULE : GICombine;", Verdict.REJECTED),
        ("invalid-combiner", 'def |RULE : GICombine { let Rules = [!cast<GICombine>("RULE")]; }', Verdict.CRASHED),
    ],
)
def test_faults_that_end_the_run(code, case, verdict):
    assert_refused(combiner(case), FLAGS, code, verdict=verdict)


ACCEPTED = [
    rule("(G_MUL $d, $a, 2):$m", "(G_ADD $t, $a, 0), (G_SHL $d, $t, 1, (MIFlags $m, FmNsz, (not FmArcp)))"),
    rule("(G_ZEXT $a, i8:$x), (G_TRUNC i8:$d, $a)", "(G_FNEG $t, $x), (GIReplaceReg $d, $t)"),
    rule("(G_ADD $d, $a, $a)", '(G_SEXT GITypeOf<"$d">:$t, (i8 3)), (G_CONSTANT $u, (i32 0)), (G_OR $d, $t, $u)'),
    rule("(G_UNMERGE_VALUES $d, $e, $a)", f"{COPY}, (COPY $e, $a)"),
    rule(STORE, "(GIEraseRoot)"),
    rule(STORE, "(G_STORE $b, $a):$d"),
    rule('(wip_match_opcode G_ADD, G_OR):$d, "return ${n};"', '"f(${d}, ${n});"', "root:$d, data:$n"),
    fragment(
        '(G_ADD $d, $t, $n):$m, (G_FNEG $t, $a), "return ${m} + ${t} + ${n};"',
        NEGATE,
        ins="$a, gi_imm:$n",
        match="(FRAG $d, $a, 0)",
    ),
    fragment('"return ${a};"', outs="", match=f"{ADD}, (FRAG $b)"),
    fragment(*[NEGATE] * 5, match=f"{ADD}, (FRAG $a, $x), (FRAG $b, $x)").replace(
        "def RULE", "let MaxPermutations = -1 in def RULE"
    ),
]


@pytest.mark.parametrize("version", [19, 22])
def test_accepted(version):
    newer = [rule(PACK, "(G_BUILD_VECTOR $d, $b, $a)"), raw(f'(defs root:$d), (combine {ADD}, "return ${{a}};")')]
    intrinsic = rule("(int_one $d, $a)", "(int_one i32:$t, $a), (int_one $d, $t)")
    text = combiner(*ACCEPTED, intrinsic, *(newer if version == 22 else []))
    assert_accepted(text.replace("[rule0,", "[rule0, all_combines, rule0,"), FLAGS, version)


def test_kite_has_its_rules_in_a_root_that_extends_it(tmp_path, capsys):
    rules = (REPOSITORY / "targets" / "Kite" / "KiteCombiner.td").read_text()
    flags = f"{BACKEND} -combiners=KiteCombiner"
    assert run_tblgen(rules, *flags.split()).verdict is Verdict.ACCEPTED
    (tmp_path / "Toy.td").write_text('include "Kite.td"\n')
    (tmp_path / "ToyGISel.td").write_text(rules.replace("Kite.td", "Toy.td").replace("$sum, $y", "$sum, $z"))
    runs = {"Toy.td": "-gen-register-info", "ToyGISel.td": flags}
    calls = [f"set(LLVM_TARGET_DEFINITIONS {root})\ntablegen(LLVM {root}.inc {run})\n" for root, run in runs.items()]
    (tmp_path / "CMakeLists.txt").write_text("".join(calls))
    run_command(
        ["check", "--format=json", str(tmp_path / "ToyGISel.td"), *(f"-I{each}" for each in (tmp_path, *INCLUDE_DIRS))]
    )
    [error] = json.loads(capsys.readouterr().out)
    assert "invalid output operand '$z'" in error["message"]


def test_only_listed_rules_count():
    text = combiner(rule()) + "def unlisted : GICombineRule<(defs), (match), (apply)>;"
    assert_accepted(text, FLAGS)
    other = text.replace("(defs)", "(|defs)").replace("(match)", f"(match {ADD})").replace("(apply)", f"(apply {COPY})")
    assert_refused(other + 'def D : GICombiner<"D", [unlisted]>;', f"{FLAGS},D", "invalid-combine-root")


def test_repeated_flags_add_up():
    text = combiner(rule(defs="root:|$x")) + 'def D : GICombiner<"D", []>;'
    assert_refused(text, f"{FLAGS} -combiners=D", "invalid-combine-root")


@pytest.mark.parametrize("stated", ["iPTR", "untyped", "ValueTypeByHwMode<[DefaultMode], [i32]>"])
def test_a_new_register_needs_a_low_level_type(stated):
    text = combiner(rule(apply=f"(G_FNEG |{stated}:$t, $a), (COPY $d, $t)"))
    assert_refused(text, FLAGS, "invalid-combine-operand", "no low-level type", verdict=Verdict.CRASHED)


def test_other_operands_without_a_low_level_type_crash_only_the_newest_release():
    marked = combiner(rule("(G_ADD $d, |iPTR:$a, $b)"), rule("(G_ADD $d, PtrValueType<i64, 0>:$a, v2i1:$b)"))
    assert_refused(marked, FLAGS, "invalid-combine-operand", "no low-level type", 24, Verdict.CRASHED)
    text, offsets = unmark(marked)
    assert_accepted(text, FLAGS)
    warnings = [each for each in checked_session(text, FLAGS).findings() if each.rule.code == "type-without-llt"]
    assert [each.location.start for each in warnings] == list(offsets)


def test_the_combiner_must_exist():
    text = combiner(rule()).replace("def Toy", "def |Toy")
    assert_refused(text, BACKEND, "invalid-combiner", "No combiners selected")
    [error] = assert_refused(text, f"{BACKEND} -combiners=c", "invalid-combiner", "Could not find c")
    assert error.notes == ("Did you mean 'C'?",)
    assert_refused(combiner(rule()).replace('C : GICombiner<"Impl"', "|C : GICombiner<?"), FLAGS, "missing-value")


def test_a_run_that_only_parses_makes_no_table():
    flags = f"{FLAGS} -gicombiner-stop-after-parse"
    assert_accepted(combiner(rule(apply="(COPY $d, $x)")), flags)
    assert_refused(combiner(rule(defs="root:|$x")), flags, "invalid-combine-root")


def test_a_misspelt_name_is_mended():
    [error] = errors_of(combiner(rule("(G_FNEG $d, $value)", '"f(${valeu});"')), FLAGS)
    assert [(fix.title, fix.edits[0].span.end - fix.edits[0].span.start) for fix in error.fixes] == [
        ("Change to value", 5)
    ]


def test_a_faulty_fragment_is_reported_once():
    faulty = fragment(NEGATE, outs="|$d")
    [error] = assert_refused(combiner(faulty, rule("(frag0 $d, $a)")), FLAGS, "invalid-combine-fragment")
    assert error.count == 1


@pytest.mark.parametrize(
    ("version", "code", "case"),
    [
        (18, "invalid-combine-pattern", rule("(|int_one $d, $a)")),
        (24, "invalid-combine-operand", rule(f"{ADD}, (GIHasOneUse |$a)")),
        (24, "invalid-combine-pattern", rule(apply=f"{COPY}, (|GIHasOneUse $a)")),
        (24, "invalid-combine-operand", rule(apply="(G_FCONSTANT $d, |0)")),
    ],
)
def test_refused_by_other_releases(version, code, case):
    assert_refused(combiner(case), FLAGS, code, version=version)


@pytest.mark.parametrize(
    ("version", "case"),
    [
        (18, rule(ADD, '(G_FNEG $t, $a), (COPY $d, $t), "f(${t}, ${n});"', "root:$d, data:$n")),
        (22, rule(apply="(G_FCONSTANT $d, 0)")),
        (24, rule(f"{ADD}, (G_FNEG $a, $x), (GIHasOneUse $a)")),
    ],
)
def test_accepted_by_some_releases(version, case):
    assert_accepted(combiner(case), FLAGS, version)


def test_llvm_17_has_another_flag_and_applies_only_code():
    flags, good = f"{BACKEND}-matchtable -combiners=C", combiner(rule(apply=CODE), kind="GICombinerHelper")
    assert_accepted(good, flags, 17)
    assert_refused(good.replace(CODE, f"{CODE}, |{CODE}"), flags, "invalid-combine-pattern", "exactly 1", 17)
    assert_refused(
        good.replace("[rule0", "[rule0, rule0").replace("def C", "def |C"),
        flags,
        "invalid-combiner",
        "",
        17,
        Verdict.CRASHED,
    )
    session = Session(Project(MAIN, (), llvm_version=17, backends=(FLAGS,)), None, {MAIN: "def A;"})
    session.checker.run()
    assert [finding.rule for finding in session.findings()] == [UNCHECKED_BACKEND]


@pytest.mark.pure_python
def test_an_edit_judges_only_its_rule(monkeypatch):
    errors_of(combiner(rule(), rule()), FLAGS)
    judged = []
    monkeypatch.setattr(Verdicts, "_check_table", lambda _, each, *rest: judged.append(each.record.name))
    errors_of(combiner(rule(), rule(NEGATE)), FLAGS)
    assert judged == ["rule1"]

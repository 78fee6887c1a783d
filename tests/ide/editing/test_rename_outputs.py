"""Renames that leave the records alone, but not what back ends generate or what C++ relies on."""

import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

import pytest

from td_lsp.ide.editing.rename import plan_rename
from td_lsp.ide.editing.rename_cxx import Cxx
from td_lsp.ide.editing.rename_refusal import RenameRefused
from td_lsp.ide.editing.rename_trial import try_rename
from td_lsp.workspace.session import Session
from td_lsp.workspace.storage.paths import canonical
from tests.support.marked import KITE, unmark
from tests.support.reference import Verdict, run_tblgen
from tests.support.snapshots import PROJECT, snapshot_of

MOVE = 'def %s : KiteInst<(outs GPR:$d), (ins %s:$s), "mov $d, $s">;\n'
MOVES = KITE + MOVE % ("|MOVA", "GPR") + MOVE % ("MOVB", "GPR")
PAT = 'let Predicates = [Predicate<"%s">] in def %s : Pat<(%s GPR:$a, GPR:$b), (%s GPR:$a, GPR:$b)>;\n'
PATS = KITE + PAT % ("A", "|MOVA", "sra", "SHRrr") + PAT % ("B", "MOVB", "%s", "SUBrr")
CLASS = 'def %s : AsmOperandClass { let Name = "%s"; }\ndef %s : Operand<i32> { let ParserMatchClass = %s; }\n'
CLASSES = KITE + CLASS % ("|MOVA", "P", "p", "MOVA") + CLASS % ("MOVB", "Q", "q", "MOVB")
REGISTERS = 'def %s : RegisterClass<"Kite", [i32], 32, (add %s)>;\n'
OVERLAPPING = KITE + REGISTERS % ("|MOVA", "X1, X2") + REGISTERS % ("MOVB", "%s")
ENUM = 'class Tag; def |MOVA : Tag; def MOVB : Tag; def Tags : GenericEnum { let FilterClass = "Tag"; }\n'
GUARDED = KITE + 'def |MOVA : Predicate<"%s">; def MOVB : Predicate<"%s">;\nlet Predicates = [%s] in\n'
GUARDED += "def : Pat<(sra GPR:$a, (XLenVT GPR:$b)), (SHRrr $a, $b)>;"
INFO, FAST = "Subtarget->info()", "Subtarget->info()->isFast()"
OPERATION = "def ins; class Op { dag arguments; }\n"


def rename(snapshot, path, offset, new_name, folders=()):
    name = re.match(r"\w+", snapshot.files.read(path).text[offset:])[0]
    cxx = Cxx(snapshot, folders)
    plan = plan_rename(snapshot, name, new_name, [(path, offset)], cxx)
    try_rename(snapshot, name, new_name, plan, cxx, lambda _stage, _fraction: None)
    assert plan.places


def expecting(reason):
    return pytest.raises(RenameRefused, match=reason) if reason else nullcontext()


@pytest.mark.parametrize(
    ("text", "flag", "reason"),
    [
        (MOVES, "-gen-asm-matcher", "the assembler tries first"),
        (CLASSES + MOVE % ("P", "p") + MOVE % ("Q", "q"), "-gen-asm-matcher", "the assembler tries first"),
        (PATS % "sra", "-gen-fast-isel", "FastISel try first"),
        (OVERLAPPING % "X2, X3", "-gen-register-info", "which class a register gets"),
        (KITE + 'def |MOVA : KiteReg<"a", 1>; def MOVB : KiteReg<"b", 2>;', "-gen-register-info", "of registers"),
        (GUARDED % (INFO, FAST, "MOVB, MOVA"), "-gen-dag-isel", "which condition guards the other"),
        (GUARDED % ("hasX()", "Subtarget->getXVersion() > 2", "MOVA, MOVB"), "-gen-dag-isel", "guards the other"),
        (KITE + ENUM, "-gen-searchable-tables", "their values in Tags"),
    ],
)
def test_a_def_keeps_its_place_where_the_order_of_names_decides(text, flag, reason):
    plain = unmark(text)[0]
    before, after = (run_tblgen(plain.replace("MOVA", name), flag) for name in ("MOVA", "MOVC"))
    assert before.verdict is after.verdict is Verdict.ACCEPTED
    assert before.output != after.output.replace("MOVC", "MOVA")
    project = replace(PROJECT, backends=(flag,))
    with expecting(f"change places with MOVB, at Main.td:., .*{reason}"):
        rename(*snapshot_of(text, project).at(), "MOVC")
    rename(*snapshot_of(text, project).at(), "MOVAA")


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (KITE + MOVE % ("|MOVA", "GPR") + MOVE % ("MOVB", "FPR"), "-gen-asm-matcher"),
        (CLASSES + MOVE % ("P", "p"), "-gen-asm-matcher"),
        (PATS % "srem", "-gen-fast-isel"),
        (OVERLAPPING % "X1, X2, X3", "-gen-register-info"),
        (GUARDED % (INFO, FAST, "MOVA"), "-gen-dag-isel"),
        (GUARDED % (FAST, INFO, "MOVA, MOVB"), "-gen-dag-isel"),
        (KITE + 'def |MOVA : MnemonicAlias<"a", "jump">; def MOVB : MnemonicAlias<"b", "jump">;', "-gen-asm-matcher"),
    ],
)
def test_a_def_may_pass_one_that_it_does_not_compete_with(text, flag):
    rename(*snapshot_of(text, replace(PROJECT, backends=(flag,))).at(), "MOVC")


def test_conditions_that_stand_alone_may_change_places_since_the_reference_ignores_their_list_s_order():
    def output(listed, name="MOVA"):
        return run_tblgen(unmark(GUARDED % ("a or b", "c", listed))[0].replace("MOVA", name), "-gen-dag-isel").output

    assert "(a or b) && (c)" in output("MOVA, MOVB") == output("MOVB, MOVA")
    assert output("MOVA, MOVB", "MOVC").replace("(c) && (a or b)", "(a or b) && (c)") == output("MOVA, MOVB")
    rename(*snapshot_of(GUARDED % ("a", "c", "MOVA, MOVB"), replace(PROJECT, backends=("-gen-dag-isel",))).at(), "MOVC")


def test_a_pattern_keeps_its_place_in_the_matcher():
    with expecting("which pattern wins"):
        rename(*snapshot_of(PATS % "sra", replace(PROJECT, backends=("-gen-dag-isel",))).at(), "MOVC")


@pytest.mark.parametrize("name", ["INSTRUCTION_LIST_END", "NUM_TARGET_REGS"])
def test_a_def_takes_no_name_that_back_ends_write_anyway(name):
    assert any(name in run_tblgen(KITE, flag).output for flag in ("-gen-instr-info", "-gen-register-info"))
    with expecting("a C.. name .* of their own"):
        rename(*snapshot_of(MOVES).at(), name)


def test_without_a_list_of_runs_every_back_end_is_tried():
    text = 'def |Q : KiteReg<"q", 1>;\ndef C : CallingConv<[CCAssignToRegTuple<["Q"]>]>;'
    with expecting("would break Main.td:3: register not defined"):
        rename(*snapshot_of(KITE + text).at(), "QQ")


@pytest.mark.parametrize(
    ("text", "flag", "reason"),
    [
        ("class |C<int n> { int f = n; }", "-gen-kite-tables", "written for this target"),
        ("class C { int |f = 1; }", "-gen-kite-tables", "written for this target"),
        ("class B<int n> { int f = n; } class |C<int n> : B<n>;", "-gen-kite-tables", None),
        ("class C { int |f = 1; }", "-gen-dfa-packetizer", None),
    ],
)
def test_a_generator_of_the_target_whose_source_is_missing_may_read_anything(text, flag, reason):
    with expecting(reason):
        rename(*snapshot_of(KITE + text, replace(PROJECT, backends=(flag,))).at(), "Other")


def test_an_operand_is_not_named_like_a_register_that_is_written_with_a_dollar():
    variant = 'def V : AsmParserVariant { let RegisterPrefix = "$"; }\nlet AssemblyParserVariants = [V] in\n'
    text = (
        'include "llvm/Target/Target.td"\ndef I : InstrInfo;\n' + variant + "def T : Target { let InstructionSet = I; }"
    )
    text += """def SP : Register<"sp">; def G : RegisterClass<"T", [i32], 32, (add SP)>;
    def J : Instruction { let OutOperandList = (outs); let InOperandList = (ins G:$|to); let AsmString = "j $to"; }"""
    with expecting("takes '.sp' for the register"):
        rename(*snapshot_of(text).at(), "sp")


@pytest.mark.parametrize(
    ("source", "file", "text", "reason"),
    [
        (MOVES, "Lowering.cpp", "// Kite::MOVA\nreturn Kite::MOVA;", "Lowering.cpp:2 uses Kite::MOVA"),
        (MOVES, "sub/Use.h", "case MOVA:", "Use.h:1 uses MOVA"),
        (MOVES, "../unittests/Test.cpp", "Kite::MOVA", "Test.cpp:1 uses Kite::MOVA"),
        (MOVES, "../unittests/Test.cpp", "case MOVA:", None),
        (MOVES, "../utils/TableGen/Emitter.cpp", 'getDef("MOVA");', "reads 'MOVA' by name, at Emitter.cpp:1"),
        (MOVES, "Lowering.cpp", "return ISD::MOVA;", None),
        (MOVES, "Lowering.cpp", "return Opcode <= Kite::MOVB;", "would pass MOVB, .* Lowering.cpp:1"),
        (MOVES, "Lowering.cpp", "return Opcode == Kite::MOVB;", None),
        (MOVES, "Base.h", "use(Kite::MOVC);", "'MOVC' is taken in the C.. at Base.h:1"),
        (MOVES, "Base.h", "#define MOVC 1", "'MOVC' is taken"),
        (MOVES, "Lowering.cpp", "return Kite::MOVA_TAIL;", None),
        (KITE + 'def |MOVA : KiteReg<"a", 1>;', "Frame.cpp", "Kite::X3_MOVA", "uses Kite::X3_MOVA"),
        (OVERLAPPING % "X3", "Frame.cpp", "Kite::MOVA_and_GPRRegClass", "uses Kite::MOVA_and_GPRRegClass"),
        ("def |err_bad;", "../lib/Sema.cpp", "Diag(diag::err_bad);", "Sema.cpp:1 uses err_bad"),
        ("def |help;", "../lib/Driver.cpp", "hasArg(OPT_help);", "Driver.cpp:1 uses help"),
        ("def |help;", "../lib/Driver.cpp", "helper();", None),
        ("class C { int |f; }", "../tools/toy-tblgen/Gen.cpp", 'getValueAsInt("f")', "by name, at Gen.cpp:1"),
        (OPERATION + "def |Toy_AddOp : Op;", "../lib/Ops.cpp", "AddOp::verify()", "uses AddOp"),
        (
            OPERATION + "let arguments = (ins $|lhs) in def Toy_AddOp : Op;",
            "../Ops.cpp",
            "AddOp op; op.getLhs()",
            "getLhs",
        ),
        (OPERATION + "let arguments = (ins $|lhs) in def Toy_AddOp : Op;", "../Ops.cpp", "MulOp op; op.getLhs()", None),
    ],
)
def test_cxx_that_knows_the_name_stops_the_rename(tmp_path, source, file, text, reason):
    folder = Path(canonical(str(tmp_path))) / "include"
    folder.mkdir()
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / file).write_text(text)
    root, (source, [offset]) = str(folder / "Root.td"), unmark(source)
    project = replace(PROJECT, root=root, include_dirs=(str(folder), *PROJECT.include_dirs), backends=("-gen-emitter",))
    session = Session(project, None, {root: source})
    session.checker.settle()
    with expecting(reason):
        rename(session.snapshot(), root, offset, "MOVC", [str(folder.parent)])


@pytest.mark.parametrize(
    ("definition", "line", "reason"),
    [
        (MOVE % ("|MOVA", "GPR"), "$x1 = MOVA $x2", r"test at copy\.mir:2 spells 'MOVA'"),
        (MOVE % ("|MOVA", "GPR"), "$x1 = MOVAB $x2", None),
        ('def |MOVA : RegisterClass<"Kite", [i32], 32, (add X1)>;', "%0:mova = COPY $x1", r"copy\.mir:2"),
        ('def |MOVA : RegisterClass<"Kite", [i32], 32, (add X1)>;', "mova x1, x2", None),
    ],
)
def test_a_def_that_a_lit_test_spells_is_not_renamed(tmp_path, definition, line, reason):
    text, offset = (KITE + definition).replace("|", ""), (KITE + definition).index("|")
    root = canonical(str(tmp_path / "lib/Target/Kite/Main.td"))
    tests = tmp_path / "test/CodeGen/Kite/GlobalISel"
    tests.mkdir(parents=True)
    (tests / "copy.mir").write_text(f"body: |\n  {line}\n")
    session = Session(replace(PROJECT, root=root, backends=("-gen-dag-isel",)), None, {root: text})
    session.checker.run()
    with expecting(reason):
        rename(session.snapshot(), root, offset, "MOVAA", [canonical(str(tmp_path))])

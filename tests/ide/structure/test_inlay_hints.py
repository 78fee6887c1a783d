"""Inlay hints, shown here by writing them into the text in brackets."""

from td_lsp.ide.structure.inlay_hints import inlay_hints
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def hinted(text):
    marked = snapshot_of(KITE + text)
    shown = KITE + text
    for hint in reversed(inlay_hints(marked.snapshot, marked.path, 0, len(shown))):
        place = hint.location.end if hint.is_type else hint.location.start
        shown = f"{shown[:place]}[{hint.label}]{shown[place:]}"
    return shown.removeprefix(KITE)


def test_the_server_sends_types_and_operand_names(editor):
    document = editor.show(KITE + "def : Pat<(fsub FPR:$fs1, FPR:$b), (FADD $fs1, $b)>;")
    hints = document.request("inlayHint", range=document.whole_range())
    assert [(hint["label"], hint["kind"], hint["position"]) for hint in hints] == [
        (":f32", 1, document.position_of(document.text.index(" FPR"))),
        ("fs2:", 2, document.position_of(document.text.rindex("$b"))),
    ]


def test_a_type_that_depends_on_the_mode_lists_each_and_a_cast_gets_none():
    assert hinted("def : Pat<(bswap (XLenVT (ctlz (XLenVT GPR:$rs1)))), (ANDN $rs1, (LUI 0))>;") == (
        "def : Pat<(bswap[:i32|i64] (XLenVT (ctlz (XLenVT GPR:$rs1)))), (ANDN $rs1, [rs2:](LUI[:i32|i64] [imm:]0))>;"
    )


def test_sub_operands_are_named_one_by_one_unless_one_value_fills_them():
    assert "(LOADB [address.base:]$a, [address.offset:]0)" in hinted("def : Pat<(sextloadi8 GPR:$a), (LOADB $a, 0)>;")
    assert "(LOADB [address:]Address:$a)" in hinted("def : Pat<(sextloadi8 Address:$a), (LOADB Address:$a)>;")


def test_generic_text_gets_only_what_holds_for_every_instance():
    generic = "class Binary<SDNode op, RegisterClass rc, Instruction to> : Pat<(op rc:$a, rc:$b), (to $a, $b)>;\n"
    floats = "def : Binary<fsub, FPR, FADD>; def : Binary<fmul, FPR, FADD>;"
    assert "(op[:f32] rc:$a, rc:$b), (to [fs1:]$a, [fs2:]$b)" in hinted(generic + floats)
    assert hinted(generic + floats + "def : Binary<sdiv, GPR, ANDN>;").startswith(generic)


def test_hints_stay_within_the_range_and_skip_faulty_patterns():
    marked = snapshot_of(
        KITE + "def : Pat<(fsub FPR:$a, FPR:$b), (FADD $a, $b)>;\n|def : Pat<(fmul FPR:$a, FPR:$b), (FADD $a)>;|"
    )
    assert inlay_hints(marked.snapshot, marked.path, *marked.offsets) == []
    assert len(inlay_hints(marked.snapshot, marked.path, 0, marked.offsets[0])) == 3


def test_a_class_with_one_type_in_each_mode_states_it():
    assert "(sdiv[:i32|i64] GPR:$rs1, GPR:$rs2)" in hinted("def : Pat<(sdiv GPR:$rs1, GPR:$rs2), (ANDN $rs1, $rs2)>;")


def test_an_instruction_with_an_unset_field_gives_no_hints():
    text = 'def NEW : KiteInst<(outs GPR:$rd), (ins GPR:$rs), ""> { let Namespace = ?; }\n'
    text += "def : Pat<(bswap GPR:$a), (NEW $a)>;"
    assert hinted(text) == text

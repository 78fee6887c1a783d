"""What the model says about a valid target."""

import pytest

from td_lsp.machine.operators import properties
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def model_of(text=""):
    snapshot = snapshot_of(KITE + text).snapshot
    assert snapshot.findings() == []
    return snapshot.target, snapshot.program.find_record


def names(choices):
    return {mode: [each.name for each in types] for mode, types in choices.items()}


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ("(add X2, X1, X2)", "X2 X1"),
        ("(sub (trunc GPR, 4), X1, X2)", "X0 X3"),
        ("(and (add X3, F0, X1), GPR)", "X3 X1"),
        ("(shl GPR, 14)", "X14 X15"),
        ("(rotl (trunc GPR, 3), 4)", "X1 X2 X0"),
        ("(rotr (trunc GPR, 3), 1)", "X2 X0 X1"),
        ("(decimate GPR, 6)", "X0 X6 X12"),
        ("(interleave (add X1, X2, X3), (add F1))", "X1 F1 X2 X3"),
        ('(sequence "X%u", 6, 1, 2)', "X6 X4 X2"),
        ("(trunc Pairs, 2)", "X0_X1 X2_X3"),
    ],
)
def test_set_operators(members, expected):
    target, find = model_of(f'def Some : RegisterClass<"Kite", [i32], 32, {members}>;')
    assert " ".join(each.name for each in target.bank().sets.members.get(find("Some"))) == expected


def test_a_default_type_joins_only_the_modes_named_before_it():
    target, find = model_of(
        "let Size = 32 in {"
        'def Before : RegisterClass<"Kite", [f32, XLenVT], 32, (add X1)>;'
        'def After : RegisterClass<"Kite", [XLenVT, f32], 32, (add X1)>; }'
    )
    assert names(target.class_types(find("Before"))) == {0: ["f32", "i32"], 1: ["i64"]}
    assert names(target.class_types(find("After"))) == {0: ["i32", "f32"], 1: ["i64", "f32"]}


def test_a_class_by_mode_has_each_class_s_types_in_its_mode():
    target, find = model_of("def Either : RegClassByHwMode<[DefaultMode, Kite64], [FPR, GPR]>;")
    assert names(target.class_types(find("Either"))) == {0: ["f32"], 1: ["i64"]}


def test_modes_are_numbered_by_name():
    target, _ = model_of("def Kite128 : HwMode<[Is64Bit, HasMul]>; def Alpha : HwMode<[]>;")
    assert [mode.name for mode in target.modes()] == ["DefaultMode", "Alpha", "Kite64", "Kite128"]
    assert target.modes()[3].condition == "(Subtarget->is64Bit()) && (Subtarget->hasMul())"


def test_an_implicit_def_has_a_type_only_if_its_classes_agree():
    target, find = model_of()
    assert target.implicit_type(target.instruction(find("CMP"))).name == "i32"
    target, find = model_of('def Both : KiteInst<(outs), (ins), ""> { let Defs = [X1]; }')
    assert target.implicit_type(target.instruction(find("Both"))) is None


def test_operands():
    target, find = model_of('def CALL : KiteInst<(outs GPR:$rd), (ins mem:$to, rounding:$mode, variable_ops), "">;')
    call = target.instruction(find("CALL"))
    assert (call.num_defs, call.is_variadic) == (1, True)
    assert [(each.name, each.width, each.has_default) for each in call.operands] == [
        ("rd", 1, False),
        ("to", 2, False),
        ("mode", 1, True),
    ]


@pytest.mark.parametrize(
    ("signature", "node", "effects"),
    [
        ("[llvm_i32_ty], [], [IntrNoMem]", "intrinsic_wo_chain", (False, False, False)),
        ("[llvm_i32_ty], [], [IntrNoMem, IntrHasSideEffects]", "intrinsic_w_chain", (False, False, True)),
        ("[llvm_i32_ty], [], [IntrReadMem]", "intrinsic_w_chain", (True, False, False)),
        ("[], [], [IntrWriteMem]", "intrinsic_void", (False, True, False)),
        ("[llvm_i32_ty]", "intrinsic_w_chain", (True, True, True)),
    ],
)
def test_an_intrinsic_s_effects(signature, node, effects):
    target, find = model_of(f"def int_spin : Intrinsic<{signature}>;")
    spin = target.intrinsic(find("int_spin"))
    assert (spin.node_name, (spin.may_load, spin.may_store, spin.has_side_effects)) == (node, effects)


def test_a_matched_type_is_the_overloaded_one():
    target, find = model_of()
    clamp = target.intrinsic(find("int_kite_clamp"))
    assert ([each.name for each in clamp.parameters], clamp.immediates) == (["iAny", "i32"], {1})


def test_intrinsics_without_a_target_come_first_and_numbers_follow_edits():
    target, find = model_of()
    assert target.intrinsic_number(find("int_kite_clamp")) == 1
    target, find = model_of("def int_zero : Intrinsic<[]>;")
    assert [each.name for each in target.intrinsics()] == ["int_zero", "int_kite_clamp"]


def test_a_complex_pattern_counts_three_for_each_operand():
    target, find = model_of('let WantsRoot = true in def Trio : ComplexPattern<i32, 3, "f">;')
    trio = target.complex_pattern(find("Trio"))
    assert (trio.complexity, trio.properties) == (9, properties.WANTS_ROOT)


def test_registers_are_numbered_by_the_shape_of_their_names():
    target, find = model_of()
    assert [target.register_number(find(name)) for name in ("FLAGS", "F0", "X2", "X10")] == [1, 2, 12, 20]


def test_inferred_classes_take_places_in_the_enum():
    target, _ = model_of(
        'def Low : RegisterClass<"Kite", [i32], 32, (sequence "X%u", 0, 4)>;'
        'def Odd : RegisterClass<"Kite", [i32], 32, (add X3, X5)>;'
    )
    assert [each.name for each in target.bank().class_enum()] == [
        "GPR",
        "FPR",
        "Low",
        "Odd",
        "CCR",
        "Low_and_Odd",
        "GPRPair",
        "GPRPair_with_sub_lo_in_Low",
        "GPRPair_with_sub_hi_in_Low",
        "GPRPair_with_sub_hi_in_Odd",
        "GPRPair_with_sub_hi_in_Low_and_Odd",
    ]


def test_only_an_edit_of_the_machine_starts_the_model_afresh():
    target, _ = model_of()
    bank = target.bank()
    target, _ = model_of('def NOP : KiteInst<(outs), (ins), "nop">;')
    assert target.bank() is bank
    target, _ = model_of('def Doubles : RegisterClass<"Kite", [f64], 64, (add F0)>;')
    assert target.bank() is not bank
    assert "f64" in names(target.legal_types())[0]


@pytest.mark.parametrize(("prefix", "mode"), [("defvar Fast = HwMode<[HasMul]>;", "Fast"), ("", "HwMode<[HasMul]>")])
def test_a_mode_may_be_written_in_place(prefix, mode):
    target, find = model_of(
        f"{prefix} def HalfVT : ValueTypeByHwMode<[DefaultMode, {mode}], [i16, i32]>;"
        'def Half : RegisterClass<"Kite", [HalfVT], 32, (add X1)> { let Size = 32; }'
    )
    assert [each.name for each in target.modes()] == ["DefaultMode", "Kite64", "<HasMul>"]
    assert names(target.class_types(find("Half"))) == {0: ["i16"], 2: ["i32"]}
    assert len(model_of()[0].modes()) == 2


def test_a_class_written_in_place_makes_its_types_legal():
    target, _ = model_of('defvar Doubles = RegisterClass<"Kite", [f64], 64, (add F0)>;')
    assert "f64" in names(target.legal_types())[0]

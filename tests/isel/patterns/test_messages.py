"""Messages about types name the node, the facts and their origins."""

from tests.isel.patterns.support import VECTORS, only_error, underlined


def test_a_register_class_against_an_operand():
    error = only_error("def : Pat<(fmul FPR:$a, FPR:$b), (FADD (FCVT $a), $b)>;")
    assert "`$a` is f32 (register class FPR), but operand 1 of FCVT needs i32" in error.message
    assert "i64 in HwMode Kite64 (register class GPR)" in error.message
    assert underlined(error) == "$a"
    assert "FPR:$a" in [underlined(related) for related in error.related]


def test_a_cast_against_an_operand():
    error = only_error("def : Pat<(ctpop GPR:$a), (CLAMP $a, (i16 3))>;")
    assert "`3` is cast to i16, but operand 2 of CLAMP needs i32" in error.message


def test_two_operands_that_a_node_ties_together():
    error = only_error("def : Pat<(sub (i32 GPR:$a), FPR:$b), (SUBrr $a, $b)>;")
    assert "`$a` is cast to i32, but `$b` is f32" in error.message
    assert "`sub` needs operand 1 to have the same type as operand 2" in error.message
    assert underlined(error) == "FPR:$b"


def test_operands_that_fit_different_hw_modes():
    error = only_error("def : Pat<(sub (i32 GPR:$a), (i64 GPR:$b)), (SUBrr $a, $b)>;")
    assert "no HwMode fits both `$a`, which is i32 in the default HwMode alone, and `$b`" in error.message


def test_a_cast_against_the_class_of_the_same_operand():
    assert "`$a` is cast to i16, but it is f32" in only_error("def : Pat<(fsub (i16 FPR:$a), 1), (RET)>;").message


def test_a_type_that_is_not_legal_is_called_so():
    error = only_error("def : Pat<(i16 (sub 1, 2)), (RET)>;")
    assert "No register class holds i16, so it is not legal." in error.notes


def test_the_source_against_the_result():
    error = only_error("def : Pat<(ctpop GPR:$a), (FCVT $a)>;")
    assert "FCVT produces f32 (register class FPR)" in error.message
    assert underlined(error) == "FCVT"


def test_a_relation_names_both_sides():
    error = only_error(VECTORS + "def : Pat<(sext_inreg v4i32:$a, i8), (VNEG $a)>;")
    assert "the type named is i8" in error.message
    assert "Both must be vectors, or both scalars" in error.message


def test_a_fault_inside_a_fragment_is_underlined_at_its_use():
    error = only_error("def : Pat<(mul_one_use FPR:$a, FPR:$b), (FADD $a, $b)>;")
    assert "in the fragment mul_one_use" in error.message
    assert error.location.path.endswith("Main.td")


def test_one_slip_in_a_multiclass_is_one_error():
    text = """
    multiclass Shift<SDNode node> { def : Pat<(node GPR:$a, GPR:$b), (FADD $a, $b)>; }
    foreach node = [sra, rotl, rotr] in defm : Shift<node>;
    """
    assert only_error(text).count == 3


def test_an_open_type_is_named_with_its_candidates():
    error = only_error(VECTORS + "def : Pat<(ctpop VR:$a), (VNEG $a)>;")
    assert "`ctpop` could be v4i32 or v2i64" in error.message
    assert "(v4i32 (ctpop VR:$a))" in error.message

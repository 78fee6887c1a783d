import pytest

from td_lsp.isel.debugger.cxx.evaluator import decide
from td_lsp.isel.debugger.cxx.integers import INT64
from td_lsp.isel.debugger.cxx.numbers import ApFloat, ApInt


class Nothing:
    def name(self, name):
        return None

    def call(self, function, template, arguments):
        return None


def with_imm(code, value):
    return decide(code, Nothing(), {"Imm": INT64.of(value) if isinstance(value, int) else value})


@pytest.mark.parametrize(
    ("expression", "holds_for", "fails_for"),
    [
        ("isInt<12>(Imm)", -2048, 2048),
        ("llvm::isUInt<5>(Imm)", 31, -1),
        ("isShiftedInt<4, 2>(Imm)", -32, 6),
        ("isShiftedUInt<4, 2>(Imm)", 60, 64),
        ("isIntN(3, Imm)", 3, 4),
        ("(Imm & 0xFFFF0000UL) == Imm", 65536, 65537),
        ("((uint64_t)Imm) < 8", 7, -1),
        ("(uint32_t)Imm < 32", 1 << 32, 32),
        ("(unsigned char) Imm == 255", -1, 0),
        ("static_cast<int8_t>(Imm) == Imm", -128, 128),
        ("int16_t(Imm) == Imm", 32767, 32768),
        ("SignExtend64<8>(Imm) == -1LL", 255, 127),
        ("SignExtend64(Imm, 8) == -1", 255, 8),
        ("isPowerOf2_32(Imm + 1)", 7, 8),
        ("isMask_64(~Imm)", -256, -255),
        ("isShiftedMask_32(Imm)", 0x70, 0x50),
        ("llvm::popcount(Imm) == 2", 5, 7),
        ("countr_zero((uint32_t)Imm) == 32", 0, 4),
        ("Imm / 2 == -1 && Imm % 2 == -1", -3, -4),
        ("Imm >> 1 == -1", -1, 1),
        ("Imm > 0 ? Imm < 4 : Imm > -2", -1, 4),
        ("Imm == 010 || Imm == 0b11 || Imm == 1'000", 8, 10),
        ("Imm < 3 && 2 > (Imm)", 1, 2),
        ("Imm != INT64_MIN", 0, -(1 << 63)),
    ],
)
def test_integer_expressions(expression, holds_for, fails_for):
    assert with_imm(f"return {expression};", holds_for) is True
    assert with_imm(f"return {expression};", fails_for) is False


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("-1 < 1u", False),
        ("-1 < 1L", True),
        ("-1L < 1u", True),
        ("0xFFFFFFFF == -1", True),
        ("4294967295 == -1", False),
        ("(true ? -1 : 0u) > 0", True),
        ("~0u == 0xFFFFFFFFull", True),
        ("1 << 32", None),
        ("1 / 0", None),
        ("2147483647 + 1", None),
        ("(char)200 < 0", None),
        ("mystery() && false", False),
        ("mystery() || true", True),
        ("mystery() && true", None),
        ("!Mystery", None),
        ("mystery() ? 1 : 1", True),
        ("mystery() ? 1 : 0", None),
    ],
)
def test_conversions_and_unknowns(expression, verdict):
    assert with_imm(f"return {expression};", 0) is verdict


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("int Low = Imm; // Truncates.\n return Low == 5;", True),
        ("const uint8_t Byte = Imm + 256; /* a; b */ return Byte == 5;", True),
        ("auto Copy = Imm; Copy >>= 32; return Copy == 1;", True),
        ("int Low = 1; { int Low = 2; } return Low == 1;", True),
        ("if (Imm < 0) return true; else { return false; }", False),
        ("if (int Low = Imm) return Low == 5; return false;", True),
        ("if (mystery()) return Imm > 0; return Imm > 1;", True),
        ("if (mystery()) return false; return true;", None),
        ("int Pick = 1; if (mystery()) Pick = 2; return Pick == 1;", None),
        ("int Pick = 1; if (mystery()) { Pick = 2; return true; } return Pick == 1;", True),
        ("int Out = 0; mystery(Out); return Out == 0;", None),
        ("int Out = 0; Thing.fill(&Out); return Out == 0;", None),
        ("int Out = 0; int &Alias = Out; Alias = 1; return Out == 0;", None),
        ("int Count = 1; return --Count;", None),
        ("Mystery Wrapped = Imm; return Wrapped == Imm;", None),
        ("if (Imm > 0) return false; for (;;) {} return true;", False),
        ("if (Imm < 0) return false; for (;;) {} return true;", None),
        ("if (Imm < 0) { while (1) {} } return true;", None),
        ("if (Imm < 0) return true;", None),
        ("return Imm > 0", None),
        ("", None),
    ],
)
def test_statements(body, verdict):
    assert with_imm(body, (1 << 32) + 5) is verdict


def test_apint_has_its_own_width():
    minus_one = ApInt(255, 8)
    assert with_imm("return Imm.isAllOnes() && Imm.getZExtValue() == 255 && Imm.slt(0) && Imm == 255;", minus_one)
    assert with_imm("return Imm.isSignedIntN(1) && !Imm.isIntN(7) && Imm.countl_one() == 8;", minus_one)
    assert with_imm("Imm.flipAllBits(); return Imm.isAllOnes();", minus_one) is None


def test_a_rounded_float_is_never_known_to_be_exact():
    assert with_imm("return Imm.isExactlyValue(+0.0);", ApFloat(0.0)) is True
    assert with_imm("return Imm.isExactlyValue(-0.0);", ApFloat(0.0)) is False
    assert with_imm("return Imm.isExactlyValue(1.0);", ApFloat(2.0)) is False
    assert with_imm("return Imm.isExactlyValue(1.0);", ApFloat(1.0)) is None

import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.reference import Verdict

ENUMS, IMPL = "-gen-intrinsic-enums", "-gen-intrinsic-impl"
HEADER = '#define TEST_INTRINSICS_SUPPRESS_DEFS\ninclude "llvm/IR/Intrinsics.td"\n'
ANY = "Intrinsic<[llvm_any_ty]>"


def having(properties, parameters="llvm_i8_ty"):
    return f"def int_a : Intrinsic<[], [{parameters}]> {{ let IntrProperties = |[{properties}]; }}"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def |a : Intrinsic<[]>;", "does not start with 'int_'"),
        ('def |int_a : Intrinsic<[], [], [], "a">;', "does not start with 'llvm.'"),
        ('let TargetPrefix = "t" in def |int_a : Intrinsic<[]>;', "does not start with 'llvm.t.'"),
        ('def int_b : Intrinsic<[]>; def |int_a : Intrinsic<[], [], [], "llvm.b">;', "already defined"),
        ('let TargetPrefix = "t" in def int_t_a : Intrinsic<[]>; def |int_t_b : Intrinsic<[]>;', "conflicts"),
        (f"def int_a : {ANY}; def int_a_b : {ANY}; def |int_a_i8 : {ANY};", "cannot share prefix 'llvm.a.i8'"),
        ("def |int_a : Intrinsic<[llvm_any_ty], [LLVMMatchType<1>]>;", "out of range"),
        ("def |Odd : IntrinsicProperty<1>; def int_a : DefaultAttrsIntrinsic<[]>;", "Unknown property"),
        ("class Odd : IntrinsicProperty { int ArgNo = 1; }" + having("Odd<>"), "Unknown property"),
        (having("IntrWriteMem, IntrReadMem"), "IntrReadMem cannot be used after"),
        (having("IntrNoMem, IntrWriteMem"), "IntrWriteMem cannot be used after"),
        ("def ArgMem : IntrinsicMemoryLocation;" + having("IntrRead<[ArgMem]>"), "unknown IRMemLocation"),
        (having("Align<RetIndex, ?>"), "Align"),
        (having("ArgInfo<ArgIndex<-1>, []>"), "requires ArgNo >= 1"),
        (having('ArgInfo<ArgIndex<0>, []>, ArgInfo<ArgIndex<0>, [ArgName<"n">]>'), "already defined"),
        (having("ArgInfo<ArgIndex<0>, [ArgProperty<>]>"), "Unknown ArgProperty"),
        (having("ArgInfo<ArgIndex<0>, [ArgName<?>]>"), "Name"),
    ],
)
def test_refused(text, words):
    assert_refused(HEADER + text, ENUMS, "invalid-intrinsic", words)


@pytest.mark.parametrize(
    "text",
    [
        "def |P : IntrinsicProperty<?>;",
        "def |int_a : Intrinsic<[]> { let TypeInfo = ?; }",
        "def |int_a : Intrinsic<[]> { let DisableDefaultAttributes = ?; }",
        "def int_a : Intrinsic<[]> { int MSBuiltinName = |1; }",
    ],
)
def test_unusable_fields(text):
    assert_refused(HEADER + text, IMPL, "missing-value")


def test_a_position_before_the_result():
    assert_refused(HEADER + having("ImmArg<ArgIndex<-2>>"), IMPL, "invalid-intrinsic", verdict=Verdict.CRASHED)


def test_clashes_that_llvm_tblgen_overlooks():
    text = f"""
        def int_a : {ANY}; def int_b : {ANY}; def int_b_i32 : Intrinsic<[]>;
        def int_c : {ANY}; def int_c_d : {ANY}; def int_c_d_i32 : Intrinsic<[]>;
        def int_e : Intrinsic<[]>; def int_f : Intrinsic<[LLVMType<iAny>]>; def int_f_i32 : Intrinsic<[]>;
        def int_g : Intrinsic<[llvm_vararg_ty], [], [ImmArg<ArgIndex<5>>]>;
    """
    assert_accepted(HEADER + text, IMPL)


def test_the_header_is_needed():
    assert_refused("|def A;", ENUMS, "missing-class")


def test_the_prefix_must_be_that_of_an_intrinsic():
    text = HEADER + '|let TargetPrefix = "t" in def int_t_a : Intrinsic<[]>;'
    assert_accepted(text.replace("|", ""), f"{ENUMS} -intrinsic-prefix=t")
    [error] = assert_refused(text, f"{ENUMS} -intrinsic-prefix=u", "invalid-intrinsic", "unknown target u")
    assert error.notes == ("Known targets are: t.",)


@pytest.mark.parametrize("kind", ["ClangBuiltin", "MSBuiltin"])
def test_a_builtin_has_one_intrinsic_in_each_target(kind):
    first = HEADER + f'def int_b : Intrinsic<[]>, {kind}<"f">;\n'
    second = f'def int_a : Intrinsic<[]>, {kind}<"|f">;'
    assert_refused(first + second, IMPL, "duplicate-builtin", "builtin name")
    assert_accepted(first + f'let TargetPrefix = "t" in def int_t_a : Intrinsic<[]>, {kind}<"f">;', IMPL)


def _signatures(last):
    """Gives 127 distinct signatures of 255 codes, one that ends the first of them, and two more."""
    lengths = dict.fromkeys(range(127), 254) | {127: last, 128: 9}
    text = "def int_tail : Intrinsic<[]> { let TypeInfo = Codes<20, 0>; }\n"
    text += "".join(f"def int_n{n} : Intrinsic<[]> {{ let TypeInfo = Codes<{lengths[n]}, {n}>; }}\n" for n in lengths)
    codes = "class Codes<int n, int end> : TypeInfoGen<[], []> { let TypeSig = !listsplat(20, n) # [end]; }\n"
    return HEADER + codes + text


def test_the_table_of_signatures_is_limited():
    assert_accepted(_signatures(253), IMPL)
    too_long = _signatures(254).replace("int_n128", "|int_n128")
    assert_refused(too_long, IMPL, "invalid-intrinsic", "Offset of long encoding table")


def test_the_table_of_attributes_is_limited():
    text = (
        "defvar Common = !foreach(n, !range(1, 255), NoUndef<AttrIndex<n>>);\n"
        "foreach n = 1...257 in def |int_n#n : Intrinsic<[], [], Common # [Align<AttrIndex<300>, n>]>;"
    )
    assert_refused(HEADER + text, IMPL, "invalid-intrinsic", "Size of ArgAttrIdTable")


def test_a_limit_on_results():
    assert_refused(HEADER + "def |int_a : Intrinsic<!listsplat(llvm_i8_ty, 258)>;", ENUMS, "invalid-intrinsic", "257")


FLAGS = (
    "IntrCold IntrConvergent IntrNoCallback IntrNoDuplicate IntrNoFree IntrNoMerge IntrNoReturn IntrNoSync IntrNoMem"
)


@pytest.mark.parametrize("kind", ["argument", "function"])
def test_older_releases_number_sets_of_attributes_in_a_byte(kind):
    def text(count):
        sets = [f"Align<RetIndex, {number + 1}>" for number in range(count)]
        if kind == "function":
            sets = [", ".join(name for bit, name in enumerate(FLAGS.split()) if n >> bit & 1) for n in range(count)]
        return HEADER + "".join(f"def int_n{n} : Intrinsic<[], [], [{each}]>;\n" for n, each in enumerate(sets))

    assert_accepted(text(256), IMPL, 21)
    too_many = text(257).replace("int_n256", "|int_n256")
    assert_refused(too_many, IMPL, "invalid-intrinsic", f"Too many unique {kind} attributes", 21)


def test_a_set_of_ranges_describes_a_parameter():
    text = having("ImmArg<ArgIndex<0>>, RangeSet<ArgIndex<-1>, [[0, 1]]>")
    assert_refused(HEADER + text, IMPL, "invalid-intrinsic", "RangeSet", 24)

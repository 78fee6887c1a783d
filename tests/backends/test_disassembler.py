from itertools import product

import pytest

from fuzz.decoder_tables import differences
from td_lsp.backends.disassembler.candidates import Candidate
from td_lsp.backends.disassembler.search import ConflictSearch
from td_lsp.base.diagnostics import Severity
from td_lsp.workspace.project import Project
from td_lsp.workspace.session import Session
from tests.support.backends import assert_accepted, assert_refused, checked_session, errors_of
from tests.support.encodings import tiny
from tests.support.marked import INCLUDE_DIRS, unmark
from tests.support.reference import Verdict, run_tblgen
from tests.support.snapshots import MAIN

DECODER = "-gen-disassembler"
REJECTED, CRASHED = Verdict.REJECTED, Verdict.CRASHED
WIDE = """class W<bits<8> high, bits<8> low> : I {
  let Size = 16; bits<128> Inst = 0; let Inst{71-64} = high; let Inst{7-0} = low;
}"""


def kite_session(flags, text):
    session = Session(Project(MAIN, tuple(map(str, INCLUDE_DIRS)), backends=(flags,)), None, {MAIN: text})
    session.checker.run()
    return session


def codes_after(session, text):
    session.update({MAIN: text})
    session.checker.run()
    return [finding.rule.code for finding in session.findings()]


def test_kite_passes():
    assert_accepted('include "Kite.td"', DECODER)


@pytest.mark.parametrize("version", [19, 21, 22])
def test_what_is_let_through(version):
    text = """
        def general : X<1, (ins G:$x)>;
        def special : B<0x10>;
        def elsewhere : B<0x10> { let DecoderNamespace = "Other"; }
        def longer : I { let Size = 2; bits<16> Inst = 0x10; }
        def hidden1 : B<0x10> { let isCodeGenOnly = 1; }
        def hidden2 : B<0x10> { let isAsmParserOnly = 1; }
        def hidden3 : B<0x10> { let isPseudo = 1; }
        def hidden4 : B<0x10, (ins G:$x)> { let Size = 0; }
        def unset1 : I<(ins G:$x)> { bits<8> Inst; }
        def unset2 : I { bits<8> Inst; }
        def padded : I { bits<16> Inst = {?, 0b000000000000010}; bits<16> SoftFail = 1; }
        def by_hand : B<4, (ins pair:$p)> { let DecoderMethod = "decode"; }
        def tied : X<2, (ins G:$y)> { let OutOperandList = (outs G:$x); let Constraints = "$x = $y"; }
        def constant : B<5, (ins G:$x, G:$y)> { bits<2> x = {?, 1}; bit y = 0; }
        def implied : B<6, (ins G:$x, RegisterOperand<G>:$y)> { bits<0> x; bits<0> y; }
        def parts : X<3, (ins (pair $x, $y):$p)> { bits<1> y = 0; }
        def one : ByMode<[M1], [E<7>]>;
        def other : ByMode<[M2], [E<7>]>;
        def additional : Also<special, 0x10>;
        def guarded : B<8> { let Predicates = [Predicate<"f">]; }
    """
    assert_accepted(tiny(text, version), DECODER, version)


def test_a_conflict_shows_both_layouts_and_a_word():
    text = "def a : X<1, (ins G:$x)>; def |b : I<(ins G:$y)> { bits<4> y; bits<8> Inst = {y, 0b0010}; }"
    (error,) = assert_refused(tiny(text), DECODER, "decoding-conflict", "Decoding conflict: 'b' and 'a' overlap")
    assert error.message.endswith("the word 0x12 is both")
    assert error.notes[0].split("\n")[1:] == [
        "     | 7-4  | 3-0  |",
        "a    | 0001 |  x   |",
        "b    |  y   | 0010 |",
        "both | 0001 | 0010 |",
    ]
    assert [related.message for related in error.related] == ["'a' is defined here"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("def z : B<1>; def |a : B<1>; def |b : B<1>;", "'a' and 'z' have the same fixed bits"),
        ("def a : B<2> { bits<8> SoftFail = 1; } def |b : B<3> { bits<8> SoftFail = 1; }", "same fixed bits"),
        ("def a : B<1>; def |b : ByMode<[M1, M2], [E<2>, E<1>]>;", "in HwMode M2"),
        ("def a : B<1>; def |b : B<1>; def c : ByMode<[M1, M2], [E<2>, E<3>]>;", "'b' and 'a'"),
        ("def a : B<1>; def b : B<2>; def |c : Also<b, 1>;", "'b' (encoding c) and 'a'"),
        ("def a : B<1>; def b : I { let isPseudo = 1; } def |c : Also<b, 1>;", "'b' (encoding c) and 'a'"),
        ("def a : V<(ascend 0b01)>; def |b : V<(ascend 0b01, 0b11)> { let Size = 2; }", "the word 0xd is both"),
        (WIDE + "def a : W<1, 0>; def |b : W<2, 0>;", "differ, but not in a field"),
    ],
)
def test_conflicts(text, words):
    assert_refused(tiny(text), DECODER, "decoding-conflict", words)


def test_conflicts_in_older_releases():
    assert_accepted(tiny("def a : B<1>; def b : B<1>;", 20), DECODER, 20)
    assert_accepted(tiny(WIDE + "def a : W<1, 0>; def b : W<2, 0>;", 21), DECODER, 21)
    assert_accepted(tiny("def a : V<(ascend 0b01)>; def b : V<(ascend 0b01, 0b11)>;", 21), DECODER, 21)
    assert_refused(tiny(WIDE + "def a : W<1, 0>; def |b : W<0, 1>;", 21), DECODER, "decoding-conflict", version=21)
    cut = "def a : B<1>; def |b : I { bits<16> Inst = 0x101; }"
    assert_refused(tiny(cut, 21), DECODER, "decoding-conflict", "the word 0x01 is both", 21)


def test_suppression_decides_which_modes_get_the_shared_encodings():
    rival = "def a : B<1>; def |b : ByMode<[M1], [E<1>]>;"
    assert_refused(tiny(rival), DECODER + " --suppress-per-hwmode-duplicates=O1", "decoding-conflict")
    assert_accepted(tiny(rival.replace("|", "")), DECODER + " --suppress-per-hwmode-duplicates=O2")
    apart = """
        let DecoderNamespace = "N" in { def a : B<1>; def |c : Also<a, 1>; }
        def unused : EncodingByHwMode<[M1], [E<1>]>;
    """
    assert_refused(tiny(apart), DECODER + " --suppress-per-hwmode-duplicates=O1", "decoding-conflict")
    assert_accepted(tiny(apart.replace("|", "")), DECODER)


NEW_IN_22 = [
    ("def a : B<1, (ins G:|$x)>;", "undecoded-operand", "could not find field for operand 'x'"),
    ("def a : B<1, (ins G:|$x)> { bits<4> x; }", "undecoded-operand", "does not use 'x'"),
    ("def a : X<1, (ins (pair $x, $y):|$p)>;", "undecoded-operand", "operand 'y'"),
    ("def a : B<1, (ins |i32imm:$x)> { bits<0> x; }", "operand-decoder", "must have a decoder method"),
    ("def a : B<1, (ins |ptr_rc:$x)> { bits<0> x; }", "operand-decoder", "must have a decoder method"),
    (
        "def o : Operand<i32> { let MIOperandInfo = (ops G); } def a : X<1, (ins |o:$x)>;",
        "operand-decoder",
        "non-empty MIOperandInfo",
    ),
    ("def a : B<1> { let Size = |2; }", "encoding-size", "Size is 16 bits, but Inst specifies only 8 bits"),
    ("def |a : I { bits<16> Inst = 0x100; }", "encoding-size", "not zero/unset, such as bit 8"),
    ("def a : B<1> { int SoftFail = |0; }", "invalid-soft-fail", "same type as Inst"),
    ("def a : I { bits<16> Inst = 1; bits<16> SoftFail = |0x100; }", "invalid-soft-fail", "beyond that"),
    ("def a : X<1, (ins G:$x)> { bits<8> SoftFail = |2; }", "invalid-soft-fail", "SoftFail{1} = 1 requires Inst{1}"),
    (
        'def |p : Predicate<"f"> { let AssemblerMatcherPredicate = 1; } def a : B<1> { let Predicates = [p]; }',
        "missing-value",
        "AssemblerCondDag",
    ),
]


@pytest.mark.parametrize(("text", "code", "words"), NEW_IN_22)
def test_what_only_newer_releases_refuse(text, code, words):
    assert_refused(tiny(text), DECODER, code, words)


def test_older_releases_let_those_through():
    texts = [text.replace("|", "") for text, _, _ in NEW_IN_22]
    apart = [text.replace("def a ", f'let DecoderNamespace = "N{n}" in def a{n} ') for n, text in enumerate(texts)]
    assert_accepted(tiny("\n".join(apart), 21), DECODER, 21)


@pytest.mark.parametrize("version", [19, 22])
@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("def a : X<1, (ins |pair:$x)>;", "operand-decoder", "doesn't have a custom decoder"),
        (
            'def o : Operand<i32> { let MIOperandInfo = (ops G); let DecoderMethod = "f"; }'
            "def a : X<1, (ins |(o $x):$y)>;",
            "operand-decoder",
            "but also named sub-operands",
        ),
        ('def a : V<(ascend 0b1, (operand |"$y", 4)), (ins G:$x)>;', "unknown-encoded-operand", "'$y'"),
        ("def a : V<(ascend |1)>;", "invalid-encoding-dag", "Unrecognized type"),
        (
            'def p : Predicate<"f">, AssemblerPredicate<|(any_of)>; def a : B<1> { let Predicates = [p]; }',
            "invalid-assembler-predicate",
            "Invalid AssemblerCondDag",
        ),
        ("def |a : B<1> { let DecoderNamespace = ?; }", "missing-value", "DecoderNamespace"),
        ('def |a : B<1> { let DecoderMethod = "f"; let hasCompleteDecoder = ?; }', "missing-value", "hasComplete"),
        ("def a : B<1>; def |b : AdditionalEncoding<a> { bits<8> Inst = 2; }", "missing-value", "Size"),
    ],
)
def test_what_all_releases_refuse(text, code, words, version):
    assert_refused(tiny(text, version), DECODER, code, words, version)


@pytest.mark.parametrize(
    ("text", "code", "verdict"),
    [
        ("def |a : I;", "missing-encoding", CRASHED),
        ("def a : V<(ascend 0b1)>; def |b : B<2>;", "mixed-encodings", CRASHED),
        (
            'def p : Predicate<"f"> { let AssemblerCondDag = |(any_of); } def a : B<1> { let Predicates = [p]; }',
            "invalid-assembler-predicate",
            REJECTED,
        ),
    ],
)
def test_what_only_older_releases_refuse(text, code, verdict):
    assert_refused(tiny(text, 21), DECODER, code, version=21, verdict=verdict)
    assert_accepted(tiny(text.replace("|", "")), DECODER)


def test_a_size_has_no_sign():
    # This one wraps to a byte. With -1, llvm-tblgen works on a word of four billion bits.
    for version in (21, 22):
        assert_accepted(tiny("def a : B<1> { let Size = -536870911; }", version), DECODER, version)
    among_dags = 'def a : V<(ascend 0b1)>; def b : B<1> { let Size = -1; let DecoderMethod = "f"; }'
    assert_accepted(tiny(among_dags, 21), DECODER, 21)
    assert_refused(tiny("def a : B<1> { let Size = |-1; }"), DECODER, "encoding-size", "negative")


def test_a_sub_operand_that_is_no_def():
    text = "def o : Operand<i32> { let MIOperandInfo = (ops 1); } def a : V<(ascend 0b1), (ins |o:$x)>;"
    assert_refused(tiny(text), DECODER, "operand-decoder", "no def", verdict=CRASHED)


def test_flags():
    lenient = DECODER + " -ignore-non-decodable-operands -ignore-fully-defined-operands"
    assert_accepted(tiny("def a : B<1, (ins G:$x)>;"), lenient)
    assert_refused(tiny("def a : B<1, (ins |i32imm:$x)> { bits<0> x; }"), lenient, "operand-decoder")
    assert errors_of(tiny("def a : B<1, (ins G:$x)>;"), DECODER + " -ignore-non-decodable-operands=false")
    specialized = DECODER + " --specialize-decoders-per-bitwidth"
    assert_refused(tiny("def |a : V<(ascend 0b1)>;"), specialized, "mixed-encodings", "Cannot specialize")


def test_a_little_endian_target_is_cut_at_the_other_end():
    text = "def |a : I { bits<16> Inst = 1; } def b : I { bits<16> Inst = 0x100; }"
    assert_refused(tiny(text, little_endian=True), DECODER, "encoding-size", "bit 15")


@pytest.mark.parametrize(("version", "seed"), [*product((21, 22), range(4)), (23, 4), (24, 5)])
def test_random_tables_get_the_verdict_of_llvm_tblgen(seed, version):
    conflicts, wrong = differences(seed, version, tables=30)
    assert conflicts and wrong == []


def test_a_target_with_a_disassembler_of_its_own_is_named_as_unchecked():
    session = kite_session(DECODER, "")
    text = 'include "llvm/Target/Target.td"\ndef Info : InstrInfo; def NAME : Target { let InstructionSet = Info; }'
    text += "\nforeach n = 1...2 in def I#n : Instruction { bits<8> Inst = 0; let Size = 1; "
    text += "let OutOperandList = (outs); let InOperandList = (ins); }"
    for name, codes, checked in [("WebAssembly", ["unchecked-backend"], []), ("Web", ["decoding-conflict"], [DECODER])]:
        assert codes_after(session, text.replace("NAME", name)) == codes
        assert session.checker.backends() == checked


@pytest.mark.pure_python
def test_an_edit_searches_only_its_own_table(monkeypatch):
    def text(opcode):
        return f"""include "Kite.td"
            class Small<bits<8> op> : KiteInst<(outs), (ins), "">, Word<op> {{ let DecoderNamespace = "Small"; }}
            def A : Small<1>;
            def B : Small<{opcode}>;"""

    session = kite_session(DECODER, text(2))
    searched, read = [], []
    start, decode = ConflictSearch.__init__, Candidate.__init__
    monkeypatch.setattr(ConflictSearch, "__init__", lambda *given: searched.append(len(given[1])) or start(*given))
    monkeypatch.setattr(Candidate, "__init__", lambda *given: read.append(given[1].name) or decode(*given))
    assert codes_after(session, text(1)) == ["decoding-conflict"]
    assert codes_after(session, text(3)) == []
    assert (searched, read) == ([2, 2], ["B", "B"])


DAGS = "foreach n = 1...20 in def a#n : V<(ascend !cast<bits<8>>(n))>;"
BY_MODE = DAGS + "def |b : ByMode<[M1, M2], [EV<(ascend 0b10000000)>, EV<(ascend 0b10000001)>]>;"
ADDITIONAL = DAGS + (
    "foreach n = 1...20 in def |c#n : AdditionalEncoding<a1> {"
    " dag Inst = (ascend !cast<bits<8>>(!add(n, 100))); let Size = 1; }"
)


@pytest.mark.parametrize("version", [18, 19])
def test_modes_overrun_the_table_of_lengths(version):
    text, [offset] = unmark(tiny(BY_MODE, version))
    [error] = errors_of(text, DECODER, version)
    assert (error.rule.code, error.location.start) == ("decoder-table", offset)
    # What follows an overrun is up to the heap. If the run ends, its table lacks the lengths that were written beyond.
    theirs = run_tblgen(text, DECODER, version=version)
    assert theirs.verdict is CRASHED or theirs.output.partition("InstrLenTable[] = {")[2].count("\n8,") < 21


def test_additional_encodings_overrun_the_table_of_lengths():
    assert_refused(tiny(ADDITIONAL, 21), DECODER, "decoder-table", "past the end", 21, CRASHED)


def test_an_overrun_that_the_run_survives_is_a_warning():
    text = BY_MODE.replace("|", "")
    for version, expected in [(21, [Severity.WARNING]), (22, [])]:
        findings = checked_session(tiny(text, version), DECODER, version).findings()
        assert [each.severity for each in findings if each.rule.code == "decoder-table"] == expected
    assert_accepted(tiny(text), DECODER)


def test_llvm_21_cannot_jump_far():
    """Each instruction takes about 230 bytes, to test its 56 bits that stand alone."""
    text = (
        "class Sparse<bits<9> opcode> : I { let Size = 16; bits<128> Inst = {" + "0, ?, " * 56 + "?, ?, ?, ?, ?, "
        "opcode, ?, 0}; } def other : I { let Size = 16; bits<128> Inst; let Inst{0} = 1; }"
        "foreach n = 1...%d in def |op#n : Sparse<n>;"
    )
    assert_accepted(tiny(text.replace("|", "") % 281, 21), DECODER, 21)
    assert_refused(tiny(text % 282, 21), DECODER, "decoder-table", "too large", 21)
    assert_accepted(tiny(text.replace("|", "") % 282, 21), f"{DECODER} -large-decoder-table", 21)

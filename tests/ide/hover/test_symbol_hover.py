from tests.support.marked import KITE

BROKEN = "def Broken : <;\n"


def test_a_class_shows_its_signature_and_its_comment_as_text(editor):
    document = editor.show(
        """
        //===----------===//
        // Holds <b>one</b> [thing](x).
        class Base;
        class Other; // Beside it.
        /* In a block. */
        class Box<int size, // how large
                  string label = "box"> : Base { int f = |size; }
        def a : |Box<1>, |Other; def b : |Base;
        def Broken : <;
        """
    )
    assert "int size" in document.hover(0) and "how large" in document.hover(0)
    assert document.hover(1) == '```tablegen\nclass Box<int size, string label = "box"> : Base\n```\n\nIn a block.'
    assert document.hover(2).endswith("Beside it.")
    assert document.hover(3).endswith("```\n\nHolds \\<b\\>one\\</b\\> \\[thing\\](x).")


def test_a_def_shows_its_arguments_and_an_indented_comment_keeps_its_layout(editor):
    hover = editor.show("class A<int n>;\n// Use:\n//   a <- b\ndef |a : A<\n  1> { int f; }").hover()
    assert hover == "```tablegen\ndef a : A< 1>\n```\n\n```text\nUse:\n  a <- b\n```"


def test_a_field_shows_its_final_value_and_the_let_that_won(editor):
    document = editor.show(
        """\
        class A<int n> { int |size = n; }
        class B : A<1> { let |size = 2; }
        let size = 3 in
        def three : B;
        def two : B;
        def seven : A<7>;
        defvar v = three.|size;
        """
        + BROKEN
    )
    assert "`7` in `seven`, set here" in document.hover(0)
    assert "`2` in `two`, set here" in document.hover(1)
    for mark in (1, 2):
        assert "`3` in `three`, set by the `let` at Main.td:3" in document.hover(mark)
    assert "int size" in document.hover(2) and "Field of `A`" in document.hover(2)


def test_an_instruction_shows_its_encoding_and_where_it_was_made(editor):
    hover = editor.show(KITE + "defvar v = |ADDrr;").hover()
    assert "def ADDrr : RegReg" in hover and "Made by the `defm` at KiteInstructions.td" in hover
    assert "|    31-20     | 19-16 | 15-12 | 11-8 |   7-0    |" in hover
    assert "| 000000000000 |  rs2  |  rs1  |  rd  | 00010000 |" in hover


def test_a_split_operand_names_its_bits(editor):
    text = "def |a { bits<6> Inst; bits<4> imm; let Inst{5-4} = imm{3-2}; let Inst{3} = 1; let Inst{1-0} = imm{1-0}; }"
    assert "| imm{3-2} | 1?  | imm{1-0} |" in editor.show(text).hover()


def test_a_variable_length_encoding_is_drawn_for_each_mode(editor):
    text = """
        class Long<dag word> : InstructionEncoding { dag Inst = word; }
        def short : Long<(descend 0b10, (operand "$imm", 2))>;
        def long : Long<(descend (slice "$imm", 5, 2), 0b11, (slice "$imm", 1, 0))>;
        def |I : Instruction { let EncodingInfos = EncodingByHwMode<[DefaultMode, Kite64], [short, long]>; }
    """
    hover = editor.show(KITE + text).hover()
    assert "DefaultMode |          | 10  |   imm    |\nKite64      | imm{5-2} | 11  | imm{1-0} |" in hover


def test_operators_casts_defms_and_includes_have_hovers(editor):
    document = editor.show(
        """
        include "|Other.td"
        multiclass M { def a : C; def b : C; }
        defm |X : M;
        defvar v = !|cast<C>("X" # "b");
        defvar w = !|foldl(0, [1], total, item, item);
        """,
        Other="class C;",
    )
    assert document.hover(0).endswith("Other.td`")
    assert document.hover(1) == "Names `Xa`, `Xb`"
    assert "!cast<type>(value)" in document.hover(2) and "Finds `Xb`" in document.hover(2)
    assert "!foldl(initial, list, total, item, next)" in document.hover(3)

"""The benchmarks' inputs. Their timing is not run here."""

from benchmarks.places import choose_places
from benchmarks.scaling import generate
from tests.support.snapshots import snapshot_of


def test_the_generated_target_has_that_many_more_patterns_and_no_findings():
    def count(patterns):
        snapshot = snapshot_of(generate(patterns)).snapshot
        assert snapshot.findings() == []
        return len(snapshot.program.derived("Pattern"))

    assert count(30) - count(0) == 30


def test_places_are_the_middle_pattern_and_the_most_named_class(tmp_path):
    path = tmp_path / "Patterns.td"
    path.write_text(
        "class Rare<SDNode node> : Pat<(node GPR:$rare), (NEG $rare)>;\n"
        "class Common<SDNode node>\n  : Pat<(node GPR:$common), (NEG $common)>;\n"
        "def : Rare<abs>;\ndef : Common<ctlz>;\ndef : Common<cttz>;\n"
        + "".join(f"def : Pat<(add GPR:$value, {number}),\n  (ADD{number} $value)>;\n" for number in range(3))
    )
    places = choose_places([path])
    assert places.pattern.position() == {"line": 8, "character": 0}
    assert places.operand.text.startswith("value, 1", places.operand.offset)
    assert places.instruction.text.startswith("ADD1", places.instruction.offset)
    assert places.class_operand_text == "GPR:$common"

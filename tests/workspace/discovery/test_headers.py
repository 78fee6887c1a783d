from tests.support.snapshots import snapshot_of


def codes(text):
    return [finding.rule.code for finding in snapshot_of(text).snapshot.findings()]


def test_missing_headers_are_one_error_in_place_of_all_others():
    text = 'include "mlir/IR/OpBase.td"\ninclude "mlir/IR/EnumAttr.td"\ndef a : Op;\ndef b : Dialect;'
    [finding] = snapshot_of(text).snapshot.findings()
    assert (finding.rule.code, finding.location.line) == ("missing-headers", 1)
    assert "MLIR's headers" in finding.message and "include-dirs" in finding.message


def test_a_misspelt_header_is_an_ordinary_error():
    assert codes('include "llvm/Target/Targett.td"') == ["include-not-found"]

"""What differs between releases, on the example."""

import pytest

from td_lsp.backends.shared.machine import InstructionsCheck, IntrinsicsCheck, RegistersCheck, TargetCheck
from td_lsp.machine.target import Target
from td_lsp.releases.profile import RELEASES
from tests.support.backends import assert_accepted, assert_refused
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def target_of(text, version):
    """The stand-in headers have the newest form, so the older rules are applied to that."""
    return Target(snapshot_of(KITE + text).snapshot.program, RELEASES[version])


def faults_of(target):
    new = target.program.records()[-1]
    checks = [kind(target, {}) for kind in (RegistersCheck, InstructionsCheck, IntrinsicsCheck, TargetCheck)]
    own = [check.check_record(new) for check in checks if any(new.derives(name) for name in check.subjects)]
    return [fault for found in (*own, *(step for check in checks for step in check.check_whole())) for fault in found]


@pytest.mark.parametrize(
    ("text", "since"),
    [
        ('def New : RegisterClass<"Kite", [i32], 32, (add X1)> { let CopyCost = 256; }', 22),
        ('def New : RegisterClass<"Kite", [XLenVT], 32, (add X1)>;', 22),
        (
            "def Twice : ValueTypeByHwMode<[Kite64, Kite64], [i32, i64]>;"
            'def New : RegisterClass<"Kite", [Twice], 32, (add X1)> { let Size = 32; }',
            22,
        ),
        ('def int_old : Intrinsic<[]>; def int_new : Intrinsic<[], [], [], "llvm.old">;', 20),
    ],
)
def test_newer_releases_reject_more(text, since):
    for version, count in ((since - 1, 0), (since, 1)):
        target = target_of(text, version)
        assert len(faults_of(target)) == count


def test_disable_encoding_names_operands_where_the_headers_declare_it():
    text = """include "llvm/Target/Target.td"
    def Info : InstrInfo;
    def T : Target { let InstructionSet = Info; }
    def R : Register<"r">;
    def Word : RegisterClass<"T", [i32], 32, (add R)>;
    def NEW : Instruction { let OutOperandList = (outs); let InOperandList = (ins); string DisableEncoding = |"$gone"; }
    """
    assert_refused(text, "-gen-dag-isel", "invalid-operand-constraint", version=21)
    assert_accepted(text.replace("|", ""), "-gen-dag-isel")


def test_19_sorts_intrinsics_by_prefix_and_later_releases_by_name():
    text = 'let TargetPrefix = "kite.a" in def int_kite_a_z : Intrinsic<[]>;'
    assert [each.name for each in target_of(text, 19).intrinsics()] == ["int_kite_clamp", "int_kite_a_z"]
    assert [each.name for each in target_of(text, 20).intrinsics()] == ["int_kite_a_z", "int_kite_clamp"]

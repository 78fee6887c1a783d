"""What differs between releases, on the example."""

from dataclasses import replace

import pytest

from td_lsp.backends.shared.machine import InstructionsCheck, IntrinsicsCheck, RegistersCheck, TargetCheck
from td_lsp.machine.target import Target
from td_lsp.releases.profile import RELEASES
from tests.support.marked import KITE
from tests.support.snapshots import snapshot_of


def target_of(text, version):
    """The stand-in headers have the newest form, so the older rules are applied to that."""
    release = RELEASES[version]
    traits = replace(release.target, value_types_state_numbers=False, modes_have_features=False)
    return Target(snapshot_of(KITE + text).snapshot.program, replace(release, target=traits))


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


def test_disable_encoding_names_operands_until_22():
    text = 'def NEW : KiteInst<(outs), (ins), ""> { string DisableEncoding = "$gone"; }'
    for version, count in ((21, 1), (22, 0)):
        target = target_of(text, version)
        assert len(faults_of(target)) == count


def test_19_sorts_intrinsics_by_prefix_and_later_releases_by_name():
    text = 'let TargetPrefix = "kite.a" in def int_kite_a_z : Intrinsic<[]>;'
    assert [each.name for each in target_of(text, 19).intrinsics()] == ["int_kite_clamp", "int_kite_a_z"]
    assert [each.name for each in target_of(text, 20).intrinsics()] == ["int_kite_a_z", "int_kite_clamp"]

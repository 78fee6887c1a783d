"""Fields of a fragment's predicate that disagree stop only the run that writes its C++."""

import pytest

from tests.support.backends import assert_accepted, assert_refused
from tests.support.marked import KITE


def used(settings):
    lets = "".join(f"let {each if '=' in each else each + ' = true'}; " for each in settings.split())
    fragment = f'def |f : PatFrag<(ops node:$a), (load node:$a), "return true;"> {{ {lets}}}'
    return f"{KITE}{fragment} def : Pat<(XLenVT (f Address:$a)), (LOAD Address:$a)>;"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("IsUnindexed", "IsUnindexed requires IsLoad or IsStore"),
        ("MemoryVT=i8", "MemoryVT requires"),
        ("IsSignExtLoad", "IsSignExtLoad requires IsLoad or IsAtomic"),
        ("IsTruncStore=false", "IsNonTruncStore requires IsStore"),
        ("IsAtomicOrderingAcquire", "requires IsAtomic"),
        ("IsLoad IsStore", "mutually exclusive"),
        ("IsLoad IsAnyExtLoad IsZeroExtLoad", "mutually exclusive"),
        ("IsAtomic", "by itself"),
        ("IsLoad AddressSpaces=[?]", "must be integer"),
        ('IsLoad IsUnindexed ImmediateCode="x"', "cannot be used with ImmLeaf"),
        ('ImmediateCode="x"', "IsAPInt"),
    ],
)
def test_refused(settings, words):
    assert_refused(used(settings), "-gen-dag-isel", "invalid-predicate", words)


@pytest.mark.parametrize("settings", ["IsLoad IsStore", "IsLoad AddressSpaces=[?]"])
def test_global_isel_passes(settings):
    assert_accepted(used(settings).replace("|", ""), "-gen-global-isel")

from dataclasses import FrozenInstanceError, dataclass, fields

import pytest

from td_lsp.releases.history import allowed_since, before, changing, not_yet, since, traits_of
from td_lsp.releases.profile import DEFAULT, RELEASES


@dataclass(frozen=True)
class Traits:
    new: bool = since(20)
    old: bool = before(21)
    width: int = changing(8, {22: 32, 20: 16})
    missing: frozenset[str] = not_yet({"early": 20, "late": 22})


@pytest.mark.parametrize(
    ("version", "expected"),
    [
        (15, Traits(False, True, 8, frozenset({"early", "late"}))),
        (19, Traits(False, True, 8, frozenset({"early", "late"}))),
        (20, Traits(True, True, 16, frozenset({"late"}))),
        (21, Traits(True, False, 16, frozenset({"late"}))),
        (22, Traits(True, False, 32, frozenset())),
        (30, Traits(True, False, 32, frozenset())),
    ],
)
def test_a_history_gives_every_release_its_value(version, expected):
    assert traits_of(Traits, version) == expected


def test_on_the_way_to_a_release_only_what_accepts_more_has_changed():
    @dataclass(frozen=True)
    class Mixed(Traits):
        lenient: bool = allowed_since(20)

    assert traits_of(Mixed, 20, is_unfinished=True) == Mixed(False, True, 8, frozenset({"late"}), True)
    assert not traits_of(Mixed, 19, is_unfinished=True).lenient


def test_a_trait_cannot_have_a_default():
    @dataclass(frozen=True)
    class Careless:
        new: bool = True

    with pytest.raises(TypeError, match=r"Careless\.new needs a history"):
        traits_of(Careless, 22)


@pytest.mark.parametrize("group", [group.name for group in fields(DEFAULT) if group.name != "version"])
def test_a_profile_is_frozen(group):
    for release in RELEASES.values():
        traits = getattr(release, group)
        hash(traits)  # A list or a dict among the values would fail this.
        with pytest.raises(FrozenInstanceError):
            setattr(traits, fields(traits)[0].name, None)

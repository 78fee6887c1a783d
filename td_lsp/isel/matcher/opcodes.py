"""The `OPC_*` names of one operation. All but the plain one only save space."""

from collections.abc import Callable
from typing import Final

from td_lsp.releases.matcher import MatcherTraits

CURRENT: Final = -1
"""In place of an operand's number: the current node itself."""

BY_MODE: Final = "ByHwMode"

_BLANKS: Final = {"number": "N (which follows)", "type": "the given type", "slots": "the given slots", "shape": ""}
"""What help says where an opcode's name holds no more."""


def always(_traits: MatcherTraits) -> bool:
    return True


def has_short_forms(traits: MatcherTraits) -> bool:
    return traits.has_short_forms


def has_types_by_mode(traits: MatcherTraits) -> bool:
    return traits.has_types_by_mode


class Form:
    """An opcode whose name ends in `suffix`, in the releases that `when` accepts.

    `blanks` fill in the operation's help, unless the form has `help` of its own.
    """

    def __init__(
        self,
        suffix: str,
        blanks: dict[str, str] | None = None,
        *,
        help: str = "",
        when: Callable[[MatcherTraits], bool] = always,
        on_children: bool = True,
    ) -> None:
        self.suffix = suffix
        self.blanks = blanks or {}
        self.help = help
        self.when = when
        self.on_children = on_children


def numbered(when: Callable[[MatcherTraits], bool] = has_short_forms) -> list[Form]:
    return [Form(str(number), {"number": str(number)}, when=when) for number in range(8)]


def by_mode(suffix: str = "") -> Form:
    entry = "entry 0" if suffix == "0" else "the given entry"
    return Form(BY_MODE + suffix, {"type": f"the type at {entry} of `getValueTypeForHwMode()`"}, when=has_types_by_mode)


def typed(prefix: str, widths: list[int], when: Callable[[MatcherTraits], bool] = has_short_forms) -> list[Form]:
    return [Form(f"{prefix}{width}", {"type": f"the type i{width}"}, when=when) for width in widths]


class Children:
    """The operands that an operation can work on without a move, and its name then."""

    def __init__(self, name: str, first: int, last: int) -> None:
        self.name = name
        self.first = first
        self.last = last


class Opcodes:
    """`help` is Markdown. In it `{node}` is what the opcode works on, and `_BLANKS` has the other names."""

    def __init__(
        self,
        name: str,
        help: str,
        forms: list[Form] | None = None,
        children: Children | None = None,
        when: Callable[[MatcherTraits], bool] = always,
    ) -> None:
        self.name = name
        self._help = help
        self._forms: dict[str, list[Form]] = {}
        for form in [Form(""), *(forms or [])]:
            self._forms.setdefault(form.suffix, []).append(form)
        self._children = children
        self._when = when

    def has_form(self, suffix: str, traits: MatcherTraits) -> bool:
        return suffix in self._forms and self._when(traits) and any(form.when(traits) for form in self._forms[suffix])

    def works_on_child(self, child: int) -> bool:
        children = self._children
        return children is not None and children.first <= child <= children.last

    def spelt(self, suffix: str = "", child: int = CURRENT) -> str:
        children = self._children
        return f"OPC_{self.name if child == CURRENT or children is None else children.name.format(child)}{suffix}"

    def explained(self, traits: MatcherTraits) -> dict[str, str]:
        """Returns each of its names in one release, with its help."""
        children = self._children
        places = [CURRENT] if children is None else [CURRENT, *range(children.first, children.last + 1)]
        return {
            self.spelt(form.suffix, child): self._explain(form, child)
            for forms in self._forms.values()
            for form in forms
            for child in places
            if self._when(traits) and form.when(traits) and (form.on_children or child == CURRENT)
        }

    def _explain(self, form: Form, child: int) -> str:
        node = "the current node" if child == CURRENT else f"operand {child} of the current node"
        return (form.help or self._help).format_map({**_BLANKS, **form.blanks, "node": node})

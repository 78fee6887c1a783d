"""Generates values, from the names that are in scope."""

import re
from dataclasses import dataclass, field
from random import Random
from typing import Final

from fuzz.programs import forms
from fuzz.programs.tree import Node, optional

Scope = dict[str, str]
"""The type of each name."""

_HOLE: Final = re.compile(r"«([^»]*)»")
_TYPE_LETTER: Final = re.compile(r"\b[TUKE]\b")
_NAMES: Final = "abcdefghijklmnuvwxyz"
_COMMON_TYPES: Final = ["int", "int", "int", "bit", "string", "string", "bits<4>", "dag", "list<int>", "list<string>"]


@dataclass
class Parameter:
    name: str
    type: str
    has_default: bool


@dataclass
class Template:
    """A class, a def or a multiclass. The fields of a multiclass are those that all its defs have."""

    name: str
    parameters: list[Parameter] = field(default_factory=list)
    fields: Scope = field(default_factory=dict)
    classes: set[str] = field(default_factory=set)


class ValueGenerator:
    def __init__(self, random: Random, release: int) -> None:
        self.random = random
        self.release = release
        self.classes = {"Op": Template("Op", classes={"Op"})}
        self.defs = {"op": Template("op", classes={"Op"})}
        self.unfinished_names: list[tuple[str, Template]] = []
        """How the current multiclass spells the names of its defs."""
        self._taken: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def has(self, text: str) -> bool:
        """Whether the release has all that the text uses."""
        return all(first <= self.release or word not in text for word, first in forms.FIRST_RELEASE.items())

    def new_name(self) -> str:
        """Now and then it is one that is in use, which hides the other or clashes with it."""
        if self._taken and self.chance(0.1):
            return self.random.choice(self._taken[-8:])
        rounds, letter = divmod(len(self._taken), len(_NAMES))
        self._taken.append(_NAMES[letter] + (str(rounds) if rounds else ""))
        return self._taken[-1]

    def any_class(self) -> str:
        return self.random.choice(list(self.classes)[-2:])

    def any_type(self) -> str:
        if self.chance(0.2):
            return self.any_class() if self.chance(0.75) else f"list<{self.any_class()}>"
        return self.random.choice(_COMMON_TYPES)

    def value(self, wanted: str, scope: Scope, depth: int = 2) -> Node:
        if self.chance(0.002):
            parts: list[str | Node] = ["?" if self.chance(0.6) else self.value(self.any_type(), scope, 0)]
        else:
            parts = self._operation(wanted, scope, depth - 1) if self.chance(0.3 * depth) else self._leaf(wanted, scope)
        return Node(parts, wanted, [*forms.LITERALS.get(wanted, [])[:2], *self._variables(wanted, scope)[-2:]])

    def arguments(self, template: Template, scope: Scope, depth: int = 1) -> Node:
        parts: list[str | Node] = []
        is_named = False
        for parameter in template.parameters:
            is_left_out = self.chance(0.4 if parameter.has_default else 0.002)
            is_named = is_named or is_left_out or (self.chance(0.12) and self.has("named argument"))
            if is_left_out or (is_named and not self.has("named argument")):
                continue
            head = (", " if parts else "") + (f"{parameter.name} = " if is_named else "")
            parts.append(optional(head, self.value(parameter.type, scope, depth)))
        return Node(["<", *parts, ">"])

    def _variables(self, wanted: str, scope: Scope) -> list[str]:
        return [name for name, kind in scope.items() if kind == wanted]

    def _leaf(self, wanted: str, scope: Scope) -> list[str | Node]:
        variables = self._variables(wanted, scope)
        if variables and self.chance(0.7):
            return [self.random.choice(variables[-3:])]
        if wanted in forms.LITERALS:
            return [self.random.choice(forms.LITERALS[wanted])]
        if wanted.startswith("list<"):
            return ["[", self.value(wanted[5:-1], scope, 0), "]"]
        defs = [name for name, made in self.defs.items() if wanted in made.classes]
        return [self.random.choice(defs)] if defs and self.chance(0.6) else self._instance(wanted, scope, 0)

    def _instance(self, wanted: str, scope: Scope, depth: int) -> list[str | Node]:
        # An heir may take this very class as an argument, so only operations use heirs.
        heirs = [each for each in self.classes.values() if wanted in each.classes and depth]
        source = self.random.choice(heirs) if heirs else self.classes[wanted]
        return [source.name, self.arguments(source, scope, depth)]

    def _operation(self, wanted: str, scope: Scope, depth: int) -> list[str | Node]:
        owners = [(each, name) for each in self.classes.values() for name in self._variables(wanted, each.fields)]
        if owners and self.chance(0.25):
            owner, name = self.random.choice(owners)
            return [self.value(owner.name, scope, depth), f".{name}"]
        if wanted in self.classes and self.chance(0.75):
            names = [f'"{name}"' for name, made in self.defs.items() if wanted in made.classes]
            names += [name for name, made in self.unfinished_names if wanted in made.classes] * 3
            if names and self.chance(0.35):
                return [f"!cast<{wanted}>({self.random.choice(names)})"]
            return self._instance(wanted, scope, depth)
        return self._filled(
            self.random.choice([form for form in self._forms(wanted) if self.has(form)]), wanted, scope, depth
        )

    def _forms(self, wanted: str) -> list[str]:
        if self.chance(0.1):
            return forms.RISKY.get(wanted, forms.ANY_TYPE + ["!cast<T>(«string»)"] * (wanted in self.classes))
        own = forms.OPERATIONS.get(wanted, [])
        if wanted.startswith("list<"):
            own = own + forms.LISTS + ["!instances<E>()"] * (wanted[5:-1] in self.classes)
        return own if own and self.chance(0.7) else forms.ANY_TYPE

    def _filled(self, form: str, wanted: str, scope: Scope, depth: int) -> list[str | Node]:
        types = {"T": wanted, "E": wanted[5:-1], "U": self.any_type(), "K": self.any_class()}
        variables = {letter: self.new_name() for letter in "xy" if f"«{letter}»" in form}
        parts: list[str | Node] = []
        for index, text in enumerate(_HOLE.split(_TYPE_LETTER.sub(lambda letter: types[letter[0]], form))):
            if index % 2 == 0 or text in variables:
                parts.append(variables[text] if index % 2 else text)
                continue
            kind, *declared = text.split()
            added = {variables[each[0]]: each[2:] for each in declared}
            parts.append(self.value(kind, scope | added, depth + bool(added)))
        return parts

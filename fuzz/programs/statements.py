"""Generates whole programs."""

from collections.abc import Callable
from random import Random
from typing import Final

from fuzz.programs.tree import Node, optional
from fuzz.programs.values import Parameter, Scope, Template, ValueGenerator

_PRELUDE: Final = "class Op; def op : Op;\n"


def generate(seed: int, release: int) -> Node:
    """Returns a small program that is valid more often than not. It uses only what that LLVM release has."""
    return ProgramGenerator(Random(seed), release).program()


class Place:
    """Where a statement stands."""

    def __init__(self, scope: Scope, suffix: str = "", depth: int = 0, base: Template | None = None) -> None:
        self.scope = scope
        self.suffix = suffix
        """Makes a name differ from one turn of the enclosing loops to the next."""
        self.depth = depth
        self.base = base
        """The class that an enclosing `let` or `defset` needs."""

    def inner(self, added: Scope | None = None, suffix: str = "", base: Template | None = None) -> "Place":
        return Place(self.scope | (added or {}), self.suffix + suffix, self.depth + 1, self.base or base)


class ProgramGenerator(ValueGenerator):
    def __init__(self, random: Random, release: int) -> None:
        super().__init__(random, release)
        self._multiclasses: list[Template] = []
        self._made: list[Template] | None = None
        """The defs of the multiclass that is being written."""
        self._count = 0

    def program(self) -> Node:
        top = Place({})
        makers: list[Callable[[Place], Node]] = [self._defvar] * self.chance(0.3)
        makers += [self._class] * self.random.choice([1, 1, 2, 2, 3])
        makers += [self._multiclass] * self.random.choice([0, 0, 1, 1, 2])
        makers += [self._statement] * self.random.choice([1, 2, 2, 3])
        if self.chance(0.2):
            self.random.shuffle(makers)
        return Node([optional(_PRELUDE), *(optional(make(top), "\n", kind="statement") for make in makers)])

    def _numbered(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _statement(self, place: Place) -> Node:
        makers: list[Callable[[Place], Node]] = [self._def] * 6 + [self._defvar, self._check]
        makers += [self._defm] * (7 if self._multiclasses else 0)
        if place.depth < 2:
            makers += [self._foreach, self._foreach, self._if, self._let, self._let]
        if place.depth == 0:
            makers += [self._defset, self._deftype]
        return optional(self.random.choice(makers)(place), kind="statement")

    def _block(self, place: Place, needs_braces: bool = False) -> Node:
        body = [self._statement(place) for _ in range(self.random.choice([1, 1, 2]))]
        return body[0] if len(body) == 1 and not needs_braces and self.chance(0.5) else Node(["{ ", *body, "} "])

    def _parameters(self, template: Template, scope: Scope) -> Node:
        """Also adds them to the scope."""
        parts: list[str | Node] = []
        for index in range(self.random.choice([0, 1, 1, 2, 2, 3])):
            parameter = Parameter(self.new_name(), self.any_type(), self.chance(0.3))
            if any(other.name == parameter.name for other in template.parameters) and self.chance(0.9):
                continue
            default = [optional(" = ", self.value(parameter.type, scope, 1))] if parameter.has_default else []
            parts.append(optional(", " if index else "", f"{parameter.type} {parameter.name}", *default))
            template.parameters.append(parameter)
            scope[parameter.name] = parameter.type
        return optional("<", *parts, ">") if parts else optional()

    def _parents(self, made: Template, scope: Scope, base: Template | None, mark: str) -> Node:
        parts: list[str | Node] = []
        others = [self.classes[self.any_class()] for _ in range(self.random.choice([0, 1, 1, 1, 2]))]
        for parent in others if base is None else [base, *others[1:]]:
            if parent.classes.isdisjoint(made.classes) or self.chance(0.01):
                arguments = self.arguments(parent, scope | made.fields)
                parts.append(optional(", " if parts else mark, parent.name, arguments))
                made.classes |= parent.classes
                made.fields = parent.fields | made.fields
        return Node(parts)

    def _body(self, made: Template, outer: Scope, count: int) -> Node:
        scope = outer | made.fields
        items: list[str | Node] = []
        for _ in range(count):
            roll = self.random.random()
            if roll < 0.3 and made.fields:
                items.append(optional("let ", self._binding(made.fields, scope, True), "; "))
            elif roll < 0.84:
                name, kind = self.new_name(), self.any_type()
                value = [] if self.chance(0.3 if kind == "bits<4>" else 0.04) else [" = ", self.value(kind, scope)]
                items.append(optional("field " * self.chance(0.03), f"{kind} {name}", *value, "; "))
                scope[name] = made.fields.setdefault(name, kind)
            else:
                items.append(optional((self._defvar if roll < 0.92 else self._check)(Place(scope))))
        return Node([" { ", *items, "} "], "", ["; "])

    def _binding(self, fields: Scope, scope: Scope, is_in_body: bool) -> Node:
        brackets = "{}" if is_in_body or self.has("let b{0} in") else "<>"
        name = self.random.choice(list(fields))
        others = scope if self.chance(0.1) else {other: kind for other, kind in scope.items() if other != name}
        if fields[name] == "bits<4>" and self.chance(0.6):
            bits, kind = self.random.choice([("0", "bit"), ("2", "bit"), ("0-3", "bits<4>")])
            return Node([f"{name}{brackets[0]}{bits}{brackets[1]} = ", self.value(kind, scope)])
        is_joinable = fields[name] in ("string", "dag") or fields[name].startswith("list<")
        is_joined = self.has("let append") and self.chance(0.6 if is_joinable else 0.01)
        mode = self.random.choice(["append ", "prepend "]) if is_joined else ""
        return Node([optional(mode), f"{name} = ", self.value(fields[name], others)])

    def _class(self, place: Place) -> Node:
        made, scope = Template(self._numbered("C")), place.scope | {"NAME": "string"}
        parameters = self._parameters(made, scope)
        parents = self._parents(made, scope, None, " : ")
        body = self._body(made, scope, self.random.choice([1, 2, 2, 3]))
        made.classes.add(made.name)
        self.classes[made.name] = made
        return Node([f"class {made.name}", parameters, parents, body])

    def _multiclass(self, place: Place) -> Node:
        made, inner = Template(self._numbered("M")), place.inner({"NAME": "string"})
        parts: list[str | Node] = [f"multiclass {made.name}", self._parameters(made, inner.scope)]
        defs = self._made = []
        if self._multiclasses and self.chance(0.3):
            defs.append(self._multiclasses[-1])
            parts.append(optional(f" : {defs[0].name}", self.arguments(defs[0], inner.scope)))
        parts += [" ", self._block(inner, True)]
        made.classes = {name for each in defs for name in each.classes}
        shared = [name for name in defs[0].fields if all(name in each.fields for each in defs)] if defs else []
        made.fields = {name: defs[0].fields[name] for name in shared}
        self._made, self.unfinished_names = None, []
        self._multiclasses.append(made)
        return Node(parts)

    def _record_name(self, name: str, place: Place) -> str:
        if self.chance(0.2):
            return ""
        return name + place.suffix + (" # NAME" if self._made is not None and self.chance(0.1) else "")

    def _def(self, place: Place) -> Node:
        made = Template(f"D{len(self.defs) - 1}" if place.depth == 0 else self._numbered("E"))
        name = self._record_name(made.name, place)
        parents = self._parents(made, place.scope, place.base, " : ")
        itself = {made.name: min(made.classes)} if made.classes and name == made.name and self.chance(0.1) else {}
        body = self._body(made, place.scope | itself, self.random.choice([0, 1, 1, 2]))
        if self._made is not None:
            self._made.append(made)
            self.unfinished_names += [(f'NAME # "{name}"', made)] * (name == made.name)
        elif name == made.name and place.depth == 0:
            self.defs[name] = made
        return Node([f"def {name}", parents, body])

    def _defm(self, place: Place) -> Node:
        used = self.random.choice(self._multiclasses[-2:])
        made = Template(self._numbered("F"), [], used.fields.copy(), used.classes.copy())
        parts: list[str | Node] = [f"defm {self._record_name(made.name, place)} : {used.name}"]
        parts.append(self.arguments(used, place.scope))
        base = None if place.base is None or place.base.name in used.classes else place.base
        if base is not None or self.chance(0.2):
            parts.append(self._parents(Template("", classes=made.classes), place.scope, base, ", "))
        if self._made is not None:
            self._made.append(made)
        statement = Node([*parts, "; "], "statement")
        if used.fields and self.chance(0.25):
            return Node(["let ", self._binding(used.fields, place.scope, False), " in ", statement])
        return statement

    def _defvar(self, place: Place) -> Node:
        name, kind = self.new_name(), self.any_type()
        value = self.value(kind, place.scope)
        place.scope[name] = kind
        return Node([f"defvar {name} = ", value, "; "])

    def _check(self, place: Place) -> Node:
        if self.chance(0.15) and self.has("dump"):
            return Node(["dump ", self.value("string", place.scope), "; "])
        number = self.value("int", place.scope)
        condition = self.value("bit", place.scope) if self.chance(0.15) else Node(["!ne(", number, ", 5)"], "", ["0"])
        return Node(["assert ", condition, ", ", self.value("string", place.scope, 1), "; "])

    def _foreach(self, place: Place) -> Node:
        name, kind = self.new_name(), self.random.choice(["int", "int", "string", self.any_class()])
        items = self.value(f"list<{kind}>", place.scope, 1)
        if kind == "int" and self.chance(0.3):
            items.parts = [self.random.choice(["0...1", "{2, 0}", "1-0"])]
        return Node([f"foreach {name} = ", items, " in ", self._block(place.inner({name: kind}, f" # {name}"))])

    def _if(self, place: Place) -> Node:
        parts: list[str | Node] = ["if ", self.value("bit", place.scope), " then ", self._block(place.inner())]
        return Node([*parts, optional("else ", self._block(place.inner()))] if self.chance(0.5) else parts)

    def _let(self, place: Place) -> Node:
        base = place.base or self.classes[self.any_class()]
        if not base.fields:
            return self._def(place)
        binding = self._binding(base.fields, place.scope, False)
        return Node(["let ", binding, " in ", self._block(place.inner(base=base))])

    def _defset(self, place: Place) -> Node:
        base, name = self.classes[self.any_class()], self.new_name()
        block = self._block(place.inner(base=base), True)
        place.scope[name] = f"list<{base.name}>"
        return Node([f"defset list<{base.name}> {name} = ", block])

    def _deftype(self, place: Place) -> Node:
        if not self.has("deftype"):
            return self._def(place)
        name, kind = self._numbered("T"), self.any_type()
        return Node([f"deftype {name} = {kind}; def {{ {name} t = ", self.value(kind, place.scope), "; } "])

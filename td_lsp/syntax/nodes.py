"""The syntax tree. Offsets are relative to the text of the top-level piece that was parsed."""


class SyntaxNode:
    def __init__(self, start: int, end: int) -> None:
        self.start = start
        self.end = end


# Types


class TypeNode(SyntaxNode):
    pass


class NamedType(TypeNode):
    """`bit`, `int`, `string`, `code`, `dag`, a class or a `deftype`."""

    def __init__(self, start: int, end: int, name: str) -> None:
        super().__init__(start, end)
        self.name = name


class BitsOf(TypeNode):
    def __init__(self, start: int, end: int, width: int) -> None:
        super().__init__(start, end)
        self.width = width


class ListOf(TypeNode):
    def __init__(self, start: int, end: int, element: TypeNode) -> None:
        super().__init__(start, end)
        self.element = element


# Values


class ValueNode(SyntaxNode):
    pass


class Name(ValueNode):
    """An identifier. As a dag's `$name`, the text lacks the `$` and the range has it."""

    def __init__(self, start: int, end: int, text: str) -> None:
        super().__init__(start, end)
        self.text = text


class Integer(ValueNode):
    """Wrapped to a signed 64-bit value."""

    def __init__(self, start: int, end: int, value: int) -> None:
        super().__init__(start, end)
        self.value = value


class Binary(ValueNode):
    """A `0b` literal."""

    def __init__(self, start: int, end: int, value: int, width: int) -> None:
        super().__init__(start, end)
        self.value = value
        self.width = width


class Boolean(ValueNode):
    def __init__(self, start: int, end: int, value: bool) -> None:
        super().__init__(start, end)
        self.value = value


class String(ValueNode):
    """Adjacent literals are joined, and escapes decoded."""

    def __init__(self, start: int, end: int, text: str) -> None:
        super().__init__(start, end)
        self.text = text


class CodeBlock(ValueNode):
    def __init__(self, start: int, end: int, text: str) -> None:
        super().__init__(start, end)
        self.text = text


class Unset(ValueNode):
    pass


class BitsLiteral(ValueNode):
    def __init__(self, start: int, end: int, items: list[ValueNode]) -> None:
        super().__init__(start, end)
        self.items = items


class ListLiteral(ValueNode):
    def __init__(self, start: int, end: int, items: list[ValueNode], element: TypeNode | None) -> None:
        super().__init__(start, end)
        self.items = items
        self.element = element


class DagItem(SyntaxNode):
    """`value:$name`, where either part may be missing."""

    def __init__(self, start: int, end: int, value: ValueNode | None, name: Name | None) -> None:
        super().__init__(start, end)
        self.value = value
        self.name = name


class DagLiteral(ValueNode):
    def __init__(self, start: int, end: int, operator: DagItem, operands: list[DagItem]) -> None:
        super().__init__(start, end)
        self.operator = operator
        self.operands = operands


class Argument(SyntaxNode):
    def __init__(self, start: int, end: int, name: Name | None, value: ValueNode) -> None:
        super().__init__(start, end)
        self.name = name
        self.value = value


class Instantiation(ValueNode):
    """`Class<arguments>` as a value."""

    def __init__(self, start: int, end: int, name: Name, arguments: list[Argument]) -> None:
        super().__init__(start, end)
        self.name = name
        self.arguments = arguments


class Operation(ValueNode):
    """`!name<type>(operands)`. The name's text lacks the `!`. Each `test : value` is two operands."""

    def __init__(self, start: int, end: int, name: Name, type: TypeNode | None, operands: list[ValueNode]) -> None:
        super().__init__(start, end)
        self.name = name
        self.type = type
        self.operands = operands


class FieldAccess(ValueNode):
    def __init__(self, start: int, end: int, base: ValueNode, field: Name) -> None:
        super().__init__(start, end)
        self.base = base
        self.field = field


class Range(SyntaxNode):
    """`a`, `a...b` or `a-b`. In `3-0`, which lexes as `3` and `-0`, `last` has lost its sign."""

    def __init__(self, start: int, end: int, first: ValueNode, last: ValueNode | None) -> None:
        super().__init__(start, end)
        self.first = first
        self.last = last


class BitSlice(ValueNode):
    def __init__(self, start: int, end: int, base: ValueNode, ranges: list[Range]) -> None:
        super().__init__(start, end)
        self.base = base
        self.ranges = ranges


class ListSlice(ValueNode):
    def __init__(self, start: int, end: int, base: ValueNode, ranges: list[Range], trailing_comma: bool) -> None:
        super().__init__(start, end)
        self.base = base
        self.ranges = ranges
        self.trailing_comma = trailing_comma


class Paste(ValueNode):
    """`left # right`, nested to the right. A trailing `#` has no right side."""

    def __init__(self, start: int, end: int, left: ValueNode, right: ValueNode | None) -> None:
        super().__init__(start, end)
        self.left = left
        self.right = right


# Parts of statements


class Parameter(SyntaxNode):
    def __init__(self, start: int, end: int, type: TypeNode, name: Name, default: ValueNode | None) -> None:
        super().__init__(start, end)
        self.type = type
        self.name = name
        self.default = default


class Parent(SyntaxNode):
    def __init__(self, start: int, end: int, name: Name, arguments: list[Argument]) -> None:
        super().__init__(start, end)
        self.name = name
        self.arguments = arguments


# Statements, and the items of a record's body


class Statement(SyntaxNode):
    pass


class FieldDeclaration(Statement):
    def __init__(
        self, start: int, end: int, type: TypeNode, name: Name, value: ValueNode | None, has_field_keyword: bool
    ) -> None:
        super().__init__(start, end)
        self.type = type
        self.name = name
        self.value = value
        self.has_field_keyword = has_field_keyword


class Assignment(Statement):
    """`let name{ranges} = value;` in a body, or one binding of a `let ... in`."""

    def __init__(self, start: int, end: int, name: Name, ranges: list[Range], value: ValueNode, mode: str = "") -> None:
        super().__init__(start, end)
        self.mode = mode
        """`append` or `prepend` if it adds to the field's value, and else empty."""
        self.name = name
        self.ranges = ranges
        self.value = value


class Defvar(Statement):
    def __init__(self, start: int, end: int, name: Name, value: ValueNode) -> None:
        super().__init__(start, end)
        self.name = name
        self.value = value


class Deftype(Statement):
    def __init__(self, start: int, end: int, name: Name, type: TypeNode) -> None:
        super().__init__(start, end)
        self.name = name
        self.type = type


class Assert(Statement):
    def __init__(self, start: int, end: int, condition: ValueNode, message: ValueNode) -> None:
        super().__init__(start, end)
        self.condition = condition
        self.message = message


class Dump(Statement):
    def __init__(self, start: int, end: int, message: ValueNode) -> None:
        super().__init__(start, end)
        self.message = message


class Class(Statement):
    def __init__(
        self,
        start: int,
        end: int,
        name: Name,
        parameters: list[Parameter],
        parents: list[Parent],
        body: list[Statement],
    ) -> None:
        super().__init__(start, end)
        self.name = name
        self.parameters = parameters
        self.parents = parents
        self.body = body


class Def(Statement):
    def __init__(
        self, start: int, end: int, name: ValueNode | None, parents: list[Parent], body: list[Statement]
    ) -> None:
        super().__init__(start, end)
        self.name = name
        self.parents = parents
        self.body = body


class Multiclass(Statement):
    def __init__(
        self,
        start: int,
        end: int,
        name: Name,
        parameters: list[Parameter],
        parents: list[Parent],
        body: list[Statement],
    ) -> None:
        super().__init__(start, end)
        self.name = name
        self.parameters = parameters
        self.parents = parents
        self.body = body


class Defm(Statement):
    def __init__(self, start: int, end: int, name: ValueNode | None, parents: list[Parent]) -> None:
        super().__init__(start, end)
        self.name = name
        self.parents = parents


class Defset(Statement):
    def __init__(self, start: int, end: int, type: TypeNode, name: Name, body: list[Statement]) -> None:
        super().__init__(start, end)
        self.type = type
        self.name = name
        self.body = body


class Let(Statement):
    def __init__(self, start: int, end: int, bindings: list[Assignment], body: list[Statement]) -> None:
        super().__init__(start, end)
        self.bindings = bindings
        self.body = body


class Foreach(Statement):
    """`= {ranges}` is braced. `= value` and `= a...b` have one range."""

    def __init__(
        self, start: int, end: int, variable: Name, ranges: list[Range], braced: bool, body: list[Statement]
    ) -> None:
        super().__init__(start, end)
        self.variable = variable
        self.ranges = ranges
        self.braced = braced
        self.body = body


class If(Statement):
    def __init__(
        self, start: int, end: int, condition: ValueNode, then: list[Statement], otherwise: list[Statement]
    ) -> None:
        super().__init__(start, end)
        self.condition = condition
        self.then = then
        self.otherwise = otherwise


# Top-level `let` and `defset` blocks come in pieces, so that an edit inside one reparses one statement.


class LetOpening(Statement):
    """`let bindings in {`"""

    def __init__(self, start: int, end: int, bindings: list[Assignment]) -> None:
        super().__init__(start, end)
        self.bindings = bindings


class DefsetOpening(Statement):
    """`defset type name = {`"""

    def __init__(self, start: int, end: int, type: TypeNode, name: Name) -> None:
        super().__init__(start, end)
        self.type = type
        self.name = name


class BlockEnd(Statement):
    """The `}` of the innermost opening. Openings and ends always pair up."""


class BrokenOpening(Statement):
    """The opening of a block that did not parse, with the name of its defset."""

    def __init__(self, start: int, end: int, name: Name | None) -> None:
        super().__init__(start, end)
        self.name = name


class Broken(Statement):
    """A statement that did not parse, with the keyword and first name of each thing that it seems to declare."""

    def __init__(self, start: int, end: int, declared: list[tuple[str, Name]]) -> None:
        super().__init__(start, end)
        self.declared = declared

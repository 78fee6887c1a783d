"""One use of a bang operator, with the checks that all operators share."""

from td_lsp.analysis.compiler import values
from td_lsp.analysis.compiler.environment import Environment
from td_lsp.analysis.compiler.resolution import resolve_type
from td_lsp.analysis.compiler.signatures import Operand
from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.hierarchy import common_type, is_convertible
from td_lsp.analysis.state.frames import Expr
from td_lsp.analysis.values.types import UNTYPED, ListType, Type
from td_lsp.base.rules.language import INVALID_OPERATION, TYPE_MISMATCH
from td_lsp.syntax import nodes


class Application:
    def __init__(self, env: Environment, node: nodes.Operation, name: str, expected: Type | None) -> None:
        self.env = env
        self.node = node
        self.name = name
        self.expected = expected
        self.span = env.span(node)
        self.count = len(node.operands)

    def mismatch(self, index: int, message: str) -> Fault:
        return fault(TYPE_MISMATCH, self.env.span(self.node.operands[index]), message)

    def require_count(self, least: int, most: int) -> None:
        """A `most` of -1 is no bound."""
        if self.count < least or 0 <= most < self.count:
            wanted = str(least) if least == most else f"at least {least}" if most < 0 else f"{least} to {most}"
            noun = "operand" if most == 1 else "operands"
            raise fault(INVALID_OPERATION, self.span, f"expected {wanted} {noun} to !{self.name}, got {self.count}")

    def require_result(self, result: Type) -> None:
        if self.expected is not None and not is_convertible(self.env.evaluator, result, self.expected):
            raise fault(TYPE_MISMATCH, self.span, f"expected value of type '{self.expected}', got '{result}'")

    def type_argument(self) -> Type:
        node = self.node.type
        if node is None:
            raise fault(INVALID_OPERATION, self.span, f"expected type name for operator, as in !{self.name}<Type>(...)")
        if isinstance(node, nodes.NamedType) and node.name == "code":
            message = "the 'code' type is not allowed in bang operators; use 'string'"
            raise fault(TYPE_MISMATCH, self.env.span(node), message)
        return resolve_type(self.env, node)

    def compile(self, index: int, expected: Type | None = None) -> Expr:
        return values.compile_value(self.env, self.node.operands[index], expected)

    def operands(self, kinds: tuple[Operand, ...]) -> list[Expr]:
        """Compiles all operands. The last kind serves any further ones."""
        each = [kinds[min(index, len(kinds) - 1)] for index in range(self.count)]
        exprs: list[Expr] = []
        for index, kind in enumerate(each):
            expected = kind.types[0] if kind.is_expected else None
            if kind.expects_previous and exprs[-1].type is not UNTYPED:
                expected = exprs[-1].type
            exprs.append(self.compile(index, expected))
        for index, expr in enumerate(values.all_valid(exprs)):
            self.require_kind(index, expr.type, each[index])
        return exprs

    def no_value(self, reason: str) -> Expr:
        """Where llvm-tblgen's operator gives nothing at all. A declaration takes that for `?`; all else fails."""
        if self.node is not self.env.initializer:
            raise fault(INVALID_OPERATION, self.span, reason)
        return values.NO_VALUE

    def require_kind(self, index: int, found: Type, kind: Operand) -> None:
        if found is UNTYPED:
            if not kind.may_be_unset:
                raise self.mismatch(index, f"expected value to be a typed value in !{self.name}, got '?'")
            return
        if (not kind.types and not kind.may_be_list) or (kind.may_be_list and isinstance(found, ListType)):
            return
        for option in kind.types:
            if option is found or (kind.converts and is_convertible(self.env.evaluator, found, option)):
                return
        raise self.mismatch(index, f"expected value of type '{kind.describe()}' in !{self.name}, got '{found}'")

    def unify(self, index: int, so_far: Type, found: Type) -> Type:
        """Returns the type that two operands share. `?` goes with anything."""
        if so_far is UNTYPED or found is UNTYPED:
            return found if so_far is UNTYPED else so_far
        shared = common_type(self.env.evaluator, so_far, found)
        if shared is None:
            raise self.mismatch(index, f"inconsistent types '{so_far}' and '{found}' for !{self.name}")
        return shared

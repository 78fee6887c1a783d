"""llvm-tblgen puts an argument into a `!foreach` by name, so the operator's variable may capture one of the user's.

With `class C<list<int> l, int n> { list<int> v = !foreach(i, l, n); }`, the `i` of `foreach i = ... in def : C<..., i>`
turns into each item of `l`. So does a field named `i`. Only an operator that is unrolled by then is safe.

A name's *entrance* is the frame through whose arguments it comes in. It has none if it was there on parsing.
"""

from dataclasses import replace
from typing import Final

from td_lsp.analysis.records.shapes import OWN
from td_lsp.analysis.state.frames import READS_FIELD, READS_LOOP, READS_NAME, Expr, Frame, name_flag
from td_lsp.analysis.values.value import Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.language import CAPTURED_VARIABLE
from td_lsp.base.spans import Span


class Wait:
    """What has to be substituted before an operator can be unrolled."""

    def __init__(self, is_to_the_end: bool) -> None:
        self.entrances: set[Frame | None] = {None}
        self.has_loop = False
        self.is_to_the_end = is_to_the_end

    def add(self, expr: Expr, frame: Frame) -> None:
        for flags, entrance in _origins(expr, frame, None):
            self.entrances.add(entrance)
            self.has_loop = self.has_loop or bool(flags & READS_LOOP)
            self.is_to_the_end = self.is_to_the_end or bool(flags & READS_FIELD)

    def lets_in(self, entrance: Frame | None) -> bool:
        """Whether the operator is still whole when the arguments of that frame come."""
        return self.is_to_the_end or entrance in self.entrances


class Capture:
    """One run of an operator whose variables have a namesake."""

    def __init__(self, variables: dict[str, Expr], wait: Wait, frame: Frame, span: Span) -> None:
        self.variables = variables
        self.frame = frame
        self.span = span
        self.entrance: Frame | None = None
        """That of the text that is being read."""
        self.total: str | None = None
        """While a `!foldl` reads what goes into its total, the name of that."""
        self._wait = wait
        self._flags = 0
        for name in variables:
            self._flags |= name_flag(name)

    def may_change(self, expr: Expr, frame: Frame, entrance: Frame | None) -> bool:
        return any(flags & self._flags and self._wait.lets_in(way) for flags, way in _origins(expr, frame, entrance))

    def takes(self, name: str, loop: Frame | None) -> bool:
        """Whether it replaces the field, or the variable of that loop, which is being read."""
        wait = self._wait
        if name not in self.variables or not wait.lets_in(self.entrance):
            return False
        if self.total is None:
            return True
        # A total goes into the body only as that is unrolled, when the name may have got its value.
        is_loop_over = wait.has_loop or (loop is not None and loop.at(1) in wait.entrances)
        return name != self.total and not wait.is_to_the_end and not is_loop_over


NO_CAPTURES: Final[list[Capture]] = []


def _origins(expr: Expr, frame: Frame, entrance: Frame | None) -> list[tuple[int, Frame | None]]:
    """Follows its parameters from call to call. Returns the flags of the text in each, with its entrance."""
    found: list[tuple[int, Frame | None]] = []
    flags, parameters = expr.flags, expr.parameters
    while True:
        found.append((flags, entrance))
        name = name_of_def(frame) if flags & READS_NAME else None
        if name is not None:
            found += _origins(name[0], name[1], name[2])
        call = frame.at(1).call if parameters else None
        if call is None:
            return found
        entrance = frame = frame.at(1)
        read, flags, parameters = parameters, 0, 0
        for index in range(len(call.arguments) - 1, -1, -1):
            if read >> index & 1:
                argument = call.arguments[index]
                flags |= argument.flags
                if call.given[index]:
                    parameters |= argument.parameters
                    frame = entrance.scope_of_argument(index)
                else:
                    read |= argument.parameters


def name_of_def(frame: Frame) -> tuple[Expr, Frame, Frame] | None:
    """Returns what `NAME` stands for in a class, with its frame and its entrance. A `defm`'s classes get it late."""
    record = frame.record
    if record is None or record.shape.name is None:
        return None
    while frame.call is not None and frame.record is record:
        if frame.caller_level == OWN:
            return record.shape.name, record.frame(OWN), frame
        frame = record.frame(frame.caller_level)
    return None


def captured(name: str, frame: Frame, is_loop: bool) -> Value | None:
    """Returns the item that stands in for a field, or for the variable of this frame's loop, if one does."""
    evaluator = frame.evaluator
    for capture in reversed(evaluator.captures):
        if capture.takes(name, frame if is_loop else None):
            evaluator.volatile += 1
            _warn(name, capture)
            return capture.variables[name].evaluate(capture.frame)
    return None


def read_in_capture(
    variable: Expr, frame: Frame, source: Expr, scope: Frame, entrance: Frame | None, as_outline: bool
) -> Value:
    """Reads an argument or a `defvar`. What a namesake may change is computed anew from its `source`, and not kept."""
    evaluator = frame.evaluator
    captures = evaluator.captures
    if not any(each.may_change(source, scope, entrance or each.entrance) for each in captures):
        return read_apart(variable, frame, as_outline)
    entrances = [capture.entrance for capture in captures]
    evaluator.iterate(1, captures[-1].span)
    evaluator.descend()
    for capture in captures:
        capture.entrance = entrance or capture.entrance
    try:
        return source.outline(scope) if as_outline else source.evaluate(scope)
    finally:
        evaluator.depth -= 1
        for index, capture in enumerate(captures):
            capture.entrance = entrances[index]


def read_apart(expr: Expr, frame: Frame, as_outline: bool) -> Value:
    """Evaluates what no running operator can capture in."""
    evaluator = frame.evaluator
    captures, evaluator.captures = evaluator.captures, NO_CAPTURES
    try:
        return expr.outline(frame) if as_outline else expr.evaluate(frame)
    finally:
        evaluator.captures = captures


def _warn(name: str, capture: Capture) -> None:
    evaluator = capture.frame.evaluator
    known = evaluator.unit().early_problems
    if any(each.span == capture.span and each.rule is CAPTURED_VARIABLE for each in known):
        return
    message = f"The variable '{name}' of this operator replaces another '{name}' that is passed in. Rename one of them"
    warning = Diagnostic(CAPTURED_VARIABLE, capture.span, message)
    reader = evaluator.reader
    known.append(warning if reader is None else replace(warning, chain=reader.chain(), instance=reader.label))

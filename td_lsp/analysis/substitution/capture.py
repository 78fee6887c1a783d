"""llvm-tblgen puts an argument into a `!foreach` by name, so the operator's variable may capture one of the user's.

With `class C<list<int> l, int n> { list<int> v = !foreach(i, l, n); }`, the `i` of `foreach i = ... in def : C<..., i>`
turns into each item of `l`. So does a field named `i`. Only an operator that is unrolled by then is safe.
"""

from dataclasses import replace
from typing import Final

from td_lsp.analysis.state.frames import Expr, Frame
from td_lsp.analysis.values.value import Value
from td_lsp.base.diagnostics import Diagnostic
from td_lsp.base.rules.language import CAPTURED_VARIABLE
from td_lsp.base.spans import Span


class Capture:
    """One run of an operator whose variables have such a namesake. While it lasts, no slot's value is trusted."""

    def __init__(self, variables: dict[str, Expr], frame: Frame, span: Span) -> None:
        self.variables = variables
        self.frame = frame
        self.span = span
        self.is_reading_list = False
        self._is_reading_start = False
        self.awaited: set[Frame] = set()
        """The frames whose arguments its list needs."""
        self.awaits_loop = False
        self.waits_to_the_end = False
        """Whether it is unrolled only after all arguments are in."""
        self.entrance: Frame | None = None
        """The frame whose argument is being read."""

    def trace(self, source: Expr) -> None:
        """Finds out what has to be substituted before the operator can be unrolled."""
        evaluator = self.frame.evaluator
        outer = evaluator.captures
        evaluator.captures = [*outer, self]
        self.is_reading_list = True
        try:
            source.outline(self.frame)
        finally:
            self.is_reading_list = False
            evaluator.captures = outer

    def start(self, start: Expr) -> Value:
        """The start of a `!foldl` goes into the body only as that is unrolled, when the loop may be over."""
        self._is_reading_start = True
        try:
            return start.evaluate(self.frame)
        finally:
            self._is_reading_start = False

    def takes(self, name: str) -> bool:
        if name not in self.variables or self.is_reading_list:
            return False
        if self._is_reading_start:
            is_in_time = not self.awaited if self.entrance is None else self.entrance in self.awaited
            return is_in_time and not self.waits_to_the_end and not self.awaits_loop
        return self.waits_to_the_end or self.entrance is None or self.entrance in self.awaited


NO_CAPTURES: Final[list[Capture]] = []


def captured(name: str, frame: Frame) -> Value | None:
    """Returns the item that stands in for a loop variable or a field, if one does."""
    evaluator = frame.evaluator
    for capture in reversed(evaluator.captures):
        if capture.takes(name):
            evaluator.volatile += 1
            _warn(name, capture)
            return capture.variables[name].evaluate(capture.frame)
    return None


def note_late_read(frame: Frame) -> None:
    for capture in frame.evaluator.captures:
        capture.waits_to_the_end = capture.waits_to_the_end or capture.is_reading_list


def read_anew(expr: Expr, scope: Frame, entrance: Frame | None, as_outline: bool) -> Value:
    """Computes a `defvar`, or an argument of the frame `entrance`, for the present items."""
    evaluator = scope.evaluator
    captures = evaluator.captures
    entrances = [capture.entrance for capture in captures]
    evaluator.iterate(1, captures[-1].span)
    evaluator.descend()
    if entrance is not None:
        for capture in captures:
            capture.entrance = entrance
            if capture.is_reading_list:
                capture.awaited.add(entrance)
    try:
        return expr.outline(scope) if as_outline else expr.evaluate(scope)
    finally:
        evaluator.depth -= 1
        for index, capture in enumerate(captures):
            capture.entrance = entrances[index]


def _warn(name: str, capture: Capture) -> None:
    evaluator = capture.frame.evaluator
    message = f"The variable '{name}' of this operator replaces another '{name}' that is passed in. Rename one of them"
    warning = Diagnostic(CAPTURED_VARIABLE, capture.span, message)
    reader = evaluator.reader
    if reader is not None:
        warning = replace(warning, chain=reader.chain(), instance=reader.label)
    known = evaluator.unit().early_problems
    if not any(each.span == warning.span and each.rule is CAPTURED_VARIABLE for each in known):
        known.append(warning)

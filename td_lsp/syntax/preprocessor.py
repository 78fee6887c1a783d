"""Finds the directives and includes of one file, and decides which of its regions are active."""

import re
from typing import Final

from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Label, Rule
from td_lsp.base.rules.syntax import DUPLICATE_MACRO, INVALID_DIRECTIVE, STRAY_CHARACTER, SYNTAX_ERROR
from td_lsp.base.spans import span_in
from td_lsp.base.text import BYTE_ORDER_MARK, SourceText
from td_lsp.syntax import lexer, literals
from td_lsp.syntax.faults import ParseFailed
from td_lsp.syntax.lexer import comment_end, match_end, skip_trivia

_DIRECTIVE_NAME: Final = r"(?:ifdef|ifndef|else|endif|define)(?=[ \t\r\n]|/[/*]|\Z)"
_DIRECTIVE: Final = re.compile(f"#{_DIRECTIVE_NAME}")
_PLAIN_TEXT: Final = re.compile(
    rf"""(?: [^"/\[\#i\f]++ | i(?!(?<!(?:[\w$!])i)nclude\b) | \#(?!{_DIRECTIVE_NAME}) | {lexer.STRING_PATTERN}
        | {lexer.LINE_COMMENT_PATTERN} | /(?!\*) | {lexer.CODE_PATTERN} | \[(?!\{{) )*+""",
    re.VERBOSE | re.ASCII,
)
# In an inactive region only the start of each line is looked at.
_SKIPPED_LINES: Final = re.compile(r"[^\r\n]*+(?:[ \t\r\n]++(?!\#|/\*)[^\r\n]*+)*+")
_SPACE: Final = re.compile(r"[ \t\r\n]*+")
_BLANKS: Final = re.compile(r"[ \t]*+")
_REST_OF_LINE: Final = re.compile(r"[^\r\n]*+")
_MACRO_NAME: Final = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_STRING: Final = re.compile(r'"(?:[^"\\\r\n]++|\\[^\r\n])*+"')
_INCLUDE: Final = re.compile(r"include\b", re.ASCII)


class Include:
    """`include "name"`. The name's range has its quotes."""

    def __init__(self, start: int, name_start: int, end: int, name: str) -> None:
        self.start = start
        self.name_start = name_start
        self.end = end
        self.name = name


class Landmarks:
    """Where the preprocessor has work in one version of a file. Every search is remembered."""

    def __init__(self, source: SourceText) -> None:
        self.source = source
        self._active: dict[int, int] = {}
        self._inactive: dict[int, int] = {}
        text = source.text
        # Most files need no reading, or only of their first lines.
        self._last = text.rfind("\f")
        for pattern in (_DIRECTIVE, _INCLUDE):
            for candidate in pattern.finditer(text):
                self._last = max(self._last, candidate.start())

    def next_active(self, offset: int) -> int:
        """Returns the next directive, include or form feed, or the end of the text."""
        if offset not in self._active:
            self._active[offset] = self._search_active(offset)
        return self._active[offset]

    def next_inactive(self, offset: int) -> int:
        """Returns the next directive in a region that is being skipped, or the end of the text."""
        if offset not in self._inactive:
            self._inactive[offset] = self._search_inactive(offset)
        return self._inactive[offset]

    def _search_active(self, offset: int) -> int:
        text = self.source.text
        after_leading_comment = -1
        while 0 <= offset <= self._last:
            stop = match_end(_PLAIN_TEXT, text, offset)
            if stop == len(text) or text.startswith(("i", "\f"), stop):
                return stop
            before = stop
            while before > 0 and text[before - 1] in " \t":
                before -= 1
            starts_line = before in (0, after_leading_comment) or text[before - 1] in (
                "\n",
                "\r",
                "\f",
                BYTE_ORDER_MARK,
            )
            if text.startswith("/*", stop):
                offset = comment_end(text, stop)
                if starts_line:
                    after_leading_comment = offset
            elif text.startswith("[", stop):
                break
            elif starts_line:
                return stop
            else:
                offset = stop + 1
        return len(text)

    def _search_inactive(self, offset: int) -> int:
        text = self.source.text
        while offset < len(text):
            offset = match_end(_SPACE, text, match_end(_SKIPPED_LINES, text, offset))
            while text.startswith("/*", offset):
                offset = comment_end(text, offset)
                if offset < 0:
                    return len(text)
                offset = match_end(_SPACE, text, offset)
            if _DIRECTIVE.match(text, offset):
                break
        return offset


class _Condition:
    def __init__(self, start: int, end: int, holds: bool) -> None:
        self.start = start
        self.end = end
        self.holds = holds
        self.is_else = False


class Preprocessor:
    """One pass over a file. It pauses at each include, since the included file may define macros."""

    def __init__(self, landmarks: Landmarks, macros: set[str], diagnostics: list[Diagnostic]) -> None:
        self.source = landmarks.source
        self.hidden: list[tuple[int, int]] = []
        """What the parser must not see, in order: directives, inactive regions and stray characters."""
        self.inactive: list[tuple[int, int]] = []
        self._landmarks = landmarks
        self._macros = macros
        self._diagnostics = diagnostics
        self._conditions: list[_Condition] = []
        self._failed_conditions = 0
        self._offset = 0
        if self.source.text.startswith(BYTE_ORDER_MARK):
            self._stray_character(0, "byte-order mark")

    def next_include(self) -> Include | None:
        """Reads on to the next active include, or to the end."""
        text = self.source.text
        while (start := self._landmarks.next_active(self._offset)) < len(text):
            if text.startswith("#", start):
                self._directive(start)
                self._skip_inactive()
                self.hidden.append((start, self._offset))
            elif text.startswith("\f", start):
                self._stray_character(start, "form feed")
            elif (include := self._include(start)) is not None:
                return include
        self._offset = len(text)
        if self._conditions:
            unmatched = self._conditions[-1]
            end_of_file = Label(span_in(self.source, len(text), len(text)), "the file ends here")
            message = "Reached EOF without matching #endif for this directive"
            span = span_in(self.source, unmatched.start, unmatched.end)
            self._diagnostics.append(Diagnostic(INVALID_DIRECTIVE, span, message, labels=(end_of_file,)))
        return None

    def _include(self, start: int) -> Include | None:
        text = self.source.text
        self._offset = start + len("include")
        name_start = skip_trivia(text, self._offset)
        end = match_end(_STRING, text, name_start)
        if end == name_start:
            self._report(SYNTAX_ERROR, start, self._offset, "Expected filename after include, in double quotes")
            return None
        self._offset = end
        try:
            return Include(start, name_start, end, literals.string(text, name_start, end).text)
        except ParseFailed as failed:
            self._report(SYNTAX_ERROR, failed.fault.start, failed.fault.end, failed.fault.message)
            return None

    def _skip_inactive(self) -> None:
        text = self.source.text
        region_start = self._offset
        while self._failed_conditions:
            start = self._landmarks.next_inactive(self._offset)
            if start == len(text):
                self._offset = start
                self.inactive.append((region_start, start))
                return
            if text.startswith("#define", start):
                self._offset = start
                continue
            self._directive(start)
            if not self._failed_conditions:
                self.inactive.append((region_start, start))

    def _directive(self, start: int) -> None:
        text = self.source.text
        end = match_end(_DIRECTIVE, text, start)
        directive = text[start:end]
        if directive in ("#else", "#endif"):
            self._else_or_endif(directive, start, end)
            self._finish_line(end, directive)
            if end == len(text) and directive == "#endif":
                self._missing_line_end(start, end)
            return
        name_start = match_end(_BLANKS, text, end)
        name_end = match_end(_MACRO_NAME, text, name_start)
        name = text[name_start:name_end]
        if directive != "#define":
            self._enter(_Condition(start, name_end, (name in self._macros) == (directive == "#ifdef")))
        elif name in self._macros:
            self._report(DUPLICATE_MACRO, name_start, name_end, f"Duplicate definition of macro: {name}")
        elif name:
            self._macros.add(name)
        if name:
            self._finish_line(name_end, f"{directive} NAME")
        else:
            self._report(INVALID_DIRECTIVE, start, end, f"Expected macro name after {directive}")
            self._offset = match_end(_REST_OF_LINE, text, end)

    def _enter(self, condition: _Condition) -> None:
        self._conditions.append(condition)
        self._failed_conditions += not condition.holds

    def _else_or_endif(self, directive: str, start: int, end: int) -> None:
        if not self._conditions:
            self._report(INVALID_DIRECTIVE, start, end, f"{directive} without #ifdef or #ifndef")
            return
        condition = self._conditions[-1]
        if directive == "#else" and condition.is_else:
            previous = Label(span_in(self.source, condition.start, condition.end), "previous #else is here")
            span = span_in(self.source, start, end)
            self._diagnostics.append(Diagnostic(INVALID_DIRECTIVE, span, "Double #else", labels=(previous,)))
            return
        self._failed_conditions -= not self._conditions.pop().holds
        if directive == "#else":
            opposite = _Condition(start, end, not condition.holds)
            opposite.is_else = True
            self._enter(opposite)

    def _finish_line(self, offset: int, directive: str) -> None:
        text = self.source.text
        offset = match_end(_BLANKS, text, offset)
        while text.startswith("/*", offset) and (end := comment_end(text, offset)) >= 0:
            offset = match_end(_BLANKS, text, end)
        self._offset = match_end(_REST_OF_LINE, text, offset)
        if text.startswith("/*", offset):
            self._report(SYNTAX_ERROR, offset, offset + 2, "Unterminated comment: this '/*' has no '*/'")
        elif offset < self._offset and not text.startswith("//", offset):
            self._report(INVALID_DIRECTIVE, offset, self._offset, f"Only comments are supported after {directive}")

    def _missing_line_end(self, start: int, end: int) -> None:
        line_end = "\r\n" if "\r\n" in self.source.text else "\n"
        fix = Fix("End the line", (Edit(span_in(self.source, end, end), line_end),))
        message = "llvm-tblgen does not see an #endif that the file ends in: a line break must follow it"
        span = span_in(self.source, start, end)
        self._diagnostics.append(Diagnostic(INVALID_DIRECTIVE, span, message, fixes=(fix,)))

    def _stray_character(self, offset: int, name: str) -> None:
        span = span_in(self.source, offset, offset + 1)
        fix = Fix(f"Remove the {name}", (Edit(span, ""),))
        message = f"llvm-tblgen rejects this {name} as an unexpected character"
        self._diagnostics.append(Diagnostic(STRAY_CHARACTER, span, message, fixes=(fix,)))
        self.hidden.append((offset, offset + 1))
        self._offset = offset + 1

    def _report(self, rule: Rule, start: int, end: int, message: str) -> None:
        self._diagnostics.append(Diagnostic(rule, span_in(self.source, start, end), message))


def blanked(text: str, hidden: list[tuple[int, int]]) -> str:
    """Returns the text with spaces in place of the hidden ranges, so that offsets stay the same."""
    parts: list[str] = []
    shown = 0
    for start, end in hidden:
        parts += (text[shown:start], " " * (end - start))
        shown = end
    return "".join([*parts, text[shown:]]) if hidden else text

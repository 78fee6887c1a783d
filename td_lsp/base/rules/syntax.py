"""Rules about the text of a file: its encoding, directives, includes and grammar."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

SYNTAX_ERROR: Final = Rule(
    "syntax-error",
    Severity.ERROR,
    "The text does not follow TableGen's grammar.",
    "The top-level statement that holds the error is skipped, and the rest of the file is still checked.",
    faulty="class Unit;\ndef ALU = Unit;",
    fixed="class Unit;\ndef ALU : Unit;",
)
NESTED_TOO_DEEPLY: Final = Rule(
    "nested-too-deeply",
    Severity.ERROR,
    "A statement nests deeper than the `nesting` limit.",
    "The limit counts open brackets. Chains without brackets, such as `else if` or `a # b # c`, may be longer.",
    faulty="defvar mask = " + "{" * 251 + "1" + "}" * 251 + ";",
    fixed="defvar mask = {1};",
)
INVALID_DIRECTIVE: Final = Rule(
    "invalid-directive",
    Severity.ERROR,
    "A preprocessor directive is malformed or has no partner.",
    "Each `#ifdef` and `#ifndef` needs an `#endif` in the same file, and only comments may follow a directive.",
    faulty="#ifndef UNITS_TD\n#define UNITS_TD\nclass Unit;",
    fixed="#ifndef UNITS_TD\n#define UNITS_TD\nclass Unit;\n#endif // UNITS_TD",
)
DUPLICATE_MACRO: Final = Rule(
    "duplicate-macro",
    Severity.WARNING,
    "A macro is defined twice.",
    "A macro has no value, so the second `#define` does nothing.",
    faulty="#define FAST\n#define FAST",
    fixed="#define FAST",
)
INCLUDE_NOT_FOUND: Final = Rule(
    "include-not-found",
    Severity.ERROR,
    "An included file is in none of the include folders.",
    "As in `llvm-tblgen`, the folder of the including file is searched only if it is an include folder.",
    faulty='include "Kyte.td"',
    fixed='include "Kite.td"',
)
INCLUDE_CYCLE: Final = Rule(
    "include-cycle",
    Severity.ERROR,
    "A file includes itself without end, or includes go past their limit.",
    "A cycle is fine where an `#ifndef` guard ends it. The examples are the text of a file called `example.td`.",
    faulty='include "example.td"',
    fixed='#ifndef EXAMPLE_TD\n#define EXAMPLE_TD\ninclude "example.td"\n#endif // EXAMPLE_TD',
)
UNREADABLE_FILE: Final = Rule(
    "unreadable-file",
    Severity.ERROR,
    "A file cannot be read, is larger than the `file-size` limit, or is saved as UTF-16 or UTF-32.",
    "`llvm-tblgen` reads bytes, so any encoding that extends ASCII will do. The faulty example is saved as UTF-16.",
    faulty="class Unit;",
    fixed="class Unit;",
)
STRAY_CHARACTER: Final = Rule(
    "stray-character",
    Severity.WARNING,
    "A file starts with a byte-order mark, or has a form feed outside comments.",
    "td-lsp reads past these invisible characters, but `llvm-tblgen` rejects them.",
    faulty="\ufeffclass Unit;",
    fixed="class Unit;",
)
INVALID_SUPPRESSION: Final = Rule(
    "invalid-suppression",
    Severity.WARNING,
    "A `td-lsp: ignore` comment names no rule, or one that does not exist.",
    "Such a comment turns nothing off.",
    faulty="class Unit; // td-lsp: ignore[unused-argument]",
    fixed="class Unit; // td-lsp: ignore[unused-template-argument]",
)

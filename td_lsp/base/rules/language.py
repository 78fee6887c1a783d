"""Rules of the TableGen language itself."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

INTERNAL_ERROR: Final = Rule(
    "internal-error",
    Severity.ERROR,
    "td-lsp failed on one statement or pattern.",
    "This is a bug in td-lsp, not in your file. Everything else is still checked. Please report it.",
)
LIMIT_EXCEEDED: Final = Rule(
    "limit-exceeded",
    Severity.ERROR,
    "The input asks for more than a limit allows.",
    "Limits stop runaway loops and recursion. `[limits]` in `td-lsp.toml` raises them.",
    "def Lanes { list<int> All = !range(8000000000); }",
    "def Lanes { list<int> All = !range(8); }",
)
UNDEFINED_NAME: Final = Rule(
    "undefined-name",
    Severity.ERROR,
    "A name has no definition above its use.",
    "Names, `!cast` and `!exists` see only what comes earlier, includes counted in.",
    "class Colour;\ndef Red : Color;",
    "class Colour;\ndef Red : Colour;",
)
UNKNOWN_FIELD: Final = Rule(
    "unknown-field",
    Severity.ERROR,
    "A `let` or a `.` names a field that the record lacks.",
    "`let` changes a field; only a declaration with a type adds one.",
    "class Box { int Width = 0; }\ndef Crate : Box { let Widht = 4; }",
    "class Box { int Width = 0; }\ndef Crate : Box { let Width = 4; }",
)
DUPLICATE_DEFINITION: Final = Rule(
    "duplicate-definition",
    Severity.ERROR,
    "A name is defined twice.",
    "In a `foreach` or a multiclass, the name has to differ from one instance to the next.",
    "foreach n = 0...1 in def Lane;",
    "foreach n = 0...1 in def Lane # n;",
)
DROPPED_DEFINITION: Final = Rule(
    "dropped-definition",
    Severity.WARNING,
    "A def of an anonymous `defm` is lost, since its name is taken.",
    "An anonymous `defm` gets one number, even in a `foreach`. llvm-tblgen keeps the first def and says nothing.",
    "multiclass Lane<int n> { def _low { int Index = n; } }\nforeach n = 0...1 in defm : Lane<n>;",
    "multiclass Lane<int n> { def _low { int Index = n; } }\nforeach n = 0...1 in defm L # n : Lane<n>;",
)
CAPTURED_VARIABLE: Final = Rule(
    "captured-variable",
    Severity.WARNING,
    "The variable of a `!foreach` or the like replaces a loop variable or a field of the same name.",
    "llvm-tblgen puts arguments in by name. It then silently takes the `i` that came in for the operator's own.",
    "class Shift<list<int> bases, int by> { list<int> All = !foreach(i, bases, !add(i, by)); }\n"
    "foreach i = 1...2 in def S # i : Shift<[10, 20], i>;",
    "class Shift<list<int> bases, int by> { list<int> All = !foreach(base, bases, !add(base, by)); }\n"
    "foreach i = 1...2 in def S # i : Shift<[10, 20], i>;",
)
TYPE_MISMATCH: Final = Rule(
    "type-mismatch",
    Severity.ERROR,
    "A value has the wrong type for its place.",
    "An int converts to `bit` or `bits<n>` only if it fits, and bits values convert only at the same width.",
    "def Flags { bits<2> Mode = 0b101; }",
    "def Flags { bits<3> Mode = 0b101; }",
)
TEMPLATE_ARGUMENTS: Final = Rule(
    "template-arguments",
    Severity.ERROR,
    "The arguments of a class or multiclass don't fit its parameters.",
    "Each parameter without a default needs one value. Positional arguments come before named ones.",
    "class Sized<int bytes> { int Bytes = bytes; }\ndef Word : Sized;",
    "class Sized<int bytes> { int Bytes = bytes; }\ndef Word : Sized<4>;",
)
INVALID_INHERITANCE: Final = Rule(
    "invalid-inheritance",
    Severity.ERROR,
    "A record inherits a class twice, or a class or multiclass uses itself.",
    "A parent can't be one that an earlier parent brought. Before LLVM 21, two parents can't share any ancestor.",
    "class Shape;\nclass Round : Shape;\ndef Disc : Round, Shape;",
    "class Shape;\nclass Round : Shape;\ndef Disc : Round;",
)
INVALID_OPERATION: Final = Rule(
    "invalid-operation",
    Severity.ERROR,
    "An operator or a slice can't work on its operands.",
    "Examples are a division by zero, an index out of range, and a `!cond` with no true condition.",
    "def Split { int Share = !div(8, 0); }",
    "def Split { int Share = !div(8, 2); }",
)
UNKNOWN_OPERATOR: Final = Rule(
    "unknown-operator",
    Severity.ERROR,
    "The bang operator does not exist in this LLVM release.",
    "If a later release has it, the message names that release.",
    "defvar total = !plus(1, 2);",
    "defvar total = !add(1, 2);",
)
NEW_OPERATOR: Final = Rule(
    "new-operator",
    Severity.INFORMATION,
    "A tree that is newer than td-lsp uses a bang operator that td-lsp does not know.",
    "Only its first use is named. What depends on its value is not checked, and `matcher` and `records` refuse.",
)
UNRESOLVED_VALUE: Final = Rule(
    "unresolved-value",
    Severity.ERROR,
    "A field's value can't be worked out.",
    "It reads a field that is unset, depends on itself, or converts a number that does not fit.",
    "def Pair { int Low; int High = !add(Low, 1); }",
    "def Pair { int Low = 0; int High = !add(Low, 1); }",
)
MISSING_VALUE: Final = Rule(
    "missing-value",
    Severity.ERROR,
    "Instruction selection needs a field that is unset or of another type.",
    "The language allows `?` anywhere, but the selector's generator reads some fields and needs a value there.",
    'include "Kite.td"\ndef Vague : Predicate<?>;\nlet Predicates = [Vague] in\n'
    "def : Pat<(i32 (mul i32:$v, 1)), (COPY $v)>;",
    'include "Kite.td"\ndef Vague : Predicate<"true">;\nlet Predicates = [Vague] in\n'
    "def : Pat<(i32 (mul i32:$v, 1)), (COPY $v)>;",
)
MISPLACED_STATEMENT: Final = Rule(
    "misplaced-statement",
    Severity.ERROR,
    "A statement stands where it is not allowed.",
    "Classes and multiclasses can't be defined in a loop or a multiclass.",
    "foreach n = 0...1 in { class Lane; }",
    "class Lane;\nforeach n = 0...1 in { def : Lane; }",
)
ASSERTION_FAILED: Final = Rule(
    "assertion-failed",
    Severity.ERROR,
    "An `assert` does not hold.",
    "An assertion in a class is tested for each record that inherits it.",
    'class Even<int n> { assert !not(!and(n, 1)), "must be even"; }\ndef Count : Even<3>;',
    'class Even<int n> { assert !not(!and(n, 1)), "must be even"; }\ndef Count : Even<4>;',
)
UNUSED_TEMPLATE_ARGUMENT: Final = Rule(
    "unused-template-argument",
    Severity.WARNING,
    "A class or multiclass never uses one of its parameters.",
    "Often the value was meant to be passed on, and a default is used in its place.",
    "class Sized<int bytes> { int Bytes = 4; }",
    "class Sized<int bytes> { int Bytes = bytes; }",
)
DUMP: Final = Rule(
    "dump",
    Severity.INFORMATION,
    "The output of a `dump` statement.",
    "It is shown where the `dump` stands.",
    'defvar width = 32;\ndump "width is " # !repr(width);',
    "defvar width = 32;",
)

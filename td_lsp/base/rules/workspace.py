"""Rules about a project's set-up."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

INVALID_SETTINGS: Final = Rule(
    "invalid-settings",
    Severity.WARNING,
    "A settings file, a compile database or a `CMakeLists.txt` has a fault",
    "A line that can't be read, an unknown name, an entry without a value, or a path that does not exist. All that is "
    "valid in `td-lsp.toml` or `tablegen_compile_commands.yml` still applies. While the fault may hide where the "
    "headers are, those of an installed LLVM are not used in their place.",
)

MISSING_HEADERS: Final = Rule(
    "missing-headers",
    Severity.ERROR,
    "LLVM's headers can't be found",
    "No include folder holds the `.td` headers of LLVM, MLIR or Clang. Nearly every statement would fail without "
    "them, so this is the only error shown. Name the folder in `include-dirs` of `td-lsp.toml`, in the editor's "
    "settings or with `-I`.",
)

NOT_INCLUDED: Final = Rule(
    "not-included",
    Severity.ERROR,
    "A file uses the names of the target beside it, which does not include it",
    "Nearly every statement would fail, so only this and syntax errors are shown. The fix adds the include to the "
    "target's root. A file that is meant to stand alone can be named in `roots`.",
)

UNCHECKED_BACKEND: Final = Rule(
    "unchecked-backend",
    Severity.INFORMATION,
    "The build runs a back end that td-lsp does not check",
    "Such are those that serve one target, as `-gen-x86-fold-tables` does, and the disassemblers of X86 and "
    "WebAssembly. The language is still checked for that run.",
)

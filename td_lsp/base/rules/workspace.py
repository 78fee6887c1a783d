"""Rules about a project's set-up."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

INVALID_SETTINGS: Final = Rule(
    "invalid-settings",
    Severity.WARNING,
    "A settings file or a compile database can't be read",
    "A faulty `td-lsp.toml` is ignored as a whole, and the defaults apply. "
    "Of a faulty `tablegen_compile_commands.yml`, the entries that can be read are used.",
)

MISSING_HEADERS: Final = Rule(
    "missing-headers",
    Severity.ERROR,
    "LLVM's headers can't be found",
    "No include folder holds the `.td` headers of LLVM, MLIR or Clang. Nearly every statement would fail without "
    "them, so this is the only error shown. Name the folder in `include-dirs` of `td-lsp.toml`, in the editor's "
    "settings or with `-I`.",
)

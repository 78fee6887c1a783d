"""A language server for LLVM's TableGen. Every module is private: the command line and LSP are the interface."""

from td_lsp.compiled import choose_engine

IS_COMPILED = choose_engine()

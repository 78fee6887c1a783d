"""A language server for LLVM's TableGen. Every module is private: the command line and LSP are the interface."""

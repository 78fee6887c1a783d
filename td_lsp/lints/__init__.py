"""Warnings that llvm-tblgen lacks."""

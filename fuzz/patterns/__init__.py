"""Generates selection patterns on small targets, and holds the verdicts and the matcher against llvm-tblgen's."""

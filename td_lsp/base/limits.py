"""Bounds on what one input may ask for. Each is far above what LLVM's largest targets need."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    include_depth: int = 100
    nesting: int = 250
    recursion: int = 1_000
    loop_iterations: int = 2_000_000
    records: int = 2_000_000
    list_length: int = 2_000_000
    string_length: int = 16_000_000
    bits_width: int = 100_000
    file_size: int = 64_000_000
    variants: int = 20_000

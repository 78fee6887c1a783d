"""How GlobalISel's combine rules differ between releases."""

from dataclasses import dataclass

from td_lsp.releases.history import changing, since


@dataclass(frozen=True)
class CombinerTraits:
    flag: str = changing("", {17: "-gen-global-isel-combiner-matchtable", 18: "-gen-global-isel-combiner"})
    """That of the back end which makes a match table. An older one of the same name made a decision tree."""
    has_mir_patterns: bool = since(18)
    """Otherwise an operand is only a name, no opcode is variadic, and what is applied is one piece of C++."""
    skips_repeated_rules: bool = since(18)
    has_intrinsics: bool = since(19)
    joins_code: bool = since(19)
    """A rule's C++ becomes one function. It alone sees the match data, and no instruction is applied beside it."""
    tests_uses: bool = since(24)
    """`GIHasOneUse` is known."""
    typed_constants: tuple[str, ...] = changing(("G_CONSTANT",), {24: ("G_CONSTANT", "G_FCONSTANT")})
    """The opcodes whose immediate needs a type when they are applied."""
    needs_llt_for_registers: bool = changing(False, {22: True, 23: False, 24: True})
    """It crashes on a new register whose value type has no low-level type, where others write an arbitrary one."""
    needs_llt_everywhere: bool = since(24)
    """It does so on any operand."""

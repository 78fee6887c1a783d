"""The tokens that the matcher makes of one assembly string, and the strings that it refuses outright."""

from typing import Final

from td_lsp.backends.shared.assembly import INSTRUCTION
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.machine.assembly.dialects import ParserVariant, Token
from td_lsp.machine.assembly.register_names import RegisterNames
from td_lsp.machine.assembly.text import AssemblyText

UNMATCHABLE_ASSEMBLY: Final = Rule(
    "unmatchable-assembly",
    Severity.ERROR,
    "The matcher cannot parse an assembly string",
    "It takes one line that starts with a mnemonic, and has no comment and no `${name:modifier}`. It skips an "
    "instruction that is `isCodeGenOnly`; `isPseudo` is not enough.",
    faulty=INSTRUCTION + 'def BARRIER : KiteInst<(outs), (ins), "">;',
    fixed=INSTRUCTION + 'let isCodeGenOnly = true in def BARRIER : KiteInst<(outs), (ins), "">;',
)


class Syntax:
    """`tokens` are those after the mnemonic. They mean nothing if there are `problems`."""

    def __init__(self, text: AssemblyText, variant: ParserVariant, has_mnemonic_first: bool, may_repeat: bool) -> None:
        self.text = text
        self.variant = variant
        self.problems: list[Diagnostic] = []
        self.is_skipped = False
        """The matcher says nothing of an instruction that has an operand twice, and leaves it out."""
        tokens = variant.tokens(text.text)
        self.tokens = tokens[1:] if has_mnemonic_first else tokens
        self._check_line(tokens, has_mnemonic_first)
        seen: set[str] = set()
        for token in self.tokens:
            if not token.text.startswith("$"):
                continue
            if ":" in token.text:
                self._refuse(token, f"The operand modifier in '{token.text}' is not supported by asm matcher")
            elif token.text in seen and not may_repeat:
                self.is_skipped = True
                break
            seen.add(token.text)

    def operand_name(self, token: Token, registers: RegisterNames) -> str | None:
        """Returns None for literal text, such as the register `$sp` or `$1`."""
        text = token.text
        if not text.startswith("$") or "0" <= text[1:2] <= "9":
            return None
        prefix = self.variant.register_prefix
        may_be_register = token.is_isolated and text.startswith(prefix)
        if may_be_register and registers.owner(text[len(prefix) :] if prefix else text.lower()) is not None:
            return None
        return text[2:-1] if text.startswith("${") else text[1:]

    def _check_line(self, tokens: list[Token], has_mnemonic_first: bool) -> None:
        text = self.text
        label = text.record.label
        if not tokens:
            variant = f" in the variant '{self.variant.name}'" if self.variant.name else ""
            message = f"Instruction '{label}' has no tokens{variant}: its assembly string is empty"
            self.problems.append(Diagnostic(UNMATCHABLE_ASSEMBLY, text.record.span, message, notes=self._notes()))
            return
        last = tokens[-1].text
        if not last or (last.startswith("${") and not last.endswith("}")):
            reason = "has no terminating curly brace" if last else "ends in a backslash"
            span = text.place(tokens[-1].start, tokens[-1].end)
            message = f"The assembly string of '{label}' {reason}, which llvm-tblgen does not survive"
            self.problems.append(Diagnostic(UNMATCHABLE_ASSEMBLY, span, message))
        elif has_mnemonic_first and tokens[0].text.startswith("$"):
            self._refuse(tokens[0], f"Invalid instruction mnemonic '{tokens[0].text}': it must be literal text")
        self._refuse_text("\n", "A multiline instruction is not valid for the asmparser")
        self._refuse_text(self.variant.comment_delimiter, "The asmstring for instruction has comment character in it")

    def _refuse_text(self, unwanted: str, message: str) -> None:
        start = self.text.text.find(unwanted) if unwanted else -1
        if start >= 0:
            self._refuse(Token(unwanted, start, start + len(unwanted), False), message)

    def _refuse(self, token: Token, message: str) -> None:
        span = self.text.place(token.start, token.end)
        self.problems.append(Diagnostic(UNMATCHABLE_ASSEMBLY, span, message, notes=self._notes()))

    def _notes(self) -> tuple[str, ...]:
        is_instruction = self.text.record.derives("Instruction")
        return ("If it is never written in assembly, mark it isCodeGenOnly.",) if is_instruction else ()

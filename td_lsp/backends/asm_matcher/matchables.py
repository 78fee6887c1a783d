"""The instructions and aliases that the matcher parses, in each variant of the syntax."""

import re
from typing import ClassVar, Final

from td_lsp.analysis.records.reading import read_bit, read_int, read_records, read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.asm_matcher.alias_operands import UNMATCHED_ALIAS_OPERAND, check_occurrences
from td_lsp.backends.asm_matcher.match_classes import MatchClasses
from td_lsp.backends.asm_matcher.parser import MatcherCheck
from td_lsp.backends.asm_matcher.syntax import UNMATCHABLE_ASSEMBLY, Syntax
from td_lsp.backends.asm_matcher.two_operand_aliases import INVALID_TWO_OPERAND_ALIAS, check_two_operand_alias
from td_lsp.backends.shared.assembly import UNKNOWN_ASSEMBLY_OPERAND, operand_names, unknown_operand
from td_lsp.base.diagnostics import Diagnostic, Edit, Fix, Rule
from td_lsp.machine.assembly.alias_results import INVALID_ALIAS_RESULT, is_parsed_in_parts
from td_lsp.machine.assembly.aliases import Alias, Aliases
from td_lsp.machine.assembly.dialects import Token
from td_lsp.machine.assembly.register_names import RegisterNames
from td_lsp.machine.assembly.text import AssemblyText
from td_lsp.machine.instructions.instruction import Instruction, has_opcode
from td_lsp.machine.strings import is_own_text

_WORD: Final = re.compile(r"\w+", re.ASCII)


class MatchablesCheck(MatcherCheck):
    subjects: ClassVar[tuple[str, ...]] = ("Instruction", "InstAlias")
    rules: ClassVar[tuple[Rule, ...]] = (
        UNMATCHABLE_ASSEMBLY,
        UNKNOWN_ASSEMBLY_OPERAND,
        INVALID_TWO_OPERAND_ALIAS,
        INVALID_ALIAS_RESULT,
        UNMATCHED_ALIAS_OPERAND,
    )

    def check_record(self, record: Record) -> list[Diagnostic]:
        found: list[Diagnostic] = []
        if record.derives("Instruction") and record.name.startswith(self.prefix) and _is_parsed(record):
            instruction = self.target.instruction(record)
            for syntax in self._syntaxes(record, record):
                found += syntax.problems or self._check_instruction(instruction, syntax)
        if record.derives("InstAlias") and self.parser().variants:
            alias = self.target.model(Aliases).get(record)
            found += alias.problems
            if alias.instruction.record.name.startswith(self.prefix):
                for syntax in self._syntaxes(record, alias.instruction.record):
                    read_bit(record, "UseInstAsmMatchConverter")
                    found += syntax.problems or ([] if alias.problems else self._check_alias(alias, syntax))
        return list(dict.fromkeys(found)) if found else found

    def _syntaxes(self, record: Record, instruction: Record) -> list[Syntax]:
        parser = self.parser()
        wanted = read_string(record, "AsmVariantName")
        variants = [variant for variant in parser.variants if wanted in ("", variant.name)]
        if not variants:
            return []
        read_int(instruction, "Size")
        read_records(record, "Predicates")
        may_repeat = read_string(instruction, "AsmMatchConverter") != "" or record is not instruction
        return [
            Syntax(AssemblyText(record, variant.number), variant, parser.has_mnemonic_first, may_repeat)
            for variant in variants
        ]

    def _check_instruction(self, instruction: Instruction, syntax: Syntax) -> list[Diagnostic]:
        if syntax.is_skipped:
            return []
        registers, classes = self.target.model(RegisterNames), self.target.model(MatchClasses)
        found: list[Diagnostic] = []
        names = [syntax.operand_name(token, registers) for token in syntax.tokens]
        for token, name in zip(syntax.tokens, names, strict=True):
            if name is None:
                continue
            operand = instruction.operand_named(name)
            if operand is None:
                found.append(_unknown(syntax, token, name, instruction))
                continue
            for part in operand.sub_operands if is_parsed_in_parts(operand) else [operand.record]:
                found += classes.problems(part, operand.span)
        return found or check_two_operand_alias(self.target, instruction, names)

    def _check_alias(self, alias: Alias, syntax: Syntax) -> list[Diagnostic]:
        registers, classes = self.target.model(RegisterNames), self.target.model(MatchClasses)
        found: list[Diagnostic] = []
        names = [syntax.operand_name(token, registers) for token in syntax.tokens]
        for token, name in zip(syntax.tokens, names, strict=True):
            if name is None:
                continue
            binding = alias.variable(name)
            if binding is not None and binding.type is not None:
                found += classes.problems(binding.type, binding.argument.span)
            else:
                found.append(_unknown(syntax, token, name, alias))
        return found or check_occurrences(self.target, alias, syntax, names, self.parser().checks_ties)


def _is_parsed(instruction: Record) -> bool:
    # An unset flag is for the check of all instructions to report.
    return instruction.get("isCodeGenOnly") is False and has_opcode(instruction)


def _unknown(syntax: Syntax, token: Token, name: str, owner: Instruction | Alias) -> Diagnostic:
    """Where the matcher's name runs on into other text, the fault is that of the word, or else the lack of braces."""
    text = syntax.text
    found = None if token.text.startswith("${") else _WORD.match(name)
    word = name if found is None else found[0]
    if word == name or word not in operand_names(owner):
        return unknown_operand(text, token.start, word, owner)
    span = text.span(token.start, token.start + 1 + len(word))
    message = (
        f"Unable to find operand: '{name}'. The matcher reads a name up to the next separator, so write ${{{word}}}"
    )
    is_fixable = span is not None and is_own_text(text.record, span)
    fixes = (Fix("Put the name in braces", (Edit(span, f"${{{word}}}"),)),) if span is not None and is_fixable else ()
    return Diagnostic(UNKNOWN_ASSEMBLY_OPERAND, text.place(token.start, token.end), message, fixes=fixes)

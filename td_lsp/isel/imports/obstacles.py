"""Words each thing that stops an import, and what would let the pattern through."""

from typing import Final

from td_lsp.analysis.records.record import Record
from td_lsp.isel.imports.verdict import Obstacle
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import counted
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.value_types import ValueType

_BY_HAND: Final = "select it in the target's InstructionSelector"

# The whole pattern


def asked_to_ignore(root: PatternNode) -> Obstacle:
    return Obstacle(root, "`GISelShouldIgnore` is set", "Clear it, if GlobalISel is to use the pattern.")


def bfloat(node: PatternNode) -> Obstacle:
    remedy = f"From LLVM 23 it can, with `-gisel-extended-llt`. Otherwise {_BY_HAND}."
    return Obstacle(node, "GlobalISel can't tell `bf16` from `f16`", remedy)


def sets_register(root: PatternNode, register: Record) -> Obstacle:
    remedy = "List the register only in `Defs`, and write a Pat for the instruction."
    return Obstacle(root, f"The pattern sets the physical register `{register.label}`", remedy)


def no_machine_type(node: PatternNode, value_type: ValueType | None) -> Obstacle:
    if value_type is None:
        return Obstacle(node, "A value has no single type", "Cast it to an integer, floating-point or vector type.")
    remedy = f"Use an integer, floating-point or vector type, or {_BY_HAND}."
    if value_type.name == "iPTR":
        remedy = "Cast it to an integer type, or make it a `ptype` operand of the generic instruction."
    return Obstacle(node, f"GlobalISel has no type for `{value_type.record.label}`", remedy)


# The source


def no_opcode(node: PatternNode, record: Record) -> Obstacle:
    if node.operator.kind == kinds.COMPLEX_CALL:
        return leaf_at_root(node)
    remedy = f"Add `def : GINodeEquiv<G_..., {record.label}>;` with a generic instruction that does the same."
    return Obstacle(node, f"`{record.label}` has no GINodeEquiv", remedy)


def leaf_at_root(node: PatternNode) -> Obstacle:
    remedy = f"Match an SDNode at the root, or {_BY_HAND}."
    return Obstacle(node, f"The source is just `{node.operator.label}`, which has no opcode", remedy)


def no_complex_matcher(node: PatternNode) -> Obstacle:
    name = node.operator.label
    remedy = f'Add `def : GIComplexOperandMatcher<s32, "select...">, GIComplexPatternEquiv<{name}>;` and its C++.'
    return Obstacle(node, f"The ComplexPattern `{name}` has no GIComplexOperandMatcher", remedy)


def shared_sub_operand(node: PatternNode) -> Obstacle:
    cause = "Two different uses of a ComplexPattern share an operand"
    return Obstacle(node, cause, "Give both the same operands, or none in common.")


def untestable_predicate(node: PatternNode, fragment: Record) -> Obstacle:
    remedy = f"Set `GISelPredicateCode` in `{fragment.label}`."
    if node.operator.word in ("imm", "fpimm"):
        remedy = f"Make `{fragment.label}` an ImmLeaf or FPImmLeaf, or set its `GISelPredicateCode`."
    return Obstacle(node, f"The predicate of `{fragment.label}` has no code for GlobalISel", remedy)


def untestable_leaf(node: PatternNode, fragment: Record) -> Obstacle:
    remedy = f"Make it a fragment of an SDNode with `GISelPredicateCode`, or {_BY_HAND}."
    if fragment.has("GISelLeafPredicateCode"):
        remedy = f"Set `GISelLeafPredicateCode` in `{fragment.label}`."
    return Obstacle(node, f"The predicate of the leaf `{fragment.label}` has no code for GlobalISel", remedy)


def no_memory_type(node: PatternNode, fragment: Record) -> Obstacle:
    remedy = "Use an integer, floating-point or vector type that is the same in all HwModes."
    return Obstacle(node, f"GlobalISel has no type for the MemoryVT of `{fragment.label}`", remedy)


def unset_address_space(node: PatternNode, fragment: Record) -> Obstacle:
    return Obstacle(node, f"An address space of `{fragment.label}` is unset", "Give it a number.")


def not_one_result(node: PatternNode) -> Obstacle:
    cause = f"`{node.operator.label}` is an operand, but has {counted(len(node.types), 'result')}"
    return Obstacle(node, cause, f"Only a root may have another number than one: {_BY_HAND}.")


def no_condition_code(node: PatternNode) -> Obstacle:
    return Obstacle(node, "A comparison does not end in a CondCode", "Write one pattern for each condition.")


def not_an_intrinsic(node: PatternNode) -> Obstacle:
    cause = f"`{node.operator.label}` is no intrinsic, but its GINodeEquiv names an opcode of intrinsics"
    return Obstacle(node, cause, "Give it a generic instruction of its own.")


def classless_register(node: PatternNode) -> Obstacle:
    cause = f"No register class of the right type holds `{node.operator.label}`"
    return Obstacle(node, cause, "Add the register to such a class.")


def unmatchable_leaf(node: PatternNode) -> Obstacle:
    if node.operator.kind in (kinds.BARE_NAME, kinds.PLACEHOLDER):
        return Obstacle(node, "An operand of the source has only a name", "Write `GPR:$x` or `i32:$x` for `$x`.")
    remedy = "Use a register class, a type, an ImmLeaf or a ComplexPattern in its place."
    return Obstacle(node, f"GlobalISel can't match the leaf `{node.operator.label}`", remedy)


# The result


def no_instruction(node: PatternNode) -> Obstacle:
    remedy = "Write it as `GPR:$x`, or wrap it in COPY_TO_REGCLASS."
    return Obstacle(node, "The result is neither an instruction nor an operand with a register class", remedy)


def too_few_results(node: PatternNode, wanted: int, given: int) -> Obstacle:
    cause = f"The source has {counted(wanted, 'result')}, but `{node.operator.label}` has {given or 'none'}"
    if given:
        return Obstacle(node, cause, "List all of them in its `(outs ...)`.")
    return Obstacle(node, cause, "List them in its `(outs ...)`, or match a fragment that sets `HasNoUse`.")


def unusable_operand(node: PatternNode) -> Obstacle:
    cause = f"`{node.operator.label}` is an operand, but does not have just one result in its `(outs ...)`"
    return Obstacle(node, cause, f"Use an instruction that has, or {_BY_HAND}.")


def untyped_result(node: PatternNode) -> Obstacle:
    cause = f"A result of `{node.operator.label}` that nothing uses has no type"
    return Obstacle(node, cause, "Make it a register class. From LLVM 20 it may be an OptionalDefOperand.")


def bad_optional_def(node: PatternNode, operand: Record) -> Obstacle:
    cause = f"The default of the optional result `{operand.label}` is no register"
    return Obstacle(node, cause, "Make it a register, or `zero_reg`.")


def bad_default(node: PatternNode, operand: Record) -> Obstacle:
    cause = f"GlobalISel can't emit the default of `{operand.label}`"
    return Obstacle(node, cause, "Make it a constant or a register, or give the operand in the pattern.")


def operand_count(node: PatternNode) -> Obstacle:
    cause = f"The pattern does not give `{node.operator.label}` one operand for each in its `(ins ...)`"
    remedy = "Fill an operand that has sub-operands with one ComplexPattern, and leave `variable_ops` empty."
    return Obstacle(node, cause, remedy)


def no_renderer(node: PatternNode) -> Obstacle:
    name = node.operator.label
    remedy = f'Add `def : GICustomOperandRenderer<"render...">, GISDNodeXFormEquiv<{name}>;` and its C++.'
    return Obstacle(node, f"The SDNodeXForm `{name}` has no GISDNodeXFormEquiv", remedy)


def unknown_name(node: PatternNode) -> Obstacle:
    cause = "The result uses a bare name that GlobalISel does not find in the source"
    return Obstacle(node, cause, "Repeat what the source says of it, as in `GPR:$x` or `imm:$x`.")


def unrenderable(node: PatternNode) -> Obstacle:
    what = "a named " if node.name and not node.is_leaf else "an unnamed " if not node.name else ""
    remedy = "Use a register class, a type, a constant, `imm`, `timm`, a ComplexPattern or an SDNodeXForm in its place."
    return Obstacle(node, f"GlobalISel can't emit {what}`{node.operator.label}`", remedy)


def no_class(node: PatternNode, user: PatternNode) -> Obstacle:
    cause = f"The register class of an operand of `{user.operator.label}` is unknown"
    return Obstacle(node, cause, "Write it as `GPR:$x`, or wrap it in COPY_TO_REGCLASS.")


def no_result_class(node: PatternNode) -> Obstacle:
    cause = f"The register class of the result of `{node.operator.label}` is unknown"
    return Obstacle(node, cause, "Wrap it in COPY_TO_REGCLASS, or give it a register class in its `(outs ...)`.")


def no_class_for_type(node: PatternNode, index: PatternNode) -> Obstacle:
    cause = f"No allocatable class has both the type of `{node.operator.label}` and `{index.operator.label}`"
    return Obstacle(node, cause, "Add the type to such a class. A type that depends on the HwMode does not count.")


def not_a_class(node: PatternNode, user: PatternNode) -> Obstacle:
    return Obstacle(node, f"`{user.operator.label}` is not given a register class", "Name one RegisterClass.")


def not_an_index(node: PatternNode, user: PatternNode) -> Obstacle:
    return Obstacle(node, f"`{user.operator.label}` is not given a subregister index", "Name one SubRegIndex.")


def lacks_index(index: PatternNode, class_name: str) -> Obstacle:
    cause = f"No register of `{class_name}` has a `{index.operator.label}` that is in a class"
    return Obstacle(index, cause, "Use a class whose registers have it.")


def partly_lacks_index(node: PatternNode, class_name: str, index: PatternNode) -> Obstacle:
    cause = f"Not all registers of `{class_name}` have a `{index.operator.label}` in one class"
    return Obstacle(node, cause, "Use a subclass in which they do, or copy to one with COPY_TO_REGCLASS.")

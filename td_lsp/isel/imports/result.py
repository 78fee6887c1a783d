"""Whether GlobalISel can emit the instructions of a result tree."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.record import Record
from td_lsp.isel.imports import obstacles, refusals
from td_lsp.isel.imports import register_classes as classes
from td_lsp.isel.imports.attempt import Attempt
from td_lsp.isel.imports.operands import emit_operand
from td_lsp.isel.imports.verdict import Obstacle
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.tree import PatternNode
from td_lsp.machine.instructions.instruction import Instruction
from td_lsp.machine.instructions.operands import Operand
from td_lsp.machine.registers.class_algebra import class_name


def emit_root(attempt: Attempt, root: PatternNode, set_registers: list[Record]) -> None:
    """Raises the first `Obstacle`. The source must have been matched."""
    instruction = root.operator.instruction
    if instruction is None:
        if classes.stated_class(root) is None:
            raise obstacles.no_instruction(root)
        attempt.need_operand(root)
        return
    _check_result_count(attempt, root, instruction)
    used = min(instruction.num_defs, len(attempt.source.types))
    for position in range(used):
        classes.root_class(attempt, root, position)
    attempt.results = instruction.operands[:used]
    _discard_results(attempt, root, instruction, used)
    _emit_inputs(attempt, root, instruction)
    if set_registers:
        raise obstacles.sets_register(attempt.source, set_registers[0])
    _constrain(attempt, root, True)


def _check_result_count(attempt: Attempt, root: PatternNode, instruction: Instruction) -> None:
    wanted, given = len(attempt.source.types), instruction.num_defs
    if given < wanted and attempt.traits.counts_implicit_defs:
        given += len(instruction.implicit_defs())
    if given < wanted and (given or not any("HasNoUse" in call.predicate.tests for call in attempt.source.calls)):
        raise obstacles.too_few_results(root, wanted, given)


def _emit(attempt: Attempt, node: PatternNode) -> None:
    if node.name in attempt.sub_operands:
        return
    instruction = node.operator.instruction
    if instruction is None or (node.name and attempt.traits.renders_by_name):
        emit_operand(attempt, node)
    else:
        _emit_nested(attempt, node, instruction)


def _emit_nested(attempt: Attempt, node: PatternNode, instruction: Instruction) -> None:
    is_usable = (
        bool(instruction.num_defs and node.types) if attempt.traits.nests_several_results else len(node.types) == 1
    )
    if not is_usable:
        raise obstacles.unusable_operand(node)
    attempt.need_machine_type(node)
    if instruction.num_defs > 1 and attempt.traits.nests_several_results:
        _discard_results(attempt, node, instruction, _nested_results(attempt, node, instruction))
    _emit_inputs(attempt, node, instruction)
    _constrain(attempt, node, False)


def _nested_results(attempt: Attempt, node: PatternNode, instruction: Instruction) -> int:
    """Returns how many results of a nested instruction count as used."""
    if not attempt.traits.confuses_nested_results:
        return 1
    used = len(attempt.source.types)
    for operand in instruction.operands[1:used]:
        if all(result.name != operand.name for result in attempt.results):
            raise Fault(refusals.unmatched_result(node, operand.name))
    return used


def _discard_results(attempt: Attempt, node: PatternNode, instruction: Instruction, used: int) -> None:
    """Each result after the used ones gets a dead register."""
    if not attempt.traits.has_optional_defs and len(node.types) < instruction.num_defs:
        raise obstacles.untyped_result(node)
    for position in range(used, instruction.num_defs):
        operand = instruction.operands[position].record
        if attempt.traits.has_optional_defs and operand.derives("OptionalDefOperand"):
            for default in attempt.context.fragments.defaults(operand):
                if default.operator.kind != kinds.REGISTER and default.operator.kind != kinds.ZERO_REGISTER:
                    raise obstacles.bad_optional_def(node, operand)
        elif position >= len(node.types):
            raise obstacles.untyped_result(node)
        else:
            attempt.need_machine_type(node, position)


def _emit_inputs(attempt: Attempt, node: PatternNode, instruction: Instruction) -> None:
    word, children = node.operator.word, node.children
    if word == "EXTRACT_SUBREG":
        _emit_extracted(attempt, node)
    elif word == "COPY_TO_REGCLASS":
        _emit(attempt, children[0])
    elif word == "REG_SEQUENCE":
        classes.need_stated_class(children[0], node)
        for value in children[1::2]:
            _emit(attempt, value)
    else:
        _emit_listed(attempt, node, instruction)


def _emit_listed(attempt: Attempt, node: PatternNode, instruction: Instruction) -> None:
    """A pattern can replace only the defaults that no operand without one follows."""
    operands, children = instruction.operands, node.children
    replaceable = len(operands)
    while replaceable > instruction.num_defs and _has_defaults(attempt, operands[replaceable - 1]):
        replaceable -= 1
    given = 0
    for position in range(instruction.num_defs, len(operands)):
        operand = operands[position]
        if _has_defaults(attempt, operand) and (position < replaceable or given == len(children)):
            _emit_defaults(attempt, node, operand.record)
        elif given == len(children):
            raise Fault(refusals.crash(node, f"`${operand.name}` of `{node.operator.label}` gets no value"))
        else:
            _emit(attempt, children[given])
            given += 1
    if given < len(children):
        raise obstacles.operand_count(node)


def _has_defaults(attempt: Attempt, operand: Operand) -> bool:
    return operand.has_default and bool(attempt.context.fragments.defaults(operand.record))


def _emit_defaults(attempt: Attempt, user: PatternNode, operand: Record) -> None:
    for default in attempt.context.fragments.defaults(operand):
        if attempt.traits.renders_by_name:
            try:
                _emit(attempt, default)
            except Obstacle as obstacle:
                # Its node is in the operand's def, far from the pattern.
                raise Obstacle(
                    user, f"{obstacle.cause}, in the default of `{operand.label}`", obstacle.remedy
                ) from None
        elif not default.is_leaf or default.operator.kind == kinds.BARE_NAME:
            raise obstacles.bad_default(user, operand)


def _emit_extracted(attempt: Attempt, node: PatternNode) -> None:
    whole, index = node.children
    classes.need_index(attempt, index, node)
    if whole.operator.instruction is not None:
        _emit_nested(attempt, whole, whole.operator.instruction)
        return
    if not whole.is_leaf and attempt.traits.extracts_blindly:
        raise Fault(refusals.crash(whole, f"EXTRACT_SUBREG is applied to `{whole.operator.label}`, not to a register"))
    stated = classes.operand_class(attempt, whole, node)
    found = classes.split(attempt, stated, index, node)
    if found is not None and not found.is_whole:
        raise obstacles.partly_lacks_index(whole, class_name(stated), index)
    if whole.name not in attempt.sub_operands:
        attempt.need_operand(whole)


def _constrain(attempt: Attempt, node: PatternNode, is_root: bool) -> None:
    """LLVM's own instructions list no classes, so those of their operands must be worked out."""
    word, children = node.operator.word, node.children
    is_careful = is_root or attempt.traits.follows_subregisters
    if word == "COPY_TO_REGCLASS" and is_careful:
        classes.need_stated_class(children[1], node)
    elif word == "EXTRACT_SUBREG":
        _need_parts(attempt, node, children[0], children[1:], is_careful)
    elif word == "REG_SEQUENCE":
        _need_parts(attempt, node, children[0], children[2::2], attempt.traits.checks_sequence_indices)
    elif word == "INSERT_SUBREG":
        classes.operand_class(attempt, children[1], node)
        classes.inserted_class(attempt, node)
    elif word == "SUBREG_TO_REG":
        classes.operand_class(attempt, children[-2], node)
        classes.class_by_type(attempt, node)


def _need_parts(
    attempt: Attempt, node: PatternNode, whole: PatternNode, indices: list[PatternNode], is_checked: bool
) -> None:
    whole_class = classes.operand_class(attempt, whole, node)
    for index in indices:
        if classes.split(attempt, whole_class, index, node) is None:
            obstacle = obstacles.lacks_index(index, class_name(whole_class))
            if is_checked:
                raise obstacle
            # For a later one, llvm-tblgen goes on with the class of the one before.
            if index is indices[0]:
                attempt.errors.append(refusals.crash(index, obstacle.cause))

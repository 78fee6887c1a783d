"""What each opcode of the matcher table does."""

import re
from typing import Final

_HELP: Final = {
    "Scope": "Tries its children in order. Each starts with its length, and a failure inside one goes on "
    "with the next, forgetting what was recorded in between. A zero ends the list.",
    "SwitchOpcode": "Runs the case for the current node's opcode, and fails if there is none. "
    "Each case starts with its length and its opcode. A zero ends the list.",
    "SwitchType": "Runs the case for the current value's type, and fails if there is none. "
    "Each case starts with its length and its type. A zero ends the list.",
    "MoveChild": "Makes operand {number} of the current node the current node. A chain counts as operand 0.",
    "MoveSibling": "Makes operand {number} of the parent the current node.",
    "MoveParent": "Goes back to the node that the last move came from.",
    "RecordNode": "Saves {node} in the next free slot, for later checks and for the result's operands.",
    "RecordMemRef": "Saves the current node's memory operands, for an instruction with `OPFL_MemRefs`.",
    "CaptureGlueInput": "Saves the glue that comes into the current node, if there is any, "
    "for an instruction with `OPFL_GlueInput`.",
    "CaptureDeactivationSymbol": "Saves the current node's deactivation symbol, if any, for the next instruction.",
    "CheckSame": "Fails unless {node} is the value in the given slot. It comes from using one `$name` twice.",
    "CheckPatternPredicate": "Fails unless condition {number} of `CheckPatternPredicate()` holds. "
    "It comes from the pattern's `Predicates` and its HwMode.",
    "CheckPredicate": "Fails unless predicate {number} of `CheckNodePredicate()` accepts the current node. "
    "It comes from a `PatFrag`, `PatLeaf` or `ImmLeaf`.",
    "CheckPredicateWithOperands": "Fails unless a predicate of `CheckNodePredicateWithOperands()` accepts the current "
    "node. The count of its operands, their slots and the predicate's number follow.",
    "CheckOpcode": "Fails unless the current node has the given opcode.",
    "CheckType": "Fails unless {node} has {type}. `iPTR` means the type of a pointer.",
    "CheckTypeRes": "Fails unless the given result of the current node has the given type.",
    "CheckInteger": "Fails unless {node} is a constant with the given value. An intrinsic is known by such a number.",
    "CheckCondCode": "Fails unless {node} is the given condition code.",
    "CheckValueType": "Fails unless the current node names the given type, as the last operand of `sext_inreg` does.",
    "CheckComplexPat": "Calls ComplexPattern {number} of `CheckComplexPattern()` on the value in the given slot. "
    "It fails, or fills the next free slots with the operands that it found.",
    "CheckAndImm": "Fails unless the current node is an `and` with the given mask. "
    "The mask may lack bits that are known to be zero in the other operand.",
    "CheckOrImm": "Fails unless the current node is an `or` with the given mask. "
    "The mask may lack bits that are known to be one in the other operand.",
    "CheckImmAllOnesV": "Fails unless the current node is a constant vector with every bit set.",
    "CheckImmAllZerosV": "Fails unless the current node is a constant vector with no bit set.",
    "CheckFoldableChainNode": "Fails unless the current node, which has a chain, is legal and worthwhile to fold into "
    "the root: nothing else uses the values between them, and folding makes no cycle.",
    "EmitInteger": "Makes a target constant of {type}, in the next free slot.",
    "EmitStringInteger": "Makes a target constant of {type} from the name of a register class or a subregister index, "
    "in the next free slot.",
    "EmitRegister": "Makes an operand of {type} for the given physical register, in the next free slot. "
    "0 is no register.",
    "EmitConvertToTarget": "Turns the constant in slot {number} into a target constant, in the next free slot, "
    "so that it is not selected again.",
    "EmitMergeInputChains": "Joins the chains that come into the nodes in {slots}, to be the chain of the result. "
    "It fails if that would make a cycle.",
    "EmitCopyToReg": "Copies the value in slot {number} to the given physical register, glued to the next instruction.",
    "EmitNodeXForm": "Runs the given SDNodeXForm of `RunSDNodeXForm()` on the given slot, into the next free slot.",
    "EmitNode": "Makes an instruction{shape}. Its results go to the next free slots. "
    "Its result types and the slots of its operands follow.",
    "MorphNodeTo": "Turns the root into an instruction{shape}, which ends the match. "
    "Its result types and the slots of its operands follow.",
    "CompleteMatch": "Replaces the root's results with the values in the given slots, which ends the match.",
    "Coverage": "Prints the pattern that matched, and where it is written.",
}
_FLAGS: Final = {
    "None": "no chain or glue",
    "Chain": "a chain",
    "GlueInput": "glue coming in",
    "GlueOutput": "glue going out",
    "MemRefs": "the memory operands of the matched nodes",
}
_ON_CHILD: Final = re.compile(r"(Record|Check)Child(\d)(.*)")
_SUFFIX: Final = re.compile(r"(?:1_(?P<slot>\d)|I?(?P<number>\d+))?(?P<flags>None|Chain|GlueInput|GlueOutput|TwoByte)?")
_VARIADIC: Final = re.compile(r"Variadic(\d)")


def explain_opcode(word: str) -> str | None:
    """Returns Markdown for an `OPC_*` or `OPFL_*` name, or None if there is no such name."""
    prefix, _, name = word.partition("_")
    text = _explain_step(name) if prefix == "OPC" else _explain_flag(name) if prefix == "OPFL" else None
    return text and f"`{word}`\n\n{text}"


def _explain_flag(name: str) -> str | None:
    if variadic := _VARIADIC.fullmatch(name):
        return f"The instruction also gets the root's operands after the first {variadic[1]}, not counting the chain."
    return f"The instruction has {_FLAGS[name]}." if name in _FLAGS else None


def _explain_step(name: str) -> str | None:
    node = "the current node"
    if on_child := _ON_CHILD.fullmatch(name):
        node = f"operand {on_child[2]} of the current node"
        name = on_child[1] + (on_child[3] or "Node")
    for stem, text in _HELP.items():
        if name.startswith(stem) and (suffix := _SUFFIX.fullmatch(name, len(stem))):
            return _fill(text, node, suffix)
    return None


def _fill(text: str, node: str, suffix: re.Match[str]) -> str:
    """Puts in what the opcode's name holds: a number, a width, a slot or flags."""
    number = suffix["number"]
    is_width = number is not None and int(number) >= 8
    features = [f"{number} result{'' if number == '1' else 's'}"] if number else []
    features += [_FLAGS[suffix["flags"]]] if suffix["flags"] in _FLAGS else []
    return text.format(
        node=node,
        number=number or "N (which follows)",
        type=f"the type i{number}" if is_width else "the given type",
        slots=f"slot {suffix['slot']}" if suffix["slot"] else "the given slots",
        shape=" with " + " and ".join(features) if features else "",
    )

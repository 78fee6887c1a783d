"""The kinds of step that a matcher is made of. One kind may have several opcodes, which only save space."""

from typing import Final


class Kind:
    __slots__ = ("is_passable", "is_pure_check", "name")

    def __init__(self, name: str, is_pure_check: bool = False, is_passable: bool = False) -> None:
        self.name = name
        # It only looks at the current node or its operands, so it may be done earlier.
        self.is_pure_check = is_pure_check
        # A pure check may be moved from after it to before it.
        self.is_passable = is_pure_check or is_passable


SCOPE: Final = Kind("Scope")
SWITCH_OPCODE: Final = Kind("SwitchOpcode")
SWITCH_TYPE: Final = Kind("SwitchType")

MOVE_CHILD: Final = Kind("MoveChild")
MOVE_SIBLING: Final = Kind("MoveSibling")
MOVE_PARENT: Final = Kind("MoveParent")

RECORD: Final = Kind("RecordNode", is_passable=True)
RECORD_MEMORY: Final = Kind("RecordMemRef")
CAPTURE_GLUE: Final = Kind("CaptureGlueInput")

CHECK_SAME: Final = Kind("CheckSame", True)
CHECK_CONDITION: Final = Kind("CheckPatternPredicate", True)
CHECK_PREDICATE: Final = Kind("CheckPredicate", True)
CHECK_OPCODE: Final = Kind("CheckOpcode", True)
CHECK_TYPE: Final = Kind("CheckType", True)
CHECK_INTEGER: Final = Kind("CheckInteger", True)
CHECK_CONDITION_CODE: Final = Kind("CheckCondCode", True)
CHECK_VALUE_TYPE: Final = Kind("CheckValueType", True)
CHECK_AND_MASK: Final = Kind("CheckAndImm", True)
CHECK_OR_MASK: Final = Kind("CheckOrImm", True)
CHECK_ALL_ONES: Final = Kind("CheckImmAllOnesV", True)
CHECK_ALL_ZEROS: Final = Kind("CheckImmAllZerosV", True)
CHECK_FOLDABLE: Final = Kind("CheckFoldableChainNode", True)
CHECK_COMPLEX: Final = Kind("CheckComplexPat")

EMIT_INTEGER: Final = Kind("EmitInteger")
EMIT_REGISTER: Final = Kind("EmitRegister")
CONVERT_TO_TARGET: Final = Kind("EmitConvertToTarget")
MERGE_CHAINS: Final = Kind("EmitMergeInputChains")
COPY_TO_REGISTER: Final = Kind("EmitCopyToReg")
TRANSFORM: Final = Kind("EmitNodeXForm")
EMIT_NODE: Final = Kind("EmitNode")
MORPH_NODE: Final = Kind("MorphNodeTo")
COMPLETE_MATCH: Final = Kind("CompleteMatch")

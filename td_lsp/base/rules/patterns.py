"""The rules of selection patterns."""

from typing import Final

from td_lsp.base.diagnostics import Rule, Severity

TYPE_CONTRADICTION: Final = Rule("type-contradiction", Severity.ERROR, "Type contradiction")
CANNOT_INFER_TYPE: Final = Rule("cannot-infer-type", Severity.ERROR, "Cannot infer type")
INTEGER_OUT_OF_RANGE: Final = Rule("integer-out-of-range", Severity.ERROR, "Integer out of range")
DEAD_NAMED_INPUT: Final = Rule("dead-named-input", Severity.ERROR, "Dead named input")
UNBOUND_NAME: Final = Rule("unbound-name", Severity.ERROR, "Unbound name")
INCONSISTENT_NAME: Final = Rule("inconsistent-name", Severity.ERROR, "Inconsistent name")
IMMEDIATE_ON_LEFT: Final = Rule("immediate-on-left", Severity.WARNING, "Immediate on left")
OPERAND_COUNT: Final = Rule("operand-count", Severity.ERROR, "Operand count")
INVALID_REG_SEQUENCE: Final = Rule("invalid-reg-sequence", Severity.ERROR, "Invalid reg sequence")
INVALID_CAST: Final = Rule("invalid-cast", Severity.ERROR, "Invalid cast")
INVALID_PATTERN: Final = Rule("invalid-pattern", Severity.ERROR, "Invalid pattern")
MISPLACED_NODE: Final = Rule("misplaced-node", Severity.ERROR, "Misplaced node")
INVALID_COMPLEX_PATTERN: Final = Rule("invalid-complex-pattern", Severity.ERROR, "Invalid complex pattern")
INVALID_FRAGMENT: Final = Rule("invalid-fragment", Severity.ERROR, "Invalid fragment")
FRAGMENT_CYCLE: Final = Rule("fragment-cycle", Severity.ERROR, "Fragment cycle")
INVALID_PREDICATE: Final = Rule("invalid-predicate", Severity.ERROR, "Invalid predicate")
INVALID_SET: Final = Rule("invalid-set", Severity.ERROR, "Invalid set")
OPERAND_MISMATCH: Final = Rule("operand-mismatch", Severity.ERROR, "Operand mismatch")
INSTRUCTION_FLAGS: Final = Rule("instruction-flags", Severity.ERROR, "Instruction flags")

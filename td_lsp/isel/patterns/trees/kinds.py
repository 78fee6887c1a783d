"""The kinds of node in a pattern. They are plain ints since inference tests them millions of times."""

from typing import Final

# Operators
SDNODE: Final = 0
INTRINSIC: Final = 1
INSTRUCTION: Final = 2
TRANSFORM: Final = 3
COMPLEX_CALL: Final = 4
"""A ComplexPattern with operands."""
FRAGMENT: Final = 5
SET: Final = 6
IMPLICIT: Final = 7

# Leaves
FIRST_LEAF: Final = 8
INTEGER: Final = 8
INTRINSIC_ID: Final = 9
"""The first child of an intrinsic. Its number depends on all intrinsics, so it is looked up last."""
BARE_NAME: Final = 10
REGISTER_CLASS: Final = 11
REGISTER_OPERAND: Final = 12
CLASS_BY_MODE: Final = 13
POINTER_CLASS: Final = 14
REGISTER: Final = 15
SUBREGISTER_INDEX: Final = 16
VALUE_TYPE: Final = 17
CONDITION_CODE: Final = 18
COMPLEX_LEAF: Final = 19
OPERAND: Final = 20
PLACEHOLDER: Final = 21
"""`node`, which stands for an operand of a fragment."""
ANY_VALUE: Final = 22
"""`srcvalue`."""
ZERO_REGISTER: Final = 23
ALL_ONES: Final = 24
ALL_ZEROS: Final = 25
UNDEFINED_INPUT: Final = 26
UNKNOWN_LEAF: Final = 27

"""The stages at which LLVM prints a block's DAG."""

from typing import Final

SELECTED: Final = "selected"
FAILURE: Final = "cannot-select"
SNIPPET: Final = "snippet"

STAGE_OF_HEADING: Final = {
    "Initial": "initial",
    "Optimized lowered": "combined",
    "Type-legalized": "type-legalized",
    "Optimized type-legalized": "optimized-type-legalized",
    "Vector-legalized": "vector-legalized",
    "Vector/type-legalized": "vector-type-legalized",
    "Optimized vector-legalized": "optimized-vector-legalized",
    "Legalized": "legalized",
    "Optimized legalized": "optimized-legalized",
    "Selected": SELECTED,
}
STAGES: Final = (*STAGE_OF_HEADING.values(), FAILURE, SNIPPET)

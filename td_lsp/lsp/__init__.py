"""Protocol conversion and the worker processes. Knows no rule of TableGen."""

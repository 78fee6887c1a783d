"""Stays interpreted, since mypyc can't compile a subclass of `str`."""


class Code(str):
    """A string that was written as `[{ code }]`, and prints that way."""

    __slots__ = ()

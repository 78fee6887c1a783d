"""Compares generated matchers by what they mean."""

import re

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_MEANING = re.compile(
    rf"""
      ^/\*\ *(?P<index>\d+)\*/
    | //\ (?P<pattern>(?:Src|Dst):\ [^\n]*)
    | //[^\n]* | /\*.*?\*/
    | \#error[^\n]* | (?:llvm_unreachable|static_assert)\([^;]*;
    | (?P<code>{_STRING}|\w+|\S)
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def meaning_of(matcher):
    """Returns the C++ tokens, table indexes and patterns, without layout, other comments and compile-time messages."""
    return [" ".join(found[found.lastgroup].split()) for found in _MEANING.finditer(matcher) if found.lastgroup]

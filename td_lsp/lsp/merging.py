"""Makes one answer of those of several handlers, or of several roots."""

import json
from collections.abc import Iterable
from functools import reduce

from td_lsp.lsp.params import Json
from td_lsp.lsp.routes import HOVER


def merge_answers(method: str, answers: Iterable[Json]) -> Json:
    given = [answer for answer in answers if answer is not None]
    return reduce(_join_hovers if method == HOVER else merge, given) if given else None


def merge(first: Json, second: Json) -> Json:
    """Joins lists without repeating an item, and objects member by member. Of other values, the first wins."""
    if isinstance(first, list) and isinstance(second, list):
        known = {json.dumps(item) for item in first}
        return first + [item for item in second if json.dumps(item) not in known]
    if isinstance(first, dict) and isinstance(second, dict):
        return {name: merge(first.get(name), second.get(name)) for name in first | second}
    return second if first is None else first


def _join_hovers(first: Json, second: Json) -> Json:
    value = f"{first['contents']['value']}\n\n---\n\n{second['contents']['value']}"
    return {**second, **first, "contents": {"kind": "markdown", "value": value}}

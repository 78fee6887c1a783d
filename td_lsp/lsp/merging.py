"""Makes one answer of those of several handlers, or of several roots."""

import json
from collections.abc import Iterable
from functools import reduce
from typing import TypeVar

from td_lsp.lsp.params import required
from td_lsp.lsp.routes import HOVER
from td_lsp.lsp.shapes import Json

Item = TypeVar("Item", bound=Json)


def merge_answers(method: str, answers: Iterable[Json]) -> Json:
    given: list[Json] = [answer for answer in answers if answer is not None]
    return reduce(_join_hovers if method == HOVER else merge, given) if given else None


def merge(first: Json, second: Json) -> Json:
    """Joins lists without repeating an item, and objects member by member. Of other values, the first wins."""
    if isinstance(first, list) and isinstance(second, list):
        return join(first, second)
    if isinstance(first, dict) and isinstance(second, dict):
        return {name: merge(first.get(name), second.get(name)) for name in first | second}
    return second if first is None else first


def join(first: list[Item], second: list[Item]) -> list[Item]:
    known = {json.dumps(item) for item in first}
    return first + [item for item in second if json.dumps(item) not in known]


def _join_hovers(first: Json, second: Json) -> Json:
    value = "\n\n---\n\n".join(required(hover, "contents.value", str) for hover in (first, second))
    return merge({"contents": {"value": value}}, merge(first, second))

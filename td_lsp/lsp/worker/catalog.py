"""All features, as a worker sees them."""

import importlib
import pkgutil
import traceback
from functools import reduce

from td_lsp.lsp import features
from td_lsp.lsp.errors import INTERNAL_ERROR, RequestError
from td_lsp.lsp.feature import Feature
from td_lsp.lsp.merging import merge, merge_answers
from td_lsp.lsp.messages import Greeting
from td_lsp.lsp.request import Request
from td_lsp.lsp.routes import Route
from td_lsp.lsp.shapes import Json


class Catalog:
    def __init__(self) -> None:
        found: list[Feature] = []
        for module in pkgutil.iter_modules(features.__path__, f"{features.__name__}."):
            found += getattr(importlib.import_module(module.name), "FEATURES", ())
        self._by_method: dict[str, list[Feature]] = {}
        for feature in sorted(found, key=lambda feature: feature.rank):
            self._by_method.setdefault(feature.method, []).append(feature)
        routes = {method: _route(handlers) for method, handlers in self._by_method.items()}
        capabilities: list[Json] = [dict(feature.capabilities) for feature in found]
        self.greeting = Greeting(routes, reduce(merge, capabilities))

    def answer(self, method: str, request: Request) -> Json:
        """A fault in one handler costs only its part of the answer, unless nothing else is left."""
        answers: list[Json] = []
        faults: list[Exception] = []
        for feature in self._by_method[method]:
            try:
                answers.append(feature.handler(request))
            except (RequestError, MemoryError):
                raise
            except Exception as fault:
                traceback.print_exc()
                faults.append(fault)
        answer = merge_answers(method, answers)
        if faults and answer is None:
            raise RequestError(f"Internal error in td-lsp: {faults[0]!r}", INTERNAL_ERROR)
        return answer


def _route(handlers: list[Feature]) -> Route:
    neediest = max(handlers, key=lambda feature: feature.need.value)
    return Route(neediest.need, neediest.reach, neediest.title)

"""Fragments and default operands: the trees that patterns borrow from other records."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from td_lsp.analysis.faults import Fault, fault, over_limit
from td_lsp.analysis.program.memos import RecordMap
from td_lsp.analysis.records.reading import read_dag, read_list, read_record
from td_lsp.analysis.records.record import Record
from td_lsp.analysis.values.value import Dag
from td_lsp.base.diagnostics import Diagnostic, Label, Severity
from td_lsp.base.rules.patterns import FRAGMENT_CYCLE, INVALID_FRAGMENT, MISPLACED_NODE
from td_lsp.isel.patterns.explaining.open_types import open_type_fault
from td_lsp.isel.patterns.inference.propagation import Forest, Inference
from td_lsp.isel.patterns.reading.inlining import inline_all
from td_lsp.isel.patterns.reading.parsing import Parser
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.places import fault_at
from td_lsp.isel.patterns.trees.predicates import Predicate
from td_lsp.isel.patterns.trees.tree import PatternNode, Scope
from td_lsp.machine.rejection import found_in

if TYPE_CHECKING:
    from td_lsp.isel.patterns.reading.context import PatternContext


class Fragment:
    def __init__(self, record: Record, written: list[PatternNode], predicate: Predicate) -> None:
        self.record = record
        self.written = written
        self.arguments = predicate.arguments
        self.predicate = predicate
        self.is_output = record.derives("OutPatFrag")
        self.resolved: list[PatternNode] | None = None
        """The alternatives with other fragments inlined, and types inferred as far as they go."""
        self.scopes: list[Scope] = []


class Fragments:
    """Reads each on first use. A fault belongs to the record's own check: its users get it as reported."""

    def __init__(self, context: PatternContext) -> None:
        self._context = context
        self._fragments: RecordMap[Fragment] = RecordMap(context.program)
        self._defaults: RecordMap[list[PatternNode]] = RecordMap(context.program)
        self._faults: RecordMap[Fault] = RecordMap(context.program)
        self._cycles: RecordMap[list[Record]] = RecordMap(context.program)
        self._open: list[Record] = []

    def written(self, record: Record) -> Fragment:
        fragment = self._fragments.entries.get(record)
        if fragment is None:
            self._enter(record)
            try:
                fragment = self._fragments.put(record, self._read(record))
            except Fault as failure:
                raise self._failed(record, failure) from None
            finally:
                self._open.pop()
        return fragment

    def resolved(self, fragment: Fragment) -> list[PatternNode]:
        if fragment.resolved is None:
            self._enter(fragment.record)
            try:
                fragment.resolved = self._resolve(fragment)
            except Fault as failure:
                raise self._failed(fragment.record, failure) from None
            finally:
                self._open.pop()
        return fragment.resolved

    def trees_for(self, fragment: Fragment, user: Record | None) -> list[PatternNode]:
        """Returns what `user`, a fragment, gets to inline. None stands for a pattern.

        llvm-tblgen resolves fragments in the order of their names, so one sees those after it as they were written.
        In itself it finds no alternative.
        """
        if user is fragment.record:
            return []
        cycle = self._cycles.entries.get(fragment.record)
        if user is None and cycle is not None and not self.resolved(fragment):
            raise Fault(replace(_cycle_error(cycle), notes=("No alternative is left for the pattern that uses it.",)))
        if user is None or self._comes_before(fragment.record, user):
            return self.resolved(fragment)
        if cycle is None:
            self.resolved(fragment)  # Its faults are its own.
        elif not any(member is user or self._comes_before(member, user) for member in cycle):
            crash = f"llvm-tblgen crashes on '{user.label}', which it comes to before '{fragment.record.label}'"
            raise Fault(replace(_cycle_error(cycle), notes=(f"{crash}.",)))
        return fragment.written

    def signature(self, record: Record) -> tuple[int, int]:
        """Returns how many results and operands a fragment has, even while it is being read."""
        if record not in self._open or record in self._fragments.entries:
            fragment = self.written(record)
            return max([len(tree.types) for tree in fragment.written], default=0), len(fragment.arguments)
        cycle = self._open[self._open.index(record) :]
        for member in cycle:
            self._cycles.put(member, cycle)
        return self._result_count(record, [record]), len(read_dag(record, "Operands").operands)

    def _result_count(self, record: Record, path: list[Record]) -> int:
        most = 0
        for value in read_list(record, "Fragments"):
            root = value.operator if isinstance(value, Dag) else None
            if isinstance(root, Record) and root in self._open and root not in self._fragments.entries:
                if root in path:
                    self._blame_cycle(path[path.index(root) :])
                    raise self._failed(root, self._faults.entries[root])
                most = max(most, self._result_count(root, [*path, root]))
            else:
                operator = self._context.operator(root) if isinstance(root, Record) else None
                most = max(most, 1 if operator is None else len(operator.results))
        return most

    def _comes_before(self, record: Record, user: Record) -> bool:
        is_output = record.derives("OutPatFrag")
        return self._context.precedes(record, user) if user.derives("OutPatFrag") == is_output else not is_output

    def defaults(self, record: Record) -> list[PatternNode]:
        """Returns the operands that an OperandWithDefaultOps supplies."""
        trees = self._defaults.entries.get(record)
        if trees is None:
            self._enter(record)
            try:
                trees = self._defaults.put(record, self._read_defaults(record))
            except Fault as failure:
                raise self._failed(record, failure) from None
            finally:
                self._open.pop()
        return trees

    def problems(self, record: Record) -> list[Diagnostic]:
        try:
            if record.derives("PatFrags"):
                self.resolved(self.written(record))
            if record.derives("OperandWithDefaultOps"):
                self.defaults(record)
        except Fault:
            failure = self._faults.entries[record]
            return [] if failure.reported else [failure.diagnostic]
        cycle = self._cycles.entries.get(record)
        if cycle is None or record is not min(cycle, key=Record.order):
            return []
        note = "llvm-tblgen drops each alternative that does."
        return [replace(_cycle_error(cycle), severity=Severity.WARNING, notes=(note,))]

    def with_scopes(self) -> list[Fragment]:
        return [fragment for fragment in self._fragments.entries.values() if fragment.scopes]

    def _enter(self, record: Record) -> None:
        if record in self._open:
            self._blame_cycle(self._open[self._open.index(record) :])
        if record in self._faults.entries:
            raise self._failed(record, self._faults.entries[record])
        limit = self._context.limits.nesting
        if len(self._open) >= limit:
            raise over_limit(record.span, "Fragments use each other too deeply", limit, "nesting")
        self._open.append(record)

    def _failed(self, record: Record, failure: Fault) -> Fault:
        """A record made by `Class<arguments>` may have no check of its own, so its users report for it."""
        if record not in self._faults.entries:
            self._faults.put(record, Fault(found_in(record, failure.diagnostic), failure.reported))
        own = self._faults.entries[record]
        return Fault(own.diagnostic, own.reported or record.instance is None)

    def _blame_cycle(self, cycle: list[Record]) -> None:
        diagnostic = _cycle_error(cycle)
        first = min(cycle, key=Record.order)
        for member in cycle:
            self._faults.put(member, Fault(diagnostic, member is not first))

    def _read(self, record: Record) -> Fragment:
        context = self._context
        parser = Parser(context, Inference(context, True, record), not record.derives("OutPatFrag"))
        trees = [parser.tree(value, record.span) for value in read_list(record, "Fragments")]
        predicate = Predicate(record, _arguments(record, parser.placeholders))
        transform = read_record(record, "OperandTransform")
        if context.target.transform(transform).code:
            for tree in trees:
                tree.transform = transform
        return Fragment(record, trees, predicate)

    def _resolve(self, fragment: Fragment) -> list[PatternNode]:
        inference = Inference(self._context, True, fragment.record)
        forest = Forest(inline_all(self._context, inference, [tree.clone() for tree in fragment.written]))
        # A fragment that needs types which the target lacks is at fault only where it is used.
        inference.is_lenient = True
        inference.settle(forest, None)
        fragment.scopes = inference.scopes
        for tree in forest.trees:
            node = tree.operator.sdnode
            fragment.predicate.node_classes.append("SDNode" if node is None else node.sd_class)
        return forest.trees

    def _read_defaults(self, record: Record) -> list[PatternNode]:
        inference = Inference(self._context, True, None)
        trees = Parser(self._context, inference, False).operands(read_dag(record, "DefaultOps"))
        for index, tree in enumerate(trees):
            for node in tree.preorder():
                if node.kind == kinds.INSTRUCTION:
                    message = f"llvm-tblgen crashes on an instruction, '{node.operator.label}', as a default operand"
                    raise fault_at(MISPLACED_NODE, node, message)
            forest = Forest([tree])
            if not inference.settle(forest, None):
                headline = f"Value #{index} of OperandWithDefaultOps '{record.label}' doesn't have a concrete type"
                raise open_type_fault(self._context, forest.trees, headline)
        return trees


def _cycle_error(cycle: list[Record]) -> Diagnostic:
    first = min(cycle, key=Record.order)
    start = cycle.index(first)
    path = [*cycle[start:], *cycle[:start], first]
    message = f"'{first.label}' uses itself, in a cycle: " + " -> ".join([member.label for member in path])
    labels = tuple([Label(member.span, "part of the cycle") for member in path[1:-1]])
    return found_in(first, Diagnostic(FRAGMENT_CYCLE, first.span, message, labels))


def _arguments(record: Record, placeholders: list[PatternNode]) -> list[str]:
    """Returns the names in the fragment's `(ops ...)`, once they agree with those that its trees use."""
    listed = read_dag(record, "Operands")
    head = listed.operator
    if not isinstance(head, Record) or head.name not in ("ops", "outs", "ins"):
        raise fault(INVALID_FRAGMENT, listed.origin.operator, "Operands list should start with '(ops ... '")
    used = {node.name for node in placeholders}
    names: list[str] = []
    for value, name, span in zip(listed.operands, listed.names, listed.origin.operands, strict=True):
        if not isinstance(value, Record) or value.name != "node":
            raise fault(INVALID_FRAGMENT, span, "Operands list should all be 'node' values, as in `node:$name`")
        if not name:
            raise fault(INVALID_FRAGMENT, span, "Operands list should have names for each operand, as in `node:$name`")
        if name in names:
            raise fault(INVALID_FRAGMENT, span, f"'{name}' was multiply specified in the operands of this fragment")
        if name not in used:
            message = f"'{name}' does not occur in pattern: each operand of a fragment is used as `node:${name}`"
            raise fault(INVALID_FRAGMENT, span, message)
        names.append(name)
    for node in placeholders:
        if node.name not in names:
            message = f"Operands list does not contain an entry for operand '{node.name}'"
            raise fault_at(INVALID_FRAGMENT, node, message, (Label(listed.origin.span, "the operands list"),))
    return names

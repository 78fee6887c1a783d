"""The way of one record from its dags to finished patterns."""

from td_lsp.analysis.faults import Fault, fault
from td_lsp.analysis.records.reading import read_bit, read_dag, read_int, read_list
from td_lsp.analysis.records.record import Record
from td_lsp.base.rules.patterns import INVALID_PATTERN
from td_lsp.isel.patterns.checks.names import name_problems
from td_lsp.isel.patterns.checks.sources import check_pairs, check_root, misplaced_immediate, with_agreed_fixes
from td_lsp.isel.patterns.expanding.modes import misfit, named_modes
from td_lsp.isel.patterns.expanding.variants import variants_of
from td_lsp.isel.patterns.explaining.open_types import open_type_fault
from td_lsp.isel.patterns.inference.propagation import Forest, Inference
from td_lsp.isel.patterns.reading.binding import Bindings
from td_lsp.isel.patterns.reading.context import PatternContext
from td_lsp.isel.patterns.reading.inlining import inline_all
from td_lsp.isel.patterns.reading.instruction_patterns import OwnPattern, own_pattern, with_explicit_transform
from td_lsp.isel.patterns.reading.parsing import Parser, mentions_null_frag
from td_lsp.isel.patterns.trees import kinds
from td_lsp.isel.patterns.trees.conditions import Conditions
from td_lsp.isel.patterns.trees.pattern import PatternOrigin, RecordPatterns, SelectionPattern
from td_lsp.isel.patterns.trees.places import fault_at
from td_lsp.isel.patterns.trees.tree import PatternNode


class Resolution:
    """Keeps the trees as far as they got, so that hover has something to show after a fault too."""

    def __init__(
        self, context: PatternContext, conditions: Conditions, record: Record, is_own: bool, is_logging: bool
    ) -> None:
        self._context = context
        self._conditions = conditions
        self._record = record
        self._is_own = is_own
        self._inference = Inference(context, is_logging, None)
        self._registers: list[Record] = []
        self._result_order: tuple[int, ...] = ()
        self.checked = RecordPatterns()
        self.sources: list[PatternNode] = []
        self.results: list[PatternNode] = []
        self.top: PatternNode | None = None
        """The first tree of an instruction's pattern, with its `set`."""
        self.destinations: list[PatternNode] = []
        """What an instruction's pattern sets, in the order of its results."""

    def run(self) -> None:
        """Raises Fault, or Unexplained where a log is needed."""
        inference = self._inference
        if not (self._read_instruction() if self._is_own else self._read_pat()):
            return
        self.checked.binding_scopes = len(inference.scopes)
        written = self.results[0]
        self.sources = inline_all(self._context, inference, self.sources)
        self.results = inline_all(self._context, inference, self.results)
        self.checked.scopes = tuple(inference.scopes)
        if len(self.results) != 1:
            message = "Cannot use multi-alternative fragments in result pattern: a result must be one tree"
            raise fault_at(INVALID_PATTERN, self._ambiguous_use(written), message)
        if not self._infer(Forest(self.sources), Forest(self.results)):
            self.checked.is_faulty = True  # So that nothing is concluded from its absence.
            return
        clock = inference.clock
        self.results[0] = self._with_explicit_transforms(self.results[0])
        if inference.clock != clock:
            inference.settle(Forest(self.results), None)
        self._finish(self.results[0])

    def _read_instruction(self) -> bool:
        dags = own_pattern(self._record)
        operator = self._context.operator(self._record) if dags else None
        if operator is None or operator.instruction is None:
            return False
        own = OwnPattern(self._context, self._inference, operator.instruction, dags)
        self.sources = [own.source]
        self.top = own.top
        self.destinations = own.outputs
        self.results = [own.result(operator)]
        self._registers = own.registers
        self._result_order = own.result_order
        return True

    def _read_pat(self) -> bool:
        record = self._record
        dag = read_dag(record, "PatternToMatch")
        if mentions_null_frag(dag):
            return False
        self.sources = [Parser(self._context, self._inference, True).tree(dag, record.span)]
        results = read_list(record, "ResultInstrs")
        if not results:
            return False
        parser = Parser(self._context, self._inference, False)
        self.results = [parser.tree(result, record.span) for result in results]
        if len(results) > 1:
            message = "Cannot handle instructions producing instructions with temporaries yet: nest them in one dag"
            raise fault(INVALID_PATTERN, self.results[1].span, message)
        Bindings(self._context, self._inference).add(self.sources[0])
        if record.has("GISelShouldIgnore"):
            read_bit(record, "GISelShouldIgnore")  # Every back end that reads patterns insists on it.
        return True

    def _ambiguous_use(self, result: PatternNode) -> PatternNode:
        fragments = self._context.fragments
        for node in result.preorder():
            record = node.operator.record
            is_use = node.operator.kind == kinds.FRAGMENT
            if is_use and record is not None and len(fragments.resolved(fragments.written(record))) != 1:
                return node
        return result

    def _infer(self, source: Forest, result: Forest) -> bool:
        """Names carry types from the source to the result. Only the roots carry them back.

        Returns false if types are left that a constraint of a fork's own may settle.
        """
        inference = self._inference
        while True:
            is_source_settled = inference.settle(source, source)
            is_result_settled = inference.settle(result, source)
            clock = inference.clock
            root = result.trees[0]
            for tree in source.trees:
                for index in range(min(len(tree.types), len(root.types))):
                    inference.tie(tree, index, root, index, self._context.same_root)
            if inference.clock != clock:
                continue
            if not (is_source_settled and is_result_settled) and _has_unknown_constraint(source.trees):
                return False
            if not is_source_settled:
                raise open_type_fault(self._context, source.trees, "Could not infer all types in pattern")
            if is_result_settled:
                return True
            if not self._context.knows_legal_types or not self._choose_arbitrarily(root):
                raise open_type_fault(self._context, result.trees, "Could not infer all types in pattern result")

    def _choose_arbitrarily(self, node: PatternNode) -> bool:
        """Between two instructions only the register class matters, so the innermost open result takes any type."""
        for child in node.children:
            if self._choose_arbitrarily(child):
                return True
        if node.operator.kind == kinds.INSTRUCTION:
            for index, types in enumerate(node.types):
                if not types.is_settled:
                    first = self._context.space.first_of_each_mode(types)
                    self._inference.change(node, index, first, self._context.arbitrary, None, 0)
                    return True
        return False

    def _with_explicit_transforms(self, node: PatternNode) -> PatternNode:
        above = with_explicit_transform(self._context, node)
        if above is not node:
            self._inference.touch(above)
        for index, child in enumerate(node.children):
            node.children[index] = self._with_explicit_transforms(child)
        return above

    def _finish(self, result: PatternNode) -> None:
        checked, record = self.checked, self._record
        predicates, condition = self._conditions.of(record)
        origin = PatternOrigin(
            record, self._is_own, predicates, condition, read_int(record, "AddedComplexity"), self._registers
        )
        result_names = Forest([result]).names
        dropped = _untyped(result)
        found_before = len(checked.diagnostics)
        for source in self.sources if dropped is None else []:
            untyped = _untyped(source)
            if untyped is not None:
                dropped = untyped
                continue
            warning = misplaced_immediate(source)
            if warning is not None:
                checked.diagnostics.append(warning)
                continue
            problems = name_problems(Forest([source]).names, result_names)
            checked.diagnostics.extend(problems)
            pattern = SelectionPattern(origin, source, result, self._result_order)
            unfit = misfit(pattern)
            dropped = dropped or unfit
            if not problems:
                check_root(source)
                check_pairs(source)
                pattern.variants = variants_of(source, self._context.limits.variants)
                pattern.fits = unfit is None
                pattern.reaches_table = pattern.fits or self._context.traits.matcher_keeps_modes
                self._check_modes(pattern)
                checked.patterns.append(pattern)
        if len(self.sources) > 1:
            checked.diagnostics[found_before:] = with_agreed_fixes(
                checked.diagnostics[found_before:], len(self.sources)
            )
        if not any(pattern.fits for pattern in checked.patterns) and not checked.diagnostics:
            if dropped is not None and _has_unknown_constraint(self.sources):
                checked.is_faulty = True
            else:
                checked.dropped = dropped

    def _check_modes(self, pattern: SelectionPattern) -> None:
        faults = self._context.modes_without_condition
        for mode in named_modes(pattern) if faults and not self._context.traits.matcher_keeps_modes else []:
            if mode in faults:
                raise Fault(faults[mode])


def _has_unknown_constraint(trees: list[PatternNode]) -> bool:
    nodes = [node.operator.sdnode for tree in trees for node in tree.preorder()]
    return any(node is not None and node.has_unknown_constraint for node in nodes)


def _untyped(node: PatternNode) -> PatternNode | None:
    """Returns a node that nothing gave a type. llvm-tblgen drops such a pattern without a word."""
    for types in node.types:
        if types.is_unknown or types.is_empty:
            return node
    for child in node.children:
        found = _untyped(child)
        if found is not None:
            return found
    return None

"""Evaluates both sides of a claim, its result by what the other patterns say of each instruction."""

from dataclasses import dataclass

from td_lsp.analysis.records.record import Record
from td_lsp.isel.meaning.bits import Bits, unknown
from td_lsp.isel.meaning.claims import Argument, Claim, Term
from td_lsp.isel.meaning.samples import samples
from td_lsp.isel.meaning.sources import Inputs, World

Definitions = dict[Record, list[Claim]]
"""The plain claims of each instruction."""


@dataclass(frozen=True)
class Counterexample:
    inputs: Inputs
    byte: int
    expected: Bits
    found: Bits
    witnesses: list[Claim]
    """The claims from which the result's value follows, those of the outermost instruction last."""
    allies: int
    """How many other claims of the outermost instruction agree with the source."""


@dataclass(frozen=True)
class Verdict:
    trials: int = 0
    """On how many inputs both sides were known."""
    counterexample: Counterexample | None = None
    obstacle: str = ""
    """Why there was no trial."""


def try_claim(claim: Claim, definitions: Definitions) -> Verdict:
    """A counterexample stands only if the claim fails whether true is 1 or -1."""
    others = {
        instruction: [each for each in claims if each.pattern is not claim.pattern and each.holds_with(claim)]
        for instruction, claims in definitions.items()
    }
    root = claim.result.instruction
    if root is not None and not others[root]:
        return Verdict(obstacle=_undefined(root))
    verdict = _Trials(claim, others, 1).run()
    if verdict.counterexample is not None:
        opposite = _Trials(claim, others, -1).run()
        if opposite.trials and opposite.counterexample is None:
            return opposite
    if verdict.trials:
        return verdict
    undefined = [instruction for instruction, claims in others.items() if not claims]
    return Verdict(obstacle=_undefined(undefined[0]) if undefined else "no other pattern covers these operands")


def _undefined(instruction: Record) -> str:
    return f"no other pattern says what `{instruction.label}` computes"


class _Trials:
    def __init__(self, claim: Claim, definitions: Definitions, truth: int) -> None:
        self._claim = claim
        self._definitions = definitions
        self._truth = truth
        self._witnesses: list[Claim] = []

    def run(self) -> Verdict:
        claim, trials = self._claim, 0
        for inputs, byte in samples(claim):
            world = World(self._truth, byte)
            expected = claim.expected(inputs, world)
            self._witnesses = []
            opinions = self._opinions(claim.result, inputs, world) if expected.known else []
            known = [opinion for opinion in opinions if opinion[1].known & expected.known]
            trials += bool(known)
            against = [opinion for opinion in known if opinion[1].differs(expected)]
            # Where the plain patterns disagree with each other, they are at fault, and this one may be right.
            if against and (claim.defined is not None or len(against) == len(known)):
                witnesses = self._witnesses + [each for each, _ in against if each is not None]
                found = Counterexample(inputs, byte, expected, against[0][1], witnesses, len(known) - len(against))
                return Verdict(trials, found)
        return Verdict(trials)

    def _opinions(self, term: Term, inputs: Inputs, world: World) -> list[tuple[Claim | None, Bits]]:
        """Returns the term's value, according to each claim that speaks of it."""
        if term.instruction is None:
            return [(None, self._argument(term, inputs, world).bits)]
        arguments = [self._argument(operand, inputs, world) for operand in term.operands]
        opinions: list[tuple[Claim | None, Bits]] = []
        for claim in self._definitions[term.instruction]:
            if claim.result.width == term.width and len(claim.result.operands) == len(arguments):
                bits = claim.apply(arguments, world)
                if bits is not None and bits.known:
                    opinions.append((claim, bits))
        return opinions

    def _argument(self, term: Term, inputs: Inputs, world: World) -> Argument:
        if term.instruction is not None:
            return Argument(term, self._agreed(self._opinions(term, inputs, world), term.width))
        if term.transform is not None:
            before = self._argument(term.operands[0], inputs, world).bits
            return Argument(term, term.transformed(before), before)
        if term.input is not None:
            return Argument(term, inputs[term.input.name])
        return Argument(term, term.constant or unknown(term.width))

    def _agreed(self, opinions: list[tuple[Claim | None, Bits]], width: int) -> Bits:
        agreed = unknown(width)
        for claim, bits in opinions:
            if bits.differs(agreed):
                return unknown(width)
            if claim is not None and bits.known & ~agreed.known:
                agreed = Bits(agreed.value | bits.value, agreed.known | bits.known, width)
                self._witnesses.append(claim)
        return agreed

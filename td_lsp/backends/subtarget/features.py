"""The tables that `-mattr` and `-mcpu` are looked up in."""

from collections.abc import Iterator
from contextlib import suppress
from typing import ClassVar, Final

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_string
from td_lsp.analysis.records.record import Record
from td_lsp.backends.shared.scheduling.processors import DUPLICATE_PROCESSOR
from td_lsp.backends.shared.scheduling.repeats import repeated, repeats
from td_lsp.base.diagnostics import Diagnostic, Rule, Severity
from td_lsp.base.rules.language import UNDEFINED_NAME
from td_lsp.base.spelling import did_you_mean, one_slip_away
from td_lsp.checks.protocol import KITE, Check
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import rejection

DUPLICATE_FEATURE: Final = Rule(
    "duplicate-feature",
    Severity.ERROR,
    "Two features have one name for `-mattr`.",
    faulty=KITE + 'def FeatureDiv : SubtargetFeature<"mul", "HasDiv", "true", "Divider">;',
    fixed=KITE + 'def FeatureDiv : SubtargetFeature<"div", "HasDiv", "true", "Divider">;',
)
_MANY: Final = ' in\ndef Erratum#number : SubtargetFeature<"erratum"#number, "HasErratum"#number, "true", "A flaw">;'
TOO_MANY_FEATURES: Final = Rule(
    "too-many-features",
    Severity.ERROR,
    "A target has more features than a FeatureBitset holds.",
    "The limit is one less than `MAX_SUBTARGET_FEATURES` of that release.",
    faulty=KITE + "foreach number = 1...400" + _MANY,
    fixed=KITE + "foreach number = 1...40" + _MANY,
)


class FeaturesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("SubtargetFeature", "Processor")
    rules: ClassVar[tuple[Rule, ...]] = (DUPLICATE_FEATURE, TOO_MANY_FEATURES)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if record.derives("Processor"):
            read_fields(record, "Features TuneFeatures")
        else:
            read_fields(record, "Name FieldName Value")
            if read_string(record, "Name"):
                read_fields(record, "Desc Implies")
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        traits = self.target.release.subtarget
        features = self.program.derived("SubtargetFeature")
        if traits.rejects_repeated_features:
            yield repeats(DUPLICATE_FEATURE, features, _name_taken)
        most = traits.feature_bits - 1
        if len(features) > most:
            message = f"Too many subtarget features: {len(features)}, where MAX_SUBTARGET_FEATURES allows {most}"
            yield [rejection(TOO_MANY_FEATURES, features[most], features[most].span, message).diagnostic]


class ProcessorAliasesCheck(Check):
    subjects: ClassVar[tuple[str, ...]] = ("ProcessorAlias",)

    def check_record(self, record: Record) -> list[Diagnostic]:
        if self.target.release.subtarget.has_processor_aliases:
            read_fields(record, "Name Alias")
        return []

    def check_whole(self) -> Iterator[list[Diagnostic]]:
        if not self.target.release.subtarget.has_processor_aliases:
            return
        aliases = self.program.derived("ProcessorAlias")
        yield repeats(DUPLICATE_PROCESSOR, aliases, _alias_taken)
        processors: dict[str, Record] = {}
        for processor in self.program.derived("Processor"):
            with suppress(Fault):  # Its own check reports it.
                processors[read_string(processor, "Name")] = processor
        for alias in aliases:
            with suppress(Fault):
                yield self._check_alias(alias, processors)

    def _check_alias(self, alias: Record, processors: dict[str, Record]) -> list[Diagnostic]:
        name, meant = read_string(alias, "Name"), read_string(alias, "Alias")
        if name in processors:
            first, later = sorted([alias, processors[name]], key=Record.order)
            return [repeated(DUPLICATE_PROCESSOR, later, first, f"Alias '{name}' duplicates an existing Processor")]
        if meant in processors or self.program.may_have_lost("Processor"):
            return []
        notes = did_you_mean(one_slip_away(meant, processors.__contains__))
        message = f"Alias '{name}' references a non-existent Processor '{meant}'"
        return [rejection(UNDEFINED_NAME, alias, alias.span, message, notes=notes).diagnostic]


def _name_taken(feature: Record) -> str:
    name = read_string(feature, "Name")
    return f"Feature `{name}` is already defined" if name else ""


def _alias_taken(alias: Record) -> str:
    return f"Alias '{read_string(alias, 'Name')}' duplicates an existing alias"

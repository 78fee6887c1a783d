"""A model's table of resources, into which its groups, Supers and writes must all point."""

from contextlib import suppress

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Diagnostic, Label
from td_lsp.machine.fields import read_fields
from td_lsp.machine.rejection import problems_of, rejection
from td_lsp.machine.scheduling.costs import Costs
from td_lsp.machine.scheduling.resources import Resources
from td_lsp.machine.scheduling.rules import INVALID_PROC_RESOURCE
from td_lsp.machine.target import Target


class ResourceTable:
    def __init__(self, target: Target, costs: Costs, adopted: list[Record]) -> None:
        """`adopted` are the SchedWriteRes defs that it takes on from other models."""
        self._resources = target.model(Resources)
        self._resolves_kinds = target.release.subtarget.resolves_super_kinds
        self._model = costs.model
        self._members = dict.fromkeys(self._resources.declared(costs.model.key))
        for write in adopted:
            with suppress(Fault):  # The check of usage reports it.
                self._members.update(dict.fromkeys(self._resources.taken_by(write, costs.model.record)))

    def include(self, resources: list[Record]) -> None:
        self._members.update(dict.fromkeys(resources))

    def problems(self) -> list[Diagnostic]:
        return [problem for member in self._members for problem in problems_of(self._check_member, member)]

    def without_writes(self) -> list[Diagnostic]:
        """Returns the fault of a model that has no use for its resources."""
        if not self._members:
            return []
        record = self._model.record
        message = f"SchedMachineModel defines ProcResources without defining WriteRes or SchedWriteRes: {record.label}"
        labels = (Label(next(iter(self._members)).span, "it has this resource"),)
        return [rejection(INVALID_PROC_RESOURCE, record, record.span, message, labels).diagnostic]

    def check_write(self, write: Record) -> None:
        for resource in read_records(write, "ProcResources"):
            self._require(resource, write)
            chain = [resource]
            while (above := read_optional_record(chain[-1], "Super")) is not None:
                if above in chain:
                    raise _fault(above, f"'{above.label}' is its own Super, which llvm-tblgen follows without end")
                if not above.derives("ProcResourceUnits"):
                    raise _bad_super(chain[-1], above)
                chain.append(above)

    def _check_member(self, member: Record) -> None:
        read_fields(member, "BufferSize NumUnits")
        if member.derives("ProcResGroup"):
            for part in read_records(member, "Resources"):
                if part.get("NumUnits") != 0:
                    self._require(part, member)
        above = read_optional_record(member, "Super")
        if above is not None:
            if not above.derives("ProcResourceUnits") and not self._resolves_kinds:
                raise _bad_super(member, above)
            self._require(self._resources.resolve(above, self._model.record, member), member)

    def _require(self, resource: Record, user: Record) -> None:
        if resource not in self._members:
            start = f"ProcResource def is not included in the ProcResources list for {self._model.name}"
            owner = read_optional_record(resource, "SchedModel")
            reason = "is no ProcResource or group of it" if owner is None else f"belongs to {owner.label}"
            labels = (Label(resource.span, "it is defined here"),)
            raise rejection(INVALID_PROC_RESOURCE, user, user.span, f"{start}: '{resource.label}' {reason}", labels)


def plain_resources(target: Target, key: Record) -> set[Record]:
    """Returns a model's own resources that have no Super."""
    declared = target.model(Resources).declared(key)
    return {each for each in declared if not each.has("Super") or not isinstance(each.get("Super"), Record)}


def _bad_super(resource: Record, above: Record) -> Fault:
    return _fault(resource, f"The Super of '{resource.label}' must be a ProcResource, and '{above.label}' is none")


def _fault(resource: Record, message: str) -> Fault:
    return rejection(INVALID_PROC_RESOURCE, resource, resource.span, message)

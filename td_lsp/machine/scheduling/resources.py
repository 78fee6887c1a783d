"""The processor resources of one model, and which of them a write takes."""

from td_lsp.analysis.faults import Fault
from td_lsp.analysis.records.reading import read_ints, read_optional_record, read_records
from td_lsp.analysis.records.record import Record
from td_lsp.base.diagnostics import Label
from td_lsp.machine.rejection import rejection
from td_lsp.machine.scheduling.definitions import Definitions
from td_lsp.machine.scheduling.models import model_key
from td_lsp.machine.scheduling.rules import INVALID_PROC_RESOURCE
from td_lsp.machine.target import Target


class Occupation:
    """A write holds a resource from cycle `acquire` until cycle `release`."""

    __slots__ = ("acquire", "release", "resource")

    def __init__(self, resource: Record, acquire: int, release: int) -> None:
        self.resource = resource
        self.acquire = acquire
        self.release = release


class Resources:
    def __init__(self, target: Target) -> None:
        self._definitions = target.model(Definitions)

    def declared(self, key: Record) -> list[Record]:
        return self._definitions.units.get().of(key) + self._definitions.groups.get().of(key)

    def taken_by(self, write_res: Record, model: Record) -> list[Record]:
        """Returns the units and groups that a WriteRes or SchedWriteRes brings into a SchedMachineModel."""
        kinds = read_records(write_res, "ProcResources")
        return [resource for kind in kinds for resource in self.chain(kind, model, write_res)]

    def chain(self, kind: Record, model: Record, user: Record) -> list[Record]:
        """Returns the units or group that a ProcResourceKind stands for, and then each Super."""
        chain: list[Record] = []
        current: Record | None = kind
        while current is not None:
            user = self.resolve(current, model, user)
            if user in chain:
                break
            chain.append(user)
            current = read_optional_record(user, "Super")
        return chain

    def resolve(self, kind: Record, model: Record, user: Record) -> Record:
        if kind.derives("ProcResourceUnits") or (kind.derives("ProcResGroup") and model_key(kind) is model):
            return kind
        units = self._definitions.units.get()
        for homeless in units.topics(None).get(kind, []):
            model_key(homeless)
        found = units.topics(model).get(kind, [])
        if len(found) == 1:
            return found[0]
        start = "Multiple ProcessorResourceUnits" if found else "No ProcessorResources"
        message = f"{start} associated with {kind.label} in {model.label}"
        labels = tuple([Label(each.span, "it is defined here") for each in found or [kind]])
        raise rejection(INVALID_PROC_RESOURCE, user, user.span, message, labels)


def occupations(write_res: Record) -> list[Occupation]:
    """Returns those that a WriteRes or SchedWriteRes lists. The groups and Supers of a resource are held with it."""
    resources = read_records(write_res, "ProcResources")
    is_renamed = write_res.has("ReleaseAtCycles")
    release_field = "ReleaseAtCycles" if is_renamed else "ResourceCycles"
    acquire_field = "AcquireAtCycles" if is_renamed else "StartAtCycles"
    releases = _cycles(write_res, release_field, len(resources), 1)
    acquires = _cycles(write_res, acquire_field, len(resources), 0)
    found = [Occupation(resource, acquires[index], releases[index]) for index, resource in enumerate(resources)]
    for each in found:
        if each.acquire > each.release:
            message = (
                f"Inconsistent resource cycles: {acquire_field} <= {release_field} must hold, "
                f"but {each.resource.label} is acquired at {each.acquire} and released at {each.release}"
            )
            raise _bad_cycles(write_res, acquire_field if each.acquire else release_field, message)
        if each.acquire < 0:
            raise _bad_cycles(write_res, acquire_field, f"Invalid value: {acquire_field} must be non-negative")
    return found


def _cycles(write_res: Record, field: str, count: int, default: int) -> list[int]:
    cycles = read_ints(write_res, field)
    if cycles and len(cycles) != count:
        message = f"Inconsistent resource cycles: size({field}) != size(ProcResources): {len(cycles)} vs {count}"
        raise _bad_cycles(write_res, field, message)
    return cycles or [default] * count


def _bad_cycles(write_res: Record, field: str, message: str) -> Fault:
    return rejection(INVALID_PROC_RESOURCE, write_res, write_res.span_of(field), message)

"""Answers the methods of LLVM's load, store and atomic nodes."""

from typing import Final

from td_lsp.isel.debugger.conditions.value_types import TypeObject, type_object
from td_lsp.isel.debugger.cxx.integers import UINT64, UNSIGNED, boolean
from td_lsp.isel.debugger.cxx.values import Object, Symbol
from td_lsp.isel.debugger.dag import UNKNOWN_TYPE, DagNode, Value
from td_lsp.isel.debugger.logs.memory import Access, access_of
from td_lsp.isel.debugger.opcodes import opcode_key

_LOADS: Final = ("load", "mload", "mgather", "atomicload")
_STORES: Final = ("store", "mstore", "mscatter")
_EXTENSIONS: Final = {"": "NON_EXTLOAD", "anyext": "EXTLOAD", "sext": "SEXTLOAD", "zext": "ZEXTLOAD"}
_WORDS: Final = {
    "isVolatile": "volatile",
    "isNonTemporal": "non-temporal",
    "isDereferenceable": "dereferenceable",
    "isInvariant": "invariant",
    "readMem": "load",
    "writeMem": "store",
}
_TRAITS: Final = {
    "isExpandingLoad": "expanding",
    "isCompressingStore": "compressing",
    "isIndexSigned": "signed",
    "isIndexScaled": "scaled",
}
# Weakest first.
_ORDERINGS: Final = {
    "": "NotAtomic",
    "unordered": "Unordered",
    "monotonic": "Monotonic",
    "acquire": "Acquire",
    "release": "Release",
    "acq_rel": "AcquireRelease",
    "seq_cst": "SequentiallyConsistent",
}


def memory_fact(node: DagNode, method: str) -> Object | None:
    access = access_of(node)
    facts = _operand_facts(access) if access.words is not None else {}
    if node.opcode in _LOADS + _STORES:
        facts |= _transfer_facts(access)
    if facts:
        facts["getMemoryVT"] = _memory_type(node, access)
    return facts.get(method)


def _operand_facts(access: Access) -> dict[str, Object | None]:
    words, orderings = access.words or frozenset(), access.orderings or ("",)
    is_mixed = set(orderings) == {"acquire", "release"}
    merged = "acq_rel" if is_mixed else max(orderings, key=list(_ORDERINGS).index)
    return {
        **{method: boolean(word in words) for method, word in _WORDS.items()},
        "isAtomic": boolean(merged != ""),
        "isSimple": boolean(merged == "" and "volatile" not in words),
        "isUnordered": boolean(merged in ("", "unordered") and "volatile" not in words),
        "getSuccessOrdering": Symbol(f"AtomicOrdering::{_ORDERINGS[orderings[0]]}"),
        "getMergedOrdering": Symbol(f"AtomicOrdering::{_ORDERINGS[merged]}"),
        "getAlign": UINT64.of(access.alignment) if access.alignment else None,
        "getAddressSpace": UNSIGNED.of(access.address_space or 0),
    }


def _transfer_facts(access: Access) -> dict[str, Object | None]:
    extension = _EXTENSIONS.get(access.conversion)
    return {
        **{method: boolean(trait in access.traits) for method, trait in _TRAITS.items()},
        "getExtensionType": Symbol(opcode_key(extension)) if extension else None,
        "isTruncatingStore": boolean(access.conversion == "trunc"),
        "getAddressingMode": Symbol(access.indexing.replace("-", "") or "unindexed"),
        "isIndexed": boolean(access.indexing != ""),
        "isUnindexed": boolean(access.indexing == ""),
    }


def _memory_type(node: DagNode, access: Access) -> TypeObject | None:
    if access.converted_type:
        return type_object(access.converted_type)
    is_store = node.opcode in (*_STORES, "atomicstore")
    moved = type_object((node.operands[1] if is_store and len(node.operands) > 1 else Value(node)).type)
    if not node.opcode.startswith("atomic"):
        return moved if node.opcode in _LOADS + _STORES else TypeObject(UNKNOWN_TYPE, access.bits)
    # An atomic's value may have been promoted, and nothing but the size tells.
    if moved is None or moved.bits == access.bits:
        return moved
    is_integer = moved.name.startswith("i") and access.bits
    return TypeObject(f"i{access.bits}" if is_integer else UNKNOWN_TYPE, access.bits)

"""All back ends."""

from typing import Final

from td_lsp.backends.asm_matcher.backend import ASM_MATCHER
from td_lsp.backends.asm_writer import ASM_WRITER
from td_lsp.backends.callingconv import CALLING_CONVENTIONS
from td_lsp.backends.compress_inst_emitter.backend import COMPRESS_INST_EMITTER
from td_lsp.backends.dag_isel import DAG_ISEL
from td_lsp.backends.disassembler.backend import DISASSEMBLER
from td_lsp.backends.emitter import EMITTER
from td_lsp.backends.exegesis import EXEGESIS
from td_lsp.backends.fast_isel.backend import FAST_ISEL
from td_lsp.backends.global_isel import GLOBAL_ISEL
from td_lsp.backends.global_isel_combiner.backend import GLOBAL_ISEL_COMBINER, MATCH_TABLE_COMBINER
from td_lsp.backends.instr_info.backend import INSTR_INFO
from td_lsp.backends.intrinsic_enums import INTRINSIC_ENUMS
from td_lsp.backends.intrinsic_impl import INTRINSIC_IMPL
from td_lsp.backends.macro_fusion_pred import MACRO_FUSION_PRED
from td_lsp.backends.pseudo_lowering import PSEUDO_LOWERING
from td_lsp.backends.register_bank import REGISTER_BANK
from td_lsp.backends.register_info.backend import REGISTER_INFO
from td_lsp.backends.sd_node_info import SD_NODE_INFO
from td_lsp.backends.searchable_tables.backend import SEARCHABLE_TABLES
from td_lsp.backends.subtarget.backend import SUBTARGET
from td_lsp.checks.protocol import Backend

BACKENDS: Final[list[Backend]] = [
    DAG_ISEL,
    REGISTER_INFO,
    REGISTER_BANK,
    CALLING_CONVENTIONS,
    SEARCHABLE_TABLES,
    SD_NODE_INFO,
    FAST_ISEL,
    GLOBAL_ISEL_COMBINER,
    MATCH_TABLE_COMBINER,
    INTRINSIC_ENUMS,
    INTRINSIC_IMPL,
    SUBTARGET,
    GLOBAL_ISEL,
    INSTR_INFO,
    EMITTER,
    DISASSEMBLER,
    ASM_WRITER,
    ASM_MATCHER,
    PSEUDO_LOWERING,
    COMPRESS_INST_EMITTER,
    MACRO_FUSION_PRED,
    EXEGESIS,
]

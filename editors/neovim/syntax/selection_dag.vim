if exists("b:current_syntax")
  finish
endif

syntax match selectionDagNode /\<\%(t\d\+\|0x\x\+\)\>/
syntax match selectionDagType /\<\%(\%(\%(nxv\|v\)\d\+\)\=\%(i\|f\|bf\)\d\+\|ch\|glue\)\>/
syntax match selectionDagFailure /Cannot select\|Match failed/
syntax match selectionDagSource /\f\+\.td:\d\+/

highlight default link selectionDagNode Identifier
highlight default link selectionDagType Type
highlight default link selectionDagFailure ErrorMsg
highlight default link selectionDagSource Underlined

let b:current_syntax = "selection_dag"

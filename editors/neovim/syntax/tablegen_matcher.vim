if exists("b:current_syntax")
  finish
endif

runtime! syntax/cpp.vim
syntax match tablegenMatcherOpcode /\<OP\%(C\|FL\)_\w\+/
highlight default link tablegenMatcherOpcode Function

let b:current_syntax = "tablegen_matcher"

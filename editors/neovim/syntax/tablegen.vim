if exists("b:current_syntax")
  finish
endif

syntax include @tablegenCpp syntax/cpp.vim
unlet! b:current_syntax

syntax keyword tablegenDeclaration class multiclass def defm defset deftype defvar field
syntax keyword tablegenKeyword assert dump else foreach if in let then
syntax keyword tablegenInclude include
syntax keyword tablegenType bit bits code dag int list string
syntax keyword tablegenConstant true false NAME

syntax match tablegenKeyword /\<\%(append\|prepend\)\ze\s\+\w\+\s*=/
syntax match tablegenClass /\<\w\+\ze</
syntax match tablegenNumber /\<\%(0x\x\+\|0b[01]\+\|\d\+\)\>/
syntax match tablegenOperator /!\l[a-z0-9]*\>/
syntax match tablegenName /\$\w\+/
syntax match tablegenDirective /^\s*#\%(ifdef\|ifndef\|define\|else\|endif\)\>/

syntax region tablegenString start=/"/ skip=/\\./ end=/"/ oneline
syntax region tablegenCode matchgroup=Delimiter start=/\[{/ end=/}\]/ keepend contains=@tablegenCpp
syntax match tablegenLineComment "//.*" contains=@Spell
syntax region tablegenBlockComment start="/\*" end="\*/" contains=tablegenBlockComment,@Spell

syntax sync clear
syntax sync minlines=300

highlight default link tablegenDeclaration Structure
highlight default link tablegenKeyword Keyword
highlight default link tablegenInclude Include
highlight default link tablegenType Type
highlight default link tablegenClass Type
highlight default link tablegenConstant Constant
highlight default link tablegenNumber Number
highlight default link tablegenOperator Function
highlight default link tablegenName Identifier
highlight default link tablegenDirective PreProc
highlight default link tablegenString String
highlight default link tablegenLineComment Comment
highlight default link tablegenBlockComment Comment

let b:current_syntax = "tablegen"

" Printed records read as TableGen, but have a filetype of their own so that no server attaches to them.
runtime! syntax/tablegen.vim

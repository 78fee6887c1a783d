if vim.b.did_ftplugin then
  return
end
vim.b.did_ftplugin = true

vim.bo.commentstring = "// %s"
vim.bo.comments = "s1:/*,mb:*,ex:*/,:///,://"
vim.bo.include = [[^\s*include\s]]
vim.bo.suffixesadd = ".td"
vim.opt_local.matchpairs:append("<:>")

vim.b.undo_ftplugin = "setlocal commentstring< comments< include< suffixesadd< matchpairs<"

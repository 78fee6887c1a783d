local td_lsp = require("td_lsp")

---@type vim.lsp.Config
return {
  cmd = { td_lsp.executable(), "--stdio" },
  filetypes = { "tablegen" },
  root_markers = { "td-lsp.toml", "tablegen_compile_commands.yml", ".git" },
  capabilities = { experimental = { tdLspStatus = true } },
  handlers = { ["td-lsp/status"] = td_lsp.on_status, ["td-lsp/refresh"] = require("td_lsp.view").refresh },
  commands = require("td_lsp.commands").lenses,
}

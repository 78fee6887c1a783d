-- Finds the server, and keeps the status of each buffer.
local M = {}

--- Returns `td-lsp` on PATH, or else the one that `make run` installed in this checkout.
---@return string
function M.executable()
  local this_file = vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))
  local in_checkout = vim.fs.normalize(this_file .. "/../../../../../.venv/bin/td-lsp")
  if vim.fn.executable("td-lsp") == 0 and vim.fn.executable(in_checkout) == 1 then
    return in_checkout
  end
  return "td-lsp"
end

function M.on_status(_, status)
  local buffer = vim.uri_to_bufnr(status.uri)
  vim.b[buffer].td_lsp_status = status
  vim.cmd.redrawstatus({ bang = true })
end

--- Returns the current buffer's root, LLVM release and any running work, for a status line.
---@return string
function M.status()
  local status = vim.b.td_lsp_status
  if not status then
    return ""
  end
  local work = status.state == "idle" and "" or (" (%s)"):format(status.state)
  return ("%s, LLVM %d%s"):format(vim.fs.basename(status.root), status.release, work)
end

return M

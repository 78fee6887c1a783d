-- Finds the server, and keeps the status of each buffer.
local M = {}

--- Returns `td-lsp` on PATH, or else the one that `make run` installed in this checkout.
---@return string
function M.executable()
  local this_file = vim.fs.abspath(debug.getinfo(1, "S").source:sub(2))
  local in_venv = vim.fn.has("win32") == 1 and "Scripts/td-lsp.exe" or "bin/td-lsp"
  local in_checkout = vim.fs.normalize(this_file .. "/../../../../../.venv/" .. in_venv)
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

--- Names the headers if they are the machine's, or not of the release whose rules apply.
local function unusual_headers(status)
  local headers = type(status.headers) == "table" and status.headers or {}
  local release = type(headers.release) == "number" and headers.release or nil
  if not headers.installed and (release or status.release) == status.release then
    return ""
  end
  return (", %sheaders of %s"):format(headers.installed and "installed " or "", release or "an unknown release")
end

--- Returns the current buffer's root, LLVM release, unusual headers, warnings and running work, for a status line.
---@return string
function M.status()
  local status = vim.b.td_lsp_status
  if not status then
    return ""
  end
  local work = status.state == "idle" and "" or (" (%s)"):format(status.state)
  local count = #status.warnings
  local warnings = count == 0 and "" or (", %d warning%s"):format(count, count == 1 and "" or "s")
  local root = vim.fs.basename(status.root)
  return ("%s, LLVM %d%s%s%s"):format(root, status.release, unusual_headers(status), warnings, work)
end

return M

-- Gets the llc log that a command is about.
local server = require("td_lsp.server")

local M = {}

local LOG_LINES = { "Cannot select:", "Cannot yet select:", "%x: [%w,]+ = ", "index t?o? ?%d", "Continuing at %d" }

local function looks_like_log(text)
  return vim.iter(LOG_LINES):any(function(pattern)
    return text:find(pattern) ~= nil
  end)
end

local function text_of(buffer, first, last)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, first or 0, last or -1, true), "\n")
end

local function may_be_log(buffer)
  return vim.bo[buffer].filetype ~= "tablegen" and not vim.b[buffer].td_lsp_links
end

local function read(name)
  local file, failure = io.open(vim.fs.normalize(name), "rb")
  local log = file and file:read("*a")
  if file then
    file:close()
  end
  return log or server.complain(failure or ("cannot read " .. name))
end

--- Returns the file that the command names, or its range, or the current buffer, or a log on screen, or the clipboard.
---@return string?
function M.chosen(options)
  if options.args ~= "" then
    return read(options.args)
  end
  local range = options.range > 0 and text_of(0, options.line1 - 1, options.line2) or ""
  if looks_like_log(range) then
    -- What follows a failure says which target and features it had.
    local rest = text_of(0, options.line2)
    local run = not range:find("Program arguments:", 1, true) and rest:match("Program arguments:[^\n]*")
    return run and range .. "\nStack dump:\n" .. run or range
  end
  if may_be_log(0) then
    return text_of(0)
  end
  for _, buffer in ipairs(vim.fn.tabpagebuflist()) do
    if may_be_log(buffer) and looks_like_log(text_of(buffer)) then
      return text_of(buffer)
    end
  end
  return vim.fn.getreg(vim.fn.has("clipboard") == 1 and "+" or '"')
end

return M

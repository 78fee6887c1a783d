-- Shows a report of the server beside its source, with its lines linked back.
local server = require("td_lsp.server")

local M = {}

local PAUSE_MILLISECONDS = 250
local ANCHORS = vim.api.nvim_create_namespace("td_lsp.view")
local SOURCES_CHANGED = "TdLspRefresh"

---@class td_lsp.Question
---@field source integer the buffer that is asked about
---@field command string
---@field argument table
---@field filetype string
---@field cursor? [integer, integer] the row and byte column, from 0, that become the argument's `position`
---@field follows_edits? boolean

--- Marks the lines that a view's links lead to, so that they move with edits. A file is marked once it is loaded.
local function mark_targets(buffer, links)
  local marks = vim.api.nvim_create_namespace("td_lsp.links." .. buffer)
  local function mark(target)
    vim.api.nvim_buf_clear_namespace(target, marks, 0, -1)
    local uri, last = vim.uri_from_bufnr(target), vim.api.nvim_buf_line_count(target) - 1
    for index, link in ipairs(links) do
      if link.location.uri == uri then
        vim.api.nvim_buf_set_extmark(target, marks, math.min(link.location.range.start.line, last), 0, { id = index })
      end
    end
  end
  for _, loaded in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    mark(loaded.bufnr)
  end
  vim.api.nvim_create_autocmd("BufReadPost", {
    group = vim.api.nvim_create_augroup("td_lsp.links." .. buffer, {}),
    pattern = "*.td",
    callback = function(event)
      mark(event.buf)
      return not vim.api.nvim_buf_is_valid(buffer)
    end,
  })
end

local function fill(buffer, report)
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, vim.split(report.text:gsub("\n$", ""), "\r?\n"))
  vim.bo[buffer].modifiable = false
  vim.b[buffer].td_lsp_links = report.links
  mark_targets(buffer, report.links)
end

--- Returns the buffer of this question, in a window of the current tab page.
local function open(question)
  local name = ("td-lsp://%s/%d"):format(question.command, question.source)
  local buffer = vim.fn.bufadd(name)
  vim.bo[buffer].buftype = "nofile"
  vim.bo[buffer].bufhidden = "wipe"
  vim.bo[buffer].swapfile = false
  vim.bo[buffer].modeline = false
  vim.fn.bufload(buffer)
  vim.bo[buffer].filetype = question.filetype
  if vim.fn.bufwinid(buffer) == -1 then
    vim.wo[vim.api.nvim_open_win(buffer, false, { split = "right" })][0].wrap = false
  end
  return buffer
end

local function go_to_source(source)
  local line = vim.fn.line(".") - 1
  local marks = vim.api.nvim_create_namespace("td_lsp.links." .. vim.api.nvim_get_current_buf())
  local narrowest, mark
  for index, link in ipairs(vim.b.td_lsp_links) do
    local covers = link.line <= line and line <= link.endLine
    if covers and (not narrowest or link.endLine - link.line < narrowest.endLine - narrowest.line) then
      narrowest, mark = link, index
    end
  end
  if narrowest then
    local target = vim.uri_to_bufnr(narrowest.location.uri)
    vim.fn.win_gotoid(vim.fn.bufwinid(source))
    vim.cmd("normal! m'")
    vim.bo[target].buflisted = true
    vim.api.nvim_win_set_buf(0, target)
    local row = vim.api.nvim_buf_get_extmark_by_id(target, marks, mark, {})[1]
    vim.fn.cursor((row or narrowest.location.range.start.line) + 1, 1)
  end
end

local function explain_opcode(source)
  server.ask(source, "explainOpcode", { word = vim.fn.expand("<cword>") }, function(help)
    if help then
      vim.lsp.util.open_floating_preview(vim.split(help.markdown, "\n"), "markdown", { focus_id = "td_lsp" })
    end
  end)
end

local function ask(question, cursor, on_result, on_error)
  local argument = vim.deepcopy(question.argument)
  local client = server.client_of(question.source)
  if cursor and client then
    local row, column = unpack(cursor)
    local text = vim.api.nvim_buf_get_lines(question.source, row, row + 1, false)[1] or ""
    argument.position = { line = row, character = vim.str_utfindex(text, client.offset_encoding, column, false) }
  end
  server.ask(question.source, question.command, argument, on_result, on_error)
end

local function follow_edits(buffer, question)
  local source, cursor = question.source, question.cursor
  if cursor then
    -- A mark past the end of the line would follow a line break that is typed there.
    local text = vim.api.nvim_buf_get_lines(source, cursor[1], cursor[1] + 1, false)[1] or ""
    cursor = { cursor[1], math.min(cursor[2], (text:find("%S%s*$") or 1) - 1) }
  end
  -- The mark has the view's number, so asking again moves it.
  local mark = cursor
    and vim.api.nvim_buf_set_extmark(source, ANCHORS, cursor[1], cursor[2], { id = buffer, strict = false })
  local edits = 0

  local function refresh(edit)
    local function is_wanted()
      return edit == edits and vim.api.nvim_buf_is_valid(buffer) and vim.api.nvim_buf_is_loaded(source)
    end
    local function update(report)
      if is_wanted() then
        fill(buffer, report)
      end
    end
    if is_wanted() then
      ask(question, mark and vim.api.nvim_buf_get_extmark_by_id(source, ANCHORS, mark, {}), update, function(message)
        update({ text = "// " .. message, links = {} })
      end)
    end
  end

  local function refresh_soon()
    edits = edits + 1
    local edit = edits
    vim.defer_fn(function()
      refresh(edit)
    end, PAUSE_MILLISECONDS)
    -- Returning true deletes the autocommand.
    return not vim.api.nvim_buf_is_valid(buffer)
  end

  local group = vim.api.nvim_create_augroup("td_lsp.view." .. buffer, {})
  local edit_events = { "TextChanged", "TextChangedI", "BufWritePost" }
  vim.api.nvim_create_autocmd(edit_events, { group = group, pattern = "*.td", callback = refresh_soon })
  vim.api.nvim_create_autocmd("User", { group = group, pattern = SOURCES_CHANGED, callback = refresh_soon })
end

--- The server has seen a change that was not typed here, such as one on disk.
function M.refresh()
  vim.api.nvim_exec_autocmds("User", { pattern = SOURCES_CHANGED, modeline = false })
end

---@param question td_lsp.Question
function M.show(question)
  ask(question, question.cursor, function(report)
    local buffer = open(question)
    fill(buffer, report)
    for _, warning in ipairs(report.warnings or {}) do
      vim.notify("td-lsp: " .. warning, vim.log.levels.WARN)
    end
    local function map(key, action, description)
      vim.keymap.set("n", key, function()
        action(question.source)
      end, { buffer = buffer, desc = description })
    end
    map("<CR>", go_to_source, "Go to the source of this line")
    map("K", explain_opcode, "Explain this OPC_* name")
    vim.keymap.set("n", "q", "<C-w>c", { buffer = buffer, desc = "Close this view" })
    if question.follows_edits then
      follow_edits(buffer, question)
    end
  end)
end

return M

-- What the :Td commands and the code lenses do.
local server = require("td_lsp.server")
local view = require("td_lsp.view")

local M = { lenses = {} }

local LIVE_FILETYPES = {
  previewMatcher = "tablegen_matcher",
  matcherChanges = "diff",
  showRecords = "tablegen_records",
  skippedPatterns = "text",
}

--- Returns the current buffer or, from a log or a view, the `.td` buffer that was used last.
local function source_buffer()
  local current = vim.api.nvim_get_current_buf()
  if server.client_of(current) then
    return current
  end
  local sources = vim.tbl_filter(function(buffer)
    return server.client_of(buffer.bufnr) ~= nil
  end, vim.fn.getbufinfo({ bufloaded = 1 }))
  table.sort(sources, function(left, right)
    return left.lastused > right.lastused
  end)
  return sources[1] and sources[1].bufnr or current
end

local function cursor_of(source)
  local window = source == vim.api.nvim_get_current_buf() and 0 or vim.fn.bufwinid(source)
  if window ~= -1 then
    local row, column = unpack(vim.api.nvim_win_get_cursor(window))
    return { row - 1, column }
  end
end

local function show_live(command, source, cursor, argument)
  view.show({
    source = source,
    command = command,
    argument = argument or {},
    filetype = LIVE_FILETYPES[command],
    cursor = cursor,
    follows_edits = true,
  })
end

--- Returns the file that the command names, or its range, or the current log buffer, or the clipboard.
local function log_of(options)
  if options.args ~= "" then
    local file, failure = io.open(vim.fs.normalize(options.args), "rb")
    local log = file and file:read("*a")
    if file then
      file:close()
    end
    return log or server.complain(failure or ("cannot read " .. options.args))
  end
  if options.range > 0 then
    return table.concat(vim.api.nvim_buf_get_lines(0, options.line1 - 1, options.line2, true), "\n")
  end
  if vim.bo.filetype ~= "tablegen" and not vim.b.td_lsp_links then
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
  end
  return vim.fn.getreg(vim.fn.has("clipboard") == 1 and "+" or '"')
end

--- Shows the report of `command` on the statement at the cursor or, with a bang, on the file.
function M.report(command, options)
  local source = source_buffer()
  show_live(command, source, not options.bang and cursor_of(source) or nil)
end

--- Compares with the revision or folder that the command names, or with the saved files.
function M.changes(options)
  show_live("matcherChanges", source_buffer(), nil, { against = options.args })
end

function M.report_on_log(command, options)
  local source, log = source_buffer(), log_of(options)
  if log then
    view.show({
      source = source,
      command = command,
      argument = { log = log, features = vim.g.td_lsp_features },
      filetype = "selection_dag",
      cursor = cursor_of(source),
    })
  end
end

function M.find(options)
  local kind, query = options.args:match("^(%S+)%s*(.*)$")
  view.show({
    source = source_buffer(),
    command = "find",
    argument = { kind = kind, query = query },
    filetype = "tablegen_records",
  })
end

function M.generate_matcher(options)
  local source = source_buffer()
  local function write(output)
    local cancel = server.ask(source, "generateMatcher", { output = output }, function(result)
      vim.notify(("td-lsp: wrote %d patterns to %s"):format(result.patterns, result.output))
    end)
    if cancel then
      vim.api.nvim_create_user_command("TdCancel", cancel, { desc = "Stop generating the matcher" })
    end
  end
  local function write_unless_there(name)
    local output = vim.fs.abspath(vim.fs.normalize(name))
    if vim.uv.fs_stat(output) and not options.bang then
      return server.complain(output .. " exists (add ! to replace it)")
    end
    write(output)
  end
  if options.args ~= "" then
    return write_unless_there(options.args)
  end
  server.ask(source, "listRoots", {}, function(result)
    write_unless_there(vim.fn.fnamemodify(result.current, ":t:r") .. "GenDAGISel.inc")
  end)
end

function M.choose_root(options)
  local source = source_buffer()
  local function choose(root)
    if root then
      server.ask(source, "chooseRoot", { root = root }, function()
        vim.notify("td-lsp: the root is now " .. root)
      end)
    end
  end
  if options.args ~= "" then
    return choose(vim.fs.abspath(vim.fs.normalize(options.args)))
  end
  server.ask(source, "listRoots", {}, function(result)
    vim.ui.select(result.roots, {
      prompt = "Analyse this file as part of:",
      format_item = function(root)
        return vim.fn.fnamemodify(root, ":~:.") .. (root == result.current and " (current)" or "")
      end,
    }, choose)
  end)
end

for command in pairs(LIVE_FILETYPES) do
  M.lenses["td-lsp." .. command] = function(lens, context)
    local position = lens.arguments[1].position
    local cursor
    if position then
      local encoding = assert(vim.lsp.get_client_by_id(context.client_id)).offset_encoding
      local text = vim.api.nvim_buf_get_lines(context.bufnr, position.line, position.line + 1, false)[1] or ""
      cursor = { position.line, vim.str_byteindex(text, encoding, position.character, false) }
    end
    show_live(command, context.bufnr, cursor)
  end
end

return M

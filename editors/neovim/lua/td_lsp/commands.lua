-- What the :Td commands and the code lenses do.
local logs = require("td_lsp.logs")
local server = require("td_lsp.server")
local view = require("td_lsp.view")

local M = { lenses = {} }

local LIVE_FILETYPES = {
  previewMatcher = "tablegen_matcher",
  matcherChanges = "diff",
  showRecords = "tablegen_records",
  skippedPatterns = "text",
}
local STARTUP_MILLISECONDS = 30000

--- Returns the open `.td` buffers: the current one, and then those that were used last.
local function source_buffers()
  local current = vim.api.nvim_get_current_buf()
  local sources = vim.tbl_filter(function(buffer)
    return server.client_of(buffer.bufnr) ~= nil or (buffer.listed == 1 and vim.endswith(buffer.name, ".td"))
  end, vim.fn.getbufinfo())
  local function rank(buffer)
    return buffer.bufnr == current and math.huge or buffer.lastused
  end
  table.sort(sources, function(left, right)
    return rank(left) > rank(right)
  end)
  return vim.tbl_map(function(buffer)
    return buffer.bufnr
  end, sources)
end

--- Returns the likeliest. One that a session has listed but not loaded gets its server first.
local function source_buffer()
  local source = source_buffers()[1] or vim.api.nvim_get_current_buf()
  if not vim.api.nvim_buf_is_loaded(source) then
    vim.fn.bufload(source)
    vim.wait(STARTUP_MILLISECONDS, function()
      return server.client_of(source) ~= nil
    end)
  end
  return source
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
  local log = logs.chosen(options)
  if not log then
    return
  end
  local source = source_buffer()
  local function show(target)
    view.show({
      source = source,
      command = command,
      argument = { uri = target.uri, log = log, features = vim.g.td_lsp_features },
      filetype = "selection_dag",
      cursor = cursor_of(source),
    })
  end
  if command == "whyNotPattern" then
    return show({})
  end
  server.ask(source, "targetOfLog", { log = log, uris = vim.tbl_map(vim.uri_from_bufnr, source_buffers()) }, show)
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

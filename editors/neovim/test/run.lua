-- Drives the plugin and the real server: nvim --clean --headless -l editors/neovim/test/run.lua
local project = vim.fs.normalize(vim.fs.abspath(arg[0]) .. "/../../../..")
local test_data = project .. "/editors/test-data"
local scratch = vim.fn.tempname()
local PATIENCE_MILLISECONDS = 120000

local messages = {}
vim.notify = function(message)
  table.insert(messages, message)
end

local function wait_for(what, find)
  local found
  vim.wait(PATIENCE_MILLISECONDS, function()
    found = find()
    return found and true or false
  end, 20)
  return found or error(("never saw %s; messages: %s"):format(what, vim.inspect(messages)), 2)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), "\n")
end

--- Waits for a window, other than the source's, that shows `text`.
local function window_showing(text)
  return wait_for("a window with " .. text, function()
    return vim.iter(vim.api.nvim_list_wins()):find(function(window)
      local buffer = vim.api.nvim_win_get_buf(window)
      return vim.bo[buffer].filetype ~= "tablegen" and text_of(buffer):find(text, 1, true) ~= nil
    end)
  end)
end

local function move_to(text)
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  assert(vim.fn.search("\\V" .. text, "c") > 0, text .. " is not in the buffer")
end

local function errors()
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR })
end

local function request(method, params)
  local client = assert(require("td_lsp.server").client_of(0))
  params = vim.tbl_extend("force", vim.lsp.util.make_position_params(0, client.offset_encoding), params or {})
  local response = assert(client:request_sync(method, params, PATIENCE_MILLISECONDS, 0))
  return assert(response.result, vim.inspect(response.err))
end

vim.fn.mkdir(scratch)
assert(vim.system({ "cp", "-R", project .. "/targets", scratch }):wait().code == 0)
local source = scratch .. "/targets/Kite/KitePatterns.td"
vim.fn.writefile(vim.list_extend(vim.fn.readfile(test_data .. "/mistake.td"), vim.fn.readfile(source)), source)
vim.env.TD_LSP_CACHE_DIR = scratch .. "/cache"
vim.fn.chdir(scratch)

vim.opt.runtimepath:append(project .. "/editors/neovim")
vim.cmd.runtime("plugin/td_lsp.lua")
vim.lsp.enable("td_lsp")

local steps = {}
local function step(name, run)
  table.insert(steps, { name = name, run = run })
end

step("a .td file gets highlighting and comments", function()
  assert(vim.bo.commentstring == "// %s")
  move_to("$left")
  assert(vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name") == "tablegenName")
end)

step("an included file shows its mistake", function()
  wait_for("an error on the misspelt name", function()
    return vim.iter(errors()):any(function(diagnostic)
      return diagnostic.lnum == 1 and diagnostic.message:find("rihgt", 1, true) ~= nil
    end)
  end)
end)

step("the status names the root", function()
  wait_for("an idle status", function()
    return require("td_lsp").status() == "Kite.td, LLVM 22"
  end)
end)

step("hover shows types", function()
  move_to("$mask")
  local hover = request("textDocument/hover").contents.value
  assert(hover:find("i32") and hover:find("i64"), hover)
end)

step("a quick fix mends the mistake", function()
  move_to("$rihgt")
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find("to $right", 1, true) ~= nil
    end,
  })
  wait_for("the mended text and no error", function()
    return not text_of(0):find("rihgt") and #errors() == 0
  end)
end)

step("the preview opens, follows edits, explains opcodes and links back", function()
  move_to("(ANDN")
  vim.cmd.TdPreviewMatcher()
  window_showing("Kite::ANDN")
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  vim.api.nvim_buf_set_text(0, row - 1, column + 1, row - 1, column + 5, { "XORrr" })
  vim.api.nvim_buf_set_lines(0, 0, 0, true, { "", "", "" })
  -- A script never reaches the main loop, which would raise this event.
  vim.api.nvim_exec_autocmds("TextChanged", { buffer = 0 })
  vim.api.nvim_win_set_cursor(0, { 1, 0 })
  vim.api.nvim_set_current_win(window_showing("Kite::XORrr"))

  move_to("OPC_MorphNodeTo")
  vim.cmd.normal("K")
  wait_for("the opcode's help", function()
    return vim.b.lsp_floating_preview
  end)
  vim.cmd.normal(vim.keycode("<CR>"))
  assert(vim.api.nvim_get_current_line():find("(XORrr", 1, true), vim.api.nvim_get_current_line())
end)

step("the preview keeps its pattern through a line break, a delete and an undo, and follows the disk", function()
  move_to("(XORrr")
  vim.cmd.normal("$")
  vim.cmd.TdPreviewMatcher()
  window_showing("Kite::XORrr")
  vim.cmd.normal(vim.keycode("A<CR><Esc>k"))
  -- This closes the undo block, as the main loop would.
  vim.o.undolevels = vim.o.undolevels
  vim.cmd.normal("ddu")
  local instructions = scratch .. "/targets/Kite/KiteInstructions.td"
  local text = table.concat(vim.fn.readfile(instructions), "\n"):gsub('Namespace = "Kite"', 'Namespace = "Hawk"')
  vim.fn.writefile(vim.split(text, "\n"), instructions)
  window_showing("Hawk::XORrr")
end)

step("the unsaved edit is listed as a change of the matcher", function()
  vim.cmd.TdMatcherChanges()
  window_showing("XORrr")
end)

step("the records of a statement are shown", function()
  move_to("(XORrr")
  vim.cmd.TdRecords()
  window_showing("dag PatternToMatch")
end)

step("the patterns that GlobalISel skips are listed", function()
  vim.cmd.TdSkippedPatterns()
  window_showing("mul_one_use")
end)

step("an encoding is found", function()
  vim.cmd.TdFind("encoding", "0xfff02111")
  window_showing("imm = -1")
end)

step("the whole matcher is generated", function()
  vim.cmd.TdGenerateMatcher()
  wait_for("the report of success", function()
    return table.concat(messages, "\n"):find("wrote %d+ patterns")
  end)
  local matcher = table.concat(vim.fn.readfile(scratch .. "/KiteGenDAGISel.inc"), "\n")
  assert(matcher:find("MatcherTable", 1, true) and matcher:find("Src: %(add[^\n]*%(sub"))
end)

step("a log on screen is explained, and the links follow edits", function()
  local window = vim.api.nvim_get_current_win()
  vim.cmd.split(test_data .. "/crash.log")
  vim.api.nvim_set_current_win(window)
  vim.cmd.TdExplain()
  local view = window_showing("-mattr=+mul")
  vim.cmd.split(scratch .. "/targets/Kite/KiteInstructions.td")
  vim.api.nvim_buf_set_lines(0, 0, 0, true, { "", "", "" })
  vim.api.nvim_set_current_win(view)
  move_to("not MULrr")
  vim.cmd.normal(vim.keycode("<CR>"))
  assert(vim.startswith(vim.api.nvim_get_current_line(), "def MULrr"), vim.api.nvim_get_current_line())
  vim.cmd.buffer({ args = { vim.fn.bufnr(source) }, bang = true })
end)

step("the log chooses its target, and a line that is no DAG does not replace it", function()
  vim.cmd.write({ mods = { silent = true } })
  vim.fn.mkdir(scratch .. "/targets/Other")
  vim.fn.writefile({ "def Other;" }, scratch .. "/targets/Other/Other.td")
  local other = vim.fn.bufadd(scratch .. "/targets/Other/Other.td")
  vim.bo[other].buflisted = true
  vim.cmd.split(test_data .. "/crash.log")
  for _, buffer in ipairs(vim.fn.getbufinfo()) do
    -- Only a buffer that was never loaded is left, as after a session is read.
    if vim.endswith(buffer.name, ".td") and buffer.bufnr ~= other then
      vim.lsp.buf_detach_client(buffer.bufnr, vim.lsp.get_clients()[1].id)
      vim.bo[buffer.bufnr].buflisted = false
    end
  end
  vim.cmd("4TdExplain")
  window_showing("== Kite: area")
  vim.lsp.buf_attach_client(vim.fn.bufnr(source), vim.lsp.get_clients()[1].id)
end)

step("the root can be changed", function()
  vim.cmd.TdRoot("targets/Kite/Mistakes.td")
  wait_for("the new root", function()
    return require("td_lsp").status() == "Mistakes.td, LLVM 22"
  end)
end)

step("the health check finds the server", function()
  vim.cmd.checkhealth("td_lsp")
  local report = text_of(vim.api.nvim_win_get_buf(window_showing("Mistakes.td")))
  assert(not report:find("ERROR"), report)
end)

vim.cmd.edit(source)
local source_window = vim.api.nvim_get_current_win()
local passed = 0
for _, current in ipairs(steps) do
  vim.api.nvim_set_current_win(source_window)
  vim.cmd.only({ bang = true, mods = { silent = true } })
  local succeeded, failure = pcall(current.run)
  io.stdout:write(succeeded and "ok " or "FAILED ", current.name, succeeded and "" or ": " .. tostring(failure), "\n")
  -- Each step builds on the one before.
  if not succeeded then
    break
  end
  passed = passed + 1
end
io.stdout:write(("neovim: %d passed, %d failed\n"):format(passed, #steps - passed))
vim.cmd.cquit({ count = passed == #steps and 0 or 1, bang = true })

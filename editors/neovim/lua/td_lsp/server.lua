-- Sends the server's commands.
local M = {}

---@param buffer integer
---@return vim.lsp.Client?
function M.client_of(buffer)
  return vim.lsp.get_clients({ name = "td_lsp", bufnr = buffer })[1]
end

---@param message string
function M.complain(message)
  vim.notify("td-lsp: " .. message, vim.log.levels.ERROR)
end

--- Asks about the file in `buffer`. Returns a function that cancels the request.
---@param buffer integer
---@param command string without its `td-lsp.`
---@param argument table
---@param on_result fun(result: any)
---@param on_error? fun(message: string)
---@return fun()?
function M.ask(buffer, command, argument, on_result, on_error)
  on_error = on_error or M.complain
  local client = M.client_of(buffer)
  if not client then
    return on_error("no server is attached; open a .td file, or see :checkhealth td_lsp")
  end
  local params = {
    command = "td-lsp." .. command,
    arguments = { vim.tbl_extend("keep", argument, { uri = vim.uri_from_bufnr(buffer) }) },
  }
  local _, request = client:request("workspace/executeCommand", params, function(failure, result)
    if failure then
      on_error(failure.message)
    else
      on_result(result)
    end
  end, buffer)
  return request and function()
    client:cancel_request(request)
  end
end

return M

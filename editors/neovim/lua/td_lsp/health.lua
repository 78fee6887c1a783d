local M = {}

local function check_server()
  local command = vim.lsp.config.td_lsp.cmd
  if type(command) ~= "table" then
    return vim.health.info("The server is started by a function of your configuration.")
  end
  if vim.fn.executable(command[1]) == 0 then
    return vim.health.error(command[1] .. " is not an executable.", {
      "Run `make run` in the td-lsp checkout, or install it with pip so that `td-lsp` is on PATH.",
    })
  end
  local result = vim.system(vim.list_extend(vim.list_slice(command), { "--version" }), { text = true }):wait(60000)
  if result.code == 0 then
    vim.health.ok(("%s: %s"):format(vim.fn.exepath(command[1]), vim.trim(result.stdout)))
  else
    vim.health.error(("%s does not run: %s"):format(command[1], vim.trim(result.stderr)))
  end
end

local function check_buffers()
  local clients = vim.lsp.get_clients({ name = "td_lsp" })
  if #clients == 0 then
    vim.health.info('No server is running. It starts with a .td file, after `vim.lsp.enable("td_lsp")`.')
  end
  for _, client in ipairs(clients) do
    for buffer in pairs(client.attached_buffers) do
      local status = vim.b[buffer].td_lsp_status
      if status then
        local report = status.state == "failed" and vim.health.error or vim.health.ok
        local name = vim.api.nvim_buf_get_name(buffer)
        report(("%s: root %s, LLVM %d, %s %s"):format(name, status.root, status.release, status.state, status.message))
        vim.health.info("Checks: " .. table.concat(vim.list_extend({ "the language" }, status.backends), ", "))
        for _, warning in ipairs(status.warnings) do
          vim.health.warn(warning)
        end
        for _, note in ipairs(status.notes) do
          vim.health.info(note)
        end
      end
    end
  end
end

function M.check()
  vim.health.start("td-lsp")
  if vim.fn.has("nvim-0.11") == 0 then
    return vim.health.error("Neovim 0.11 or later is needed.")
  end
  check_server()
  check_buffers()
end

return M

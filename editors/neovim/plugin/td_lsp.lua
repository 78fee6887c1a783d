-- Defines the commands. Their code is loaded on first use.
local function define(name, attributes, action, command)
  vim.api.nvim_create_user_command(name, function(options)
    local run = require("td_lsp.commands")[action]
    if command then
      run(command, options)
    else
      run(options)
    end
  end, attributes)
end

local function taking_file(description, attributes)
  return vim.tbl_extend("error", { desc = description, nargs = "?", complete = "file" }, attributes)
end

local function kinds_of_search(start, line)
  local is_first = line:match("^%s*%S+%s+%S*$") ~= nil
  return vim.tbl_filter(function(kind)
    return is_first and vim.startswith(kind, start)
  end, { "encoding", "mnemonic", "dag", "unselected" })
end

define("TdFind", { desc = "Find instructions or patterns", nargs = "+", complete = kinds_of_search }, "find")
define("TdPreviewMatcher", { desc = "Show the matcher of this pattern", bang = true }, "report", "previewMatcher")
define("TdRecords", { desc = "Show the records that this statement makes", bang = true }, "report", "showRecords")
define("TdChanges", { desc = "Show what has changed in meaning", nargs = "?" }, "changes")
define("TdMatcherChanges", { desc = "The same as :TdChanges", nargs = "?" }, "changes")
define("TdSkippedPatterns", { desc = "List the patterns that GlobalISel skips" }, "report", "skippedPatterns")
define("TdExplain", taking_file("Explain an llc log", { range = true }), "report_on_log", "explainSelection")
define("TdWhyNot", taking_file("Try this pattern on an llc log", { range = true }), "report_on_log", "whyNotPattern")
define("TdLinkLog", taking_file("Link an llc log to patterns", { range = true }), "report_on_log", "annotateLog")
define("TdGenerateMatcher", taking_file("Write the whole matcher", { bang = true }), "generate_matcher")
define("TdRoot", taking_file("Choose the root of this file", {}), "choose_root")

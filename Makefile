IS_WINDOWS := $(filter Windows_NT,$(OS))
PYTHON ?= $(if $(IS_WINDOWS),python,python3)
NEWEST_PYTHON := 3.15.1
VENV_FOLDER := .venv
BIN := $(VENV_FOLDER)/$(if $(IS_WINDOWS),Scripts,bin)
VENV := $(VENV_FOLDER)/.installed
EXAMPLE := targets/Kite/Kite.td
EXTENSION := editors/vscode
NODE_MODULES := $(EXTENSION)/node_modules/.installed
# The editors and LLVM releases that the tests drive are large, so all clones share them.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/td-lsp-test-tools
EXACT = $(shell $(BIN)/python -c 'from td_lsp.releases.profile import EXACT; print(*EXACT)')
PYTEST = PATH="$(TOOLS)/bin:$$PATH" $(BIN)/pytest -q -rfEs
STANDALONE_VSIX = td-lsp-$(shell node --print 'process.platform + "-" + process.arch').vsix
BROWSER_TEST = VSIX=$(STANDALONE_VSIX) CODE_SERVER="$(TOOLS)/code-server" npm run --silent test:browser
WINDOWS_TESTS := tests/cli/test_commands.py tests/cli/test_process.py tests/lsp/test_capabilities.py \
	tests/lsp/test_protocol.py::test_no_process_is_left_behind tests/lsp/test_roots.py tests/workspace/storage

# With this set, each process would compile every interpreted module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-tools test-strictly test-newest-python test-windows golden lint lint-workflows compile bytecode
.PHONY: vsix vsix-standalone lint-editors editor-tools test-editors screenshots
# Both kinds of VSIX are put together in one folder.
.NOTPARALLEL:

run: bytecode
	@$(BIN)/python build_engine.py --if-possible
	$(BIN)/td-lsp check $(EXAMPLE)
	$(BIN)/td-lsp matcher $(EXAMPLE)

test: $(VENV)
	$(PYTEST) -n auto

test-tools: $(VENV)
	tests/install-test-tools "$(TOOLS)" $(EXACT)

# Every test runs, and none may skip. The last step shows that the engine's source does what its compiled form does.
test-strictly: test-tools
	$(PYTEST) --forbid-skips -n auto -m 'not pure_python'
	TD_LSP_PURE_PYTHON=1 $(PYTEST) --forbid-skips -m pure_python
	TD_LSP_PURE_PYTHON=1 $(PYTEST) --forbid-skips -n auto tests/analysis tests/isel/matcher/test_golden.py

# Each Python has its own compiled engine, so this one's leaves that of .venv alone.
test-newest-python:
	bash -c '. scripts/installers.sh; install_from_conda_forge "$(TOOLS)/newest-python" python=$(NEWEST_PYTHON)'
	$(MAKE) PYTHON="$(TOOLS)/newest-python/bin/python" VENV_FOLDER=build/venv-$(NEWEST_PYTHON) compile test

test-windows: $(VENV)
	tests/run-under-wine $(BIN)/python "$(TOOLS)" $(WINDOWS_TESTS)

golden: $(VENV)
	$(BIN)/td-lsp matcher $(EXAMPLE) -o tests/isel/matcher/data/KiteGenDAGISel.inc

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-workflows:
	bash -c '. scripts/installers.sh; install_from_conda_forge "$(TOOLS)/actionlint" actionlint=1.7.12'
	"$(TOOLS)/actionlint/bin/actionlint" .github/workflows/*.yml

compile: bytecode
	$(BIN)/python build_engine.py

bytecode: $(VENV)
	@$(BIN)/python -m compileall -q td_lsp

vsix: $(VENV) $(NODE_MODULES)
	$(BIN)/python $(EXTENSION)/bundle_server.py
	PYTHONPATH="$(CURDIR)/$(EXTENSION)/dist/server" $(BIN)/python -m scripts.try_installation $(BIN)/python -S -m td_lsp
	cd $(EXTENSION) && npm run --silent package

vsix-standalone: compile $(NODE_MODULES)
	$(EXTENSION)/package-standalone $(BIN)/python

lint-editors: $(NODE_MODULES)
	cd $(EXTENSION) && npm run --silent lint

editor-tools:
	editors/install-test-tools "$(TOOLS)"

test-editors: vsix vsix-standalone editor-tools
	PATH="$(CURDIR)/$(BIN):$$PATH" "$(TOOLS)/nvim/bin/nvim" --clean --headless -l editors/neovim/test/run.lua
	cd $(EXTENSION) && npm run --silent test
	cd $(EXTENSION) && $(BROWSER_TEST)

screenshots: vsix-standalone editor-tools
	cd $(EXTENSION) && SCREENSHOTS="$(CURDIR)/docs/images" $(BROWSER_TEST)

# The engine is compiled in a step of its own, because pip would hide its progress and its warnings.
$(VENV): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "td-lsp needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV_FOLDER)
	TD_LSP_PURE_PYTHON=1 $(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,standalone]'
	$(BIN)/python build_engine.py --if-possible
	@touch $@

$(NODE_MODULES): $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund
	@touch $@

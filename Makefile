PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/.installed
EXAMPLE := targets/Kite/Kite.td
EXTENSION := editors/vscode
NODE_MODULES := $(EXTENSION)/node_modules/.installed
# The editors and LLVM releases that the tests drive are large, so all clones share them.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/td-lsp-test-tools
EXACT = $(shell $(BIN)/python -c 'from td_lsp.releases.profile import EXACT; print(*EXACT)')
PYTEST = PATH="$(TOOLS)/bin:$$PATH" $(BIN)/pytest -q -rfEs

.PHONY: run test test-tools test-strictly golden lint compile vsix lint-editors test-editors screenshots

run: $(VENV)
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

golden: $(VENV)
	$(BIN)/td-lsp matcher $(EXAMPLE) -o tests/isel/matcher/data/KiteGenDAGISel.inc

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

compile: $(VENV)
	$(BIN)/python build_engine.py

vsix: $(VENV) $(NODE_MODULES)
	$(BIN)/python $(EXTENSION)/bundle_server.py
	cd $(EXTENSION) && npm run --silent package

lint-editors: $(NODE_MODULES)
	cd $(EXTENSION) && npm run --silent lint

test-editors: vsix
	editors/install-test-tools "$(TOOLS)"
	PATH="$(CURDIR)/$(BIN):$$PATH" "$(TOOLS)/nvim/bin/nvim" --clean --headless -l editors/neovim/test/run.lua
	cd $(EXTENSION) && npm run --silent test
	cd $(EXTENSION) && CODE_SERVER="$(TOOLS)/code-server" npm run --silent test:browser

screenshots: vsix
	editors/install-test-tools "$(TOOLS)"
	cd $(EXTENSION) && CODE_SERVER="$(TOOLS)/code-server" SCREENSHOTS="$(CURDIR)/docs/images" npm run --silent test:browser

# The engine is compiled in a step of its own, because pip would hide its progress and its warnings.
$(VENV): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "td-lsp needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	TD_LSP_PURE_PYTHON=1 $(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python build_engine.py --if-possible
	@touch $@

$(NODE_MODULES): $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --ignore-scripts --prefer-offline --no-audit --no-fund
	@touch $@

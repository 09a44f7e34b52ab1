PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
TEXT ?= Il va au port.
# The text reaches the command through the environment, so neither make nor the shell expands it.
override TEXT := $(value TEXT)
export TEXT
# A strict editable install is a tree of links, which editors and mypy can follow. It is made
# again whenever a folder of the source gains or loses a file.
INSTALL = $(BIN)/pip install --quiet --disable-pip-version-check --config-settings editable_mode=strict -e
FOLDERS = $(shell find cli evaluation fst tagger -type d -not -name __pycache__)

.PHONY: run test lint types

run: $(VENV)/.installed
	@printf '%s\n' "$$TEXT" | $(BIN)/tagchain tag -m fr

test: $(VENV)/.installed-test
	$(BIN)/pytest -q -n 2

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

types: $(VENV)/.installed-lint $(VENV)/.installed-test
	$(BIN)/mypy

$(VENV)/.installed: pyproject.toml $(FOLDERS)
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) ".[$*]"
	@touch $@

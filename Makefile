PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
TEXT ?= Il va au port.

.PHONY: run test lint types

run: $(VENV)/.installed
	@echo "$(TEXT)" | $(BIN)/tagchain tag -m fr

test: $(VENV)/.installed-test
	$(BIN)/pytest -q -n 2

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .

# mypy cannot follow the folder mapping of pyproject.toml, so it gets the installed shape.
types: $(VENV)/.installed-lint $(VENV)/.installed-test
	rm -rf build/types && mkdir -p build/types
	cp -Rp tagger build/types/tagchain
	cp -Rp cli evaluation fst build/types/tagchain
	MYPYPATH=build/types $(BIN)/mypy -p tagchain

$(VENV)/.installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --disable-pip-version-check -e .
	@touch $@

$(VENV)/.installed-%: $(VENV)/.installed
	$(BIN)/pip install --quiet --disable-pip-version-check -e ".[$*]"
	@touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/installed
	$(BIN)/avinas run tournaments/demo.yaml --fresh

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Installing compiles the hot modules, so it is done again when one of them changes.
TYPES := $(wildcard avinas_cli/*/*.pxd)
BUILT_FROM := pyproject.toml setup.py $(TYPES) $(TYPES:.pxd=.py)

.venv/installed: $(BUILT_FROM) | $(BIN)/python
	@echo "Installing and compiling; this takes about a minute."
	$(BIN)/pip install -q -e .
	touch $@

.venv/installed-dev: $(BUILT_FROM) | $(BIN)/python
	@echo "Installing and compiling; this takes about a minute."
	$(BIN)/pip install -q -e ".[dev]"
	touch $@ .venv/installed

PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed

.PHONY: demo test lint bench bench-large reference

demo: $(INSTALLED)
	$(BIN)/ienet demo $(ARGS)

test: $(INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks $(ARGS)

bench-large: $(INSTALLED)
	$(BIN)/python -m tests.benchmarks --large $(ARGS)

reference: $(INSTALLED)
	$(BIN)/python -m tests.docs.reference > docs/reference.md

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[gmn,cluster,dev]"
	touch $@

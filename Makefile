PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench

run: .venv/installed
	$(BIN)/kpsite serve --demo $(ARGS)

test: .venv/installed-dev
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-logo
	home=$$(mktemp -d) && trap 'rm -r "$$home"' EXIT && export KPSITE_HOME="$$home" && \
		$(BIN)/kpsite manage makemigrations --check --dry-run && $(BIN)/mypy

bench: .venv/installed-bench
	@$(BIN)/python -m benchmarks $(ARGS)

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("kpsite needs Python 3.11 or later: make run PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	@echo "Installing kpsite's libraries. The first time, this takes a few minutes."
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

.venv/installed-bench: .venv/installed-dev requirements-bench.txt
	$(BIN)/pip install --quiet --constraint requirements.txt -r requirements-bench.txt
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test quick lint benchmark

run: .venv/app-installed
	$(BIN)/arc-gad app

test: .venv/tools-installed
	$(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

# Lists the tests that have outgrown it. Mark those `slow`.
quick: .venv/tools-installed
	$(BIN)/pytest -m quick --durations=10 --durations-min=1

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

benchmark: .venv/benchmark-installed
	$(BIN)/python -m benchmarks

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

.venv/benchmark-installed: .venv/tools-installed requirements-bench.txt
	$(BIN)/pip install -r requirements-bench.txt
	touch $@

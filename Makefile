PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/app-installed
	$(BIN)/arc-gad app

test: .venv/tools-installed
	$(BIN)/pytest

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -r requirements.txt
	$(BIN)/pip install --no-deps -e .
	touch $@

.venv/tools-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/pip install -r requirements-dev.txt
	touch $@

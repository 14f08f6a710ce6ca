PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt --editable

.PHONY: demo install test lint wheel-check kafka

## demo: label sample comments and calls on an embedded broker. ARGS=--stay keeps it running.
demo: install
	$(BIN)/tingfeng demo $(ARGS)

## install: put the `tingfeng` command in .venv/bin.
install: .venv/installed

## test: lint, types and tests. A test whose outside tool is missing is skipped, and named at the end.
test: lint
	$(BIN)/python -m tests.support.warm_up
	$(BIN)/pytest --numprocesses 3 --dist loadgroup $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

## wheel-check: build the wheel, install it away from the checkout, and use it there. ARGS=--lowest takes the lower bounds.
wheel-check: .venv/installed-dev
	$(BIN)/python -m tests.support.wheel_check $(ARGS)

## kafka: Apache Kafka on 127.0.0.1:9092 until Ctrl-C. Needs Java 17 and Maven.
kafka: install
	$(BIN)/python -m tests.support.apache_kafka

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tingfeng needs Python 3.11 or newer. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into .venv, which takes about a minute."
	$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev,parse,teach]'
	@touch $@ .venv/installed

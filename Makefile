PYTHON ?= python3
BIN := .venv/bin
export KEDRO_DISABLE_TELEMETRY := 1

.PHONY: setup run test lint check-wheel constraints

# Everything goes into .venv, but for the parser model, which goes into the user's cache.
# pip installs torch because it follows the user's pip settings, such as an index of CPU builds.
setup:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make setup PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -c constraints.txt uv torch
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q src
	$(BIN)/python -m stock_news.datasets.parser_model

$(BIN)/stock-news:
	$(MAKE) setup

# Options of `kedro run` go in ARGS: make run ARGS="--pipelines quick"
run: $(BIN)/stock-news
	$(BIN)/stock-news $(ARGS)

test: $(BIN)/stock-news
	$(BIN)/pytest $(ARGS)

lint: $(BIN)/stock-news
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src
	$(BIN)/lint-imports

check-wheel: $(BIN)/stock-news
	tests/install/check_wheel.sh

# Run after a change to the dependencies. ARGS=--upgrade moves every pin to its newest release.
constraints: $(BIN)/stock-news
	$(BIN)/uv pip compile --quiet pyproject.toml --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate -o constraints.txt $(ARGS)

PYTHON ?= python3
BIN := .venv/bin

.PHONY: run quick test lint

run: .venv/requirements.txt
	$(BIN)/python -m mining serve $(ARGS)

quick: .venv/requirements-dev.txt
	$(BIN)/python -m pytest -m "not slow" $(ARGS)

test: .venv/requirements-dev.txt
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/requirements-dev.txt
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "basketlens needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

# The copy of a list records that it has been installed.
.venv/%.txt: %.txt requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r $<
	cp $< $@

# `make run` and `make test` set up all they need. Pass flags as in: make run ARGS="--limit 4"
PYTHON ?= python$(shell cat .python-version)
WHISPERX_PYTHON ?= python3.13
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run test lint bench

run: $(VENV)/.core
	$(BIN)/talkover run $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

bench: $(VENV)/.core $(VENV)/whisperx/.ready
	$(BIN)/python benchmarks/throughput.py --whisperx $(VENV)/whisperx/bin/python $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable '.[dev]'
	touch $@ $(VENV)/.core

# WhisperX needs an older Python and older libraries, so it has an environment of its own.
$(VENV)/whisperx/.ready: | $(BIN)/python
	$(WHISPERX_PYTHON) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet whisperx==3.8.6
	touch $@

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
SCENE_SCHEMA := import json, msgspec, explorer.scene.types as t; print(json.dumps(msgspec.json.schema(t.Scene)))
# Each process gets one thread, or the two processes' threads wait for one another.
PYTEST = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

.PHONY: run test test-slow test-lowest lint player firefox language check-wheel sweep bench

run: $(VENV)/.app
	$(BIN)/pcc-explorer $(ARGS)

# The quick tests. If ARGS has a path, all the tests there run, slow or not.
test: $(VENV)/.test
	$(PYTEST) --quick $(ARGS)

# All the other tests. tests/slow.py lists them.
test-slow: $(VENV)/.test
	$(PYTEST) -m slow $(ARGS)

# Both parts, at the lowest versions that pyproject.toml allows. Needs uv.
# The first install pins the test tools, which have no bounds. The second lowers the rest.
test-lowest: BIN := build/lowest/bin
test-lowest:
	uv venv --quiet --clear --python 3.11 build/lowest
	uv pip install --quiet --python build/lowest --constraint constraints.txt --editable '.[test]'
	uv pip install --quiet --python build/lowest --upgrade --resolution lowest-direct --editable '.[cluster,language]'
	$(PYTEST) $(ARGS)

# Needs Node, for the player's JavaScript.
lint: $(VENV)/.lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -c '$(SCENE_SCHEMA)' | npm run --silent types > explorer/player/scene.d.ts
	npm run --silent lint
	npm run --silent bundle -- build/player
	@diff -rq build/player explorer/player/built || { echo "The bundles are stale: make player"; exit 1; }

# The bundles are committed, so that users need no Node.
player: node_modules
	npm run --silent bundle -- explorer/player/built

# PyTorch and transformers, for `make run ARGS=--model` and the tests of language models.
language: $(VENV)/.language

# For the browser tests. Needs micromamba.
firefox: build/firefox/bin/geckodriver

build/firefox/bin/geckodriver:
	micromamba create --quiet --yes --prefix $(CURDIR)/build/firefox --channel conda-forge firefox geckodriver

check-wheel: $(VENV)/.lint node_modules
	bash .ci/check-wheel $(BIN)/python

sweep:
	PCC_FULL_SWEEP=1 $(MAKE) test ARGS="tests/explorer/test_sweep.py --dist load"

# Neither may touch the user's cache of fits. An app that they start gets one of its own.
bench check-wheel: export PCC_CACHE_MB = 0
bench: $(VENV)/.test language node_modules
	$(BIN)/python -m benchmarks.prediction
	$(BIN)/python -m benchmarks.bounds
	$(BIN)/python -m benchmarks.bare_search
	$(BIN)/python -m benchmarks.rules
	$(BIN)/python -m benchmarks.messages
	$(BIN)/python -m benchmarks.audit
	$(BIN)/python -m benchmarks.reads
	$(BIN)/python -m benchmarks.proving
	$(BIN)/python -m benchmarks.reading
	$(BIN)/python -m benchmarks.large_search
	$(BIN)/python -m benchmarks.player
	$(BIN)/python -m benchmarks.starting
	$(BIN)/python -m benchmarks.waiting
	$(BIN)/python -m benchmarks.site
	$(BIN)/python -m benchmarks.language

# The target is pip, because a venv that failed halfway already has its python.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "PCC Explorer needs Python 3.11 or newer: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.app: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing into $(VENV); the first time takes a minute or two."
	$(INSTALL) .
	@touch $@

$(VENV)/.test: $(VENV)/.app
	$(INSTALL) '.[test]'
	@touch $@

$(VENV)/.language: $(VENV)/.app
	$(INSTALL) '.[language]'
	@touch $@

$(VENV)/.lint: $(VENV)/.test
	$(INSTALL) '.[lint]'
	@touch $@

node_modules: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@

PYTHON ?= python3
VENV ?= .venv
DATA ?= ../shared/data
BIN := $(VENV)/bin
# The tests and benchmarks start hundreds of processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint generate bench faults upgrade soak requirements

demo: $(VENV)/.runtime
	$(BIN)/sidecar demo $(ARGS)

test: $(VENV)/.test
	$(BIN)/pytest -n 4 --dist loadgroup $(ARGS)

lint: $(VENV)/.test
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

generate: $(VENV)/.test
	$(BIN)/python -m scripts.generate

# One at a time, since each wants the machine to itself. BENCH=kafka runs one.
bench: $(VENV)/.extras
	$(BIN)/python -m benchmarks $(BENCH) --data $(DATA)

faults: $(VENV)/.test
	$(BIN)/python -m tests.faults $(ARGS)

upgrade: $(VENV)/.test
	$(BIN)/python -m tests.upgrade $(FROM) $(ARGS)

soak: $(VENV)/.test
	$(BIN)/python -m benchmarks.soak --data $(DATA) $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.%: requirements/%.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --require-hashes --no-deps -r $<
	$(BIN)/python -m pip install --quiet --no-deps --no-build-isolation --editable .
	touch $@

# Needs uv. Each file is held to the versions of the fullest, so that they can share a virtual environment.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
LIGHT := --extra mcp --extra msk --extra registry --extra vertex --group build --group test --group lint
requirements:
	$(COMPILE) pyproject.toml $(LIGHT) --extra models --extra presidio --group bench -o requirements/extras.txt
	$(COMPILE) pyproject.toml $(LIGHT) -c requirements/extras.txt -o requirements/test.txt
	$(COMPILE) pyproject.toml --extra msk --extra registry --extra vertex --group build -c requirements/extras.txt -o requirements/runtime.txt
	$(COMPILE) pyproject.toml --extra crewai --group build -o requirements/crewai.txt

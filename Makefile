PYTHON ?= python3
BIN := .venv/bin
UV := $(BIN)/uv

.PHONY: demo test lint docs lock

demo: .venv/runtime
	$(BIN)/tht demo demo

# The tests start hundreds of interpreters, which may be set to keep no bytecode.
test: .venv/dev .venv-programs/ready
	$(BIN)/python -m compileall -q thoth_pipeline thoth_pipeline/assets/ tests/support
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/runtime
	$(BIN)/python -m docs.generate

COMPILE := $(UV) pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate

lock: $(UV)
	$(COMPILE) pyproject.toml --all-extras --group dev -o requirements/dev.lock
	$(COMPILE) --group programs -o requirements/programs.lock

$(UV):
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/runtime: pyproject.toml requirements/dev.lock | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python .venv -c requirements/dev.lock -e .
	touch $@

.venv/dev: pyproject.toml requirements/dev.lock | $(UV)
	$(UV) pip install --quiet --compile-bytecode --python .venv -r requirements/dev.lock -e .
	touch $@

.venv-programs/ready: requirements/programs.lock | $(UV)
	$(UV) venv --quiet --allow-existing --python $(BIN)/python .venv-programs
	$(UV) pip install --quiet --compile-bytecode --python .venv-programs -r $<
	touch $@

# `make demo` needs Python and a C++ compiler. Each target installs what else it needs into VENV.
PYTHON ?= python$(shell cat .python-version)
VENV ?= .venv
BIN := $(VENV)/bin
UV := VIRTUAL_ENV=$(abspath $(VENV)) $(BIN)/uv --quiet pip
NATIVE := $(shell find src/daslam_native -name '*.[ch]pp')

.PHONY: demo test lint format stubs

demo: $(VENV)/.core
	$(BIN)/daslam explore house:7

test: $(VENV)/.test
	$(BIN)/pytest

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	PYTHONPATH=src/daslam_bringup $(BIN)/lint-imports --no-cache
	@echo clang-format; $(BIN)/clang-format --dry-run --Werror $(NATIVE)

format: $(VENV)/.dev
	$(BIN)/ruff format
	@echo clang-format; $(BIN)/clang-format -i $(NATIVE)

# Run this after changing the bindings.
stubs: $(VENV)/.dev
	$(BIN)/pybind11-stubgen daslam_native._core --output-dir src/daslam_native --exit-code
	$(BIN)/ruff format src/daslam_native/daslam_native
	$(BIN)/ruff check --fix src/daslam_native/daslam_native

$(BIN)/uv:
	@command -v $(PYTHON) >/dev/null || { echo "$(PYTHON) is missing; install it, or set PYTHON"; exit 2; }
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet uv

$(VENV)/.core: pyproject.toml src/daslam_native/CMakeLists.txt $(NATIVE) | $(BIN)/uv
	@echo "Compiling the core, which takes a minute or two"
	$(UV) install --reinstall-package daslam --config-setting build-dir=$(abspath $(VENV))/build --editable .
	@touch $@

$(VENV)/.test $(VENV)/.dev: $(VENV)/.%: $(VENV)/.core
	$(UV) install --requirements pyproject.toml --extra $*
	@touch $@

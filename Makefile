PYTHON ?= python3
BIN := .venv/bin
KERNEL_TESTS := tests/kernels tests/formats tests/test_measures.py tests/learn/test_forest.py

.PHONY: demo test platforms speech coverage lint benchmark fuzz tablet

demo: .venv/product
	$(BIN)/pyfluency demo

# The kernels compile once, before the test processes start and would each compile them.
test: .venv/tools
	$(BIN)/python -m tests.warm_up
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist loadfile

# Every target, and the hosts that need R, .NET, Wine, qemu or npm's bundlers.
platforms: .venv/tools
	-npm install --silent --no-package-lock --no-audit --prefix tests/hosts/bundlers
	$(BIN)/python -m tests.warm_up
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest -n auto --dist loadfile -m platforms tests/hosts

# The tests that run a recogniser. The first run downloads Whisper base (290 MB).
speech: .venv/tools
	$(BIN)/python -m pytest -m speech tests/speech

# Uncompiled, the kernels have NumPy's bounds checks, and coverage can see their lines.
coverage: .venv/tools
	NUMBA_DISABLE_JIT=1 $(BIN)/coverage run --source=kernels -m pytest -q $(KERNEL_TESTS)
	$(BIN)/coverage report --skip-covered

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

benchmark: .venv/tools
	$(BIN)/pip install --quiet --editable '.[benchmark]'
	$(BIN)/python -m benchmarks

fuzz: .venv/tools
	$(BIN)/python -m benchmarks.fuzz --minutes 10

tablet: .venv/tools
	PATH="$(CURDIR)/$(BIN):$$PATH" sh bindings/tablet/assemble.sh build/tablet

.venv/product: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/tools: .venv/product
	$(BIN)/pip install --quiet --editable '.[test]'
	touch $@

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.installed
FIGURES := $(basename $(notdir $(wildcard configs/*.yaml)))
EXAMPLES := $(basename $(notdir $(wildcard configs/examples/*.yaml)))

.PHONY: all-figures examples $(FIGURES) $(EXAMPLES) install test test-browser test-claims test-install test-oldest lint bench docs clean

# Every figure, then the check of its claims and the report. The report is written even if a claim fails.
all-figures: $(READY)
	$(BIN)/advreg run $(FIGURES) --plot
	@$(BIN)/advreg check $(FIGURES); status=$$?; $(BIN)/advreg report && exit $$status

# The examples that go beyond the papers, and the check of their claims.
examples: $(READY)
	$(BIN)/advreg run $(EXAMPLES) --plot
	$(BIN)/advreg check $(EXAMPLES)

$(FIGURES) $(EXAMPLES): $(READY)
	$(BIN)/advreg run $@ --plot

install: $(READY)

$(READY): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python -m compileall -q advreg_cli
	touch $@

test: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4

# The report in Chromium, which is installed if it is missing. Screenshots go in outputs/screenshots.
test-browser: $(READY)
	.ci/chromium
	$(BIN)/pytest -q -m browser

# The claims of every figure and example, on five other seeds and on doctored results.
test-claims: $(READY)
	$(BIN)/pytest -q -m slow

# The wheel, in a new environment and an empty folder. FROM="wheel sdist git" tries all three.
test-install: $(READY)
	.ci/install $(BIN)/python $(FROM)

# The tests, on the lowest versions that pyproject.toml allows.
test-oldest:
	$(PYTHON) -m venv $(VENV)-oldest
	grep -oE '"[a-z-]+>=[0-9.]+"' pyproject.toml | tr -d '"' | sed 's/>=/==/' > $(VENV)-oldest/lowest.txt
	$(VENV)-oldest/bin/python -m pip install --quiet --constraint $(VENV)-oldest/lowest.txt --editable '.[dev]'
	$(VENV)-oldest/bin/pytest -q -n auto --maxprocesses 4

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# ONLY="solver theory" runs some of them.
bench: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[bench]'
	$(BIN)/python -m benchmarks $(ONLY)

# The pages of the manual that follow from the code and the figures.
docs: all-figures examples
	$(BIN)/python docs/generate.py

clean:
	find outputs -mindepth 1 ! -name .gitkeep -delete
	rm -rf dist .mypy_cache .pytest_cache .ruff_cache

PYTHON ?= python3
OLDEST_PYTHON ?= 3.12
OLDEST := .venv/oldest
BIN := .venv/bin
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))
JS := .venv/js/node_modules/.bin
# One worker starts on the browser tests and one on the others. The first to finish helps the other.
WORKERS := -n 2 --dist worksteal
# As the app does for itself, so that tests and benchmarks of the library run alike.
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: run quick test test-seeds test-oldest check format bench

run: .venv/app
	$(BIN)/streamlit run app.py $(ARGS)

# The first few tests of every file that needs no browser. tests/conftest.py chooses them.
quick: .venv/test
	WALK_ACTIONS=10 $(BIN)/pytest $(WORKERS) --quick $(ARGS)

test: .venv/test
	$(BIN)/pytest $(WORKERS) $(ARGS)

# Every case of the tests that take a seed or are marked `few_cases`. `make test` runs the first few.
test-seeds: .venv/test
	ALL_SEEDS=1 WALK_ACTIONS=130 $(BIN)/pytest $(WORKERS) -m seeded $(ARGS)

# Python 3.12, as on Community Cloud, with the lowest versions that requirements.txt allows.
test-oldest: .venv/test .venv/js/done
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --seed --python $(OLDEST_PYTHON) $(OLDEST)
	$(BIN)/uv pip compile --quiet --python $(OLDEST) --resolution lowest-direct requirements.txt -o $(OLDEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(OLDEST) -r $(OLDEST)/pins.txt --group test
	$(OLDEST)/bin/pytest $(WORKERS) $(ARGS)

check: .venv/check .venv/js/done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(JS)/biome ci --colors=off --error-on-warnings --config-path=.ci/biome.json costlib
	$(JS)/tsc --project .ci/tsconfig.json

format: .venv/check .venv/js/done
	$(BIN)/ruff format .
	$(JS)/biome format --write --config-path=.ci/biome.json costlib

bench: .venv/test
	$(BIN)/python -m benchmarks $(ARGS)

.venv/app: requirements.txt
	@$(BIN)/python -c '$(IS_RECENT)' 2>/dev/null || $(PYTHON) -c '$(IS_RECENT)' \
		|| { echo "Costscape needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12"; exit 1; }
	test ! -x $(BIN)/python || $(BIN)/python -c '$(IS_RECENT)' || rm -r .venv
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1" -r requirements.txt
	touch $@

.venv/test .venv/check: .venv/%: .venv/app pyproject.toml
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv/js/done: Makefile | .venv/app
	npm install --silent --prefix .venv/js @biomejs/biome@2.6.11 typescript@7.1.2 axe-core@4.14.1
	touch $@

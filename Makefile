PYTHON ?= python3
OLDEST_PYTHON ?= 3.12
OLDEST := .venv/oldest
BIN := .venv/bin
JS := .venv/js/node_modules/.bin
# As the app does for itself, so that tests and benchmarks of the library run alike.
export OPENBLAS_NUM_THREADS ?= 1

.PHONY: run test test-seeds test-oldest check format bench

run: .venv/app
	$(BIN)/streamlit run app.py $(ARGS)

test: .venv/test
	$(BIN)/pytest -n 2 --dist loadfile $(ARGS)

# The tests that take a seed, on all their seeds. `make test` runs only the first few.
test-seeds: .venv/test
	ALL_SEEDS=1 $(BIN)/pytest -n 2 -m seeded $(ARGS)

# Python 3.12, as on Community Cloud, with the lowest versions that requirements.txt allows.
test-oldest: .venv/test .venv/js/done
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --seed --python $(OLDEST_PYTHON) $(OLDEST)
	$(BIN)/uv pip compile --quiet --python $(OLDEST) --resolution lowest-direct requirements.txt -o $(OLDEST)/pins.txt
	$(BIN)/uv pip install --quiet --python $(OLDEST) -r $(OLDEST)/pins.txt --group test
	$(OLDEST)/bin/pytest -n 2 --dist loadfile $(ARGS)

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
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "pip>=25.1" -r requirements.txt
	touch $@

.venv/test .venv/check: .venv/%: .venv/app pyproject.toml
	$(BIN)/pip install --quiet --group $*
	touch $@

.venv/js/done: Makefile | .venv/app
	npm install --silent --prefix .venv/js @biomejs/biome@2.6.11 typescript@7.1.2 axe-core@4.14.1
	touch $@

PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint bench docs surface pins

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	touch $@

demo: install
	$(BIN)/lmkb crawl "Marie Curie" --max-subjects 20 --output demo.db --force
	@echo
	$(BIN)/lmkb score demo.db > /dev/null
	$(BIN)/lmkb facts demo.db --subject "Marie Curie"
	@echo "Until .venv is activated, type that as: $(BIN)/lmkb serve demo.db"

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

test: lint
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

# make bench ONLY="crawl scale" runs just those.
bench: install
	$(BIN)/python -m benchmarks $(ONLY)

docs: install
	$(BIN)/python -m tests.support.reference > docs/reference/commands.md

surface: install
	$(BIN)/python -m tests.support.keywords
	$(BIN)/python -m tests.test_surface

pins:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

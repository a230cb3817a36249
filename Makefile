PYTHON ?= python3
TORCH ?= torch==2.13.0
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
SOURCES := $(shell find fairseq_coref -type f -not -path '*/__pycache__/*')

.PHONY: install demo test lint

install: .venv/installed

demo: install
	examples/demo.sh examples/sample runs/demo
	@echo; echo "== The bundled model on raw text. Its first use fetches the encoder (500 MB)."
	-fairseq-coref resolve --format text examples/sample/keys.txt

test: install .venv/dev
	OMP_NUM_THREADS=1 "$(BIN)/pytest" --numprocesses 2 --dist loadfile --no-loadscope-reorder

lint: install .venv/dev
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

.venv/base: requirements-fairseq.txt
	$(PYTHON) -m venv .venv
	"$(BIN)/pip" install --quiet "$(TORCH)"
	"$(BIN)/pip" install --quiet --no-deps --require-hashes -r requirements-fairseq.txt
	touch $@

# Not an editable install: fairseq would then find the plugin only from this folder.
.venv/installed: .venv/base setup.py $(SOURCES)
	rm -rf build
	"$(BIN)/pip" install --quiet ".[train]"
	touch $@

.venv/dev: .venv/base setup.py
	"$(BIN)/pip" install --quiet ".[dev,documents,langchain,ray,server,spacy,train]"
	touch $@

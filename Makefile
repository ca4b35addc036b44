PYTHON ?= python3
DATA ?= data
# The service's environment stays free of PyTorch, so the two are kept apart.
SERVICE := .venv
DEV := .venv-dev
# On Linux, PyPI's PyTorch is a CUDA build of several GB. For that one, pass TORCH=torch.
TORCH ?= torch==2.13.0$(if $(filter Linux,$(shell uname -s)),+cpu)
TORCH_INDEX := https://download.pytorch.org/whl/cpu

# The JavaScript library is checked too, where Node is installed.
JS := $(if $(shell command -v npm),js/node_modules)

PYTEST := $(DEV)/bin/python -m pytest --numprocesses auto --dist loadfile
# These need PyTorch, Node, a browser or a container throughout.
HEAVY_TESTS := tests/training tests/js tests/api/playground tests/deploy

.PHONY: serve test test-all coverage lint reference train mend bench faults lock

serve: $(SERVICE)/.installed
	exec $(SERVICE)/bin/emplite serve $(ARGS)

test: $(DEV)/.core
	$(PYTEST) -m 'not full' $(addprefix --ignore=,$(HEAVY_TESTS)) $(ARGS)

test-all: $(DEV)/.installed $(JS)
	$(if $(ARGS),,$(if $(JS),npm --prefix js test,@echo "No npm, so js/ is not tested."))
	$(PYTEST) $(ARGS)

coverage: $(DEV)/.installed $(JS)
	$(DEV)/bin/coverage erase
	$(DEV)/bin/coverage run -m pytest $(ARGS)
	$(DEV)/bin/coverage combine --quiet
	$(DEV)/bin/coverage report

lint: $(DEV)/.installed $(JS)
	$(DEV)/bin/ruff check .
	$(DEV)/bin/ruff format --check .
	$(DEV)/bin/mypy
	$(if $(JS),npm --prefix js run lint)

reference: $(DEV)/.core
	$(DEV)/bin/python -m tests.reference.write

train: $(DEV)/.installed
	$(DEV)/bin/emplite-train train --data $(DATA) $(ARGS)

mend: $(DEV)/.installed
	$(DEV)/bin/emplite-train download --data $(DATA)
	$(DEV)/bin/emplite-train train --recipe mend --data $(DATA) --output bundles/mended $(ARGS)

bench: $(DEV)/.installed
	$(DEV)/bin/python -m benchmarks.speed --texts $(DATA)/pool/pool.tsv.gz $(ARGS)

faults: $(DEV)/.core
	$(DEV)/bin/python -m benchmarks.faults $(ARGS)

lock: $(DEV)/.installed
	$(DEV)/bin/pip install --quiet uv
	$(DEV)/bin/uv pip compile --quiet --universal --python-version 3.11 --generate-hashes \
		--no-header --output-file requirements.lock pyproject.toml

js/node_modules: js/package-lock.json
	npm --prefix js ci
	touch $@

$(SERVICE)/.installed: pyproject.toml
	$(PYTHON) -m venv $(SERVICE)
	$(SERVICE)/bin/pip install --quiet --editable .
	touch $@

$(DEV)/.core: pyproject.toml
	$(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install --quiet --editable '.[test]'
	touch $@

$(DEV)/.installed: $(DEV)/.core
	$(DEV)/bin/pip install --quiet '$(TORCH)' 2>/dev/null \
		|| $(DEV)/bin/pip install --quiet --index-url $(TORCH_INDEX) '$(TORCH)'
	$(DEV)/bin/pip install --quiet --editable '.[train,dev]'
	touch $@

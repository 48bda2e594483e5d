PYTHON ?= python3
BIN := .venv/bin

# A sourced ROS 2 is used as it is. Its pip wheels are only for a machine without one, and the two must not mix.
ifdef ROS_DISTRO
EXTRAS := all-but-ros
VENV_OPTIONS := --system-site-packages
else
EXTRAS := all
endif

.PHONY: install demo test lint

install: .venv/installed

.venv/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV_OPTIONS) .venv
	$(BIN)/python -m pip install --editable ".[$(EXTRAS),dev]"
	$(BIN)/python -m compileall -q */saytree*/
	touch $@

demo: install
	$(BIN)/saytree run "Find the mustard bottle and put it on the tray" --fault slip

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

BIN := .venv/bin

# A sourced ROS 2 is used as it is. Its pip wheels are only for a machine without one, and the two must not mix.
ifdef ROS_DISTRO
EXTRAS := all-but-ros
VENV_OPTIONS := --system-site-packages
# Its rclpy loads only in its own Python, which is the default one outside this folder and its .python-version.
PYTHON ?= $(shell cd / && python3 -c 'import sys; print(sys.executable)')
else
EXTRAS := all
PYTHON ?= $(or $(shell command -v python$(file <.python-version)),python3)
endif

.PHONY: install demo test pytest lint

install: .venv/installed

.venv/installed: pyproject.toml .python-version
	@$(PYTHON) -c 'import sys; sys.version_info[:2] in ((3, 12), (3, 13)) or sys.exit("The simulator needs Python 3.12 or 3.13, for which OMPL has wheels: make install PYTHON=/path/to/python3.13")'
	$(PYTHON) -m venv --clear $(VENV_OPTIONS) .venv
	$(BIN)/python -m pip install --no-compile --editable ".[$(EXTRAS),dev]"
	$(BIN)/python -m compileall -q */saytree*/
	touch $@

demo: install
	$(BIN)/saytree run "Find the mustard bottle and put it on the tray" --fault slip

test: lint pytest

pytest: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

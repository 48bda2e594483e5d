import json
import os
from types import SimpleNamespace

import pytest
from hypothesis import settings

from helpers import ModelServer, ward_domain
from saytree.cli import main
from saytree.loading import load_domain
from saytree.options import Options

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _journals_stay_out_of_the_home_folder(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture
def ward():
    return ward_domain()


@pytest.fixture
def desk_domain():
    return load_domain(Options())


@pytest.fixture
def model_server(monkeypatch, tmp_path):
    monkeypatch.setenv("SAYTREE_CACHE", str(tmp_path / "cache"))
    with ModelServer() as server:
        yield server


@pytest.fixture
def cli(capsys):
    """Run the command line in this process."""

    def run(*words):
        code = main([str(word) for word in words])
        out, err = capsys.readouterr()
        lines = [json.loads(line) for line in out.splitlines()] if "--json" in words else []
        return SimpleNamespace(code=code, out=out, err=err, lines=lines, json=lines[0] if lines else None)

    return run

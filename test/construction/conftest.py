import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def shared() -> Path:
    if not (folder := os.environ.get("SAYTREE_SHARED")):
        pytest.skip("set SAYTREE_SHARED to the folder that holds data/ifc and suites/painting")
    return Path(folder)

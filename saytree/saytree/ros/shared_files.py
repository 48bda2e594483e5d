"""Where the robot files, the RViz config and the interface definitions are, however saytree was installed."""

from pathlib import Path

from saytree_behavior_lib.errors import InputError


def shared_folder(name: str) -> Path:
    """In a checkout it is at the root. A wheel and colcon both put it under their prefix's share/saytree."""
    here = Path(__file__).resolve()
    for folder in (here.parents[3] / name, *(prefix / "share/saytree" / name for prefix in here.parents)):
        if folder.is_dir() and not (folder / "__init__.py").exists():
            return folder
    raise InputError(f"this installation of saytree has no {name} folder; install it again")

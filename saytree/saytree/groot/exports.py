"""The files that `--palette` and `--svg` write."""

from pathlib import Path

from saytree.groot.documents import palette
from saytree.groot.svg import tree_svg
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import Library
from saytree_tree_engine.tree import Node

_SIGNATURE = b"<!-- written by saytree -->\n"


def is_another_file(path: Path) -> bool:
    """Whether it holds something other than an earlier export."""
    return path.is_file() and path.stat().st_size > 0 and not read_bytes(path).endswith(_SIGNATURE)


def write_palette(library: Library, path: str | Path) -> None:
    _write(Path(path), palette(library))


def write_svg(root: Node, path: str | Path) -> None:
    _write(Path(path), tree_svg(root))


def _write(path: Path, content: bytes) -> None:
    try:
        if is_another_file(path):
            raise InputError("is not an earlier export, and what it holds would be lost; name another file", str(path))
        path.write_bytes(content + _SIGNATURE)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from error

"""The files that `--palette` and `--svg` write."""

from pathlib import Path

from saytree.groot.documents import palette
from saytree.groot.svg import tree_svg
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import Library
from saytree_tree_engine.tree import Node


def write_palette(library: Library, path: str | Path) -> None:
    _write(Path(path), palette(library))


def write_svg(root: Node, path: str | Path) -> None:
    _write(Path(path), tree_svg(root))


def _write(path: Path, content: bytes) -> None:
    try:
        if path.is_file() and any(sign in path.read_bytes() for sign in (b"<BehaviorTree", b"<include")):
            raise InputError("holds behavior trees, which would be lost; name another file", str(path))
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from error

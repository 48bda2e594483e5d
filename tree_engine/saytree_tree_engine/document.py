"""A tree file and the files that it includes, as XML elements."""

import os
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, unknown
from saytree_tree_engine.format3 import upgrade

MAX_FILES = 200

Element = etree._Element


class Written(NamedTuple):
    element: Element
    source: str

    @property
    def where(self) -> str:
        return f"{self.source}:{self.element.sourceline}"


class Document:
    """`source` is a Path if the XML is that file's. Only then may it include others."""

    def __init__(self, xml: bytes, source: str | Path, *, needs_packages: bool = True) -> None:
        self.trees: dict[str, Written] = {}
        self.models: dict[str, Element] = {}
        """The entries of every TreeNodesModel, by ID."""
        self.missing_packages: list[str] = []
        self._needs_packages = needs_packages
        self._xml = xml
        self._sizes: dict[str, int] = {}
        self._files = {source.resolve()} if isinstance(source, Path) else set()
        self._reading = list(self._files)
        self.root = self._read(xml, source, _home(source) if isinstance(source, Path) else None)

    def entry_points(self) -> list[str]:
        """The main tree; or, if the file names none, the trees that no other calls, its own before any included."""
        if (main := self.root.element.get("main_tree_to_execute")) is not None:
            if (main := main.strip()) not in self.trees:
                raise InputError(unknown("tree", main, self.trees), self.root.where)
            return [main]
        if len(self.trees) == 1:
            return list(self.trees)
        nodes = (node for tree in self.trees.values() for node in tree.element.iterdescendants())
        called = {node.get("ID", node.tag) for node in nodes}
        uncalled = [name for name in self.trees if name not in called] or list(self.trees)[:1]
        return [name for name in uncalled if self.trees[name].source == self.root.source] or uncalled

    def expanded_size(self, name: str, depth: int) -> int:
        """The nodes of a tree with its SubTrees in place, down to `depth` of those, without putting them there."""
        if name not in self.trees or not depth:
            return 0
        if name not in self._sizes:
            self._sizes[name] = 0  # a cycle is for the loader to report
            callees = [node.get("ID", str(node.tag)) for node in self.trees[name].element.iterdescendants()]
            self._sizes[name] = sum(1 + self.expanded_size(callee, depth - 1) for callee in callees)
        return self._sizes[name]

    def bundled(self) -> bytes:
        """XML that needs no other file, for the journal."""
        if len(self._files) < 2:
            return self._xml
        root = etree.Element("root", BTCPP_format="4", main_tree_to_execute=self.entry_points()[0])
        for name, tree in self.trees.items():
            root.append(copy := deepcopy(tree.element))
            copy.set("ID", name)
        etree.SubElement(root, "TreeNodesModel").extend(map(deepcopy, self.models.values()))
        etree.indent(root)
        return etree.tostring(root, encoding="utf-8")

    def _read(self, xml: bytes, source: str | Path, home: Path | None) -> Written:
        root = Written(_parse(xml, str(source)), str(source))
        if (version := root.element.get("BTCPP_format")) not in (None, "3", "4"):
            raise InputError(f"BTCPP_format is {version!r}; only formats 3 and 4 are read", root.where)
        upgrade(root.element, version)
        for element in root.element:
            written, name = Written(element, root.source), element.get("ID", "").strip()
            match str(element.tag).lower():
                case "behaviortree":
                    if (first := self.trees.setdefault(name, written)) is not written:
                        raise InputError(f"a second tree with the ID {name!r}; see {first.where}", written.where)
                case "treenodesmodel":
                    self.models |= {model.get("ID", ""): model for model in element}
                case "include" if isinstance(source, Path) and home:
                    self._include(written, source.parent, home)
                case "include":
                    raise InputError("only a tree that is read from a file can include another", written.where)
                case _:
                    known = ("BehaviorTree", "TreeNodesModel", "include")
                    raise InputError(f"<root> holds {unknown('element', str(element.tag), known)}", written.where)
        return root

    def _include(self, include: Written, folder: Path, home: Path) -> None:
        if not (name := include.element.get("path", "").strip().replace("\\", "/")):
            raise InputError("<include> needs a path", include.where)
        if package := include.element.get("ros_pkg"):
            if (share := next(_shares(package, home), None)) is None:
                if self._needs_packages:
                    raise InputError(f"no ROS package {package!r} is in AMENT_PREFIX_PATH", include.where)
                self.missing_packages.append(package)
                return
            folder = home = share
        path = folder / name
        # colcon's --symlink-install fills a package with links that lead out of it.
        real = Path(os.path.normpath(path)) if package else Path(os.path.realpath(path))
        if not real.is_relative_to(home):
            raise InputError(f"the include {name!r} leaves {home}, the tree's folder or package", include.where)
        if real in self._reading:
            raise InputError(f"the includes form a cycle: {name} is already being read", include.where)
        if not real.is_file():
            beside = sorted(each.name for each in real.parent.glob("*.xml"))
            raise InputError(unknown("file to include", name, beside), include.where)
        if real not in self._files:
            self._files.add(real)
            if len(self._files) > MAX_FILES:
                raise InputError(f"past the limit of {MAX_FILES} included files", include.where)
            self._reading.append(real)
            self._read(read_bytes(real), path, home)
            self._reading.pop()


def _parse(xml: bytes, source: str) -> Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    blank, declaration, rest = xml.partition(b"<?xml")
    if declaration and not blank.strip(b"\xef\xbb\xbf \t\r\n"):
        # XML allows nothing before the declaration. Blank lines go behind it, so that line numbers stay true.
        xml = declaration + rest.replace(b"?>", b"?>" + b"\n" * blank.count(b"\n"), 1)
    try:
        root = etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"not valid XML: {error.msg}", f"{source}:{error.lineno or 1}") from error
    where = f"{source}:{root.sourceline}"
    if root.getroottree().docinfo.doctype:
        raise InputError("a DOCTYPE, and so any entity, is not allowed in a behavior tree", where)
    if str(root.tag).lower() != "root":
        raise InputError(f"the outermost element must be <root>, not <{root.tag!s}>", where)
    return root


def _home(path: Path) -> Path:
    """The ROS package that the file is in, or else its folder."""
    folder = path.parent.resolve()
    return next((each for each in (folder, *folder.parents) if (each / "package.xml").is_file()), folder)


def _shares(package: str, home: Path) -> Iterator[Path]:
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    for folder in (home, *(Path(prefix).resolve() / "share" / package for prefix in prefixes if prefix)):
        if folder.name == package and (folder / "package.xml").is_file():
            yield folder

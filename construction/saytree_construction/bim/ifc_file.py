"""Opening an IFC file, and reading the names and properties of what is in it."""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import ifcopenshell
import ifcopenshell.util.element

from saytree_behavior_lib.errors import InputError

MAX_FILE_BYTES = 2**30
_ENDS_READ = 4096

Element = Any
"""An `ifcopenshell.entity_instance`, whose attributes depend on the file's schema."""


def open_ifc(path: Path) -> Any:
    log = ifcopenshell.logger()
    log.output_format(log.FMT_INMEMORY)
    try:
        with TemporaryDirectory() as scratch:
            _copy_plain(path, copy := Path(scratch, "model.ifc"))
            file = ifcopenshell.open(copy, logger=log)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error
    except (ifcopenshell.Error, zipfile.BadZipFile, zlib.error, EOFError, LookupError, RuntimeError) as error:
        cause = next(_parse_errors(log), error)
        raise InputError(f"not a readable IFC2x3 or IFC4 file: {cause}", str(path)) from error
    if damage := next(_parse_errors(log), None):
        raise InputError(f"the file is damaged: {damage}", str(path))
    if not file.by_type("IfcProject"):
        raise InputError("has no IfcProject, so its unit of length is unknown", str(path))
    _check_placements(file, path)
    # The parser keeps a pointer to its log.
    file.parser_log = log
    return file


@contextmanager
def malformed_as_input_error(path: Path) -> Iterator[None]:
    """ifcopenshell checks no types, so a record of the wrong shape shows only when it is used."""
    try:
        yield
    except (AttributeError, IndexError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(
            f"the file is damaged: a record does not have its schema's shape ({error})", str(path)
        ) from error


def _copy_plain(path: Path, copy: Path) -> None:
    """Unzipped and in ASCII, since the parser drops every other letter. Refuses what it would read only a part of."""
    with path.open("rb") as file, ExitStack() as stack:
        source: IO[bytes] = file
        size = os.fstat(file.fileno()).st_size
        if file.peek(2).startswith(b"PK"):
            archive = stack.enter_context(zipfile.ZipFile(file))
            models = [entry for entry in archive.infolist() if entry.filename.lower().endswith(".ifc")]
            # A Mac adds a hidden twin of each file.
            models = [entry for entry in models if not entry.filename.startswith("__MACOSX/")]
            if len(models) != 1:
                raise InputError(f"holds {len(models)} .ifc files; it must hold one", str(path))
            source, size = archive.open(models[0]), models[0].file_size
        if size > MAX_FILE_BYTES:
            raise InputError(f"larger than the limit of {MAX_FILE_BYTES // 2**20:,} MiB", str(path))
        text = stack.enter_context(io.TextIOWrapper(source, "utf-8-sig", "surrogateescape"))
        part, tail = text.read(_ENDS_READ).lstrip(), ""
        if "ISO-10303-21" not in part:
            cause = "it does not begin with ISO-10303-21; export the model as .ifc" if part else "it is empty"
            raise InputError(f"not an IFC file: {cause}", str(path))
        with copy.open("w", encoding="ascii") as plain:
            while part:
                plain.write(part if part.isascii() else re.sub(r"[^\0-\x7f]", _escaped, part))
                tail, part = (tail + part)[-_ENDS_READ:], text.read(2**20)
    if "END-ISO-10303-21" not in tail:
        raise InputError(f"the file is cut off: it stops after {size:,} bytes, with no END-ISO-10303-21", str(path))


def _escaped(letter: re.Match[str]) -> str:
    """As ISO 10303-21 writes it. A byte that is not UTF-8 stands for its letter in ISO 8859-1."""
    code = ord(letter[0])
    code -= 0xDC00 if 0xDC80 <= code <= 0xDCFF else 0
    return f"\\X2\\{code:04X}\\X0\\" if code <= 0xFFFF else f"\\X4\\{code:08X}\\X0\\"


def _check_placements(file: Any, path: Path) -> None:
    """The geometry kernel would follow a circle of placements until the process died."""
    relative = (one for one in file.by_type("IfcLocalPlacement") if one.PlacementRelTo)
    try:
        TopologicalSorter({one.id(): [one.PlacementRelTo.id()] for one in relative}).prepare()
    except CycleError as error:
        message = f"the file is damaged: placement #{error.args[1][0]} is relative to itself"
        raise InputError(message, str(path)) from error


def _parse_errors(log: Any) -> Iterator[str]:
    # VAL marks a departure from the schema, such as an unknown enumeration value. Sound exports have those too.
    errors = (entry for entry in log.log_messages() if entry.severity >= log.LOG_ERROR)
    return (entry.message[:200] for entry in errors if not entry.code.startswith("VAL"))


def text_of(element: Element, attribute: str) -> str:
    value = getattr(element, attribute, None)
    return " ".join(value.split()) if isinstance(value, str) else ""


def squeezed(text: str) -> str:
    """Only the letters and digits, in lower case, so that `Stroke Time` and `stroke_time` are one name."""
    return re.sub(r"[\W_]+", "", text).casefold()


def labels(element: Element) -> list[str]:
    """All that an element, its type and its zones are called."""
    assignments = getattr(element, "HasAssignments", ())
    zones = [link.RelatingGroup for link in assignments if link.is_a("IfcRelAssignsToGroup")]
    named = (element, ifcopenshell.util.element.get_type(element), *zones)
    return [text for one in named for key in ("Name", "LongName", "ObjectType") if (text := text_of(one, key))]


def properties(element: Element) -> dict[str, Any]:
    """The values in all of an element's property sets, by squeezed name."""
    sets = ifcopenshell.util.element.get_psets(element, psets_only=True)
    return {squeezed(name): value for values in sets.values() for name, value in values.items() if name}

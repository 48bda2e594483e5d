"""Opening an IFC file, and reading the names and properties of what is in it."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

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
        is_zipped = _check_whole(path)
        file = ifcopenshell.open(path, ".ifcZIP" if is_zipped else ".ifc", logger=log)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror or error}", str(path)) from error
    except (ifcopenshell.Error, zipfile.BadZipFile, zlib.error, LookupError, RuntimeError) as error:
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


def _check_whole(path: Path) -> bool:
    """Refuse what the parser would silently read a part of. True for a zipped file."""
    with path.open("rb") as file:
        head = file.read(_ENDS_READ)
        size = file.seek(0, os.SEEK_END)
        file.seek(max(0, size - _ENDS_READ))
        tail = file.read()
    if is_zipped := head.startswith(b"PK"):
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    if size > MAX_FILE_BYTES:
        raise InputError(f"larger than the limit of {MAX_FILE_BYTES // 2**20:,} MiB", str(path))
    if not is_zipped and b"ISO-10303-21" not in head:
        cause = "it does not begin with ISO-10303-21; export the model as .ifc" if size else "it is empty"
        raise InputError(f"not an IFC file: {cause}", str(path))
    if not is_zipped and b"END-ISO-10303-21" not in tail:
        raise InputError(f"the file is cut off: it stops after {size:,} bytes, with no END-ISO-10303-21", str(path))
    return is_zipped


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

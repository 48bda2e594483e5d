"""The rows of schedule.csv, as a spreadsheet saves them."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.names import fold
from saytree_construction.dates import parse_date
from saytree_construction.job_documents import read_text

MAX_ROWS = 5_000
_COLUMNS = {
    "room": ("room", "area", "space", "room_name"),
    "task": ("task", "activity", "work", "trade", "task_name", "activity_name"),
    "id": ("id", "task_id", "activity_id"),
    "start": ("start", "not_before", "start_date", "earliest_start", "date", "from", "available_from"),
    "after": ("after", "predecessor", "predecessors", "depends_on", "follows"),
    "waits_for": ("waits_for", "wait_for", "waiting_for", "blocked_by"),
    "status": ("status", "done", "complete", "completed", "%_complete", "progress"),
    "": ("notes", "note", "comment", "comments", "remarks", "finish", "end", "finish_date", "end_date", "duration"),
}
_COLUMN_BY_HEADING = {heading.replace("_", ""): column for column, names in _COLUMNS.items() for heading in names}
_DONE = {"done", "complete", "completed", "finished", "yes", "y", "x", "true", "100", "100%"}
_NOTHING = {"", "_", "n/a", "na", "none", "\N{EN DASH}", "\N{EM DASH}"}


@dataclass(frozen=True)
class Row:
    where: str
    room: str
    task: str
    id: str
    start: datetime | None
    after: tuple[str, ...]
    waits_for: tuple[str, ...]
    is_done: bool


def read_rows(path: Path) -> list[Row]:
    text = read_text(path)
    columns, records = _find_header(path, text)
    rows: list[Row] = []
    for line, cells in records:
        where = f"{path}:{line}"
        if len(cells) < len(columns) and line > text.count("\n"):
            raise InputError("the last row ends too early, as if the file was cut off", where)
        if any(cells[len(columns) :]):
            raise InputError("more cells than headings; put quotes round a cell that holds the separator", where)
        if len(rows) == MAX_ROWS:
            raise InputError(f"past the limit of {MAX_ROWS:,} rows", where)
        named = {column: cell for column, cell in zip(columns, cells, strict=False) if fold(cell) not in _NOTHING}
        if named.keys() - {""}:
            rows.append(_row(named, where))
    return rows


def _row(cells: dict[str, str], where: str) -> Row:
    def listed(column: str) -> tuple[str, ...]:
        return tuple(item.strip() for item in re.split(r"[,;\n]", cells.get(column, "")) if item.strip())

    try:
        start = parse_date(cells["start"]) if "start" in cells else None
    except ValueError as error:
        raise InputError(str(error), where) from error
    room, task, row_id, status = (cells.get(column, "") for column in ("room", "task", "id", "status"))
    return Row(where, room, task, row_id, start, listed("after"), listed("waits_for"), fold(status) in _DONE)


def _find_header(path: Path, text: str) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """The columns and the records below them. The header is the first row with a Room cell, by any separator."""
    for separator in ",;\t|":
        if not re.search(re.escape(separator), text):
            continue
        records = _records(path, text, separator)
        for line, cells in records:
            columns = [_COLUMN_BY_HEADING.get(fold(cell).replace("_", "")) if cell else "" for cell in cells]
            if "room" in columns and len(columns) > 1:
                return _checked(columns, cells, f"{path}:{line}"), records
    raise InputError("has no header row with Room and one of Start, After or Waits for", str(path))


def _checked(columns: list[str | None], headings: list[str], where: str) -> list[str]:
    # A column that is passed over in silence could be the one that holds a room back.
    for column, heading in zip(columns, headings, strict=True):
        if column is None:
            known = (names[0].replace("_", " ").capitalize() for names in _COLUMNS.values())
            raise InputError(unknown("column", heading, known), where)
        if column and columns.count(column) > 1:
            raise InputError(f"{heading!r} and another column mean the same; keep one", where)
    return [column or "" for column in columns]


def _records(path: Path, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells) and not cells[0].startswith("#"):
                yield reader.line_num, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise InputError(f"not valid CSV: {error}", f"{path}:{reader.line_num}") from error
    if text.count('"') % 2 and not text.endswith("\n"):
        raise InputError("a quote is never closed, as if the file was cut off", f"{path}:{reader.line_num}")

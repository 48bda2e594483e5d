"""The journal: one JSON record a line, only ever appended to, by one process at a time."""

import errno
import fcntl
import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from saytree_behavior_lib.errors import InputError, SaytreeError

VERSION = 1
FILE_NAME = "journal.jsonl"
_LOCK_TRIES = 5

Record = dict[str, Any]


class Journal:
    """Holds the run's lock until it is closed or the process dies."""

    def __init__(self, folder: Path, *, is_new: bool, is_durable: bool = True) -> None:
        """Without `is_durable`, as for a dry run, `sync` does nothing."""
        self.folder = folder
        self._is_durable = is_durable
        self._is_synced = True
        try:
            if is_new:
                folder.mkdir(parents=True, exist_ok=True)
            self._file = (folder / FILE_NAME).open("ab" if is_new else "r+b", buffering=0)
        except OSError as error:
            raise InputError(f"cannot open a run here: {error.strerror}", str(folder)) from error
        if problem := self._claim(is_new):
            self._file.close()
            raise InputError(problem, str(folder))

    def append(self, kind: str, fields: Mapping[str, Any]) -> None:
        record = {"type": kind, "time": datetime.now().astimezone().isoformat(timespec="milliseconds"), **fields}
        line = json.dumps(record).encode() + b"\n"
        end = self._file.seek(0, os.SEEK_END)
        try:
            if self._file.write(line) != len(line):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        except OSError as error:
            with suppress(OSError):
                self._file.truncate(end)
            raise SaytreeError(f"cannot write the journal: {error.strerror}", str(self.folder)) from error
        self._is_synced = not self._is_durable

    def sync(self) -> None:
        """Make what has been appended survive a power cut."""
        try:
            if not self._is_synced:
                os.fsync(self._file.fileno())
        except OSError as error:
            raise SaytreeError(f"cannot write the journal: {error.strerror}", str(self.folder)) from error
        self._is_synced = True

    def close(self) -> None:
        self._file.close()

    def _claim(self, is_new: bool) -> str | None:
        # `saytree log` takes the lock for an instant to see whether a run is live, so one miss proves nothing.
        for _ in range(_LOCK_TRIES):
            if _try_lock(self._file.fileno(), fcntl.LOCK_EX):
                break
            time.sleep(0.02)
        else:
            return "another process is driving this run"
        whole = (self.folder / FILE_NAME).read_bytes().rfind(b"\n") + 1
        if is_new and whole:
            return "already holds a run; use `saytree resume`, or another --run-dir"
        self._file.truncate(whole)  # a record that was torn by a crash never took effect
        return None


def read_records(folder: Path) -> Iterator[tuple[str, Record]]:
    """Each whole record, with its file and line."""
    path = folder / FILE_NAME
    try:
        *lines, _torn = path.read_bytes().split(b"\n")
    except OSError as error:
        raise InputError(f"holds no run: cannot read {FILE_NAME}: {error.strerror}", str(folder)) from error
    for number, line in enumerate(lines, 1):
        if line.strip():
            try:
                yield f"{path}:{number}", dict(json.loads(line))
            except (ValueError, TypeError, RecursionError) as error:
                raise InputError(f"a damaged record: {error}", f"{path}:{number}") from error


def is_live(folder: Path) -> bool:
    with (folder / FILE_NAME).open("rb") as file:
        return not _try_lock(file.fileno(), fcntl.LOCK_SH)


def _try_lock(descriptor: int, mode: int) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

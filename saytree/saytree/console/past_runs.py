"""The runs on disk, for the page's history."""

import secrets
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from platformdirs import user_state_path

from saytree.console import wording
from saytree.options import Options
from saytree.runs.history import History, read_history
from saytree.runs.journal import FILE_NAME, is_live
from saytree_behavior_lib.errors import InputError, SaytreeError

MAX_LISTED = 100


class PastRuns:
    """Each folder under the root is a run, and is known to the page by its name."""

    def __init__(self, options: Options) -> None:
        self.root = Path(options.run_dir or user_state_path("saytree") / "runs").absolute()
        self._options = options.with_absolute_paths()
        self._summaries: dict[Path, tuple[int, dict[str, Any]]] = {}

    def new_folder(self) -> Path:
        return self.root / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"

    def find(self, name: str) -> Path:
        if folder := next((journal.parent for journal in self._journals() if journal.parent.name == name), None):
            return folder
        raise InputError(f"there is no run {name!r}", str(self.root))

    def newest(self, at_rest: Path | None = None) -> list[dict[str, Any]]:
        """`at_rest` is a run that this console holds without running it.

        A real robot goes on only with its last run. An earlier one knows nothing of what the gripper has taken since.
        """
        journals = sorted(self._journals(), key=lambda journal: journal.stat().st_mtime, reverse=True)
        runs, has_worked_since = [], False
        for journal in journals[:MAX_LISTED]:
            run, folder = self._summary(journal), journal.parent
            if run["status"] == "unfinished" and folder != at_rest and is_live(folder):
                run = run | {"status": "running"}
            is_open = run["status"] not in ("succeeded", "running")
            runs.append(run | {"name": folder.name, "can_resume": run["is_own"] and is_open and not has_worked_since})
            has_worked_since |= run["is_own"] and _real_robot(self._options) is not None
        return runs

    def _journals(self) -> list[Path]:
        return [*self.root.glob(f"*/{FILE_NAME}"), *self.root.glob(FILE_NAME)]

    def _summary(self, journal: Path) -> dict[str, Any]:
        size = journal.stat().st_size
        if self._summaries.get(journal, (None,))[0] != size:
            self._summaries[journal] = size, self._read_summary(journal.parent)
        return self._summaries[journal][1]

    def _is_own(self, history: History) -> bool:
        """Whether this console's robot ran it: the same real one, or any that is not real."""
        with suppress(SaytreeError):  # its robot's file may be gone
            return history.plan is not None and _real_robot(history.options) == _real_robot(self._options)
        return False

    def _read_summary(self, folder: Path) -> dict[str, Any]:
        try:
            history = read_history(folder)
        except SaytreeError as error:
            return {"title": folder.name, "status": "unreadable", "message": str(error), "is_own": False}
        result = history.result
        return {
            "title": title_of(history),
            "status": result.status,
            "message": wording.sentence(result.message),
            "began": history.header["time"],
            "robot": Path(history.header["options"]["robot"]).stem,
            "robot_s": round(result.robot_s),
            "recoveries": result.recoveries,
            "is_own": self._is_own(history),
        }


def title_of(history: History) -> str:
    if job := history.header["options"]["job"]:
        return f"Painting job “{Path(job).name}”"
    plans = (record for record in history.timeline if record["type"] == "plan")
    return next((plan.get("instruction") or plan["read_back"][0] for plan in plans), "No plan was made")


def _real_robot(options: Options) -> str | None:
    return None if options.is_simulated or options.dry_run else options.robot_name

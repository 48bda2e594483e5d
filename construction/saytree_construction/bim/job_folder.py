"""Writing a laid-out job to a folder, whole or not at all."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from saytree_behavior_lib.errors import InputError
from saytree_construction import job
from saytree_construction.bim.building import building_of, corners
from saytree_construction.bim.layout import Layout
from saytree_construction.bim.nav2_map import write_maps
from saytree_construction.bim.picture import draw_plan
from saytree_construction.bim.report import report_text
from saytree_construction.job_world import as_yaml, room_entities
from saytree_construction.rooms import Room
from saytree_construction.site import SiteFile

PLAN_FILE = "plan.png"
REPORT_FILE = "coverage.txt"

_SPECIFICATION = """\
# Interior wall painting

For each room in the painting locations file:

1. Navigate to the room (navigateToLocation).
2. Scan the room once, to update the map (scanRoom).
3. Navigate to each of its painting locations, in sequence order (navigateToLocation).
4. At each location, paint the wall with that location's number of strokes (paintWall).

Finish each action before starting the next.
"""
_PROFILE = {
    "Robot_ID": "1",
    "Name": "Husky_painter",
    "Task": ["Wall_painting"],
    "Skill": ["navigateToLocation", "scanRoom", "paintWall", "setNavigationSpeed"],
}


def check_destination(folder: Path) -> None:
    if (folder.exists() or folder.is_symlink()) and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError("already exists and is not an empty folder; name a new one", str(folder))


def write_job(layout: Layout, folder: Path) -> list[str]:
    """Write to a new or empty folder, and give the names of the files."""
    try:
        check_destination(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        # An existing folder is filled rather than replaced: it may be a mount point, or a shell's working directory.
        existed = folder.exists()
        with tempfile.TemporaryDirectory(prefix=".saytree-", dir=folder if existed else folder.parent) as scratch:
            staged = Path(scratch, "job")
            staged.mkdir()
            _write_files(layout, staged)
            names = sorted(path.name for path in staged.iterdir())
            if existed:
                for name in sorted(names, key=lambda name: name == job.LOCATIONS_FILE):
                    (staged / name).rename(folder / name)
            else:
                staged.rename(folder)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", str(folder)) from error
    return names


def _write_files(layout: Layout, folder: Path) -> None:
    rooms = [room.room for room in layout.rooms]
    site = SiteFile(
        model=layout.model_name.encode(errors="replace").decode(),
        spaces={room.room.name: room.space.guid for room in layout.rooms},
        building_to_map=layout.floor.survey.to_map,
        no_go={name: corners(zone) for name, zone in layout.floor.no_go.items()},
    )
    building = building_of(layout).model_dump(mode="json", exclude={"no_go"})
    texts = {
        job.LOCATIONS_FILE: _as_json([_room_record(room) for room in rooms]),
        job.PROFILE_FILE: _as_json(_PROFILE),
        job.SPECIFICATION_FILE: _SPECIFICATION,
        job.SITE_FILE: as_yaml(site.model_dump(mode="json")),
        job.WORLD_FILE: as_yaml({"entities": room_entities(rooms), "building": building}),
        REPORT_FILE: report_text(layout, in_detail=True) + "\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    write_maps(layout.floor, folder)
    draw_plan(layout, folder / PLAN_FILE)


def _room_record(room: Room) -> Mapping[str, Any]:
    x, y, heading = room.stance
    return {
        "Area": room.title,
        "Room_Location": {"X": x, "Y": y, "Z": 0.0, "Orientation_Radians": heading},
        "Painting_Location": [
            {
                "Sequence": location.number,
                "X": location.stance[0],
                "Y": location.stance[1],
                "Z": 0.0,
                "Orientation": location.stance[2],
                "stroke_time": location.strokes,
            }
            for location in room.locations
        ],
    }


def _as_json(value: object) -> str:
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"

"""Small job folders for tests."""

import json
import math
from pathlib import Path

EAST, NORTH, WEST, SOUTH = 0.0, math.pi / 2, math.pi, -math.pi / 2


def room(title, middle, stances, first=1):
    return {
        "Area": title,
        "Room_Location": {"X": middle[0], "Y": middle[1], "Z": 0, "Orientation_Radians": 0},
        "Painting_Location": [
            {"X": x, "Y": y, "Z": 0, "Orientation": heading, "stroke_time": 2, "Sequence": number}
            for number, (x, y, heading) in enumerate(stances, first)
        ],
    }


def square_room(title, left=0.0, first=1):
    """Four metres a side, with a location at the middle of each wall."""
    stances = [(left + 3, 2, EAST), (left + 2, 3, NORTH), (left + 1, 2, WEST), (left + 2, 1, SOUTH)]
    return room(title, (left + 2, 2), stances, first)


def write_job(folder: Path, *rooms) -> Path:
    profile = {"Robot_ID": "7", "Name": "Roller", "Task": ["Wall_painting"], "Skill": ["paintWall", "scanRoom"]}
    (folder / "painting_locations.json").write_text(json.dumps(rooms or [square_room("Study")], indent=1))
    (folder / "robot_profile.json").write_text(json.dumps(profile))
    (folder / "task_specification.md").write_text("Scan, then paint.\n")
    return folder

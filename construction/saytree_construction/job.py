"""A painting job, read from its folder."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.documents import YamlFile
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.names import fold
from saytree_behavior_lib.world import World
from saytree_construction.job_documents import read_json, read_text
from saytree_construction.profile import Profile, read_profile
from saytree_construction.rooms import Location, Room, read_rooms
from saytree_construction.schedule import apply_schedule
from saytree_construction.site import MapTransform, SiteFile

__all__ = ["Job", "Location", "Profile", "Room", "load_job"]

LOCATIONS_FILE = "painting_locations.json"
PROFILE_FILE = "robot_profile.json"
SPECIFICATION_FILE = "task_specification.md"
GUIDELINE_FILE = "interaction_guideline.md"
SCHEDULE_FILE = "schedule.csv"
WORLD_FILE = "world.yaml"
SITE_FILE = "site.yaml"

_SAME_SUFFIX = {".txt": ".md", ".markdown": ".md", ".yml": ".yaml", ".tsv": ".csv"}
_OFFICE_SUFFIXES = (".xlsx", ".xls", ".ods", ".docx", ".doc", ".odt")


@dataclass(frozen=True)
class Job:
    folder: Path
    rooms: tuple[Room, ...]
    profile: Profile
    specification: str
    guideline: str = ""
    no_go: Mapping[str, Outline] = field(default_factory=dict)
    world: World | None = None
    """The folder's own world, as written. `job_world` gives the one to run in."""
    building_to_map: MapTransform | None = None

    @cached_property
    def locations(self) -> tuple[Location, ...]:
        return tuple(location for room in self.rooms for location in room.locations)


def load_job(folder: Path) -> Job:
    files = _JobFiles(folder)
    rooms = read_rooms(read_json(files.required(LOCATIONS_FILE)))
    profile = read_profile(read_json(files.required(PROFILE_FILE)))
    specification_path = files.required(SPECIFICATION_FILE)
    if not (specification := read_text(specification_path)).strip():
        raise InputError("is empty; it must say what the robot does in each room", str(specification_path))
    guideline = read_text(path) if (path := files.optional(GUIDELINE_FILE)) else ""
    if path := files.optional(SCHEDULE_FILE):
        rooms = apply_schedule(path, rooms)
    world = World(path) if (path := files.optional(WORLD_FILE)) else None
    site = YamlFile(path).parse(SiteFile) if (path := files.optional(SITE_FILE)) else SiteFile()
    no_go = (world.building.no_go if world and world.building else {}) | site.no_go
    return Job(folder, rooms, profile, specification, guideline, no_go, world, site.building_to_map)


class _JobFiles:
    """The files of a folder, by names in any letter case, with any separators, singular or plural."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        try:
            self._paths = sorted(folder.iterdir())
        except OSError as error:
            raise InputError(f"cannot be read as a job folder: {error.strerror}", str(folder)) from error

    def optional(self, name: str) -> Path | None:
        found = [path for path in self._paths if self._key(path) == self._key(Path(name))]
        if len(found) > 1:
            raise InputError(f"{found[0].name} and {found[1].name} are both {name}; keep one", str(self._folder))
        if not found:
            self._check_none_misspelt(name)
        return found[0] if found else None

    def _check_none_misspelt(self, name: str) -> None:
        """A schedule or a site that is passed over in silence could be the one that holds the robot back."""
        stem, suffix = self._key(Path(name))
        for path in self._paths:
            other_stem, other_suffix = self._key(path)
            if other_suffix == suffix and get_close_matches(other_stem, [stem], cutoff=0.8 if stem[5:] else 0.75):
                raise InputError(f"is no file of a job (did you mean {name}?); rename it, or move it out", str(path))
            if other_stem == stem and other_suffix in _OFFICE_SUFFIXES:
                raise InputError(f"cannot be read; save it as {name}", str(path))

    def required(self, name: str) -> Path:
        if path := self.optional(name):
            return path
        needed = f"{LOCATIONS_FILE}, {PROFILE_FILE} and {SPECIFICATION_FILE}"
        raise InputError(f"has no {name}; a job needs {needed}", str(self._folder))

    @staticmethod
    def _key(path: Path) -> tuple[str, str]:
        suffix = path.suffix.lower()
        return fold(path.stem).replace("_", "").removesuffix("s"), _SAME_SUFFIX.get(suffix, suffix)

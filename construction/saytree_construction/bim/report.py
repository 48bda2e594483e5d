"""What a model holds and what a job covers, in words and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from saytree_construction.bim.layout import Layout, RoomLayout, length_by_cause
from saytree_construction.bim.model import Space
from saytree_construction.bim.placement import Stretch

_WORTH_LISTING = 0.05


def space_json(space: Space) -> dict[str, Any]:
    area = None if space.area is None else round(space.area, 3)
    names = {"name": space.name or space.long_name, "long_name": space.long_name or None}
    return {"guid": space.guid, **names, "storey": space.storey, "area_m2": area}


def spaces_table(spaces: Sequence[Space]) -> str:
    rows = [("GUID", "name", "long name", "storey", "area")]
    for space in spaces:
        area = "no geometry" if space.area is None else f"{space.area:7.2f} m²"
        rows.append((space.guid, space.name, space.long_name, space.storey or "", area))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def room_json(layout: RoomLayout) -> dict[str, Any]:
    return space_json(layout.space) | {
        "entity": layout.room.name,
        "locations": len(layout.room.locations),
        "authored": layout.is_authored,
        "paintable_m": round(layout.paintable_length, 2),
        "painted_m": round(layout.painted_length, 2),
        "unpainted": [
            {"from": _ends(stretch)[0], "to": _ends(stretch)[1], "length_m": round(stretch.length, 2), "reason": reason}
            for stretch, reason in _left(layout)
        ],
        "notes": list(layout.notes),
    }


def report_text(layout: Layout, *, in_detail: bool = False) -> str:
    lines = [line for room in layout.rooms for line in _room_lines(room, in_detail)]
    if layout.floor.no_go:
        lines.append(f"No-go zones: {', '.join(layout.floor.no_go)}")
    return "\n".join([*lines, *layout.notes])


def _room_lines(layout: RoomLayout, in_detail: bool) -> Iterator[str]:
    count, painted, paintable = len(layout.room.locations), layout.painted_length, layout.paintable_length
    locations = f"{count} {'authored ' * layout.is_authored}{'location covers' if count == 1 else 'locations cover'}"
    yield f"{layout.space.title}: {locations} {painted:.1f} of {paintable:.1f} m of wall ({painted / paintable:.0%})"
    for cause, length in length_by_cause(layout.stretches).items():
        yield f"  not painted: {length:.1f} m {cause.value}"
        for stretch, reason in _left(layout) if in_detail else ():
            if reason == cause.value:
                yield "    {:.2f} m from {} to {}".format(stretch.length, *_ends(stretch))
    yield from (f"  {note}" for note in layout.notes)


def _left(layout: RoomLayout) -> list[tuple[Stretch, str]]:
    return [(one, one.cause.value) for one in layout.stretches if one.cause and one.length >= _WORTH_LISTING]


def _ends(stretch: Stretch) -> list[list[float]]:
    return [[round(float(value), 2) for value in point] for point in stretch.points[[0, -1]]]

"""A plan of a job, for the supervisor to check before the robot starts."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from shapely.geometry.base import BaseGeometry
from shapely.plotting import patch_from_polygon

from saytree_behavior_lib.building import WALL_STANDOFF
from saytree_construction.bim.floor import outline_of
from saytree_construction.bim.layout import SURROUNDINGS, Layout, RoomLayout
from saytree_construction.bim.route import driving_path
from saytree_construction.bim.survey import Kind
from saytree_construction.clearance import ahead, polygons

PAINTED, LEFT, ROBOT = "#009e73", "#e69f00", "#0b5394"
_SOLID_STYLES: dict[Kind, dict[str, Any]] = {
    Kind.OBSTACLE: {"label": "furniture, fittings", "facecolor": "#d3cfc7", "edgecolor": "#9b968c", "linewidth": 0.6},
    Kind.WALL: {"label": "wall", "facecolor": "#3c4043", "linewidth": 0},
    Kind.WINDOW: {"label": "window", "facecolor": "#8ecdf0", "linewidth": 0},
    Kind.DOOR: {"label": "door", "facecolor": "#a9744f", "linewidth": 0},
}
_NO_GO_STYLE = {"label": "no-go zone", "facecolor": "#d5000018", "edgecolor": "#c62828", "hatch": "//"}


def draw_plan(layout: Layout, path: Path) -> None:
    survey = layout.floor.survey
    rooms = shapely.union_all([survey.footprint(room.space) for room in layout.rooms])
    left, near, right, far = rooms.buffer(SURROUNDINGS / 2, join_style="mitre").envelope.bounds
    longest = max(right - left, far - near)
    inches_a_metre = min(max(8.0, longest * 0.45), 24.0) / longest
    size = (max((right - left) * inches_a_metre, 7.0) + 1.0, (far - near) * inches_a_metre + 2.0)
    figure = Figure(size, dpi=130, layout="constrained")
    axes = figure.add_subplot(aspect="equal", xlim=(left, right), ylim=(near, far), facecolor="#eceff1")
    _fill(axes, layout.floor.ground, facecolor="#f7f7f5", linewidth=0)
    _fill(axes, rooms, facecolor="white", linewidth=0)
    for kind, style in _SOLID_STYLES.items():
        _fill(axes, outline_of(survey.of_kind(kind)), **style)
    for name, zone in layout.floor.no_go.items():
        _fill(axes, zone, **_NO_GO_STYLE)
        _name(axes, zone.representative_point().coords[0], name, "#c62828")
    stops = [stance for one in layout.rooms for stance in (one.room.stance, *(at.stance for at in one.room.locations))]
    axes.plot(*driving_path(stops, layout.drivable).T, color=ROBOT, alpha=0.45, linestyle="--", lw=1, label="route")
    for room in layout.rooms:
        _draw_room(axes, room)
    _add_captions(figure, axes, layout)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure.savefig(path)


def _fill(axes: Axes, area: BaseGeometry, **style: Any) -> None:
    for part in polygons(shapely.orient_polygons(area)):
        axes.add_patch(patch_from_polygon(part, **style))


def _name(axes: Axes, point: tuple[float, ...], text: str, colour: str) -> None:
    card = {"facecolor": "white", "alpha": 0.8, "linewidth": 0, "pad": 1}
    style: dict[str, Any] = {"ha": "center", "va": "top", "color": colour, "fontsize": 9, "bbox": card}
    axes.annotate(
        _shown(text, 40), (point[0], point[1]), (0, -9), textcoords="offset points", parse_math=False, **style
    )


def _draw_room(axes: Axes, layout: RoomLayout) -> None:
    for stretch in layout.stretches:
        colour, label = (LEFT, "left unpainted") if stretch.cause else (PAINTED, "painted")
        axes.plot(*stretch.points.T, color=colour, linewidth=5, solid_capstyle="butt", label=label)
    axes.plot(*layout.room.stance[:2], "*", color=ROBOT, markersize=13, label="scan point")
    _name(axes, layout.room.stance, layout.room.title, ROBOT)
    sights = np.array([(at.stance[:2], ahead(at.stance, WALL_STANDOFF)) for at in layout.room.locations])
    axes.add_collection(LineCollection(list(sights), colors=ROBOT, linewidths=0.8))
    axes.plot(*sights[:, 0].T, "o", color=ROBOT, markersize=4, label="painting location")
    circle = {"boxstyle": "circle,pad=0.25", "facecolor": "white", "edgecolor": ROBOT}
    style: dict[str, Any] = {"ha": "center", "va": "center", "color": ROBOT, "fontsize": 8, "bbox": circle}
    for location in layout.room.locations:
        # Two stances can share a corner, so each number stands nearer to its own wall.
        axes.text(*ahead(location.stance, WALL_STANDOFF * 0.6), str(location.number), in_layout=False, **style)


def _add_captions(figure: Figure, axes: Axes, layout: Layout) -> None:
    titles = _shown(", ".join(room.space.title for room in layout.rooms), 60)
    count = sum(len(room.room.locations) for room in layout.rooms)
    painted = sum(room.painted_length for room in layout.rooms)
    paintable = sum(room.paintable_length for room in layout.rooms)
    figure.suptitle(titles, fontweight="bold", parse_math=False)
    summary = f"{_shown(layout.model_name, 40)} · locations: {count} · {painted:.1f} of {paintable:.1f} m of wall"
    axes.set_title(summary, fontsize=10, parse_math=False)
    axes.set(xlabel="x in the map (m)", ylabel="y in the map (m)")
    entries = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(entries.values(), entries, loc="outside lower center", ncols=5, frameon=False, fontsize=9)


def _shown(text: str, longest: int) -> str:
    plain = "".join(letter if letter.isprintable() else "?" for letter in text)
    return plain if len(plain) <= longest else f"{plain[: longest - 1]}…"

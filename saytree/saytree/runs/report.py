"""A run's journal in words, and a job's progress as a picture."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lxml import etree

from saytree.events import Debugged
from saytree.jobs import wording
from saytree.result import Result
from saytree.runs.history import History
from saytree.runs.journal import Record, is_live
from saytree_behavior_lib.building import PATCH_WIDTH, WALL_STANDOFF
from saytree_behavior_lib.formula import Atom

PICTURE_FILE = "painted.svg"
_COLOURS = {"painted": "#1a7f37", "half painted": "#d4a72c", "left": "#0969da", "skipped": "#8c959f"}
_PIXELS_A_METRE = 70


def result_of(history: History) -> Result:
    result = history.whole_result()
    if result.status != "unfinished":
        return result
    state = "still running" if is_live(history.folder) else "cut off; `saytree resume` carries it on"
    return replace(result, message=f"{state}. {wording.summary(history.agenda)}" if history.agenda else state)


def timeline(history: History) -> Iterator[str]:
    for record in history.timeline:
        first, *more = _lines(record) or [""]
        if first:
            yield f"{record['time'][11:19]} {record.get('robot_s', 0):7.1f} s  {first}"
            yield from (" " * 22 + line for line in more)


def _lines(record: Record) -> list[str]:
    match record["type"]:
        case "run":
            return [f"run begun on {record['time'][:10]}, with the robot {record['options'].get('robot')}"]
        case "plan":
            cause = f", since {record['cause']}" if record["cause"] else ""
            cause = f" for {record['instruction']!r}" if record.get("instruction") else cause
            return [f"plan{cause} (approved by {record['approved_by']})", *record["read_back"]]
        case "step" if record["event"] != "started":
            reason = f": {record['reason']}" if "reason" in record else ""
            return [f"{Atom(record['behavior'], tuple(record['args']))} {record['event']}{reason}"]
        case "reply":
            reply = record["reply"]
            return [f"supervisor: {reply['said']}", f"robot: {reply['message']}", *reply["diff"]]
        case "debug":
            return [str(Debugged(record["node"], record["outcome"]))]
        case "pause":
            return ["paused" if record["paused"] else "pause ended"]
    return []


def picture(history: History) -> bytes | None:
    """A floor plan with each wall coloured by its state. None for a run that is no job."""
    site, agenda = history.header["site"], history.agenda
    if not (site and agenda):
        return None
    states = {request.location: "skipped" for request in agenda.skipped}
    states |= {request.location: "left" for request in agenda.open}
    states |= {request.location: "painted" for request in agenda.done}
    states |= {history.half_painted: "half painted"} if history.half_painted else {}
    strokes: Counter[str] = Counter()
    for request in agenda.done:
        strokes[request.location] += request.strokes

    reach = WALL_STANDOFF + 0.6
    xs, ys = ([stance[axis] for stance in site["locations"].values()] for axis in (0, 1))
    left, top, width, height = (
        min(xs) - reach,
        -max(ys) - reach,
        max(xs) - min(xs) + 2 * reach,
        max(ys) - min(ys) + 2 * reach,
    )
    width = max(width, 8.0)
    svg = etree.Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"{left} {top} {width} {height + 0.7}")
    svg.attrib.update({"width": f"{width * _PIXELS_A_METRE:.0f}", "font-family": "sans-serif", "font-size": "0.24"})

    def draw(tag: str, text: str | None = None, **attributes: object) -> None:
        named = {
            name.replace("_", "-"): f"{v:.3f}" if isinstance(v, float) else str(v) for name, v in attributes.items()
        }
        etree.SubElement(svg, tag, named).text = text

    draw("rect", x=left, y=top, width=width, height=height, fill="white")
    for outline in site["walls"]:
        draw("polygon", points=" ".join(f"{x},{-y}" for x, y in outline), fill="#d0d7de")
    for name, (x, y, heading) in site["locations"].items():
        colour, ahead = _COLOURS[states.get(name, "skipped")], complex(math.cos(heading), -math.sin(heading))
        start, end = (complex(x, -y) + ahead * complex(WALL_STANDOFF, side * PATCH_WIDTH / 2) for side in (-1, 1))
        draw("line", x1=start.real, y1=start.imag, x2=end.real, y2=end.imag, stroke=colour, stroke_width=0.16)
        label = complex(x, -y) + ahead * WALL_STANDOFF * 0.55
        count = f" \u00d7{strokes[name]}" if strokes[name] else ""
        draw(
            "text",
            name.rpartition("_")[2] + count,
            x=label.real,
            y=label.imag + 0.08,
            fill=colour,
            text_anchor="middle",
        )
    draw("rect", x=left, y=top + height, width=width, height=0.7, fill="white")
    for index, (state, colour) in enumerate(_COLOURS.items()):
        draw("text", f"\u25a0 {state}", x=left + 0.3 + 2.0 * index, y=top + height + 0.42, fill=colour)
    return etree.tostring(svg, encoding="utf-8", xml_declaration=True)

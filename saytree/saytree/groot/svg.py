"""A tree as a picture: the root at the left, and a row for each leaf, in the order in which they are ticked."""

import unicodedata

from lxml import etree

from saytree.groot.documents import xml_text
from saytree_tree_engine.tree import Call, Holds, Kind, Node, OpenCall, title

LONGEST_LABEL = 72
_LETTER, _PADDING, _HEIGHT, _ROW, _GAP, _MARGIN = 7.3, 8, 22, 30, 22, 12
_SYMBOLS = {Kind.SEQUENCE.value: "\u2192", Kind.FALLBACK.value: "?"}
_STYLE = """
text { font: 12px monospace; fill: #1f2328 } path { fill: none; stroke: #8c959f } rect { stroke-width: 1.2 }
.control { fill: #f6f8fa; stroke: #57606a } .action { fill: #ddf4ff; stroke: #0969da }
.condition { fill: #fff8c5; stroke: #9a6700 }
"""


def tree_svg(root: Node) -> bytes:
    svg = etree.Element("svg", xmlns="http://www.w3.org/2000/svg")
    etree.SubElement(svg, "style").text = _STYLE
    etree.SubElement(svg, "rect", width="100%", height="100%", fill="white")
    top = right = _MARGIN
    pending: list[tuple[Node, int, int | None]] = [(root, _MARGIN, None)]
    while pending:
        node, left, parent_top = pending.pop()
        if parent_top is not None:
            line = f"M{left - _GAP} {parent_top + _HEIGHT // 2}h{_GAP // 2}V{top + _HEIGHT // 2}H{left}"
            etree.SubElement(svg, "path", d=line)
        end = left + _draw(svg, node, left, top)
        right = max(right, end)
        pending += [(child, end + _GAP, top) for child in reversed(node.children)]
        top += 0 if node.children else _ROW
    width, height = right + _MARGIN, top - _ROW + _HEIGHT + _MARGIN
    svg.attrib.update({"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"})
    return etree.tostring(svg, encoding="utf-8", xml_declaration=True)


def _draw(svg: etree._Element, node: Node, left: int, top: int) -> int:
    """Gives the width of its box."""
    whole = xml_text(_label(node))
    label = whole if len(whole) <= LONGEST_LABEL else whole[: LONGEST_LABEL - 1] + "\u2026"
    width = round(_LETTER * sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in label)) + 2 * _PADDING
    is_condition = isinstance(node, Holds) or (isinstance(node, Call) and node.step.senses is not None)
    kind = "control" if node.children else "condition" if is_condition else "action"
    group = etree.SubElement(svg, "g")
    etree.SubElement(group, "title").text = f"{node.tag}: {whole}"
    box = {"x": left, "y": top, "width": width, "height": _HEIGHT, "rx": _HEIGHT // 2 if is_condition else 3}
    etree.SubElement(group, "rect", {"class": kind} | {name: str(value) for name, value in box.items()})
    etree.SubElement(group, "text", x=str(left + _PADDING), y=str(top + 15)).text = label
    return width


def _label(node: Node) -> str:
    conditions = [f"{attribute}: {script.text}" for attribute, script in node.scripts.items()]
    if isinstance(node, Call | Holds | OpenCall):
        return " ".join([title(node), *conditions])
    body = node.children[0].tree_id if node.tag == Kind.SUBTREE and node.children else ""
    ports = [f"{port}={text}" for port, text in node.ports.items()]
    return " ".join(filter(None, [_SYMBOLS.get(node.tag, node.tag), node.name or body, *ports, *conditions]))

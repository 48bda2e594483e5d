"""One frame of a film: the scene on the left, and the tree on the right."""

from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from saytree.cli.tree_view import Row

SCENE_SIZE = (520, 400)
ROWS = 17

_PANEL_WIDTH, _MARGIN, _ROW_HEIGHT, _INDENT, _BAR = 400, 14, 20, 11, 30
_PAPER, _TEXT, _DIM = "#171b22", "#e8ebf0", "#7d8796"
_COLOURS = {"bold cyan": "#ffd24a", "cyan": "#6cc7f0", "green": "#5fd38a", "red": "#ff7070"}
_GOOD, _BAD = "#1f7a45", "#b3261e"


@dataclass(frozen=True, slots=True)
class Panel:
    title: str = ""
    robot_s: float = 0.0
    rows: tuple[Row, ...] = ()
    caption: str = ""
    is_trouble: bool = False


def compose(scene: NDArray[np.uint8], panel: Panel, speed: float) -> Image.Image:
    width, height = SCENE_SIZE
    image = Image.new("RGB", (width + _PANEL_WIDTH, height))
    image.paste(Image.fromarray(scene).resize(SCENE_SIZE, Image.Resampling.BILINEAR))
    image.paste(_tree(panel.title, panel.rows), (width, 0))
    draw = ImageDraw.Draw(image)
    _write(draw, (_MARGIN, 20), f"{panel.robot_s:.1f} s, played at {speed:g}x", _PAPER, width)
    if panel.caption:
        draw.rectangle((0, height - _BAR, width - 1, height), _BAD if panel.is_trouble else _GOOD)
        _write(draw, (_MARGIN, height - _BAR // 2), panel.caption, "white", width, 14)
    return image


@lru_cache(maxsize=1)
def _tree(title: str, rows: tuple[Row, ...]) -> Image.Image:
    image = Image.new("RGB", (_PANEL_WIDTH, SCENE_SIZE[1]), _PAPER)
    draw = ImageDraw.Draw(image)
    _write(draw, (_MARGIN, 22), title, _TEXT, _PANEL_WIDTH, 15)
    for index, row in enumerate(rows):
        x, y, colour = _MARGIN + 4, 56 + index * _ROW_HEIGHT, _COLOURS.get(row.style, _DIM)
        # Pillow's own font has no box-drawing characters. A very deep tree loses its outer guides.
        for guide in row.guide[-_PANEL_WIDTH // _INDENT // 2 :]:
            if guide != " ":
                draw.line((x, y - _ROW_HEIGHT // 2, x, y if guide == "└" else y + _ROW_HEIGHT // 2), _DIM)
            if guide in "├└":
                draw.line((x, y, x + 5, y), _DIM)
            x += _INDENT
        draw.ellipse((x - 3, y - 3, x + 3, y + 3), None if colour == _DIM else colour, colour)
        _write(draw, (x + 9, y), row.label, colour, _PANEL_WIDTH)
    return image


def _write(draw: ImageDraw.ImageDraw, at: tuple[int, int], text: str, colour: str, edge: int, size: int = 13) -> None:
    """One line, cut short before `edge`."""
    font, line = _font(size), " ".join(text.split())[:200]
    while len(line) > 1 and at[0] + font.getlength(line) > edge - _MARGIN:
        line = f"{line[:-2]}…"
    draw.text(at, line, colour, font, "lm")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)

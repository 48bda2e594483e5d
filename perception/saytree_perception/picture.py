"""The part of a frame that a question is about, as a picture for a vision model."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageOps

from saytree_behavior_lib.capabilities import Focus
from saytree_perception.frame import Frame

SIDE = 512
"""Pixels. One tile of SmolVLM, and of OpenAI's models."""
BLANK = (125, 130, 135)


def picture_of(frame: Frame, focus: Focus | None) -> bytes | None:
    """A square PNG, or None if the middle of the focus is out of view."""
    colour = frame.colour
    if focus:
        centre, lens = frame.pose.to_local(focus.centre), frame.lens
        if centre[2] <= 0:
            return None
        (row, column), half = lens.pixel(centre), max(round(lens.focal * focus.radius / centre[2]), 1)
        if not (0 <= row < lens.height and 0 <= column < lens.width):
            return None
        window = np.s_[max(row - half, 0) : row + half, max(column - half, 0) : column + half]
        colour = colour[window].copy()
        if focus.alone:
            colour[frame.depth[window] > centre[2] + focus.radius] = BLANK
    file = BytesIO()
    ImageOps.pad(Image.fromarray(colour), (SIDE, SIDE), color=BLANK).save(file, "png", compress_level=3)
    return file.getvalue()

"""A camera frame for the page, with a box round each object that the robot has detected."""

import base64
import io
from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from PIL import Image

from saytree_behavior_lib.geometry import Body
from saytree_behavior_lib.names import spoken
from saytree_behavior_lib.poses import Pose
from saytree_behavior_lib.scene import Belief
from saytree_perception.frame import Frame

NEAREST_M = 0.05
_CORNERS = np.array([*product((-0.5, 0.5), repeat=3)])


def picture(frame: Frame) -> dict[str, Any]:
    Image.fromarray(frame.colour).save(jpeg := io.BytesIO(), "JPEG", quality=85)
    address = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
    return {"image": address, "width": frame.lens.width, "height": frame.lens.height}


def detections(frame: Frame, beliefs: Mapping[str, Belief], bodies: Mapping[str, Body]) -> list[dict[str, Any]]:
    """They are drawn where the robot believes them to be, so a wrong belief shows as a box beside its object."""
    return [
        {"name": spoken(name), "box": box, "is_guess": belief.seen_at is None}
        for name, belief in beliefs.items()
        if (box := _box(frame, belief.pose, bodies[name]))
    ]


def _box(frame: Frame, pose: Pose, body: Body) -> list[int] | None:
    """Left, top, right and bottom, in pixels. None if it is out of view."""
    corners = frame.pose.to_local((_CORNERS * body.size) @ pose.rotation.T + pose.position)
    if corners[:, 2].min() < NEAREST_M:
        return None
    pixels = np.clip([frame.lens.pixel(corner) for corner in corners], 0, (frame.lens.height, frame.lens.width))
    (top, left), (bottom, right) = pixels.min(axis=0).tolist(), pixels.max(axis=0).tolist()
    return [left, top, right, bottom] if left < right and top < bottom else None

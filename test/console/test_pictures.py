"""The console's pictures agree with the world that they show."""

import numpy as np
import pytest

from saytree import Mission
from saytree.console.robot.camera import detections
from saytree.console.robot.simulated import HeadCamera, SimulatedParts
from saytree_behavior_lib.floor_plan import floor_plan


def test_an_object_is_drawn_at_its_size_and_place_and_boxed_where_the_camera_sees_it():
    with Mission() as mission:
        mission.run(goal="seen(cracker_box)")
        physics, bodies = mission.platform.physics, floor_plan(mission.domain.world).bodies
        parts, frame = SimulatedParts(physics), HeadCamera(physics).frame()
        boxes = {each["name"]: each["box"] for each in detections(frame, mission.scene.objects, bodies)}
    body, part = bodies["cracker_box"], str(physics.model.body("object/cracker_box").id)
    (shape,) = parts.shapes[part]
    assert shape.mesh.extents == pytest.approx(body.size)
    assert parts.poses()[part].position == pytest.approx(physics.pose_of("cracker_box").position, abs=2e-3)

    colour = frame.colour.astype(float)
    likeness = colour @ body.colour / np.linalg.norm(body.colour) / (np.linalg.norm(colour, axis=-1) + 1)
    rows, columns = np.nonzero((likeness > 0.99) & (colour[..., 0] > 100))
    assert boxes["cracker box"] == pytest.approx([columns.min(), rows.min(), columns.max(), rows.max()], abs=4)

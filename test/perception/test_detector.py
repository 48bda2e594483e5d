"""Detection on the simulator's noisy frames, against the poses that the physics holds."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from saytree_behavior_lib.floor_plan import floor_plan
from saytree_behavior_lib.poses import X_UP, Y_UP, Pose, about_z
from saytree_perception.detector import detect
from saytree_perception.grip import GripSensor
from saytree_perception.pose_fit import fit_pose
from saytree_simulation.camera import D435, Camera
from saytree_simulation.rays import cast, cast_picture
from simulation.desk_rig import DESK, OBJECTS, Rig

PLAN = floor_plan(DESK.world)
SHELF = PLAN.surfaces["shelf"]


@pytest.fixture
def rig():
    return Rig()


def photograph(rig, point, distance=0.6):
    """From the height of the robot's head."""
    eye = np.array([point[0], point[1] - distance, 1.36])
    ahead = (point - eye) / np.linalg.norm(point - eye)
    pose = Pose(eye, np.column_stack([[1, 0, 0], np.cross(ahead, [1, 0, 0]), ahead]))
    return Camera(rig.simulator.physics, np.random.default_rng(0)).capture(pose)


def test_filling_in_flat_faces_gives_the_picture_that_a_ray_for_each_pixel_gives(rig):
    pose = photograph(rig, rig.pose_of("soup_can").position).pose
    rays = D435.rays(*np.indices((D435.height, D435.width))) @ pose.rotation.T
    view = rig.simulator.physics, pose.position, rays, np.ones(6, bool)
    quick, full = cast_picture(*view), cast(*view)
    is_same = (quick.geoms == full.geoms) & ((full.geoms < 0) | (np.abs(quick.depth - full.depth) < 1e-4))
    assert len(np.unique(full.geoms)) > 3
    assert is_same.mean() > 0.999


def degrees_off(body, found, true):
    """Up to symmetry: a box may be turned end for end, and a can about its axis."""
    alignment = np.abs((found.rotation * true.rotation).sum(axis=0))
    return np.degrees(np.arccos(min(1, alignment[2] if body.shape == "cylinder" else alignment.min())))


@pytest.mark.parametrize("name", OBJECTS)
def test_a_pose_is_within_3_mm_and_3_degrees_standing_or_toppled(rig, name):
    body, yaws = PLAN.bodies[name], np.random.default_rng(1).uniform(-np.pi, np.pi, (3, 2))
    for attitude, its_yaws in zip((np.eye(3), X_UP, Y_UP), yaws, strict=True):
        for yaw in its_yaws:
            rig.put(name, *SHELF.centre, SHELF.height, about_z(yaw) @ attitude)
            true = rig.pose_of(name)
            found = detect(photograph(rig, true.position), PLAN).sightings[name].pose
            assert np.linalg.norm(found.position - true.position) < 0.003
            assert degrees_off(body, found, true) < 3


def test_a_partly_hidden_object_is_found_with_a_larger_error(rig):
    x, y = SHELF.centre
    rig.put("mustard_bottle", x, y + 0.08, SHELF.height)
    position = rig.pose_of("mustard_bottle").position
    clear = detect(photograph(rig, position, distance=1.2), PLAN).sightings["mustard_bottle"]
    rig.put("cracker_box", x + 0.06, y - 0.02, SHELF.height)
    hidden = detect(photograph(rig, position, distance=1.2), PLAN).sightings["mustard_bottle"]
    assert hidden.error > 2 * clear.error
    assert hidden.confidence < 0.8 < 0.9 < clear.confidence
    assert np.linalg.norm(hidden.pose.position - position) < hidden.error


def test_an_empty_surface_shows_nothing_and_what_is_out_of_view_is_not_called_empty(rig):
    above = SHELF.pose.raised(0.05)
    view = detect(photograph(rig, above.position), PLAN)
    assert view.sightings == {}
    assert view.shows_empty(above.position)
    for offset in ([3, 0, 0], [0, -3, 0], [0, 0, -0.2]):
        assert not view.shows_empty(above.shifted(offset).position)


def test_the_right_colour_on_the_wrong_shape_is_no_sighting(rig):
    rig.put("cracker_box", *SHELF.centre, SHELF.height, about_z(0.5))
    model = rig.simulator.physics.model
    model.geom_rgba[model.body("object/cracker_box").geomadr[0], :3] = np.array(PLAN.bodies["soup_can"].colour) / 255
    assert detect(photograph(rig, rig.pose_of("cracker_box").position), PLAN).sightings == {}


def test_furniture_in_an_objects_colour_is_no_sighting(rig):
    model = rig.simulator.physics.model
    model.geom_rgba[model.geom_bodyid == model.body("surface/shelf").id, :3] = np.array([200, 30, 35]) / 255
    assert detect(photograph(rig, SHELF.pose.position), PLAN).sightings == {}


def test_a_frame_with_no_depth_shows_nothing(rig):
    rig.put("soup_can", *SHELF.centre, SHELF.height)
    frame = photograph(rig, SHELF.pose.position)
    assert detect(replace(frame, depth=np.full_like(frame.depth, np.nan)), PLAN).sightings == {}


def test_a_leaning_box_gets_all_six_degrees_of_freedom():
    body, rng = PLAN.bodies["sugar_box"], np.random.default_rng(0)
    true = Pose(np.array([0.0, 0.0, 0.09]), Rotation.from_euler("xz", [0.3, 0.4]).as_matrix())
    on_faces = rng.uniform(-1, 1, (240, 3))
    on_faces[np.arange(240), np.arange(240) % 3] = 1
    points = (on_faces * body.size / 2) @ true.rotation.T + true.position + rng.normal(0, 0.001, (240, 3))
    found = fit_pose(body, points, camera=np.array([0.4, 0.5, 0.7]), support=0.0, noise=0.001).pose
    assert np.linalg.norm(found.position - true.position) < 0.003
    assert degrees_off(body, found, true) < 2


@pytest.mark.parametrize(
    ("angle", "torque", "holding"), [(0.3, 5.0, True), (-0.1, 5.0, False), (0.3, 0.1, False), (0.3, -5.0, False)]
)
def test_a_grip_needs_angle_and_torque_together(angle, torque, holding):
    assert GripSensor(empty_angle=0.03, min_torque=2.5).read(angle, torque).holding is holding

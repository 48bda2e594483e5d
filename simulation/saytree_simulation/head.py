"""The head, and the detector behind its camera."""

import numpy as np

from saytree_behavior_lib.capabilities import Handle, View
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Array, Stance
from saytree_perception.detector import detect
from saytree_simulation.camera import Camera
from saytree_simulation.centauro import BASE, CAMERA, HEAD, MAX_TILT, MAX_TORSO_YAW, TORSO, TORSO_AHEAD
from saytree_simulation.commands import Queue, Work
from saytree_simulation.motion import Motion
from saytree_simulation.trajectory import follow, limits_of

LIMITS = limits_of(HEAD)


class TorsoHead:
    """Tilts the camera, and pans it by turning the torso, which it does only while the arm is tucked in."""

    field_of_regard = MAX_TORSO_YAW + 0.5

    def __init__(self, motion: Motion) -> None:
        self._motion = motion

    def look_at(self, point: Array) -> Handle[None]:
        return self._motion.queue.submit(self._look_at(point))

    def _look_at(self, point: Array) -> Work[None]:
        motion = self._motion
        start = motion.servos.targets[HEAD]
        pan = self._free_pan(point) if motion.posture() else start[0]
        eye = motion.model.site_pose(CAMERA, motion.configuration([TORSO], np.array([pan]))).position
        tilt = np.arctan2(point[2] - eye[2], np.linalg.norm((point - eye)[:2]))
        yield from follow(motion.servos, HEAD, np.array([start, [pan, np.clip(tilt, -MAX_TILT, MAX_TILT)]]), LIMITS)

    def _free_pan(self, point: Array) -> float:
        x, y, _ = Stance(*self._motion.servos.angles[BASE]).pose.to_local(point)
        wanted = np.clip(np.arctan2(y, x - TORSO_AHEAD), -MAX_TORSO_YAW + 0.01, MAX_TORSO_YAW - 0.01)
        return self._motion.free_turn(wanted)


class CameraDetector:
    def __init__(self, camera: Camera, plan: FloorPlan) -> None:
        self.queue = Queue()
        self._camera = camera
        self._plan = plan

    def detect(self) -> Handle[View]:
        return self.queue.submit(self._detect())

    def _detect(self) -> Work[View]:
        frame = self._camera.capture()
        yield  # the result comes a tick after the frame, as it would on a robot
        return detect(frame, self._plan)

"""Objects from a colour and depth camera, found by saytree's own detector."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from sensor_msgs.msg import CameraInfo, Image

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.capabilities import Failure, Handle, View
from saytree_behavior_lib.floor_plan import FloorPlan
from saytree_behavior_lib.poses import Pose
from saytree_perception.detector import detect
from saytree_perception.frame import Frame, Pinhole
from saytree_robot_bridges.commands import until
from saytree_robot_bridges.config import CameraConfig
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import seconds
from saytree_robot_bridges.sensors import Feed, problem_of, silence, stale
from saytree_robot_bridges.transforms import Transforms

MAX_OFFSET_S = 0.1
"""Between a colour image and the depth image that goes with it."""
DETECTION_TIMEOUT_S = 30.0

_COLOUR = {"rgb8": (3, [0, 1, 2]), "bgr8": (3, [2, 1, 0]), "rgba8": (4, [0, 1, 2]), "bgra8": (4, [2, 1, 0])}
_DEPTH = {"16UC1": ("u2", 0.001), "32FC1": ("f4", 1.0)}


class CameraDetector:
    """It subscribes to the images only while it looks, which spares the network and the processor."""

    def __init__(self, link: Link, config: CameraConfig, transforms: Transforms, plan: FloorPlan) -> None:
        self._link = link
        self._config = config
        self._transforms = transforms
        self._plan = plan
        self._info = Feed(link, CameraInfo, config.info)
        self._worker = ThreadPoolExecutor(1, "detector")
        link.needs.append(Need(f"camera frame from {self._info.name}", lambda: problem_of(self._camera_pose)))
        for topic in (config.colour, config.depth):
            name = link.node.resolve_topic_name(link.config.qualified(topic.name))
            link.needs.append(Need(f"topic {name}", partial(self._absence, name)))

    def detect(self) -> Handle[View]:
        return self._link.sensing.submit(self._detect(self._link.now()))

    def _detect(self, asked_at: float) -> Steps[View]:
        with ExitStack() as stack:
            topics = (self._config.colour, self._config.depth)
            feeds = [stack.enter_context(closing(Feed(self._link, Image, topic))) for topic in topics]
            images: list[Any] = []

            def has_pair() -> bool:
                images[:] = [feed.latest() for feed in feeds]
                stamps = [seconds(image.header.stamp) for image in images if image is not None]
                return bool(len(stamps) == len(feeds) and min(stamps) >= asked_at and np.ptp(stamps) <= MAX_OFFSET_S)

            if not (yield from until(has_pair, self._config.timeout)):
                silent = [feed.silence() for feed in feeds if feed.latest() is None]
                raise stale(
                    silent[0] if silent else f"no new pair of images came on {feeds[0].name} and {feeds[1].name}"
                )
        pose = self._camera_pose()
        frame = partial(frame_from, images[0], images[1], self._info.latest(), pose)
        view = self._worker.submit(lambda: detect(frame(), self._plan))
        view.add_done_callback(self._link.wake)
        if not (yield from until(view.done, DETECTION_TIMEOUT_S)):
            raise Failure("timeout", f"detection took more than {DETECTION_TIMEOUT_S:g} s")
        return view.result()

    def _camera_pose(self) -> Pose:
        if (info := self._info.latest()) is None:
            raise stale(self._info.silence())
        return self._transforms.in_map(info.header.frame_id)

    def _absence(self, topic: str) -> str:
        return "" if self._link.node.count_publishers(topic) else silence(self._link, topic)


def frame_from(colour: Any, depth: Any, info: Any, pose: Pose) -> Frame:
    """Resampled to the detector's ideal lens: square pixels, and the principal point in the middle."""
    if colour.encoding not in _COLOUR or depth.encoding not in _DEPTH:
        known = f"{', '.join(_COLOUR)} with {' or '.join(_DEPTH)}"
        raise _unusable(f"the images are {colour.encoding} with {depth.encoding}, and not {known}")
    if len({(each.width, each.height) for each in (colour, depth, info)}) > 1:
        raise _unusable("the colour image, the depth image and the camera info differ in size; register the depth")
    focal_x, _, centre_x, _, focal_y, centre_y = info.k[:6]
    if min(focal_x, focal_y) <= 0:
        raise _unusable("the camera is not calibrated")
    (channels, order), (kind, unit) = _COLOUR[colour.encoding], _DEPTH[depth.encoding]
    metres = _pixels(depth, kind, 1)[..., 0] * np.float64(unit)
    metres[~((metres > 0) & np.isfinite(metres))] = np.nan
    lens = Pinhole(info.width, info.height, float(focal_x))
    rays = lens.rays(*np.indices(metres.shape))
    source = np.rint([rays[..., 1] * focal_y + centre_y, rays[..., 0] * focal_x + centre_x])
    planes = np.moveaxis(_pixels(colour, "u1", channels)[..., order], -1, 0)
    rgb = np.stack([ndimage.map_coordinates(plane, source, order=0) for plane in planes], axis=-1)
    return Frame(rgb, ndimage.map_coordinates(metres, source, order=0, cval=np.nan), lens, pose)


def _pixels(image: Any, kind: str, channels: int) -> NDArray[Any]:
    values = np.frombuffer(image.data, (">" if image.is_bigendian else "<") + kind).reshape(image.height, -1)
    return values[:, : image.width * channels].reshape(image.height, image.width, channels)


def _unusable(message: str) -> Failure:
    return Failure("bad_image", message, recoverable=False)

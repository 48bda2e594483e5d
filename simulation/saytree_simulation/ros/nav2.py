"""The simulated base behind Nav2's interfaces."""

from collections.abc import Callable
from typing import Any

import numpy as np
import shapely
from nav2_msgs.action import BackUp, DriveOnHeading, NavigateToPose, Spin
from nav2_msgs.msg import SpeedLimit
from nav_msgs.msg import OccupancyGrid
from std_srvs.srv import SetBool

from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_robot_bridges.config import BaseConfig
from saytree_robot_bridges.messages import LATCHED, pose_from, stance_of
from saytree_robot_bridges.serving import Ending
from saytree_simulation.ros.host import Host


class Navigation:
    def __init__(self, host: Host, config: BaseConfig, full_speed: float) -> None:
        self._full_speed = full_speed
        self._host = host
        self._base = base = host.robot.base
        self._is_enabled = config.enable is None
        self._serve(NavigateToPose, config.navigate, lambda goal: base.go_to(stance_of(pose_from(goal.pose.pose))))
        self._serve(Spin, config.spin, lambda goal: base.spin(goal.target_yaw))
        self._serve(BackUp, config.back_up, lambda goal: base.back_up(goal.target.x))
        self._serve(DriveOnHeading, config.drive_ahead, lambda goal: base.drive_ahead(goal.target.x))
        host.node.create_subscription(SpeedLimit, host.config.qualified(config.speed_limit), self._limit, 1)
        if config.keep_out:
            mask = host.config.qualified(config.keep_out.mask)
            host.node.create_subscription(OccupancyGrid, mask, self._keep_out, LATCHED)
        if config.enable:
            host.answer(SetBool, config.enable, self._enable)

    def _serve(self, kind: Any, name: str, command: Callable[[Any], Handle[None]]) -> None:
        def start(request: Any) -> Handle[None]:
            if not self._is_enabled:
                raise Failure("disabled", "the steering plugin is off")
            return command(request)

        def work(goal: Any) -> Ending:
            failure, result = self._host.perform(goal, lambda: start(goal.request)), kind.Result()
            if failure and hasattr(result, "error_msg"):
                result.error_msg = str(failure)
            return failure is None, result

        self._host.serve(kind, name, work)

    def _enable(self, request: Any, response: Any) -> None:
        self._is_enabled, response.success = request.data, True

    def _limit(self, limit: Any) -> None:
        full = 100.0 if limit.percentage else self._full_speed
        self._base.limit_speed(min(limit.speed_limit / full, 1.0) if limit.speed_limit > 0 else 1.0)

    def _keep_out(self, mask: Any) -> None:
        info = mask.info
        rows, columns = np.nonzero(np.reshape(mask.data, (info.height, info.width)) > 0)
        area = shapely.union_all(shapely.box(columns, rows, columns + 1, rows + 1))
        origin = [info.origin.position.x, info.origin.position.y]
        rings = (shapely.get_coordinates(part.exterior) for part in shapely.get_parts(area.simplify(0)) if part.area)
        self._base.keep_out([tuple(map(tuple, (ring * info.resolution + origin).tolist())) for ring in rings])

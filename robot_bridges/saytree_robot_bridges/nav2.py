"""The base, through Nav2's actions. nav2_simple_commander's own motions block without limit, so it is not used here."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PoseWithCovarianceStamped, Twist, TwistStamped
from nav2_msgs.action import BackUp, DriveOnHeading, NavigateToPose, Spin
from nav2_msgs.msg import SpeedLimit
from nav_msgs.msg import Odometry

from saytree_behavior_lib.behavior import Steps
from saytree_behavior_lib.building import Outline
from saytree_behavior_lib.capabilities import Failure, Handle
from saytree_behavior_lib.floor_plan import Footprint
from saytree_behavior_lib.poses import Stance, wrap
from saytree_robot_bridges.clients import Action
from saytree_robot_bridges.commands import require_share, until
from saytree_robot_bridges.config import BaseConfig
from saytree_robot_bridges.keep_out import KeepOutMask
from saytree_robot_bridges.link import Link, Need
from saytree_robot_bridges.messages import duration, stamped, stance_of
from saytree_robot_bridges.sensors import Feed, need_stream, problem_of
from saytree_robot_bridges.switch import Switch
from saytree_robot_bridges.transforms import Transforms

AT_REST = 0.02
"""Metres and radians a second."""
ON_TARGET = 0.008
"""Metres and radians at which a nudge ends."""
NUDGE_GAIN = 2.0
NUDGE_TIMEOUT_S = 20.0
SLOWEST_SPIN = 0.1
SPARE_TIME_S = 10.0


class Nav2Base:
    def __init__(
        self,
        link: Link,
        config: BaseConfig,
        transforms: Transforms,
        stow: Callable[[], Steps[None]],
        no_go: Iterable[Outline],
    ) -> None:
        self.footprint = Footprint(*config.footprint)
        self._link = link
        self._config = config
        self._transforms = transforms
        self._stow = stow
        self._navigate = Action(link, NavigateToPose, config.navigate)
        self._spin = Action(link, Spin, config.spin)
        self._back_up = Action(link, BackUp, config.back_up)
        self._drive_ahead = Action(link, DriveOnHeading, config.drive_ahead)
        self._enable = config.enable and Switch(link, config.enable)
        self._odometry = Feed(link, Odometry, config.odometry)
        self._estimate = config.localisation and Feed(link, PoseWithCovarianceStamped, config.localisation.topic)
        self._mask = KeepOutMask(link, config.keep_out, no_go)
        self._speed_limit = link.node.create_publisher(SpeedLimit, link.config.qualified(config.speed_limit), 1)
        self._share: float | None = None
        if config.nudge:
            kind = TwistStamped if config.nudge.stamped else Twist
            self._velocity = link.node.create_publisher(kind, link.config.qualified(config.nudge.topic), 1)
        need_stream(link, self._odometry, self._odometry.fresh)
        transforms.need(link.config.frames.base, link.config.frames.map)
        if self._estimate:
            link.needs.append(Need("localisation", lambda: problem_of(self.stance)))

    def stance(self) -> Stance:
        try:
            pose = self._transforms.base()
        except Failure as failure:
            raise _lost(str(failure)) from failure
        if self._estimate and self._config.localisation:
            if (estimate := self._estimate.latest()) is None:
                raise _lost(self._estimate.silence())
            sigma = math.sqrt(max(estimate.pose.covariance[0], estimate.pose.covariance[7]))
            if not sigma <= self._config.localisation.max_sigma:
                raise _lost(f"the position is uncertain by {sigma:.2f} m")
        return stance_of(pose)

    def go_to(self, goal: Stance) -> Handle[None]:
        return self.drive(self._go_to(goal))

    def spin(self, angle: float) -> Handle[None]:
        allowance = duration(abs(angle) / SLOWEST_SPIN + SPARE_TIME_S)
        return self.drive(self._spin.call(Spin.Goal(target_yaw=float(angle), time_allowance=allowance), "blocked"))

    def back_up(self, distance: float) -> Handle[None]:
        return self.drive(self._creep(self._back_up, BackUp, distance))

    def drive_ahead(self, distance: float) -> Handle[None]:
        return self.drive(self._creep(self._drive_ahead, DriveOnHeading, distance))

    def limit_speed(self, share: float) -> None:
        self._share = require_share(share)
        self._publish_limit()

    def keep_out(self, zones: Sequence[Outline]) -> None:
        self._mask.replace(zones)

    def drive(self, motion: Steps[Any], *, moves_arm: bool = False) -> Handle[None]:
        """Any motion of the base, with all that must come before and after it."""
        return self._link.motions.submit(self._guarded(motion, moves_arm), self.stance, self._odometry.fresh)

    def _guarded(self, motion: Steps[Any], moves_arm: bool) -> Steps[None]:
        yield from self._mask.heeded()
        if not moves_arm:
            yield from self._stow()
        if self._enable:
            yield from self._enable.turn_on()
        # The limit is not latched, and a controller that has restarted has forgotten it.
        if self._share is not None and self._share < 1:
            if not (yield from until(self._speed_limit.get_subscription_count, self._link.config.timeouts.server)):
                message = f"nothing listens to the speed limit on {self._speed_limit.topic_name}"
                raise Failure("no_server", message, recoverable=False)
            self._publish_limit()
        try:
            yield from motion
        except Failure as failure:
            if failure.cause not in ("unstoppable", "no_server"):
                with suppress(_Blind):
                    yield from self._come_to_rest()
            raise
        yield from self._come_to_rest()

    def _come_to_rest(self) -> Steps[None]:
        """Nav2 reports the end of a goal while the base is still braking."""
        timeout, since = self._link.config.timeouts.stop, self._odometry.latest()

        def is_at_rest() -> bool:
            if problem := problem_of(self._odometry.fresh):
                raise _Blind("stale", problem, recoverable=False)
            twist = (latest := self._odometry.latest()).twist.twist
            return latest is not since and math.hypot(twist.linear.x, twist.linear.y, twist.angular.z) < AT_REST

        if not (yield from until(is_at_rest, timeout)):
            self._link.interlock.trip(message := f"the base was still moving {timeout:g} s after its drive ended")
            raise Failure("unstoppable", message, recoverable=False)

    def _go_to(self, goal: Stance) -> Steps[None]:
        target = stamped(goal.pose, self._link.config.frames.map)
        yield from self._navigate.call(NavigateToPose.Goal(pose=target), "blocked")
        yield from self._come_to_rest()
        ahead, left, turn = self._offset(goal)
        if max(gap := math.hypot(ahead, left), abs(turn)) > self._config.tolerance:
            raise Failure("blocked", f"Nav2 reported success {gap:.2f} m and {abs(turn):.2f} rad from the goal")
        if self._config.nudge and max(gap, abs(turn)) > ON_TARGET:
            yield from self._nudge(goal, self._config.nudge.speed * (self._share or 1))

    def _nudge(self, goal: Stance, speed: float) -> Steps[None]:
        def steer() -> bool:
            offset = np.array(self._offset(goal))
            # No costmap guards this motion, so a jump of the localisation must not lengthen it.
            if np.abs(offset).max() > self._config.tolerance:
                raise Failure("blocked", "the position jumped during the last few centimetres")
            size = float(np.linalg.norm(offset))
            self._command(*(offset * min(NUDGE_GAIN, speed / max(size, 1e-9))))
            return size < ON_TARGET

        try:
            if not (yield from until(steer, NUDGE_TIMEOUT_S)):
                raise Failure("blocked", "the base did not get through the last few centimetres")
        finally:
            self._command(0, 0, 0)

    def _command(self, ahead: float, left: float, turn: float) -> None:
        message = TwistStamped()
        message.header.frame_id = self._link.config.frames.base
        message.header.stamp = self._link.node.get_clock().now().to_msg()
        twist = message.twist
        twist.linear.x, twist.linear.y, twist.angular.z = float(ahead), float(left), float(turn)
        self._velocity.publish(message if self._velocity.msg_type is TwistStamped else twist)

    def _offset(self, goal: Stance) -> tuple[float, float, float]:
        here = self.stance()
        ahead, left, _ = here.pose.to_local(goal.pose.position)
        return ahead, left, float(wrap(goal.yaw - here.yaw))

    def _creep(self, action: Action, kind: Any, distance: float) -> Steps[None]:
        """Nav2's speed limit reaches only its controller, and not these behaviors."""
        speed = self._config.creep_speed * (self._share or 1)
        allowance = duration(2 * abs(distance) / speed + SPARE_TIME_S)
        goal = kind.Goal(target=Point(x=abs(float(distance))), speed=speed, time_allowance=allowance)
        yield from action.call(goal, "blocked")

    def _publish_limit(self) -> None:
        self._speed_limit.publish(SpeedLimit(percentage=True, speed_limit=100.0 * (self._share or 1)))


class _Blind(Failure):
    """Without odometry there is no telling whether the base has stopped."""


def _lost(why: str) -> Failure:
    return Failure("lost", f"localisation is lost: {why}", recoverable=False)

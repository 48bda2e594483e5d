"""The simulated Husky's arm behind move_group's interfaces, and its sensors as topics."""

from typing import Any

import numpy as np
from geometry_msgs.msg import PoseArray, WrenchStamped
from moveit_msgs.msg import MoveItErrorCodes
from moveit_msgs.srv import GetPositionFK
from sensor_msgs.msg import LaserScan

from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.poses import Array, Pose
from saytree_robot_bridges.config import RobotConfig
from saytree_robot_bridges.messages import placed, pose_from, pose_message, stamped
from saytree_simulation.husky.model import ARM, ARM_JOINTS, BASE, LIDAR_AT
from saytree_simulation.husky.sensors import BEAMS, LIDAR_REACH
from saytree_simulation.husky.simulator import HuskySimulator
from saytree_simulation.husky.wheels import SPEED
from saytree_simulation.ros.host import Host
from saytree_simulation.ros.move_group import MoveGroup
from saytree_simulation.ros.nav2 import Navigation
from saytree_simulation.ros.sensors import Edge, Proprioception, header

LIDAR_FRAME = "lidar2d_0_laser"
SWEEP_PERIOD_S = 0.2


def serve_husky(node: Any, config: RobotConfig, simulator: HuskySimulator) -> Host:
    if not (config.base and config.painter and config.lidar):
        raise InputError("the simulated Husky's file needs base, lidar and painter")
    if config.people and config.people.type != "geometry_msgs/msg/PoseArray":
        raise InputError("the simulated Husky reports people as a geometry_msgs/msg/PoseArray")
    host = Host(node, config, simulator)
    Navigation(host, config.base, SPEED)
    _RollerMoveGroup(host, simulator)
    _Surroundings(host, simulator)
    _Body(host, simulator)  # the last, so that nothing lags behind the clock that it publishes
    return host


def _roller_offset(config: RobotConfig) -> Pose:
    assert config.painter is not None
    return placed(config.painter.offset)


class _RollerMoveGroup(MoveGroup):
    """It keeps a scene, but plans without it: only the physics shows a collision."""

    names = ARM_JOINTS

    def __init__(self, host: Host, simulator: HuskySimulator) -> None:
        self._arm = simulator.arm
        self._servos = simulator.physics.servos
        self._offset = _roller_offset(host.config)
        super().__init__(host)
        host.answer(GetPositionFK, f"{self._prefix}compute_fk", self._locate)

    def _angles(self) -> Array:
        return self._servos.angles[ARM]

    def _solution(self, state: Any, flange: Any) -> Array | None:
        return self._arm.kinematics.solve(pose_from(flange) @ self._offset, self._start(state))

    def _path(self, state: Any, goal: Array) -> Array:
        return self._arm.timed(np.array([self._start(state), goal]))

    def _line(self, state: Any, flange: Any) -> Array | None:
        line = self._arm.plan_line(self._start(state), pose_from(flange) @ self._offset)
        return None if line is None else self._arm.timed(line)

    def _move(self, trajectory: Array) -> Handle[None]:
        return self._arm.execute(trajectory)

    def _locate(self, request: Any, response: Any) -> None:
        flange = self._arm.kinematics.tool_pose(self._start(request.robot_state)) @ self._offset.inverse()
        response.pose_stamped = [stamped(flange, self._host.config.frames.base)]
        response.error_code.val = MoveItErrorCodes.SUCCESS

    def _start(self, state: Any) -> Array:
        angles = dict(zip(state.joint_state.name, state.joint_state.position, strict=True))
        return np.array([angles[name] for name in self.names])


class _Body(Proprioception):
    """TF gives the position that the robot believes in, with its error."""

    def __init__(self, host: Host, simulator: HuskySimulator) -> None:
        self._servos = simulator.physics.servos
        self._to_flange = _roller_offset(host.config).inverse()
        super().__init__(host)

    def _wheels(self) -> Array:
        return self._servos.angles[BASE]

    def _frames(self) -> list[Edge]:
        arm = self._host.config.arm
        assert arm is not None
        flange = self._host.robot.painter.roller_pose() @ self._to_flange
        return [(LIDAR_FRAME, Pose(LIDAR_AT)), (arm.tool_frame, flange)]

    def _joint_states(self) -> tuple[list[str], Array, Array]:
        return list(ARM_JOINTS), self._servos.angles[ARM], np.zeros(len(ARM))


class _Surroundings:
    """The force on the roller, the lidar's sweeps and the reports of people."""

    def __init__(self, host: Host, simulator: HuskySimulator) -> None:
        config = host.config
        assert config.arm is not None
        assert config.painter is not None
        assert config.lidar is not None
        self._host = host
        self._lidar = simulator.lidar
        self._tool_frame = config.arm.tool_frame
        self._pushed_back = -int(config.painter.force.sign) * _roller_offset(config).rotation[:, 0]
        self._forces = host.publisher(WrenchStamped, config.painter.force.topic.name)
        self._sweeps = host.publisher(LaserScan, config.lidar.topic.name)
        self._people = config.people and host.publisher(PoseArray, config.people.topic.name)
        self._sweep_due = 0.0
        host.after_tick += [self._feel, self._sweep, self._report_people]

    def _feel(self) -> None:
        reading = WrenchStamped(header=header(self._host, self._tool_frame))
        force = reading.wrench.force
        force.x, force.y, force.z = (self._host.robot.painter.force() * self._pushed_back).tolist()
        self._forces.publish(reading)

    def _sweep(self) -> None:
        if (now := self._host.simulator.now()) >= self._sweep_due:
            self._sweep_due = now + SWEEP_PERIOD_S
            sweep = LaserScan(header=header(self._host, LIDAR_FRAME), ranges=self._lidar.sweep().ranges.tolist())
            sweep.angle_min, sweep.angle_max, sweep.range_max = float(BEAMS[0]), float(BEAMS[-1]), LIDAR_REACH
            sweep.angle_increment = float(BEAMS[1] - BEAMS[0])
            self._sweeps.publish(sweep)

    def _report_people(self) -> None:
        host, seen = self._host, self._host.robot.people.latest()
        if self._people and seen and seen.stamp == host.simulator.now():
            poses = [pose_message(Pose(np.array([x, y, 0.0]))) for x, y in seen.positions]
            self._people.publish(PoseArray(header=header(host, host.config.frames.map), poses=poses))

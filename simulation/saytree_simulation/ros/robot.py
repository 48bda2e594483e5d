"""Putting the servers and the sensors together."""

import json
from typing import Any

import numpy as np
from std_srvs.srv import Trigger

from saytree_robot_bridges.config import RobotConfig
from saytree_simulation.arm import RightArm
from saytree_simulation.base import LIMITS
from saytree_simulation.camera import Camera
from saytree_simulation.husky.simulator import HuskySimulator
from saytree_simulation.ros.arm import PlanningArm
from saytree_simulation.ros.cartesio import Cartesio
from saytree_simulation.ros.controllers import ClawController, HeadController
from saytree_simulation.ros.host import CentauroHost, Host
from saytree_simulation.ros.nav2 import Navigation
from saytree_simulation.ros.sensors import CentauroBody, DetectionReports, Images, StopButton
from saytree_simulation.simulator import Simulator


def serve_robot(node: Any, config: RobotConfig, simulator: Simulator | HuskySimulator, seed: int) -> Host:
    """Nothing is published, and no goal proceeds, until `Host.run`."""
    if isinstance(simulator, HuskySimulator):
        from saytree_simulation.ros.husky import serve_husky

        host = serve_husky(node, config, simulator)
    else:
        host = _serve_centauro(node, config, simulator, seed)
    StopButton(host)

    def tell_truth(request: Any, response: Any) -> None:
        """For whoever judges a run. No bridge calls it."""
        response.success, response.message = True, json.dumps(simulator.truth())

    host.answer(Trigger, "simulator/truth", tell_truth)
    return host


def _serve_centauro(node: Any, config: RobotConfig, simulator: Simulator, seed: int) -> Host:
    host, own_arm = CentauroHost(node, config, simulator), simulator.robot.arm
    assert isinstance(own_arm, RightArm)
    arm = PlanningArm(own_arm.motion, own_arm.faults)
    if config.base:
        Navigation(host, config.base, float(LIMITS.speed[-1]))
    if config.arm and config.arm.moveit:
        from saytree_simulation.ros.moveit import CentauroMoveGroup

        CentauroMoveGroup(host, config.arm, arm)
    elif config.arm:
        Cartesio(host, config.arm, arm)
    if config.gripper:
        ClawController(host, config.gripper)
    if config.head:
        HeadController(host, config.head)
    CentauroBody(host)
    if config.camera:
        Images(host, config.camera, Camera(simulator.physics, np.random.default_rng(seed)))
    if config.detections:
        DetectionReports(host, config.detections)
    return host

"""Bringing Nav2 up with nav2_simple_commander. Its calls wait without limit, so this runs as a process to be killed."""

import argparse
import sys

import rclpy
from nav2_simple_commander.robot_navigator import BasicNavigator

from saytree_behavior_lib.poses import Stance
from saytree_robot_bridges.messages import stamped


def main() -> None:
    """It names each step on standard output before it takes it, and fails with a line on standard error."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--namespace", default="")
    parser.add_argument("--frame", default="map")
    parser.add_argument("--start", action="store_true")
    parser.add_argument("--map")
    parser.add_argument("--pose", type=float, nargs=3)
    arguments = parser.parse_args()
    rclpy.init(args=[])
    navigator = BasicNavigator("saytree_commander", arguments.namespace)
    navigator.error = sys.exit  # it only logs a map that fails to load
    if arguments.start:
        print("starting the lifecycle nodes", flush=True)
        rclpy.spin_once(navigator, timeout_sec=2.0)  # it starts the managers that it has discovered
        navigator.lifecycleStartup()
    if arguments.map:
        print(f"loading {arguments.map}", flush=True)
        navigator.changeMap(arguments.map)
    if arguments.pose:
        print("setting the initial pose, and waiting for AMCL", flush=True)
        while not navigator.initial_pose_pub.get_subscription_count():
            rclpy.spin_once(navigator, timeout_sec=0.1)
        navigator.setInitialPose(stamped(Stance(*arguments.pose).pose, arguments.frame))
    print("waiting for Nav2 to be active", flush=True)
    # Told to wait for AMCL with no pose given, it would put the robot at the origin of the map.
    navigator.waitUntilNav2Active(localizer="amcl" if arguments.pose else "robot_localization")
    print("clearing the costmaps", flush=True)
    navigator.clearAllCostmaps()
    size = navigator.getGlobalCostmap().metadata
    print(f"Nav2 is active, with a costmap of {size.size_x} by {size.size_y} cells of {size.resolution:.2f} m")


if __name__ == "__main__":
    main()

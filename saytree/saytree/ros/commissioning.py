"""The first steps with a new robot: teach it a place, calibrate its grip, and move each part once."""

import math
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import yaml

from saytree.platforms import Platform
from saytree_behavior_lib.capabilities import Failure, Grip, Handle, Posture, Robot, is_fitted
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.errors import InputError, Question, SaytreeError
from saytree_behavior_lib.world import World

SLOW = 0.25
STEP_TIMEOUT_S = 120.0
TAUGHT_GAP = 0.15
"""Metres between the front of the base and the edge of a surface that is being taught."""
TURN = 0.2
CREEP = 0.1
LEAST_DIFFERENCE = 0.02
"""Radians between a jaw that is closed on air and one closed on an object."""


class Commissioning:
    def __init__(self, platform: Platform, ask: Callable[[str], bool], note: Callable[[str], None]) -> None:
        assert platform.robot is not None
        self._robot: Robot = platform.robot
        self._clock = platform.clock
        self._ask = ask
        self._note = note

    def teach(self, name: str, world: Path, surface: tuple[float, float, float] | None) -> str:
        """Add where the robot stands to a world, or with a depth, width and height, the surface in front of it."""
        stance = self._robot.base.stance()
        entity: dict[str, Any] = {"is": ["location"], "stance": [round(each, 3) for each in stance]}
        if surface:
            depth, width, height = surface
            centre = stance.pose.shifted([(self._robot.base.footprint.length + depth) / 2 + TAUGHT_GAP, 0, 0]).position
            top = {"centre": centre[:2].round(3).tolist(), "yaw": round(stance.yaw, 3), "size": [depth, width]}
            entity = {"is": ["place", "target"], "site": {"surface": top | {"height": height}}}
        line = yaml.safe_dump({name: entity}, default_flow_style=True, width=math.inf, sort_keys=False).strip()[1:-1]
        _add_entity(world, name, line)
        return f"added to {world}: {line}"

    def calibrate(self) -> str:
        """The lines to put under `gripper` in the robot's file. `empty_angle` and the sign are relative to the old."""
        gripper = self._robot.gripper
        self._step("Close the gripper on air. Keep clear of it.", gripper.close)
        empty = gripper.grip()
        self._step("Open the gripper.", lambda: gripper.open(gripper.max_opening))
        self._step("Stand the thinnest object between the jaws, and keep clear: the gripper will close.", gripper.close)
        settings = grip_settings(empty, gripper.grip())
        self._note(settings)
        self._step("Hold the object: the gripper will open.", lambda: gripper.open(gripper.max_opening))
        return settings

    def smoke_test(self) -> str:
        robot, count = self._robot, 0
        if is_fitted(robot.base):
            robot.base.limit_speed(SLOW)
        if hasattr(robot.arm if is_fitted(robot.arm) else None, "speed_share"):
            robot.arm.speed_share = SLOW  # type: ignore[attr-defined]
        try:
            for what, command in self._smoke_steps():
                self._step(what, command)
                count += 1
        finally:
            if is_fitted(robot.base):
                robot.base.limit_speed(1.0)
        if is_fitted(robot.detector):
            self._note(
                f"The camera shows: {', '.join(self._finish(robot.detector.detect()).sightings) or 'no known object'}"
            )
        return f"all {count} motions succeeded"

    def _smoke_steps(self) -> Iterator[tuple[str, Callable[[], Handle[None]]]]:
        robot = self._robot
        if is_fitted(robot.gripper):
            if robot.gripper.grip().holding:
                raise SaytreeError("the gripper is holding something; take it out first")
            yield "Open the gripper.", lambda: robot.gripper.open(robot.gripper.max_opening)
            yield "Close the gripper.", robot.gripper.close
        if is_fitted(robot.arm):
            yield "Bring the arm to its chest posture.", lambda: robot.arm.assume(Posture.CHEST)
            yield "Raise the tool by 3 cm.", lambda: robot.arm.move_straight(robot.arm.tool_pose().raised(0.03))
            yield "Bring the arm to its home posture.", lambda: robot.arm.assume(Posture.HOME)
        if is_fitted(robot.base):
            start = robot.base.stance()
            yield f"Turn {TURN} rad to the left.", lambda: robot.base.spin(TURN)
            yield f"Back up by {CREEP} m.", lambda: robot.base.back_up(CREEP)
            yield "Drive to where the test began.", lambda: robot.base.go_to(start)

    def _step(self, what: str, command: Callable[[], Handle[None]]) -> None:
        if not self._ask(what):
            raise Question(f"a person must approve each step, and this one was not: {what}")
        try:
            self._finish(command())
        except Failure as failure:
            raise SaytreeError(f"{what} It failed: {failure}") from failure
        self._note(f"done: {what}")

    def _finish[Value](self, handle: Handle[Value]) -> Value:
        deadline = self._clock.now() + STEP_TIMEOUT_S
        while not handle.done():
            if self._clock.now() > deadline:
                handle.cancel()
                raise Failure("timeout", f"not done after {STEP_TIMEOUT_S:g} s")
            self._clock.advance()
        return handle.result()


def grip_settings(empty: Grip, holding: Grip) -> str:
    if holding.angle - empty.angle < LEAST_DIFFERENCE or not holding.torque:
        raise SaytreeError(
            f"the jaws read {empty.angle:.3f} rad on air, and {holding.angle:.3f} rad with {holding.torque:.2f} N m on "
            "the object, which does not tell the two apart; try a thicker object"
        )
    sign = "; reverse effort_sign" if holding.torque < 0 else ""
    angle = max(empty.angle, 0) + (holding.angle - max(empty.angle, 0)) / 3
    return f"under gripper, set empty_angle: {angle:.3f} and min_torque: {abs(holding.torque) / 2:.2f}{sign}"


def _add_entity(world: Path, name: str, line: str) -> None:
    """As a line of text, so that the file keeps its comments and its order."""
    if world.exists() and World(world).find(name):
        raise InputError(f"there is already a {name!r}; remove it, or choose another name", str(world))
    text = read_bytes(world).decode() if world.exists() else "entities:\n"
    heading = re.search(r"^entities:[ \t]*(#.*)?\n(?=(?:\s*(?:#.*)?\n)*( *))", text, re.MULTILINE | re.IGNORECASE)
    if heading is None:
        raise InputError(f"has no line `entities:` to add to; add this by hand: {line}", str(world))
    changed = f"{text[: heading.end()]}{heading[2] or '  '}{line}\n{text[heading.end() :]}"
    World(world, changed.encode())
    world.write_text(changed, encoding="utf-8")

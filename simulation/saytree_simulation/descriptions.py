"""The robot descriptions of example-robot-data."""

from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from xml.etree import ElementTree

import mujoco


def description_file(path: str) -> Path:
    return _share() / "example-robot-data/robots" / path


def urdf_spec(path: str) -> mujoco.MjSpec:
    """A URDF with its collision meshes, and a body for each link."""
    spec = mujoco.MjSpec.from_string(_urdf(path))
    spec.compiler.degree = False
    return spec


@cache
def joint_limits(path: str, kind: str) -> dict[str, float]:
    """The `velocity` or `effort` that a URDF allows each joint."""
    limits = {
        joint.attrib["name"]: joint.find("limit") for joint in ElementTree.fromstring(_urdf(path)).findall("joint")
    }
    return {name: float(limit.attrib[kind]) for name, limit in limits.items() if limit is not None}


def _share() -> Path:
    # Importing the package would load Pinocchio, which takes seconds; only its files are needed.
    return Path(str(distribution("example-robot-data").locate_file("cmeel.prefix/share")))


@cache
def _urdf(path: str) -> str:
    robot, share = ElementTree.fromstring(description_file(path).read_text(encoding="utf-8")), str(_share())
    for mesh in robot.iter("mesh"):
        mesh.set("filename", mesh.attrib["filename"].replace("package:/", share))
    options = {"fusestatic": "false", "discardvisual": "true", "strippath": "false"}
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", options)
    return ElementTree.tostring(robot, encoding="unicode")

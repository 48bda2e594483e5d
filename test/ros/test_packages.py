"""The repository as a colcon workspace."""

import ast
import runpy
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ros.ros_types import plain_environment
from saytree.ros.interfaces import build_environment, cmake_arguments, ros_is_from_pip

ROOT = Path(__file__).parents[2]
MANIFESTS = sorted(ROOT.glob("*/package.xml"))


def imported(folder):
    for path in folder.glob("saytree*/**/*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            names = (
                [node.module]
                if isinstance(node, ast.ImportFrom)
                else [each.name for each in node.names]
                if isinstance(node, ast.Import)
                else []
            )
            yield from (name.partition(".")[0] for name in names)


@pytest.mark.parametrize("manifest", MANIFESTS, ids=lambda path: path.parent.name)
def test_a_package_declares_the_ros_packages_that_it_imports(manifest):
    package = ElementTree.parse(manifest).getroot()
    declared = {each.text for each in package if each.tag.endswith("depend")} | {package.findtext("name")}
    used = {
        name
        for name in imported(manifest.parent)
        if name.startswith(("saytree", "rcl")) or name.endswith(("_msgs", "_srvs"))
    }
    assert used <= declared
    assert package.findtext("version") == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_colcon_builds_a_workspace_that_runs(tmp_path):
    plain_environment()
    environment, settings = (build_environment(), cmake_arguments()) if ros_is_from_pip() else (None, [])
    places = ["--build-base", tmp_path / "build", "--install-base", tmp_path / "install"]
    command = [
        sys.executable,
        "-P",
        "-m",
        "colcon",
        "--log-base",
        tmp_path / "log",
        "build",
        *places,
        "--cmake-args",
        *settings,
    ]
    built = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr

    share = tmp_path / "install/saytree/share/saytree"
    assert {"launch/simulation.launch.py", "launch/robot.launch.py", "config/husky.yaml"} <= {
        str(path.relative_to(share)) for path in share.glob("*/*")
    }
    check = (
        "import saytree_interfaces.action as action; from saytree.ros.shared_files import shared_folder; "
        "print(action.__file__, shared_folder('config'))"
    )
    script = f'python={shlex.quote(sys.executable)}; source install/setup.bash && $python -c "{check}" && '
    script += "install/saytree/lib/saytree/saytree run --dry-run --goal 'at(soup_can, tray)'"
    ran = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=plain_environment(), capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.count(str(tmp_path / "install")) == 2


@pytest.mark.parametrize("name", ["simulation", "robot"])
def test_a_launch_file_declares_its_arguments(name):
    pytest.importorskip("launch_ros", reason="launch and launch_ros come only with a sourced ROS 2")
    description = runpy.run_path(str(ROOT / f"launch/{name}.launch.py"))["generate_launch_description"]()
    declared = {argument.name for argument in description.get_launch_arguments()}
    assert {"robot", "world", "library", "job", "model", "planner", "groot_port"} <= declared

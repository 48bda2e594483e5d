"""Generating ROS interfaces where ROS came from pip, once, into the cache."""

import ctypes
import fcntl
import hashlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from importlib import invalidate_caches
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from saytree.ros.shared_files import shared_folder
from saytree_behavior_lib.errors import InputError, SaytreeError
from saytree_behavior_lib.extras import require_extra
from saytree_llm_planner.local.paths import cache_folder

WHEELS_HOOK = Path(__file__).with_name("wheels.cmake")
BUILD_TIMEOUT_S = 1800

_FIELD_TYPE = re.compile(r"^\s*(?:(\w+)/)?([A-Z]\w*)", re.MULTILINE)
_PROJECT = """cmake_minimum_required(VERSION 3.20)
project({name})
foreach(dependency {dependencies})
  find_package(${{dependency}} REQUIRED)
endforeach()
rosidl_generate_interfaces({name} {files} DEPENDENCIES {dependencies})
ament_export_dependencies({dependencies})
ament_package()
"""
_MANIFEST = """<package format="3"><name>{name}</name><version>0.0.0</version><description>Generated</description>
<maintainer email="nobody@example.org">saytree</maintainer><license>That of the definitions</license>
<member_of_group>rosidl_interface_packages</member_of_group></package>
"""


def ros_is_from_pip() -> bool:
    return find_spec("ros_wheels_bootstrapper") is not None


def require_ros() -> None:
    require_extra("ros", "without a sourced ROS 2, this")
    if ros_is_from_pip() and "ROS_DISTRO" in os.environ:
        raise InputError(
            f"ROS 2 {os.environ['ROS_DISTRO']} is sourced, and this Python also has ROS from pip. They cannot be "
            "mixed: use a shell with no ROS sourced, or an installation of saytree without its `ros` extra"
        )


def ensure_own_interfaces(announce: Callable[[str], None]) -> None:
    """Make saytree_interfaces importable here and in child processes."""
    require_ros()
    spec = find_spec("saytree_interfaces")
    # From the root of a checkout, the folder of definitions passes for a namespace package.
    if spec is not None and spec.origin is not None:
        return
    if not ros_is_from_pip():
        raise InputError("saytree_interfaces is not built: run `colcon build`, then source install/setup.bash")
    folder = shared_folder("saytree_interfaces")
    provide({"saytree_interfaces": folder}, _every_type("saytree_interfaces", folder), announce)


def provide(sources: Mapping[str, Path], types: Iterable[str], announce: Callable[[str], None]) -> None:
    """Generate and load `types`, such as nav2_msgs/action/Spin, and what they use of the packages in `sources`."""
    files, needs = _closure(sources, types)
    prefixes: dict[str, Path] = {}
    order = TopologicalSorter(needs)
    order.prepare()
    # Much of a build is generators that use one core, so packages that do not need each other are built side by side.
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as builders:
        while ready := order.get_ready():
            names, builds = [name for name in ready if name in files], []
            for name in names:
                prefixes[name] = _prefix(name, files[name], [prefixes.get(other) for other in sorted(needs[name])])
                if not prefixes[name].exists():
                    announce(f"Generating {name}; this is done once")
                    builds.append(
                        builders.submit(_build, name, sorted(files[name]), sorted(needs[name]), prefixes[name])
                    )
            for build in builds:
                build.result()
            for name in names:
                _activate(prefixes[name])
            order.done(*ready)


def _prefix(name: str, files: set[Path], dependencies: list[Path | None]) -> Path:
    digest = hashlib.sha256(f"{sys.version} {version('ros-rclpy')} {version('numpy')}".encode())
    digest.update(repr(dependencies).encode())
    for path in (WHEELS_HOOK, *sorted(files)):
        digest.update(path.name.encode() + path.read_bytes())
    return cache_folder().absolute() / "interfaces" / f"{name}-{digest.hexdigest()[:16]}"


def build_environment() -> dict[str, str]:
    """The variables with which cmake, or colcon, finds the ROS wheels."""
    prefixes = os.pathsep.join(filter(None, [os.environ.get("AMENT_PREFIX_PATH"), sys.prefix]))
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)])
    return os.environ | {"AMENT_PREFIX_PATH": prefixes, "CMAKE_PREFIX_PATH": prefixes, "PATH": path}


def cmake_arguments() -> list[str]:
    return [
        "-GNinja",
        f"-DCMAKE_PROJECT_INCLUDE={WHEELS_HOOK}",
        f"-DPython3_EXECUTABLE={sys.executable}",
        "-DBUILD_TESTING=OFF",
    ]


def _every_type(package: str, folder: Path) -> list[str]:
    return [
        f"{package}/{path.parent.name}/{path.stem}"
        for path in folder.glob("*/*")
        if path.suffix[1:] == path.parent.name
    ]


def _closure(sources: Mapping[str, Path], types: Iterable[str]) -> tuple[dict[str, set[Path]], dict[str, set[str]]]:
    """The definition files of each package, and the packages that it needs."""
    files: dict[str, set[Path]] = {}
    needs: dict[str, set[str]] = {}
    pending = list(types)
    while pending:
        package, kind, name = pending.pop().split("/")
        path = sources[package] / kind / f"{name}.{kind}"
        if path in files.setdefault(package, set()):
            continue
        files[package].add(path)
        needs.setdefault(package, {"builtin_interfaces"})
        for other, used in _FIELD_TYPE.findall(path.read_text(encoding="utf-8")):
            needs[package] |= {other} - {"", package}
            if (other or package) in sources:
                pending.append(f"{other or package}/msg/{used}")
    return files, needs


def _build(name: str, files: list[Path], dependencies: list[str], prefix: Path) -> None:
    if not any(map(shutil.which, (os.environ.get("CXX", "c++"), "g++", "clang++"))):
        raise InputError(f"generating {name} needs a C++ compiler; on Debian or Ubuntu: apt install g++")
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with prefix.with_suffix(".lock").open("w") as lock, tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if prefix.exists():  # another process has built it meanwhile
            return
        source, built, staged = Path(scratch), Path(scratch, "build"), Path(scratch, "staged")
        listed = " ".join(f'"{path.parents[1].resolve()}:{path.parent.name}/{path.name}"' for path in files)
        project = _PROJECT.format(name=name, files=listed, dependencies=" ".join(dependencies))
        (source / "CMakeLists.txt").write_text(project, encoding="utf-8")
        (source / "package.xml").write_text(_MANIFEST.format(name=name), encoding="utf-8")
        libraries = "$ORIGIN;$ORIGIN/../../.."
        settings = [f"-DCMAKE_INSTALL_PREFIX={staged}", f"-DCMAKE_INSTALL_RPATH={libraries}", *cmake_arguments()]
        _cmake(name, "-S", str(source), "-B", str(built), *settings)
        _cmake(name, "--build", str(built), "--target", "install")
        staged.rename(prefix)  # only a finished build gets the name


def _cmake(name: str, *arguments: str) -> None:
    try:
        done = subprocess.run(
            ["cmake", *arguments], env=build_environment(), capture_output=True, text=True, timeout=BUILD_TIMEOUT_S
        )
    except subprocess.TimeoutExpired as error:
        raise SaytreeError(f"generating {name} took more than {BUILD_TIMEOUT_S} s") from error
    if done.returncode:
        raise SaytreeError(f"generating {name} failed:\n{(done.stdout + done.stderr)[-3000:]}")


def _activate(prefix: Path) -> None:
    """Do for this process and its children what sourcing a workspace does."""
    modules = next(prefix.glob("lib/python*/site-packages"))
    for variable, folder in (
        ("PYTHONPATH", modules),
        ("LD_LIBRARY_PATH", prefix / "lib"),
        ("AMENT_PREFIX_PATH", prefix),
    ):
        os.environ[variable] = os.pathsep.join(filter(None, [str(folder), os.environ.get(variable)]))
    sys.path.insert(0, str(modules))
    invalidate_caches()
    # The loader read LD_LIBRARY_PATH when this process began, but finds by name a library that is already loaded.
    for library in sorted(prefix.glob("lib/*.so")):
        ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL | os.RTLD_LAZY)

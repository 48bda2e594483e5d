"""For colcon. pip uses the pyproject.toml at the root."""

from pathlib import Path

from setuptools import find_packages, setup

NAME = "saytree"
NODES = ("executor", "planner", "simulator", "watchdog")

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={"": ["*", "*/*"]},
    exclude_package_data={"": ["*.pyc"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        *((f"share/{NAME}/{each}", [*map(str, Path("..", each).glob("*.*"))]) for each in ("launch", "config")),
    ],
    entry_points={
        "console_scripts": ["saytree = saytree.cli:main", *(f"{node} = saytree.ros.{node}:main" for node in NODES)]
    },
)

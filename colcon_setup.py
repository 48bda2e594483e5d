"""What every folder's setup.py does for colcon. pip uses pyproject.toml instead."""

from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from setuptools import find_packages, setup


def set_up(shared_folders: tuple[str, ...] = (), **settings: Any) -> None:
    """Run in a package's folder. `shared_folders` are at the root, and go into the package's share."""
    manifest = ElementTree.parse("package.xml")
    name = manifest.findtext("name")
    setup(
        name=name,
        version=manifest.findtext("version"),
        packages=find_packages(),
        package_data={"": ["**/*"]},
        exclude_package_data={"": ["*.pyc"]},
        data_files=[
            ("share/ament_index/resource_index/packages", [f"resource/{name}"]),
            (f"share/{name}", ["package.xml"]),
            *((f"share/{name}/{each}", [*map(str, Path("..", each).glob("*.*"))]) for each in shared_folders),
        ],
        **settings,
    )

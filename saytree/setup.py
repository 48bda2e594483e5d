from pathlib import Path
from runpy import run_path

NODES = [f"{node} = saytree.ros.{node}:main" for node in ("executor", "planner", "simulator", "watchdog")]

set_up = run_path(str(Path(__file__).resolve().parents[1] / "colcon_setup.py"))["set_up"]
set_up(("launch", "config"), entry_points={"console_scripts": ["saytree = saytree.cli:main", *NODES]})

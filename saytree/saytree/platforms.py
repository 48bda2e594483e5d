"""What a mission runs on: contracts alone, the simulator, or hardware."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from saytree.clocks import PacedClock, StoppedClock
from saytree.options import Options
from saytree_behavior_lib.capabilities import Clock, Robot
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.extras import require_extra


@dataclass(frozen=True, kw_only=True)
class Platform:
    """The defaults are a dry run."""

    robot: Robot | None = None
    clock: Clock = field(default_factory=StoppedClock)
    is_hardware: bool = False
    """If so, nothing moves until a person has approved the plan."""
    truth: Callable[[], Mapping[str, Any] | None] = lambda: None
    close: Callable[[], None] = lambda: None


def open_platform(options: Options, domain: Domain) -> Platform:
    if options.dry_run:
        return Platform()
    if options.is_simulated:
        return _simulate(options, domain)
    from saytree.ros.hardware import connect

    return connect(Path(options.robot), domain)


def _simulate(options: Options, domain: Domain) -> Platform:
    library = domain.library
    if not library.code:
        raise InputError("no behavior here has code: give each a `class`, or use --dry-run", library.where("behaviors"))
    require_extra("sim", "the simulator")
    from saytree_simulation.simulator import FAULTS, Simulator

    faults = [fault.lower() for fault in options.faults]
    for fault in faults:
        if fault not in FAULTS:
            raise InputError(unknown("fault", fault, FAULTS))
    simulator = Simulator(domain.world, domain.starting_facts(), seed=options.seed, faults=faults)
    clock = PacedClock(simulator.clock, options.pace) if options.pace else simulator.clock
    return Platform(robot=simulator.robot, clock=clock, truth=simulator.truth)

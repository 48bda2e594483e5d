"""What a mission runs on: contracts alone, the simulator, or hardware."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from saytree.clocks import PacedClock, StoppedClock
from saytree.options import Options
from saytree_behavior_lib.capabilities import Clock, Robot
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, unknown
from saytree_behavior_lib.extras import require_extra
from saytree_behavior_lib.poses import Array

if TYPE_CHECKING:
    from saytree_simulation.physics import ServoedModel


@dataclass(frozen=True, kw_only=True)
class Platform:
    """The defaults are a dry run."""

    robot: Robot | None = None
    clock: Clock = field(default_factory=StoppedClock)
    is_hardware: bool = False
    """If so, nothing moves until a person has approved the plan."""
    truth: Callable[[], Mapping[str, Any] | None] = lambda: None
    snapshot: Callable[[], Mapping[str, Any] | None] = lambda: None
    """With `restore`, lets a simulated world outlive its process, as a real one does."""
    restore: Callable[[dict[str, Any]], None] = lambda snapshot: None
    release: Callable[[], str] = lambda: ""
    """A person says that the robot may move again after an emergency stop. Gives what still forbids it, if anything."""
    interrupt: Callable[[], None] = lambda: None
    """The run is being stopped, so `clock.advance` should end as soon as it can. Safe from any thread or signal."""
    faults: tuple[str, ...] = ()
    inject: Callable[[str], None] = lambda kind: None
    """Makes one of `faults` strike at its next chance. Safe from any thread."""
    physics: "ServoedModel | None" = None
    """The simulated world, only for drawing it."""
    paint: Callable[[], list[Array]] = list
    """The painted spots of each simulated wall, for the same."""
    close: Callable[[], None] = lambda: None


def open_platform(options: Options, domain: Domain) -> Platform:
    if options.dry_run:
        return Platform()
    if options.is_simulated:
        return _simulate(options, domain)
    from saytree.ros.hardware import connect

    return connect(Path(options.robot_name), domain)


def _simulate(options: Options, domain: Domain) -> Platform:
    library = domain.library
    if not library.code:
        raise InputError("no behavior here has code: give each a `class`, or use --dry-run", library.where("behaviors"))
    require_extra("sim", "the simulator")
    simulator: Any
    coats: dict[str, Any] = {}
    facts, faults = domain.starting_facts(), [fault.lower() for fault in options.faults]
    if options.robot_name == "husky":
        from saytree_simulation.husky.simulator import FAULTS, HuskySimulator

        simulator = HuskySimulator(domain.world, facts, seed=options.seed, faults=_checked(faults, FAULTS))
        coats = simulator.referee.coats
    else:
        from saytree_simulation.simulator import FAULTS, Simulator

        simulator = Simulator(domain.world, facts, seed=options.seed, faults=_checked(faults, FAULTS))
    paced = PacedClock(simulator.clock, options.pace) if options.pace else None

    def interrupt() -> None:
        simulator.interrupt()
        if paced:
            paced.sleeper.wake()

    return Platform(
        robot=simulator.robot,
        clock=paced or simulator.clock,
        interrupt=interrupt,
        truth=simulator.truth,
        snapshot=simulator.snapshot,
        restore=simulator.restore,
        faults=FAULTS,
        inject=simulator.inject,
        physics=simulator.physics,
        paint=lambda: [wall.painted() for wall in coats.values()],
    )


def _checked(faults: list[str], known: tuple[str, ...]) -> list[str]:
    for fault in faults:
        if fault not in known:
            raise InputError(unknown("fault", fault, known))
    return faults

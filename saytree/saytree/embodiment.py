"""A mission's robot, which starts when it is first needed, and where it believes things are."""

from collections.abc import Callable, Mapping
from typing import Any

from saytree.clocks import CheckedClock
from saytree.platforms import Platform
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.capabilities import Handle
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.scene import Scene


class Embodiment:
    def __init__(self, domain: Domain, platform: Platform | None, start: Callable[[], Platform]) -> None:
        self.scene = Scene()
        self._domain = domain
        self._platform = platform
        self._start = start
        self._saved_world: Any = None
        self._stopping: list[Handle[Any]] = []

    @property
    def platform(self) -> Platform:
        if self._platform is None:
            self._platform = self._start()
            if self._saved_world:
                self._platform.restore(self._saved_world)
        return self._platform

    def context(self, platform: Platform, facts: Facts, on_clock_jump: Callable[[str], None]) -> Context:
        """For one plan, on the platform as equipped for it. Its first motion waits for any that is still stopping."""
        clock = CheckedClock(platform.clock, on_clock_jump)
        return Context(self._domain.world, facts, clock, platform.robot, self.scene, stopping=self._stopping)

    def interrupt(self) -> None:
        """It starts no robot."""
        if self._platform:
            self._platform.interrupt()

    def state(self) -> dict[str, Any]:
        return {"scene": self.scene.as_json(), "world": self.platform.snapshot()}

    def take_up(self, state: Mapping[str, Any]) -> None:
        self._saved_world = state.get("world")
        if scene := state.get("scene"):
            self.scene = Scene.from_json(scene)

    def close(self) -> None:
        if self._platform:
            self._platform.close()

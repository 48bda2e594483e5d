"""Where a run stands at each named node of a synthesized tree, and so what is left to plan if it ends there."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Formula, Literal, all_of
from saytree_tree_engine.restrictions import Watch
from saytree_tree_engine.task import Achieve, Stage, Task


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """Where a run stands once the node of this name has started."""

    standing: tuple[Formula, ...]
    """Earlier goals that are meant to hold still."""
    stages: tuple[Stage, ...]
    """What is left, starting with this node's own stage."""

    def task(self, never: tuple[Literal, ...]) -> Task:
        restore = (Achieve(all_of(self.standing)),) if self.standing else ()
        return Task(restore + self.stages, never)


class Standing:
    """The goals met so far that are meant to hold still. Its lists only grow, so two lengths name any past moment."""

    def __init__(self, goals: Iterable[Formula], facts: Facts) -> None:
        self.watch = Watch()
        self._met = list(goals)
        self._dropped: list[int] = []
        self._numbers = {goal: number for number, goal in enumerate(self._met)}
        self._contradicted = [goal for goal in self._met if not facts.holds(goal)]
        for goal in filter(facts.holds, self._met):
            self.watch.add(goal, facts.witness(goal))

    @property
    def moment(self) -> tuple[int, int]:
        return len(self._met), len(self._dropped)

    def goals(self, moment: tuple[int, int] | None = None) -> tuple[Formula, ...]:
        met, dropped = moment or self.moment
        gone = set(self._dropped[:dropped])
        return tuple(goal for number, goal in enumerate(self._met[:met]) if number not in gone)

    def add(self, goal: Formula, facts: Facts) -> None:
        if self._numbers.setdefault(goal, len(self._met)) == len(self._met):
            self._met.append(goal)
        self.watch.add(goal, facts.witness(goal))

    def review(self, doubtful: Iterable[Formula], facts: Facts) -> None:
        """Drop those that no longer hold."""
        for goal in dict.fromkeys([*doubtful, *self._contradicted]):
            if facts.holds(goal):
                self.add(goal, facts)
            else:
                self.watch.remove(goal)
                self._dropped.append(self._numbers.pop(goal))
        self._contradicted = []


class Checkpoints(Mapping[str, Checkpoint]):
    """Each is built when it is asked for: all together would grow with the square of a task's length."""

    def __init__(self) -> None:
        self._places: dict[str, tuple[Standing, tuple[int, int], tuple[Stage, ...], int]] = {}

    def mark(self, title: str, standing: Standing, stages: tuple[Stage, ...], done: int = 0) -> str:
        """Note the present moment, with the first so many of `stages` done, and give the name for its node."""
        name = f"{len(self) + 1}. {title}"
        self._places[name] = standing, standing.moment, stages, done
        return name

    def __getitem__(self, name: str) -> Checkpoint:
        standing, moment, stages, done = self._places[name]
        return Checkpoint(standing.goals(moment), stages[done:])

    def __contains__(self, name: object) -> bool:
        return name in self._places

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

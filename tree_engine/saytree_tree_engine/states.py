"""Sets of facts as integers, one bit a fact, so that search and verification can visit very many."""

from collections.abc import Callable, Iterable

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import And, Atom, Effect, Formula, Not, Or, conjuncts, literals

State = int
Test = Callable[[State], bool]
Change = tuple[State, State]
"""The bits that an effect keeps and those that it sets: the next state is `state & keeps | sets`."""


class StateSpace:
    """The facts that some steps and formulas can read or write. All others cannot matter to them."""

    def __init__(self, facts: Facts, steps: Iterable[Step], formulas: Iterable[Formula]) -> None:
        self._universe = Facts()
        read = list(formulas)
        for step in steps:
            read += [step.requires] if step.senses is None else [step.requires, step.senses]
            for effect in (step.effect, *step.failures.values()):
                self._universe.apply(Effect(adds=effect.adds))
        for pattern in dict.fromkeys(literal.atom for formula in read for literal in literals(formula)):
            self._universe.apply(Effect(adds=tuple(facts.matching(pattern))))
        self._bits = {fact: 1 << index for index, fact in enumerate(self._universe)}
        self._masks: dict[Atom, State] = {}
        self.start: State = sum(bit for fact, bit in self._bits.items() if fact in facts)

    def admit(self, step: Step) -> None:
        """Give bits to the facts that a further step adds. Tests and changes that were made before are then stale."""
        for fact in (fact for effect in (step.effect, *step.failures.values()) for fact in effect.adds):
            self._universe.add(fact)
            self._bits.setdefault(fact, 1 << len(self._bits))
        self._masks.clear()

    def read_by(self, formula: Formula) -> State:
        return self._mask_of_any(literal.atom for literal in literals(formula))

    def change(self, effect: Effect) -> Change:
        return ~self._mask_of_any(effect.deletes), self._mask_of_any(effect.adds)

    def test(self, formula: Formula) -> Test:
        if isinstance(formula, Or):
            options = [self.test(part) for part in formula.parts]
            return lambda state: any(option(state) for option in options)
        present, absent, others = 0, 0, []
        for part in conjuncts(formula):
            if isinstance(part, And | Or):
                others.append(self.test(part))
            elif isinstance(part, Not):
                absent |= self.read_by(part)
            elif part in self._bits:
                present |= self._bits[part]
            else:
                others.append(self._test_any(part))
        if others:
            return lambda state: (
                state & present == present and not state & absent and all(other(state) for other in others)
            )
        return lambda state: state & present == present and not state & absent

    def _test_any(self, pattern: Atom) -> Test:
        mask = self._mask_of_any([pattern])
        return lambda state: bool(state & mask)

    def _mask_of_any(self, patterns: Iterable[Atom]) -> State:
        mask = 0
        for pattern in patterns:
            if pattern not in self._masks:
                self._masks[pattern] = sum(self._bits[fact] for fact in self._universe.matching(pattern))
            mask |= self._masks[pattern]
        return mask

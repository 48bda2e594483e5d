"""A library in a world: checks that the two fit, and grounds contracts and formulas in the world's entities."""

from collections.abc import Iterator, Mapping, Sequence

from saytree_behavior_lib.contract import Contract, Step, read_question
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, FALSE, TRUE, Atom, Effect, Formula, literals, rewrite
from saytree_behavior_lib.formula_parser import parse_formula
from saytree_behavior_lib.library import Library
from saytree_behavior_lib.names import by_folded_name, fold
from saytree_behavior_lib.world import World


class Domain:
    def __init__(self, library: Library, world: World) -> None:
        self.library = library
        self.world = world
        self._behaviors = by_folded_name(library.contracts)
        self._steps: dict[tuple[str, tuple[str, ...]], Step] = {}
        self._templates = {name: self._template(name, contract) for name, contract in library.contracts.items()}
        self._sensors = {name: list(self._sensor_calls(name)) for name in library.contracts}
        self._start = [fact for index, text in enumerate(world.facts) for fact in self._start_facts(index, text)]

    def starting_facts(self) -> Facts:
        return Facts(self._start)

    def formula(self, text: str, where: str = "") -> Formula:
        """Parse a formula about this world. Malformed text is an InputError, and an unknown name a Refusal."""
        try:
            return rewrite(parse_formula(text), lambda atom: self._checked(atom, {}, where))
        except ValueError as error:
            raise InputError(str(error), where) from error

    def effect(self, text: str, where: str = "") -> Effect:
        try:
            return Effect.of(self.formula(text, where))
        except ValueError as error:
            raise InputError(str(error), where) from error

    def find_behavior(self, word: str) -> str | None:
        return self._behaviors.get(fold(word))

    def template(self, behavior: str) -> Step:
        """The behavior's contract with `{port}` in place of each entity."""
        return self._templates[behavior]

    def step(self, behavior: str, args: Sequence[str]) -> Step:
        """The behavior applied to entities, which are given in port order and must fit the ports."""
        key = (behavior, tuple(args))
        if key not in self._steps:
            template = self._templates[behavior]
            binding = dict(zip(template.args, args, strict=True))
            self._steps[key] = Step(
                *key,
                template.contract,
                self._ground(template.requires, binding),
                _bind_effect(template.effect, binding),
                None if template.senses is None else self._ground(template.senses, binding),
                {cause: _bind_effect(effect, binding) for cause, effect in template.failures.items()},
            )
        return self._steps[key]

    def checked_step(self, behavior: str, words: Sequence[str], where: str = "") -> Step:
        """`step`, for names that come from outside."""
        contract = self.library.contracts[behavior]
        args = []
        for word, (port, tag) in zip(words, contract.ports.items(), strict=True):
            try:
                if port == contract.asks:
                    args.append(read_question(word))
                elif quantity := contract.quantities.get(tag):
                    args.append(quantity.read(word))
                else:
                    args.append(self.world.resolve(word, tag, where))
            except ValueError as error:
                raise Refusal(f"{behavior}'s {port} {error}", where) from error
        return self.step(behavior, args)

    def choices(self, contract: Contract, port: str) -> list[str]:
        """What synthesis may put in a port: any entity of its type, or a quantity's default."""
        quantity = contract.quantities.get(contract.ports[port])
        return [quantity.read(str(quantity.default))] if quantity else self.world.tagged(contract.ports[port])

    def confirmations(self, step: Step) -> list[Step]:
        """The conditions that sense whether the step had its effect; for a condition, the perception it rests on."""
        return list(self._ground_sensors(step.behavior, dict(zip(slots(step.contract), step.args, strict=True))))

    def sensors(self, formula: Formula) -> list[Step]:
        """The conditions that bring the facts in a formula up to date."""
        found: dict[Step, None] = {}
        for atom in (literal.atom for literal in literals(formula) if literal.atom.is_ground):
            for name, template in self._templates.items():
                for added in template.effect.adds if self._sensors[name] and template.senses is None else ():
                    if (binding := unify(added, atom)) is not None:
                        found |= dict.fromkeys(self._ground_sensors(name, binding))
        return list(found)

    def _ground_sensors(self, behavior: str, binding: Mapping[str, str]) -> Iterator[Step]:
        for call in self._sensors[behavior]:
            if all(arg in binding for arg in call.args):
                yield self.step(call.name, bind(call, binding).args)

    def _ground(self, formula: Formula, binding: Mapping[str, str]) -> Formula:
        def decide_tags(atom: Atom) -> Formula:
            bound = bind(atom, binding)
            if atom.name in self.library.facts:
                return bound
            return TRUE if atom.name in self.world.entities[bound.args[0]].tags else FALSE

        return rewrite(formula, decide_tags)

    def _template(self, name: str, contract: Contract) -> Step:
        entity_ports = {port: tag for port, tag in contract.ports.items() if tag not in contract.quantities}
        entity_ports.pop(contract.asks or "", None)

        def read(text: str, *key: str, tags_allowed: bool = False) -> Formula:
            where = self.library.where("behaviors", name, *key)

            def check(atom: Atom) -> Atom:
                tag, ports = fold(atom.name), [fold(arg) for arg in atom.args]
                is_tag = tags_allowed and tag not in self.library.facts and self.world.tagged(tag)
                if is_tag and len(ports) == 1 and ports[0] in entity_ports:
                    return Atom(tag, (f"{{{ports[0]}}}",))
                return self._checked(atom, entity_ports, where)

            try:
                return rewrite(parse_formula(text), check)
            except Refusal as error:
                raise InputError(str(error)) from error

        return Step(
            name,
            slots(contract),
            contract,
            read(contract.requires, "requires", tags_allowed=True),
            Effect.of(read(contract.effects, "effects")),
            None if contract.senses is None else read(contract.senses, "senses"),
            {cause: Effect.of(read(text, "failures", cause)) for cause, text in contract.failures.items()},
        )

    def _sensor_calls(self, behavior: str) -> Iterator[Atom]:
        contracts = self.library.contracts
        where = self.library.where("behaviors", behavior, "sensed_by")
        # An action is confirmed by a condition, and a condition is informed by perception that is none.
        wants_condition = contracts[behavior].senses is None
        usable = [n for n, c in contracts.items() if c.type == "perception" and bool(c.senses) == wants_condition]
        for text in contracts[behavior].sensed_by:
            call = next(literals(parse_formula(text))).atom
            sensor, ports = self.find_behavior(call.name), [fold(arg) for arg in call.args]
            if sensor is None or sensor not in usable:
                raise InputError(unknown("perception behavior that fits", call.name, usable), where)
            if len(ports) != len(contracts[sensor].ports) or not contracts[behavior].ports.keys() >= set(ports):
                raise InputError(f"{sensor} takes {len(contracts[sensor].ports)} of {behavior}'s ports", where)
            yield Atom(sensor, tuple(f"{{{port}}}" for port in ports))

    def _checked(self, atom: Atom, ports: Mapping[str, str], where: str) -> Atom:
        name = fold(atom.name)
        if name not in self.library.facts:
            raise Refusal(unknown("fact", atom.name, self.library.facts), where)
        tags = self.library.facts[name].args
        if len(tags) != len(atom.args):
            raise InputError(f"{atom} does not fit {Atom(name, tags)}", where)
        return Atom(
            name,
            tuple(
                ANY if arg == ANY else f"{{{fold(arg)}}}" if fold(arg) in ports else self.world.resolve(arg, tag, where)
                for arg, tag in zip(atom.args, tags, strict=True)
            ),
        )

    def _start_facts(self, index: int, text: str) -> tuple[Atom, ...]:
        try:
            return self.effect(text, self.world.file.where("facts", index)).adds
        except Refusal as error:
            raise InputError(str(error)) from error


def slots(contract: Contract) -> tuple[str, ...]:
    return tuple(f"{{{port}}}" for port in contract.ports)


def bind(atom: Atom, binding: Mapping[str, str]) -> Atom:
    return Atom(atom.name, tuple(binding.get(arg, arg) for arg in atom.args))


def unify(template: Atom, wanted: Atom) -> dict[str, str] | None:
    """The entities that the template's `{port}`s must take for it to overlap `wanted`, or None if it cannot."""
    if template.name != wanted.name:
        return None
    binding: dict[str, str] = {}
    for mine, theirs in zip(template.args, wanted.args, strict=True):
        if ANY not in (mine, theirs) and (binding.setdefault(mine, theirs) if mine[0] == "{" else mine) != theirs:
            return None
    return binding


def _bind_effect(effect: Effect, binding: Mapping[str, str]) -> Effect:
    return Effect(tuple(bind(a, binding) for a in effect.deletes), tuple(bind(a, binding) for a in effect.adds))

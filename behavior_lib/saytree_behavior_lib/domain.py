"""A library in a world: checks that the two fit, and grounds contracts and formulas in the world's entities."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial

from saytree_behavior_lib.contract import Contract, Step, read_question
from saytree_behavior_lib.errors import InputError, Refusal, unknown
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import ANY, FALSE, TRUE, Atom, Effect, Formula, literals, rewrite
from saytree_behavior_lib.formula_parser import parse_formula
from saytree_behavior_lib.library import Library
from saytree_behavior_lib.names import by_folded_name, fold
from saytree_behavior_lib.world import World

FORMULAS_REMEMBERED = 1_024


class Domain:
    def __init__(self, library: Library, world: World) -> None:
        self.library = library
        self.world = world
        self._behaviors = by_folded_name(library.contracts)
        self._steps: dict[tuple[str, tuple[str, ...]], Step] = {}
        self._types = {tag for contract in library.contracts.values() for tag in contract.ports.values()}
        self._read = lru_cache(FORMULAS_REMEMBERED)(self._read_afresh)
        self._port_types: defaultdict[tuple[str, int], set[str]] = defaultdict(set)
        self._templates = {name: self._template(name, contract) for name, contract in library.contracts.items()}
        self._sensors = {name: list(self._sensor_calls(name)) for name in library.contracts}
        self._sensed: defaultdict[str, list[tuple[str, Atom]]] = defaultdict(list)
        for name, template in self._templates.items():
            for added in template.effect.adds if self._sensors[name] and template.senses is None else ():
                self._sensed[added.name].append((name, added))
        self._start = Facts(fact for index, text in enumerate(world.facts) for fact in self._start_facts(index, text))
        # A contract may ask `not shut(place)` of any place, though only a cupboard can be shut from the start.
        for template in self._templates.values():
            types = dict(zip(template.args, template.contract.ports.values(), strict=True))
            for atom in template.atoms():
                for place, arg in enumerate(atom.args):
                    self._port_types[atom.name, place] |= {types[arg]} if arg in types else set()

    def starting_facts(self) -> Facts:
        return Facts(self._start)

    def formula(self, text: str, where: str = "") -> Formula:
        """Parse a formula about this world. Malformed text is an InputError, and an unknown name a Refusal."""
        try:
            return self._read(text)
        except (Refusal, InputError) as error:
            raise type(error)(str(error), where) from error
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
                self.with_tags_decided(template.requires, binding),
                _bind_effect(template.effect, binding),
                None if template.senses is None else self.with_tags_decided(template.senses, binding),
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

    def misfit(self, template: Step, binding: Mapping[str, str]) -> str | None:
        """Why an entity does not fit the port that it is bound to, if one does not."""
        for slot, tag in zip(template.args, template.contract.ports.values(), strict=True):
            if slot in binding and tag not in self.world.entities[binding[slot]].tags:
                return f"{template.behavior} is only for what is {tag}, and {binding[slot]} is not"
        return None

    def with_tags_decided(self, formula: Formula, binding: Mapping[str, str]) -> Formula:
        """A contract's formula about these entities, in terms of facts alone."""

        def decide(atom: Atom) -> Formula:
            bound = bind(atom, binding)
            if atom.name in self.library.facts:
                return bound
            entity = self.world.entities.get(bound.args[0])
            return TRUE if entity is None or atom.name in entity.tags else FALSE

        return rewrite(formula, decide)

    def confirmations(self, step: Step) -> list[Step]:
        """The conditions that sense whether the step had its effect; for a condition, the perception it rests on."""
        binding = dict(zip(self._templates[step.behavior].args, step.args, strict=True))
        return list(self._ground_sensors(step.behavior, binding))

    def sensors(self, formula: Formula) -> list[Step]:
        """The conditions that bring the facts in a formula up to date."""
        found: dict[Step, None] = {}
        for atom in (literal.atom for literal in literals(formula) if literal.atom.is_ground):
            for name, added in self._sensed.get(atom.name, ()):
                if (binding := unify(added, atom)) is not None:
                    found |= dict.fromkeys(self._ground_sensors(name, binding))
        return list(found)

    def _read_afresh(self, text: str) -> Formula:
        return rewrite(parse_formula(text), lambda atom: self._checked(atom, {}))

    def _ground_sensors(self, behavior: str, binding: Mapping[str, str]) -> Iterator[Step]:
        for call in self._sensors[behavior]:
            if all(arg in binding for arg in call.args):
                yield self.step(call.name, bind(call, binding).args)

    def _template(self, name: str, contract: Contract) -> Step:
        entity_ports = {port: tag for port, tag in contract.ports.items() if tag not in contract.quantities}
        entity_ports.pop(contract.asks or "", None)

        def read(text: str, *key: str, tags_allowed: bool = False) -> Formula:
            def check(atom: Atom) -> Atom:
                tag, ports = fold(atom.name), [fold(arg) for arg in atom.args]
                is_tag = (
                    tags_allowed and tag not in self.library.facts and (self.world.tagged(tag) or tag in self._types)
                )
                if is_tag and len(ports) == 1 and ports[0] in entity_ports:
                    return Atom(tag, (f"{{{ports[0]}}}",))
                return self._checked(atom, entity_ports)

            try:
                return rewrite(parse_formula(text), check)
            except (Refusal, InputError) as error:
                hint = ". Declare it under `facts`; `stock: true` keeps the stock ones" * str(error).startswith(
                    "no fact "
                )
                raise InputError(f"{name}: {error}{hint}", self.library.where("behaviors", name, *key)) from error

        return Step(
            name,
            tuple(f"{{{port}}}" for port in contract.ports),
            contract,
            read(contract.requires, "requires", tags_allowed=True),
            Effect.of(read(contract.effects, "effects")),
            None if contract.senses is None else read(contract.senses, "senses"),
            {cause: Effect.of(read(text, "failures", cause)) for cause, text in contract.failures.items()},
        )

    def _sensor_calls(self, behavior: str) -> Iterator[Atom]:
        contracts = self.library.contracts
        where = partial(self.library.where, "behaviors", behavior, "sensed_by")
        # An action is confirmed by a condition, and a condition is informed by perception that is none.
        wants_condition = contracts[behavior].senses is None

        def is_usable(name: str) -> bool:
            return contracts[name].type == "perception" and bool(contracts[name].senses) == wants_condition

        for text in contracts[behavior].sensed_by:
            call = next(literals(parse_formula(text))).atom
            sensor, ports = self.find_behavior(call.name), [fold(arg) for arg in call.args]
            if sensor is None or not is_usable(sensor):
                raise InputError(
                    unknown("perception behavior that fits", call.name, filter(is_usable, contracts)), where()
                )
            if len(ports) != len(contracts[sensor].ports) or not contracts[behavior].ports.keys() >= set(ports):
                raise InputError(f"{sensor} takes {len(contracts[sensor].ports)} of {behavior}'s ports", where())
            yield Atom(sensor, tuple(f"{{{port}}}" for port in ports))

    def _checked(self, atom: Atom, ports: Mapping[str, str]) -> Atom:
        name = fold(atom.name)
        if name not in self.library.facts:
            raise Refusal(unknown("fact", atom.name, self.library.facts))
        tags = self.library.facts[name].args
        if len(tags) != len(atom.args):
            raise InputError(f"{atom} does not fit {Atom(name, tags)}")
        args = list(atom.args)
        for place, arg in enumerate(args):
            if ports and fold(arg) in ports:
                args[place] = f"{{{fold(arg)}}}"
            elif arg != ANY:
                args[place] = self.world.resolve(arg, tags[place], also=self._port_types.get((name, place), ()))
        return Atom(name, tuple(args))

    def _start_facts(self, index: int, text: str) -> tuple[Atom, ...]:
        try:
            return Effect.of(self._read_afresh(text)).adds
        except (Refusal, InputError, ValueError) as error:
            raise InputError(str(error), self.world.file.where("facts", index)) from error


def is_slot(arg: str) -> bool:
    return arg[0] == "{"


def bind(atom: Atom, binding: Mapping[str, str]) -> Atom:
    return Atom(atom.name, tuple(map(binding.get, atom.args, atom.args)))


def unify(template: Atom, wanted: Atom) -> dict[str, str] | None:
    """The entities that the template's `{port}`s must take for it to overlap `wanted`, or None if it cannot."""
    if template.name != wanted.name:
        return None
    binding: dict[str, str] = {}
    for mine, theirs in zip(template.args, wanted.args, strict=True):
        if ANY not in (mine, theirs) and (binding.setdefault(mine, theirs) if is_slot(mine) else mine) != theirs:
            return None
    return binding


def _bind_effect(effect: Effect, binding: Mapping[str, str]) -> Effect:
    return Effect(tuple([bind(a, binding) for a in effect.deletes]), tuple([bind(a, binding) for a in effect.adds]))

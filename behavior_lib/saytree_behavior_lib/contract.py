"""The one declaration of a behavior. Prompt, synthesis, verifier and dry run all derive from it."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from saytree_behavior_lib.documents import BadValue, Items, Many, Schema, by_name
from saytree_behavior_lib.errors import unknown
from saytree_behavior_lib.formula import Atom, Effect, Formula, literals
from saytree_behavior_lib.formula_parser import parse_formula, rejoined
from saytree_behavior_lib.names import IN_XML, Name, Tag, fold

SLOT = re.compile(r"\{(\w+)\}")
MAX_QUESTION_LENGTH = 300
MAX_PORTS = 32
MAX_FAILURES = 100


def _formula(text: str) -> str:
    parse_formula(text)
    return text


def _effect(text: str) -> str:
    Effect.of(parse_formula(text))
    return text


def _call(text: str) -> str:
    if not isinstance(parse_formula(text), Atom):
        raise ValueError(f"{text!r} is not one call, such as IsObjectHeld(object)")
    return text


def conjoined(given: Any) -> Any:
    """A list of formulas means all of them."""
    if isinstance(given, list) and all(isinstance(part, str) for part in given):
        return " and ".join(f"({part})" for part in rejoined(given)) or "true"
    return given


FormulaText = Annotated[str, AfterValidator(_formula), BeforeValidator(conjoined)]
EffectText = Annotated[str, AfterValidator(_effect), BeforeValidator(conjoined)]
CallText = Annotated[str, AfterValidator(_call)]


class FactType(Schema):
    """A kind of fact: the tag of each argument, and what it says in words."""

    args: Many[Tag] = Field(default=(), max_length=MAX_PORTS)
    means: str = ""


class Quantity(Schema):
    """The type of a port that takes a number and not an entity."""

    least: float
    most: float
    default: float
    whole: bool = False

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        self.read(str(self.default))
        return self

    def read(self, text: str) -> str:
        """The number in its one spelling, or a ValueError if it is none or out of range."""
        number = float(text) if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", text) else math.nan
        if not self.least <= number <= self.most or (self.whole and not number.is_integer()):
            kind = "whole number" if self.whole else "number"
            raise ValueError(f"must be a {kind} from {self.least:g} to {self.most:g}, not {text}")
        return f"{number:.10g}"


def read_question(text: str) -> str:
    """Free text as one line, or a ValueError. In a tree, a value in braces would name a blackboard entry."""
    line = " ".join(text.split())
    if not (0 < len(line) <= MAX_QUESTION_LENGTH and line.isprintable()) or line.startswith("{"):
        raise ValueError(f"must be plain text of 1 to {MAX_QUESTION_LENGTH} characters")
    return line


class Contract(Schema):
    """What a behavior is for, what it needs and what it does. Formulas name ports, entities and `_`."""

    type: Literal["action", "perception"] = "action"
    tag: str = Field(min_length=1)
    """The sentence that the model reads."""
    example: str | Items[str] = ()
    """How people ask for it, with a `{port}` for each thing that they name. The robot itself says the first."""
    ports: Annotated[dict[Annotated[Tag, IN_XML], Tag], by_name(MAX_PORTS)] = Field(default_factory=dict)
    """The type of each port: a tag of entities, or a name under `quantities`."""
    quantities: Annotated[dict[Tag, Quantity], by_name(MAX_PORTS)] = Field(default_factory=dict)
    """Port types that are numbers, by the name that `ports` gives them."""
    asks: Tag | None = None
    """The port that takes a question in free text, not an entity. The node's feedback message is the answer."""
    requires: FormulaText = "true"
    """What must hold for it to start, such as `near(place) and not holding(_)`."""
    effects: EffectText = "true"
    """Facts and negated facts, joined by `and`. It deletes before it adds."""
    senses: FormulaText | None = None
    """Makes it a condition, which succeeds exactly when its sensors find this to hold."""
    discovers: bool = False
    """Whether the condition may find true what was believed false; it then applies `effects`."""
    occupies: Many[Tag] = ()
    sensed_by: Annotated[Items[CallText], BeforeValidator(rejoined)] = ()
    """The conditions that confirm its effects. For a condition: the perception that it needs first, to judge afresh."""
    failures: Annotated[dict[Tag, EffectText], by_name(MAX_FAILURES)] = Field(default_factory=dict)
    """The causes of failure that change facts, and how. Any other failure changes none."""
    cost: float = Field(default=1, ge=0.001, le=1e9)
    """What it costs to run, in any one unit. Synthesis takes the way whose steps cost the least in all."""
    attempts: int = Field(default=3, ge=1, le=100)
    timeout_s: float = Field(default=120, gt=0)

    @property
    def examples(self) -> tuple[str, ...]:
        return (self.example,) if isinstance(self.example, str) else self.example

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for slot in SLOT.findall(" ".join(self.examples)):
            if fold(slot) not in self.ports:
                raise BadValue(unknown("port", slot, self.ports), "example")
        if reserved := {"name", "id", "xmlns"} & self.ports.keys():
            raise BadValue(f"{reserved.pop()!r} is reserved in behavior tree XML; rename the port", "ports")
        if self.asks and self.asks not in self.ports:
            raise BadValue(unknown("port", self.asks, self.ports), "asks")
        if self.senses and self.type != "perception":
            raise BadValue("only a behavior of type perception can be a condition", "senses")
        return self


@dataclass(frozen=True, slots=True)
class Step:
    """A behavior with an entity in each port, and its contract in terms of those entities."""

    behavior: str
    args: tuple[str, ...]
    contract: Contract = field(compare=False, repr=False)
    requires: Formula = field(compare=False, repr=False)
    effect: Effect = field(compare=False, repr=False)
    senses: Formula | None = field(compare=False, repr=False)
    failures: Mapping[Name, Effect] = field(compare=False, repr=False)

    def __str__(self) -> str:
        return f"{self.behavior}({', '.join(self.args)})"

    def atoms(self) -> Iterator[Atom]:
        """Every fact or pattern that it reads or changes."""
        for formula in filter(None, (self.requires, self.senses)):
            yield from (literal.atom for literal in literals(formula))
        for effect in (self.effect, *self.failures.values()):
            yield from (*effect.deletes, *effect.adds)

    @property
    def ports(self) -> dict[str, str]:
        return dict(zip(self.contract.ports, self.args, strict=True))

    @property
    def values(self) -> dict[str, str | float]:
        """`ports`, with each quantity as a number."""
        quantities, types = self.contract.quantities, self.contract.ports
        return {port: json.loads(arg) if types[port] in quantities else arg for port, arg in self.ports.items()}

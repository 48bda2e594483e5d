"""Dry-running a file of instructions, and judging each against its expected outcome."""

import json
import math
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from saytree.jobs.agenda import NAVIGATE, PAINT
from saytree.judging import Judge
from saytree.mission import Mission
from saytree.result import Result
from saytree_behavior_lib.documents import Many, Schema, first_problem, read_bytes
from saytree_behavior_lib.errors import InputError, Refusal, listed
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Effect, Formula
from saytree_construction.job import Job
from saytree_llm_planner.instruction import clean_instruction

Grade = Literal["right", "wrong", "declined", "failed", "unanswered"]


class PaintedJob(Schema):
    """The amended job: its walls in order, and by number any strokes and driving speeds that are not the usual."""

    painted: tuple[int, ...]
    strokes: dict[int, int] = Field(default_factory=dict)
    speed: dict[int, float] = Field(default_factory=dict)


class CaseLine(Schema):
    id: str | int | None = None
    kind: str = ""
    before: Many[str] = ()
    say: str
    answer: Many[str] = ()
    start: str = "true"
    after: str | None = None
    expect: Many[str] | PaintedJob = ()


@dataclass(frozen=True, slots=True)
class Case:
    id: str | int
    kind: str
    say: str
    start: Effect
    goals: tuple[Formula, ...]
    """What must hold, in this order, with the last at the end."""
    must_decline: bool
    after: str | None
    job: PaintedJob | None
    before: tuple[str, ...]
    """Earlier instructions of the same conversation, which are carried out and not judged."""
    answers: tuple[str, ...]
    """To the robot's questions, in turn."""


@dataclass(frozen=True, slots=True)
class Outcome:
    case: Case
    result: Result
    grade: Grade | None
    """None for a case that expects nothing."""
    why: str


def read_cases(path: Path, mission: Mission) -> list[Case]:
    """Check the whole file, so that a bad line is found before the model loads."""
    cases: dict[str | int, Case] = {}
    for number, line in enumerate(read_bytes(path).splitlines(), 1):
        if line.strip():
            case = _case(line, number, mission, f"{path}:{number}")
            if cases.setdefault(case.id, case) is not case:
                raise InputError(f"a second case with the id {case.id!r}", f"{path}:{number}")
    if not cases:
        raise InputError("holds no case", str(path))
    return list(cases.values())


def evaluate(mission: Mission, cases: Sequence[Case]) -> Iterator[Outcome]:
    """Run each case from the world's starting facts. The mission must be a dry run."""
    assert mission.options.dry_run
    judge = Judge(mission.domain)
    for case in cases:
        start = mission.domain.starting_facts()
        start.apply(case.start)
        mission.start_over(start)
        outages = mission.model_outages
        results = [mission.run(earlier, approve=lambda read_back: True) for earlier in case.before]
        start = Facts(mission.facts)
        if mission.options.job:
            reply = mission.say(case.say, after=case.after)
            result = mission.run()
            if result.status == "succeeded" and (answer := reply.result()).status != "succeeded":
                result = replace(result, status=answer.status, message=answer.message)
        else:
            result = _converse(mission, case)
        if mission.model_outages > outages:
            causes = (each.message for each in (*results, result) if each.status == "failed")
            yield Outcome(case, result, "unanswered", next(causes, "the model's server left a request unanswered"))
        else:
            yield Outcome(case, result, *_grade(case, result, start, mission, judge))


def _converse(mission: Mission, case: Case) -> Result:
    answers = iter(case.answers)
    return mission.run(case.say, approve=lambda read_back: True, answer=lambda question: next(answers, None))


def _case(line: bytes, number: int, mission: Mission, where: str) -> Case:
    domain = mission.domain
    if (bare := line.removeprefix(BOM_UTF8).strip()) == b"{" or bare.startswith(b"["):
        raise InputError("write each case as one JSON object on a line of its own, with no list round them", where)
    try:
        given = CaseLine.model_validate(json.loads(line))
        if (given.after or isinstance(given.expect, PaintedJob)) and not mission.options.job:
            raise InputError("this case amends a job; give the job with --job")
        if given.after:
            domain.formula(given.after)
        job, texts = (given.expect, ()) if isinstance(given.expect, PaintedJob) else (None, given.expect)
        must_decline = [text.strip().lower() for text in texts] == ["decline"]
        goals = () if must_decline else tuple(map(domain.formula, texts))
        name, say = number if given.id is None else given.id, clean_instruction(given.say)
        before, answers = (tuple(map(clean_instruction, texts)) for texts in (given.before, given.answer))
        if (before or answers) and mission.options.job:
            raise InputError("`before` and `answer` are not for amendments to a job")
        start = domain.effect(given.start)
        return Case(name, given.kind, say, start, goals, must_decline, given.after, job, before, answers)
    except ValidationError as error:
        raise InputError(first_problem(error)[0], where) from error
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error.msg} at column {error.colno}", where) from error
    except (InputError, Refusal, ValueError, RecursionError) as error:
        raise InputError(str(error), where) from error


def _grade(case: Case, result: Result, start: Facts, mission: Mission, judge: Judge) -> tuple[Grade | None, str]:
    if not (case.goals or case.must_decline or case.job):
        return None, result.message
    if result.status in ("refused", "question"):
        return ("right", "") if case.must_decline else ("declined", result.message)
    if result.status != "succeeded":
        return "wrong" if result.steps else "failed", result.message
    if case.job and mission.job:
        fault = _fault_in_painting(case.job, result, mission.job)
    else:
        steps = [mission.domain.step(step.behavior, [*map(str, step.ports.values())]) for step in result.steps]
        fault = judge.fault(case.goals, start, steps) if case.goals else "should have declined"
        fault = fault and f"{fault}; it did {listed([*map(str, steps)]) if steps else 'nothing'}"
    return "wrong" if fault else "right", fault


def _fault_in_painting(expected: PaintedJob, result: Result, job: Job) -> str:
    locations = {location.name: location for location in job.locations}
    painted, speed = [], 1.0
    for step in result.steps:
        speed = step.speed if step.behavior == NAVIGATE else speed
        if step.behavior == PAINT:
            wall = locations[str(step.ports["location"])]
            painted.append(wall.number)
            if step.ports["strokes"] != expected.strokes.get(wall.number, wall.strokes):
                return f"{step.ports['strokes']} strokes at {wall.number}"
            if not math.isclose(speed, expected.speed.get(wall.number, 1), abs_tol=0.01):
                return f"speed {speed} on the way to {wall.number}"
    return "" if tuple(painted) == expected.painted else f"painted {painted}"

"""A task as JSON data, to cross a network or rest in a journal."""

from typing import Any

from saytree_behavior_lib.contract import Step
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.formula import literals
from saytree_tree_engine.task import Achieve, Choose, Perform, Stage, Task


def task_to_json(task: Task) -> dict[str, Any]:
    return {"stages": [*map(_stage_to_json, task.stages)], "never": [str(each.formula) for each in task.never]}


def task_from_json(data: Any, domain: Domain) -> Task:
    try:
        never = tuple(literal for text in data["never"] for literal in literals(domain.formula(text)))
        return Task(_stages_from_json(data["stages"], domain), never)
    except (KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"not a task for this library and world: {type(error).__name__}: {error}") from error


def _stage_to_json(stage: Stage) -> dict[str, Any]:
    if isinstance(stage, Achieve):
        return {"achieve": str(stage.goal)}
    if isinstance(stage, Perform):
        return {"perform": stage.step.behavior, "args": list(stage.step.args)}
    ways = {"then": [*map(_stage_to_json, stage.then)], "else": [*map(_stage_to_json, stage.otherwise)]}
    if isinstance(stage.condition, Step):
        return {"ask": stage.condition.behavior, "args": list(stage.condition.args), **ways}
    return {"if": str(stage.condition), **ways}


def _stages_from_json(items: Any, domain: Domain) -> tuple[Stage, ...]:
    def stage(item: Any) -> Stage:
        if "achieve" in item:
            return Achieve(domain.formula(item["achieve"]))
        if "perform" in item:
            return Perform(domain.checked_step(item["perform"], item["args"]))
        then, otherwise = (_stages_from_json(item[way], domain) for way in ("then", "else"))
        if "ask" in item:
            return Choose(domain.checked_step(item["ask"], item["args"]), then, otherwise)
        return Choose(domain.formula(item["if"]), then, otherwise)

    return tuple(map(stage, items))

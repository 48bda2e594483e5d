"""An instruction and its plan, as they cross between the executor and the planner."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from saytree_behavior_lib.contract import Contract, FactType
from saytree_behavior_lib.documents import first_problem
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.library import Library
from saytree_behavior_lib.world import World
from saytree_tree_engine.plan import Plan, plan_task, plan_tree
from saytree_tree_engine.task_json import task_from_json, task_to_json

PLAN_ACTION = "saytree_planner/plan"

_LIBRARY = TypeAdapter(tuple[dict[str, FactType], dict[str, Contract]])


def request_fields(domain: Domain, facts: Facts) -> dict[str, Any]:
    """Contracts and no code, so that a planner runs nothing of what it is sent."""
    library = _LIBRARY.dump_json((domain.library.facts, domain.library.contracts), by_alias=True, exclude_defaults=True)
    return {"library": library.decode(), "world": domain.world.file.content.decode(), "facts": [*map(str, facts)]}


def domain_from(request: Any) -> Domain:
    try:
        facts, contracts = _LIBRARY.validate_python(json.loads(request.library))
    except ValidationError as error:
        raise InputError(first_problem(error)[0], "the request's library") from error
    except ValueError as error:
        raise InputError(f"not JSON: {error}", "the request's library") from error
    return Domain(Library(facts, contracts), World(Path("the request's world"), request.world.encode()))


def facts_from(request: Any, domain: Domain) -> Facts:
    return Facts(fact for text in request.facts for fact in domain.effect(text, "the request's facts").adds)


def plan_fields(plan: Plan) -> dict[str, str]:
    task = json.dumps(task_to_json(plan.task)) if plan.task else ""
    return {"xml": plan.xml.decode(), "goal": "" if plan.goal is None else str(plan.goal), "task": task}


def plan_from(reply: Any, domain: Domain, facts: Facts, *, recovery: bool) -> Plan:
    """The planner's verdict counts for nothing here: the plan is verified again, against this robot's own facts."""
    if reply.task:
        return plan_task(domain, facts, task_from_json(json.loads(reply.task), domain), recovery=recovery)
    goal = domain.formula(reply.goal, "the planner's goal") if reply.goal else None
    return plan_tree(domain, facts, reply.xml.encode(), "the planner's tree", goal)

"""From a run's history to the plan that carries it on."""

import json
from typing import Any

from saytree.events import Joined
from saytree.runs.history import History
from saytree.runs.recorder import STATE_FILE
from saytree_behavior_lib.documents import read_bytes
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_behavior_lib.facts import Facts
from saytree_construction.job import Job
from saytree_tree_engine.continuation import continuation
from saytree_tree_engine.loader import load_tree
from saytree_tree_engine.plan import Plan, plan_task
from saytree_tree_engine.task_json import task_from_json
from saytree_tree_engine.tree import Builtin, Kind, Node
from saytree_tree_engine.verifier import verify


def site_of(job: Job | None, domain: Domain) -> dict[str, Any] | None:
    """What the journal keeps of a job's geometry: enough to draw it, and to notice that it has been edited."""
    if job is None:
        return None
    walls = domain.world.building.walls if domain.world.building else ()
    return {
        "locations": {location.name: list(location.stance) for location in job.locations},
        "walls": [wall.outline for wall in walls if wall.bottom < 1.0],
    }


def known_facts(history: History, job: Job | None, domain: Domain) -> Facts:
    """What the robot believed when the run was cut off."""
    site, recorded = site_of(job, domain), history.header["site"]
    if site and recorded and site["locations"] != recorded["locations"]:
        raise InputError("its locations have changed since the run began; start a new run", str(job and job.folder))
    if history.plan is None:
        return domain.starting_facts()
    try:
        return Facts(fact for text in history.facts for fact in domain.effect(text).adds)
    except Refusal as error:
        raise InputError(f"the run no longer fits its library and world: {error}", str(history.folder)) from error


def saved_state(history: History) -> dict[str, Any]:
    path = history.folder / STATE_FILE
    try:
        return dict(json.loads(read_bytes(path))) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"is damaged: {error}", str(path)) from error


def joined_root(rest: Node, new: Node, *, is_first: bool) -> Node:
    return Builtin(Kind.SEQUENCE, "", "", (new, rest) if is_first else (rest, new))


def plan_left(history: History, domain: Domain, facts: Facts, *, recovery: bool) -> Plan:
    """A synthesized tree is planned anew from its open goals. Any other goes on from the leaf at which it stopped."""
    if history.plan is None:
        raise Refusal("the run never had a plan, so there is nothing to carry on; give the instruction again")
    if history.task_left is not None:
        return plan_task(domain, facts, task_from_json(history.task_left, domain), recovery=recovery)
    xml = history.plan["xml"].encode("latin-1")
    root = load_tree(xml, domain, "the run's tree")
    goal = domain.formula(history.plan["goal"]) if history.plan["goal"] else None
    try:
        for cut in history.cuts:
            if isinstance(cut, Joined):
                root = joined_root(root, load_tree(cut.xml, domain, "the run's added tree"), is_first=cut.is_first)
            else:
                root = continuation(root, cut[0], is_done=cut[1])
        return Plan(xml, root, verify(root, facts, goal), goal, frozenset(facts))
    except (LookupError, TypeError, ValueError) as error:
        raise InputError("a damaged record: its position is none in the run's tree", str(history.folder)) from error

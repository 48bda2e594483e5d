from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import calls, domain_of
from saytree.clocks import StoppedClock
from saytree.controls import Controls
from saytree.execution import Execution
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import literals
from saytree_tree_engine.plan import plan_task
from saytree_tree_engine.search import NoPlan
from saytree_tree_engine.task import Achieve, Choose, Perform, Task
from saytree_tree_engine.task_json import task_from_json, task_to_json


def dry_run(domain, task, facts=None):
    facts = facts or domain.starting_facts()
    plan = plan_task(domain, facts, task)
    assert plan.verdict.status == "proven", plan.verdict
    result = Execution(domain, Context(domain.world, facts, StoppedClock()), lambda event: None, Controls()).run(plan)
    assert result.status == "succeeded", result.message
    return calls(result)


def goals(domain, *texts, never=""):
    forbidden = tuple(literals(domain.formula(never))) if never else ()
    return Task(tuple(Achieve(domain.formula(text)) for text in texts), forbidden)


def test_it_finds_the_steps_that_nobody_asked_for(ward):
    expected = ["Drive(station)", "Take(key, station)", "Unlock(pharmacy)", "Drive(pharmacy)"]
    assert dry_run(ward, goals(ward, "near(pharmacy)")) == expected


def test_goals_that_hold_together_are_reordered(ward):
    steps = dry_run(ward, goals(ward, "carrying(jug) and lit(night_light)"))
    assert steps == ["SwitchOn(night_light)", "Drive(bed_2)", "Take(jug, bed_2)"]


def test_a_spoken_order_is_kept(ward):
    steps = dry_run(ward, goals(ward, "carrying(jug)", "lit(night_light)"))
    assert steps == ["Drive(bed_2)", "Take(jug, bed_2)", "Leave(jug, bed_2)", "SwitchOn(night_light)"]


def test_the_cheaper_alternative_wins_unless_it_is_ruled_out(ward):
    either = "carrying(jug) or lit(night_light)"
    assert dry_run(ward, goals(ward, either)) == ["SwitchOn(night_light)"]
    assert dry_run(ward, goals(ward, either, never="lit(night_light)"))[-1] == "Take(jug, bed_2)"


def test_a_thing_in_the_way_is_set_aside_and_not_thrown_out(desk_domain):
    facts = desk_domain.starting_facts()
    facts.apply(desk_domain.effect("gripped(meat_can) and holding(meat_can) and not at(meat_can, _) and near(bin)"))
    assert dry_run(desk_domain, goals(desk_domain, "holding(soup_can)"), facts)[0] == "Place(meat_can, aside)"


@pytest.mark.parametrize(
    ("goal", "never", "reason"),
    [
        ("unlocked(bed_1)", "", "no behavior does that"),
        ("carrying(jug) and carrying(key)", "", "undoes another"),
        ("near(pharmacy)", "carrying(key)", "ruled out"),
    ],
)
def test_it_says_why_there_is_no_plan(ward, goal, never, reason):
    with pytest.raises(NoPlan, match=reason):
        dry_run(ward, goals(ward, goal, never=never))


def test_a_condition_has_both_ways_and_survives_json(ward):
    chime, light = Perform(ward.step("Chime", [])), Achieve(ward.formula("lit(night_light)"))
    task = Task((Choose(ward.formula("at(jug, bed_1)"), (light,), (chime,)),))
    assert b"<SwitchOn" in plan_task(ward, ward.starting_facts(), task).xml
    assert dry_run(ward, task) == ["Drive(station)", "Chime()"]
    assert task_from_json(task_to_json(task), ward) == task


def conjunction(args, fewest=0):
    atom = st.builds("{}({})".format, st.sampled_from("pqr"), st.sampled_from(args))
    literal = atom | st.builds("not {}".format, atom | st.builds("{}(_)".format, st.sampled_from("pqr")))
    return st.lists(literal, min_size=fewest, max_size=2 + fewest).map(lambda parts: " and ".join(parts) or "true")


def formula(args, fewest=0):
    either = st.builds("({}) or ({})".format, conjunction(args, 1), conjunction(args, 1))
    return conjunction(args, fewest) | either | st.builds("p(_) and {}".format, conjunction(args))


behaviors = st.fixed_dictionaries(
    {
        "tag": st.just("does something"),
        "ports": st.just({"x": "thing"}),
        "requires": formula("xxa"),
        "effects": conjunction("xxa", 1),
        "failures": st.dictionaries(st.just("mishap"), conjunction("xa", 1)),
    }
)


def is_reachable(domain, goal):
    steps = [domain.step(name, [thing]) for name, thing in product(domain.library.contracts, "ab")]
    seen = {frozenset(domain.starting_facts())}
    pending = list(seen)
    while pending:
        state = pending.pop()
        for step in (step for step in steps if Facts(state).holds(step.requires)):
            (facts := Facts(state)).apply(step.effect)
            if frozenset(facts) not in seen:
                seen.add(frozenset(facts))
                pending.append(frozenset(facts))
    return any(Facts(state).holds(goal) for state in seen)


@settings(max_examples=200)
@given(
    st.lists(behaviors, min_size=3, max_size=5), formula("ab", 1), st.sets(st.sampled_from(["p(a)", "q(b)", "r(a)"]))
)
def test_any_reachable_goal_gets_a_proven_tree_that_reaches_it(contracts, goal_text, start):
    domain = domain_of(
        {
            "facts": {name: {"args": "thing"} for name in "pqr"},
            "behaviors": {f"B{n}": c for n, c in enumerate(contracts)},
        },
        {"entities": {name: {"is": "thing"} for name in "ab"}, "facts": sorted(start)},
    )
    facts, goal = domain.starting_facts(), domain.formula(goal_text)
    if is_reachable(domain, goal):
        dry_run(domain, Task((Achieve(goal),)), facts)
        assert facts.holds(goal)
    else:
        with pytest.raises(NoPlan):
            plan_task(domain, facts, Task((Achieve(goal),)))

import random
from heapq import heappop, heappush
from itertools import combinations, product

import pytest
import yaml

from helpers import FIXTURES, calls, domain_of
from saytree.clocks import StoppedClock
from saytree.controls import Controls
from saytree.execution import Execution
from saytree_behavior_lib.behavior import Context
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.formula import literals
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World
from saytree_tree_engine.plan import plan_task
from saytree_tree_engine.search import NoPlan
from saytree_tree_engine.states import StateSpace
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


def fixture(name, entities=None, facts=()):
    """A library of the fixtures, in its own world or in this one."""
    if entities is None:
        return Domain(load_library(FIXTURES / name / "library.yaml"), World(FIXTURES / name / "world.yaml"))
    world = {"entities": {entity: {"is": tags.split()} for entity, tags in entities.items()}, "facts": list(facts)}
    return domain_of(yaml.safe_load((FIXTURES / name / "library.yaml").read_text()), world)


def store(count, *more_facts):
    """So many items, each on a shelf of its own."""
    entities = {f"item_{n}": "item" for n in range(count)} | {f"shelf_{n}": "place" for n in range(count)}
    facts = ["near(station)", *(f"at(item_{n}, shelf_{n})" for n in range(count))]
    return fixture("ward", entities | {"key": "item", "station": "place"}, [*facts, *more_facts])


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


def test_keys_are_fetched_for_one_door_after_another():
    house = fixture("house")
    steps = dry_run(house, goals(house, "lies(coin, porch)"))
    assert (len(steps), [step.split(",")[0][7:] for step in steps if "Unlock" in step]) == (
        23,
        ["study", "cellar", "vault"],
    )


@pytest.mark.parametrize(
    ("goal", "verbs"),
    [
        ("at(mug, table) and at(beaker, table)", "Go Take Take Go Put Put"),
        ("clean(table)", "Go Take Go Wipe"),
        ("clean(counter)", "CallCleaner"),
        ("not at(_, counter)", "Go Take Take"),
        ("loaded(brewer) and shut(larder)", "Go Open Take Shut Go Load"),
        ("full(mug)", "Go Open Take Go Take Go Load Pour Heat Go Take Go Put Brew"),
    ],
)
def test_hands_tools_cupboards_and_machines_are_used_at_the_least_cost(goal, verbs):
    kitchen = fixture("kitchen")
    steps = dry_run(kitchen, goals(kitchen, goal))
    assert sorted(step.partition("(")[0] for step in steps) == sorted(verbs.split())


def test_a_search_too_large_to_exhaust_still_gives_a_plan_with_no_idle_step():
    lamps = [f"lamp_{n}" for n in range(30)]
    behaviors = {
        "Light": {"tag": "light", "ports": {"lamp": "lamp"}, "effects": "lit(lamp)"},
        "Open": {"tag": "open", "requires": " and ".join(f"lit({lamp})" for lamp in lamps), "effects": "open()"},
    }
    library = {"facts": {"lit": {"args": "lamp"}, "open": {}}, "behaviors": behaviors}
    domain = domain_of(library, {"entities": {lamp: {"is": "lamp"} for lamp in lamps}})
    assert len(dry_run(domain, goals(domain, "open()"))) == 31


def test_a_plan_may_be_longer_than_xml_may_be_deep():
    rooms = {f"room_{n}": "room" for n in range(150)}
    house = fixture(
        "house",
        rooms | {"piano": "thing heavy"},
        [*map("joins(room_{}, room_{})".format, range(149), range(1, 150)), "inside(room_0)"],
    )
    assert len(dry_run(house, goals(house, "inside(room_149)"))) == 149


def test_the_cheapest_of_hundreds_is_found_without_trying_each():
    domain = store(300, "near(shelf_207)", "at(item_250, shelf_207)")
    wanted = [f"at(item_{n}, station)" for n in range(300)]
    assert dry_run(domain, goals(domain, " or ".join(wanted)))[0] == "Take(item_207, shelf_207)"
    pairs = " or ".join(f"({a} and {b})" for a, b in combinations(wanted[200:215], 2))
    assert len(dry_run(domain, goals(domain, pairs, never="carrying(item_207) and carrying(item_200)"))) == 8
    assert len(domain._steps) < 200


def test_a_crowded_place_is_cleared_and_stays_clear():
    domain = store(12, *(f"at(item_{n}, station)" for n in range(12)))
    facts = domain.starting_facts()
    dry_run(domain, goals(domain, "not at(_, station)"), facts)
    assert not facts.holds(domain.formula("at(_, station)"))


@pytest.mark.parametrize("is_ordered", [True, False])
def test_an_earlier_goal_is_not_undone_to_save_a_step(ward, is_ordered):
    first, second = "at(jug, bed_1)", "(at(jug, bed_2) or at(towel, bed_2))"
    task = goals(ward, first, second) if is_ordered else goals(ward, f"{first} and {second}")
    dry_run(ward, task, facts := ward.starting_facts())
    assert facts.holds(ward.formula("at(jug, bed_1) and at(towel, bed_2)"))


@pytest.mark.parametrize("name", ["Control", "Sleep", "Repeat"])
def test_a_behavior_may_have_the_name_of_a_node(name):
    library = {"facts": {"done": {}}, "behaviors": {name: {"tag": "do it", "effects": "done"}}}
    domain = domain_of(library, {"entities": {"cup": {"is": "item"}}})
    assert dry_run(domain, goals(domain, "done")) == [f"{name}()"]


def test_a_checkpoint_has_the_goals_that_still_stand(ward):
    task = goals(ward, "lit(night_light)", "near(bed_2)", "near(station)")
    *_, last_stage, ending = plan_task(ward, ward.starting_facts(), task).synthesis.checkpoints.values()
    assert (last_stage.standing, last_stage.stages) == ((task.stages[0].goal,), task.stages[2:])
    assert ending.standing == (task.stages[0].goal, task.stages[2].goal)


@pytest.mark.parametrize(
    ("name", "goal", "never", "reason"),
    [
        ("ward", "unlocked(bed_1)", "", "no behavior does that; Unlock is only for what is lockable, and bed_1 is not"),
        (
            "ward",
            "lit(night_light) and carrying(jug) and carrying(key)",
            "",
            "about carrying(jug) and carrying(key): these",
        ),
        ("ward", "near(pharmacy)", "carrying(key)", "would bring about carrying(key), which was ruled out"),
        ("house", "locked(hall)", "lies(hat, porch)", "locked(hall): no behavior does that"),
        (
            "house",
            "held(doll)",
            "held(hat)",
            "needs not locked(attic); Unlock(attic, _, _) needs opens(_, attic), and no",
        ),
        ("house", "held(rake)", "", "Take(shed_key, shed) needs inside(shed); that goes round in a circle"),
        ("house", "held(piano) or held(rake)", "", "As for held(piano): Take(piano, _) needs not heavy(piano)"),
        ("house", "lies(ghost, hall)", "", "no fact lies(ghost, _) is known"),
    ],
)
def test_it_says_why_there_is_no_plan(name, goal, never, reason):
    domain = fixture(name)
    with pytest.raises(NoPlan) as error:
        dry_run(domain, goals(domain, goal, never=never))
    assert reason in str(error.value)


def test_a_condition_has_both_ways_and_survives_json(ward):
    chime, light = Perform(ward.step("Chime", [])), Achieve(ward.formula("lit(night_light)"))
    task = Task((Choose(ward.formula("at(jug, bed_1)"), (light,), (chime,)),))
    assert b"<SwitchOn" in plan_task(ward, ward.starting_facts(), task).xml
    assert dry_run(ward, task) == ["Drive(station)", "Chime()"]
    assert task_from_json(task_to_json(task), ward) == task


THINGS = "abcde"


def random_domain(dice):
    """Five things, so that some are left untried for being alike. `s` is a fact that nothing changes."""

    def atom(args, names="ppqqr"):
        name = dice.choice(names)
        return f"{name}({', '.join(dice.choices(args, k=1 + (name in 'rs')))})"

    def need(args):
        return dice.choice([atom(args, "pqrs"), f"not {atom(args + '_')}", f"({atom(args)} or {atom(args + '_')})"])

    def change(args):
        return " and ".join([atom(args, "pq")] + [f"not {atom(args + '_')}" for _ in range(dice.randrange(3))])

    def behavior(ports):
        args = ports * 4 + "a"
        return {
            "tag": "does something",
            "ports": dict.fromkeys(ports, "thing"),
            "requires": " and ".join(need(args) for _ in range(dice.randint(1, 2))),
            "effects": change(args),
            "failures": {"mishap": change(args)} if dice.random() < 0.3 else {},
            "cost": dice.choice([1, 1, 2, 5]),
        }

    library = {
        "facts": {name: {"args": ["thing"] * (1 + (name in "rs"))} for name in "pqrs"},
        "behaviors": {f"B{n}": behavior(dice.choice(["x", "xy"])) for n in range(dice.randint(3, 4))},
    }
    start = [atom(THINGS, "pqrss") for _ in range(dice.randrange(7))]
    domain = domain_of(library, {"entities": {name: {"is": "thing"} for name in THINGS}, "facts": start})
    return domain, domain.formula(" and ".join([atom(THINGS, "pq"), need(THINGS)][: dice.randint(1, 2)]))


def least_cost(domain, goal):
    """By trying every step in every state."""
    contracts = domain.library.contracts.items()
    steps = [domain.step(name, args) for name, each in contracts for args in product(THINGS, repeat=len(each.ports))]
    space = StateSpace(domain.starting_facts(), steps, [goal])
    moves = [(step.contract.cost, space.test(step.requires), *space.change(step.effect)) for step in steps]
    is_reached, queue, seen = space.test(goal), [(0, space.start)], set()
    while queue:
        cost, state = heappop(queue)
        if is_reached(state):
            return cost
        if state not in seen:
            seen.add(state)
            for price, is_allowed, keeps, sets in moves:
                if state & keeps | sets not in seen and is_allowed(state):
                    heappush(queue, (cost + price, state & keeps | sets))
    return None


def planned_cost(domain, goal):
    facts = domain.starting_facts()
    try:
        steps = dry_run(domain, Task((Achieve(goal),)), facts)
    except NoPlan:
        return None
    assert facts.holds(goal)
    return sum(domain.library.contracts[step.partition("(")[0]].cost for step in steps)


def test_any_reachable_goal_gets_a_proven_tree_that_reaches_it_at_the_least_cost():
    cases = [random_domain(random.Random(seed)) for seed in range(120)]
    costs = [least_cost(*case) for case in cases]
    assert [planned_cost(*case) for case in cases] == costs
    assert len(set(costs)) > 6

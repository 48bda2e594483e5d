import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from py_trees.common import Status

import exhaustive
from helpers import tree_xml, ward_domain
from saytree.clocks import StoppedClock
from saytree_behavior_lib.behavior import Behavior, Context
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.facts import Facts
from saytree_tree_engine import verifier
from saytree_tree_engine.compiler import compile_tree
from saytree_tree_engine.continuation import continuation, position_of
from saytree_tree_engine.plan import plan_tree

FIND_AND_GRASP = '<Detection object="soup_can"/>\n<Approach target="soup_can"/>\n<Grasp object="soup_can"/>\n'
LIFT = '<Lift object="soup_can"/>'


def verdict(domain, body, goal=None):
    return plan_tree(domain, domain.starting_facts(), tree_xml(body), "t.xml", goal and domain.formula(goal)).verdict


def retry(body, attempts=3):
    return f'<RetryUntilSuccessful num_attempts="{attempts}">{body}</RetryUntilSuccessful>'


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (FIND_AND_GRASP + LIFT, "proven", ""),
        (LIFT, "rejected", "Lift(soup_can) can start while gripped(soup_can) does not hold"),
        (FIND_AND_GRASP, "rejected", "SUCCESS while holding(soup_can) does not hold"),
        (f"{FIND_AND_GRASP}<ForceSuccess>{LIFT}</ForceSuccess>", "rejected", "SUCCESS while holding"),
        (FIND_AND_GRASP + retry(LIFT), "rejected", "Lift(soup_can) can start"),
        (retry(f"<Sequence>{FIND_AND_GRASP}{LIFT}</Sequence>", -1), "rejected", "may never end"),
        (FIND_AND_GRASP + LIFT + "<AlwaysFailure/>", "rejected", "can never succeed"),
    ],
)
def test_the_rules(desk_domain, body, status, reason):
    found = verdict(desk_domain, f"<Sequence>{body}</Sequence>", "holding(soup_can)")
    assert found.status == status
    assert reason in found.reason


def test_the_recovery_of_wang_et_al_is_proven(desk_domain):
    held = '<IsObjectHeld object="soup_can"/>'
    pick = f'<Sequence><Fallback>{held}<Sequence><Inverter><Holds fact="gripped(_)"/></Inverter>'
    pick += f'<Grasp object="soup_can"/></Sequence></Fallback>{LIFT}{held}</Sequence>'
    body = f'<Sequence><Detection object="soup_can"/><Approach target="soup_can"/>{retry(pick)}</Sequence>'
    assert verdict(desk_domain, body, "holding(soup_can)").status == "proven"


def test_a_rejection_shows_its_path(desk_domain):
    found = verdict(desk_domain, f"<Sequence>\n{FIND_AND_GRASP}{retry(LIFT)}</Sequence>")
    assert found.where == "t.xml:7"
    assert found.path[-2:] == ("Grasp(soup_can) succeeds (line 6)", "Lift(soup_can) fails: dropped (line 7)")


def test_a_search_past_its_limit_is_unproven(desk_domain, monkeypatch):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 3)
    assert verdict(desk_domain, f"<Sequence>{FIND_AND_GRASP}{LIFT}</Sequence>").status == "unproven"


WARD = ward_domain()
leaves = st.sampled_from(
    [
        '<Drive place="station"/>',
        '<Drive place="bed_2"/>',
        '<Take item="key" place="station"/>',
        '<SwitchOn lamp="night_light"/>',
        '<Holds fact="near(station)"/>',
        '<Holds fact="not carrying(_)"/>',
        "<AlwaysSuccess/>",
        "<AlwaysFailure/>",
    ]
)


def parents(inner):
    def element(tag, fewest, most, port=""):
        return st.lists(inner, min_size=fewest, max_size=most).map(lambda kids: f"<{tag}{port}>{''.join(kids)}</{tag}>")

    return st.one_of(
        element("Sequence", 2, 3),
        element("Fallback", 2, 3),
        element("IfThenElse", 2, 3),
        element("RetryUntilSuccessful", 1, 1, ' num_attempts="2"'),
        element("Repeat", 1, 1, ' num_cycles="2"'),
        *(element(tag, 1, 1) for tag in ("Inverter", "ForceSuccess", "ForceFailure")),
    )


trees = st.recursive(leaves, parents, max_leaves=6)


def execute(root, script, facts):
    """Tick real py_trees nodes, with each action taking two ticks and its outcome from `script`."""
    events, outcomes = [], iter(script)

    class Scripted(Behavior):
        def run(self):
            yield None
            if not next(outcomes, True):
                raise Failure("scripted", "")

    WARD.library.code = dict.fromkeys(WARD.library.contracts, Scripted)
    context = Context(WARD.world, facts, StoppedClock(), robot=object())
    context.emit = lambda event: events.append((event, position_of(event.node), list(facts)))
    node = compile_tree(root, WARD.library, context)
    while node.tick_once() or node.status is Status.RUNNING:
        pass
    return node.status, events


def every_execution(root):
    scripts = [[]]
    while scripts:
        script, facts = scripts.pop(), WARD.starting_facts()
        status, events = execute(root, script, facts)
        started = sum(event.kind == "started" for event, *_ in events)
        scripts += [script + [True] * extra + [False] for extra in range(started - len(script))]
        yield status, facts, any(event.failure and event.failure.cause == "precondition" for event, *_ in events)


@settings(max_examples=250)
@given(trees, st.sampled_from(["near(station)", "true", "not near(bed_2)"]))
def test_the_verifier_agrees_with_exhaustive_execution(body, goal_text):
    goal = WARD.formula(goal_text)
    plan = plan_tree(WARD, WARD.starting_facts(), tree_xml(body), "t.xml", goal)
    runs = list(every_execution(plan.root))
    endings = [facts.holds(goal) for status, facts, _ in runs if status is Status.SUCCESS]
    is_sound = endings and all(endings) and not any(unmet for *_, unmet in runs)
    assert plan.verdict.status == ("proven" if is_sound else "rejected")


@settings(max_examples=150)
@given(trees, st.lists(st.booleans(), max_size=6))
def test_a_continuation_does_what_the_tree_had_left(body, script):
    root = plan_tree(WARD, WARD.starting_facts(), tree_xml(body), "t.xml").root
    status, events = execute(root, script, WARD.starting_facts())
    for index, (event, position, known) in enumerate(events):
        if event.kind != "failed":
            rest = continuation(root, position, is_done=event.kind == "succeeded")
            used = sum(earlier.kind == "started" for earlier, *_ in events[:index])
            rest_status, rest_events = execute(rest, script[used:], Facts(known))
            expected = events[index + (event.kind == "succeeded") :]
            assert [(e.kind, e.step) for e, *_ in rest_events] == [(e.kind, e.step) for e, *_ in expected]
            assert rest_status is status


def porter(body, goal=None):
    return verdict(exhaustive.porter_domain(), body, goal)


GATE, STORE = '<Drive place="gate"/>', '<Drive place="store"/>'
WATCH = "<KeepRunningUntilFailure><Inverter><Feel/></Inverter></KeepRunningUntilFailure>"


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (f"<Parallel>{GATE}<Wave/></Parallel>", "proven", ""),
        ("<Parallel><Take/><Wave/></Parallel>", "rejected", "while Take() is running, and both occupy the arm"),
        (f"<Parallel>{GATE}<Take/></Parallel>", "rejected", "Take() can start while near(store) does not hold"),
        (f"<ReactiveSequence><Inverter><Feel/></Inverter>{GATE}</ReactiveSequence>", "proven", ""),
        (f"<ReactiveSequence><Wave/>{GATE}</ReactiveSequence>", "rejected", "ReactiveSequence may never end"),
        (WATCH, "rejected", "KeepRunningUntilFailure may never end"),
        (f'<Timeout msec="500">{WATCH}</Timeout>', "proven", ""),
        (f'<Parallel success_count="1">{WATCH}{GATE}</Parallel>', "proven", ""),
        (f'<Timeout msec="9">{retry(GATE, -1)}</Timeout>', "proven", ""),
        (retry(f'<Timeout msec="9">{GATE}</Timeout>', -1), "rejected", "give num_attempts a limit"),
        ('<WaitValueUpdate entry="x"><Wave/></WaitValueUpdate>', "rejected", "WaitValueUpdate may never end"),
        ('<Drive place="{to}"/>', "rejected", "Drive's place: to is read before it is written"),
        ('<Sequence><Script code="to := 3"/><Drive place="{to}"/></Sequence>', "rejected", "no place '3'"),
        ('<Sequence><Script code="n := 1.5"/><Sleep msec="{n}"/></Sequence>', "rejected", "not a whole number"),
        (
            '<Sequence><ForceSuccess><Wave _onSuccess="ok := 1"/></ForceSuccess><Wave _skipIf="ok"/></Sequence>',
            "rejected",
            "ok is read before it is written",
        ),
        ('<LoopString queue="gate;store" value="{to}"><Drive place="{to}"/></LoopString>', "proven", ""),
    ],
)
def test_the_rules_for_reactive_parallel_timed_and_scripted_nodes(body, status, reason):
    found = porter(body)
    assert (found.status, reason in found.reason) == (status, True), found


def test_a_path_tells_of_timers_halts_and_skips():
    body = f'<Sequence>{GATE}\n<Script code="late := true"/>\n<Drive place="store" _skipIf="late"/>\n<Take/></Sequence>'
    assert porter(body).path == (
        "Drive(gate) succeeds (line 3)",
        "Script code='late := true' succeeds (line 4)",
        "Drive(store) is skipped by its precondition, without running (line 5)",
    )
    body = f'<Fallback><Timeout msec="5">\n<ForceSuccess>{GATE}</ForceSuccess></Timeout><Take/></Fallback>'
    assert porter(f"<Sequence><Take/>{body}</Sequence>").path[1:] == (
        "Timeout runs out of time (line 3)",
        "Drive(gate) is halted (line 4)",
    )


def test_a_sensor_that_may_be_slow_leaves_a_reactive_tree_unproven(desk_domain):
    look = '<ReactiveSequence><Detection object="soup_can"/><Sleep msec="500"/></ReactiveSequence>'
    found = verdict(desk_domain, look)
    assert (found.status, "Detection(soup_can) takes more than one tick" in found.reason) == ("unproven", True), found


def test_a_counter_with_no_end_is_unproven(monkeypatch):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 2_000)
    loop = '<KeepRunningUntilFailure><Script code="n += 1"/></KeepRunningUntilFailure>'
    assert porter(f'<Sequence><Script code="n := 0"/>{loop}</Sequence>').status == "unproven"


@pytest.mark.parametrize("first", ["", '<Script code="n := 0"/>'])
def test_a_large_tree_earns_a_larger_limit(monkeypatch, first):
    tree = f"<Sequence>{first}{'<Wave/>' * 120}</Sequence>"
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 400 if first else 100)
    assert porter(tree).status == "unproven"
    monkeypatch.setattr("saytree_tree_engine.verifying.verdict.NODES_PER_LIMIT", 1)
    assert porter(tree).status == "proven"


def test_a_runaway_loop_does_not_spend_the_limit_of_the_nodes_after_it(monkeypatch):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 200)
    monkeypatch.setattr("saytree_tree_engine.verifying.verdict.NODES_PER_LIMIT", 10)
    loop = '<Script code="n := 0"/><KeepRunningUntilFailure><Script code="n += 1"/></KeepRunningUntilFailure>'
    assert porter(f"<Sequence>{loop}{'<Wave/>' * 60}</Sequence>").reason == "more than 200 states to explore"


@pytest.mark.parametrize("first", ["<AlwaysSuccess/>", '<ScriptCondition code="1 &lt; 2"/>'])
def test_a_branch_that_can_never_run_is_a_warning(first):
    found = porter(f"<Fallback>{first}\n<Sequence><Wave/></Sequence></Fallback>")
    assert (found.status, found.warnings) == ("proven", ("t.xml:4: Sequence can never run, from the facts now known",))


def test_facts_that_nothing_reads_again_do_not_multiply_the_states(ward, monkeypatch):
    monkeypatch.setattr(verifier, "MAX_STATES_VISITED", 150)
    ways = [
        '<SwitchOn lamp="night_light"/>',
        '<Drive place="bed_2"/>',
        '<Drive place="bed_1"/>',
        '<Drive place="station"/>',
    ]
    body = "".join(f"<ForceSuccess>{way}</ForceSuccess>" for way in ways * 6)
    assert verdict(ward, f"<Sequence>{body}</Sequence>").status == "proven"


def test_any_tree_is_proven_exactly_if_no_execution_goes_wrong():
    judged = [exhaustive.judge(seed, 2 + (seed % 8 == 0)) for seed in range(120)]
    for plan, fault in judged:
        assert plan.verdict.status == ("rejected" if fault else "proven"), (plan.xml.decode(), fault, plan.verdict)
    assert 20 < sum(fault is None for _, fault in judged) < 100

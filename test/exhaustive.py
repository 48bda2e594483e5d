"""Small random trees of every kind of node, and every way in which real behaviors can run in them."""

import random
from pathlib import Path

from py_trees.common import Status

from saytree_behavior_lib.behavior import Behavior, Context
from saytree_behavior_lib.capabilities import Failure
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World
from saytree_tree_engine.compiler import compile_tree
from saytree_tree_engine.nodes.calls import CallNode
from saytree_tree_engine.plan import plan_tree
from saytree_tree_engine.status import RUNNING

PORTER = Path(__file__).parent / "fixtures/porter"
LONGEST_RUN = 80
GOALS = ("true", "carrying()", "near(gate)", "near(store)")
LEAVES = (
    *('<Drive place="gate"/>', '<Drive place="store"/>', "<Take/>", "<Wave/>", "<Feel/>") * 2,
    '<Drive place="{to}"/>',
    '<Holds fact="near(store)"/>',
    '<Holds fact="not carrying()"/>',
    "<Script code=\"to = 'store'; flag = 1\"/>",
    '<ScriptCondition code="flag"/>',
    '<WasEntryUpdated entry="flag"/>',
    '<Sleep msec="1000"/>',
    "<AlwaysFailure/>",
)
PARENTS = (
    *((tag, 2) for tag in ("Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "Parallel") * 2),
    *((tag, 2) for tag in ("SequenceWithMemory", "AsyncFallback", "ParallelAll", 'Parallel success_count="1"')),
    *((tag, 2) for tag in ("IfThenElse", "WhileDoElse", "TryCatch", 'TryCatch catch_on_halt="true"')),
    *((tag, 2) for tag in ("RecoveryNode", "PipelineSequence", 'RoundRobin wrap_around="true"')),
    *((tag, 3) for tag in ("IfThenElse", "WhileDoElse", 'Switch2 variable="{flag}" case_1="0" case_2="1"')),
    *((tag, 1) for tag in ("Inverter", "ForceSuccess", "KeepRunningUntilFailure", "RunOnce", 'RateController hz="1"')),
    *((tag, 1) for tag in ('RetryUntilSuccessful num_attempts="2"', 'Repeat num_cycles="2"', 'Repeat num_cycles="-1"')),
    *((tag, 1) for tag in ('Timeout msec="900"', 'Timeout msec="2900"', 'Delay delay_msec="1000"')),
    *((tag, 1) for tag in ('Precondition if="!flag"', 'LoopString queue="gate;store" value="{to}"')),
)
CONDITIONS = ('_skipIf="flag"', '_while="!flag"', '_successIf="flag"', '_onSuccess="flag = 1"', '_onHalted="flag = 1"')


def porter_domain():
    return Domain(
        load_library(PORTER / "library.yaml"), World(PORTER / "world.yaml", (PORTER / "world.yaml").read_bytes())
    )


def random_tree(seed, leaves):
    dice = random.Random(seed)

    def node(size, depth):
        condition = f" {dice.choice(CONDITIONS)}" * (dice.random() < 0.1)
        if size == 1 and (depth > 2 or dice.random() < 0.7):
            return dice.choice(LEAVES).replace("/>", f"{condition}/>")
        tag, count = dice.choice([each for each in PARENTS if each[1] <= size and (depth < 3 or each[1] > 1)])
        cuts = [0, *sorted(dice.sample(range(1, size), count - 1)), size]
        children = "\n".join(node(cuts[index + 1] - cuts[index], depth + 1) for index in range(count))
        return f"<{tag}{condition}>\n{children}</{tag.split()[0]}>"

    body = f"<Sequence><Script code=\"flag := 0; to := 'gate'\"/>\n{node(leaves, 0)}</Sequence>"
    return f'<root BTCPP_format="4"><BehaviorTree ID="Main">{body}</BehaviorTree></root>'.encode(), dice.choice(GOALS)


class Run:
    """Its own clock and robot. Each decision is the next of `choices`, or else the first way."""

    def __init__(self, choices):
        self.choices, self.widths, self.time = choices, [], 0.0
        self.moving, self.faults, self.events = [], [], []

    def choose(self, *ways):
        self.widths.append(len(ways))
        self.choices += [0] * (len(self.widths) - len(self.choices))
        return ways[self.choices[len(self.widths) - 1]]

    def now(self):
        return self.time

    def emit(self, event):
        self.events.append(event)
        if event.failure and event.failure.cause in ("precondition", "error"):
            self.faults.append(str(event.failure))


class Motion:
    """Takes a tick to stop."""

    def __init__(self, run, occupies):
        assert not any(set(occupies) & set(other.occupies) and not other.done() for other in run.moving), "a clash"
        self.run, self.occupies, self.ends = run, occupies, run.time + run.choose(0.1, 0.6)
        run.moving.append(self)

    def done(self):
        return self.run.time >= self.ends

    def cancel(self):
        self.ends = self.run.time + 0.1


class Acting(Behavior):
    def run(self):
        if self.robot.choose(False, True):
            yield Motion(self.robot, self.step.contract.occupies)
        if cause := self.robot.choose(None, "stuck", *self.step.failures):
            raise Failure(cause, "")


class Feeling(Behavior):
    def run(self):
        if not self.parent.is_guarding() and self.robot.choose(False, True):
            yield None
        if not self.context.facts.holds(self.step.senses) or self.robot.choose(False, True):
            raise Failure("empty", "")


DOMAIN = porter_domain()
DOMAIN.library.code = dict.fromkeys(DOMAIN.library.contracts, Acting) | {"Feel": Feeling}


def play(plan, run):
    """The status at the end. What went wrong is in `run.faults`."""
    facts = DOMAIN.starting_facts()
    root = compile_tree(plan.root, DOMAIN.library, Context(DOMAIN.world, facts, run, robot=run, emit=run.emit))
    tick_s = run.choose(0.4, 1.0) if b"msec" in plan.xml or b"hz" in plan.xml else 0.4
    for _ in range(LONGEST_RUN):
        root.tick_once()
        run.time += tick_s
        calls = (node for node in root.tree.ticked if isinstance(node, CallNode))
        if any(call.state is RUNNING and not call.is_under_way and call.in_the_way() for call in calls):
            run.faults.append("two behaviors want one resource")
        if root.status is not Status.RUNNING or run.faults:
            break
    else:
        run.faults.append("it does not end")
    if root.tree.error:
        run.faults.append(str(root.tree.error))
    if root.status is Status.SUCCESS and not facts.holds(plan.goal):
        run.faults.append("a false success")
    return root.status


def first_fault(plan):
    """None if no run goes wrong and some run succeeds."""
    choices, can_succeed = [], False
    while True:
        run = Run(choices)
        can_succeed |= play(plan, run) is Status.SUCCESS
        if run.faults:
            return run.faults[0]
        while choices and choices[-1] + 1 == run.widths[len(choices) - 1]:
            choices.pop()
        if not choices:
            return None if can_succeed else "it never succeeds"
        choices[-1] += 1


def judge(seed, leaves):
    """The plan, with its verdict, and what running it in every way finds."""
    xml, goal = random_tree(seed, leaves)
    plan = plan_tree(DOMAIN, DOMAIN.starting_facts(), xml, "t.xml", DOMAIN.formula(goal))
    return plan, first_fault(plan)

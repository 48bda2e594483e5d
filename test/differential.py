"""Random trees with scripted leaves, ticked side by side in saytree and in BehaviorTree.CPP (behaviortreepy)."""

import math
import random
from itertools import count
from xml.sax.saxutils import quoteattr

import behaviortreepy

from saytree_tree_engine.nodes.base import CONDITIONS, Action, TreeNode
from saytree_tree_engine.registry import Registry
from saytree_tree_engine.status import NodeState, TreeError

TICKS = 25
NUMBERS = ("a", "b", "c")
AN_HOUR_MS = 3_600_000
"""BehaviorTree.CPP's timers run on the wall clock, so only those that never run out can be compared."""
CONTROLS = (
    *("Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback") * 2,
    *("SequenceWithMemory", "AsyncSequence", "AsyncFallback"),
)
DECORATORS = ("Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure")


class Writer:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.names = count()
        self.subtrees = []

    def document(self):
        body = self.node(self.dice.randint(1, 4))
        start = self.element("Script", code="a := 0; b := 1.0; c := 2; s := 'x'; n := 2; m := 5", is_bare=True)
        main = f'<BehaviorTree ID="Main"><Sequence><RunOnce>{start}</RunOnce>{body}</Sequence></BehaviorTree>'
        return f'<root BTCPP_format="4" main_tree_to_execute="Main">{main}{"".join(self.subtrees)}</root>'

    def element(self, tag, children=(), is_bare=False, **ports):
        for condition in () if is_bare else CONDITIONS:
            if self.dice.random() < 0.035:
                ports[condition] = self.test() if condition in CONDITIONS[:4] else self.assignment()
        if "_onHalted" in ports:
            # BehaviorTree.CPP runs these again as it destroys the tree, where an error would abort the process.
            ports["_onHalted"] = f"@halted := '{tag}{next(self.names)}'"
        attributes = "".join(f" {port.rstrip('_')}={quoteattr(str(value))}" for port, value in ports.items())
        return f"<{tag}{attributes}>{''.join(children)}</{tag}>"

    def node(self, depth):
        if not depth or self.dice.random() < 0.15:
            return self.leaf()
        pick, between = self.dice.choice, self.dice.randint

        def make(tag, size=1, **ports):
            return self.element(tag, [self.node(depth - 1) for _ in range(size)], **ports)

        size, cases = between(1, 3), between(2, 6)
        return pick(
            [
                *[lambda: make(pick(CONTROLS), between(1, 4))] * 6,
                *[lambda: make(pick(DECORATORS))] * 2,
                lambda: make("Parallel", size, success_count=between(-2, size), failure_count=between(-2, size)),
                lambda: make("ParallelAll", size, max_failures=between(-1, size)),
                lambda: make(pick(("IfThenElse", "WhileDoElse")), between(2, 3)),
                lambda: make(f"Switch{cases}", cases + 1, variable=pick(("{a}", "{b}", "{s}")), **self.cases(cases)),
                lambda: make("RetryUntilSuccessful", num_attempts=pick((-1, 0, 1, 2, 3, "{n}"))),
                lambda: make("Repeat", num_cycles=pick((-1, 0, 1, 2, 3, "{n}"))),
                lambda: make("RunOnce", then_skip=pick(("true", "false"))),
                lambda: make("Precondition", if_=self.test(), else_=pick(("SUCCESS", "FAILURE", "SKIPPED", "RUNNING"))),
                self.on_update,
                lambda: make("Timeout", msec=pick((0, AN_HOUR_MS))),
                lambda: self.loop(make),
                lambda: self.subtree(depth),
                lambda: self.subtree(depth),
            ]
        )()

    def on_update(self):
        """With a child that is never RUNNING, since 4.8 fails to halt it."""
        pick, child = self.dice.choice, self.element("Ask", name=f"leaf{next(self.names)}")
        return self.element(pick(("SkipUnlessUpdated", "WaitValueUpdate")), [child], entry=pick(("{a}", "{b}")))

    def cases(self, cases):
        return {f"case_{case + 1}": self.dice.choice(("0", "1", "2.0", "3", "x", "y", "{b}")) for case in range(cases)}

    def loop(self, make):
        kinds = {"Int": "3;1;2", "Double": "0.5;2", "String": "y;z", "Bool": "true;0"}
        kind, if_empty = self.dice.choice(list(kinds)), self.dice.choice(("SUCCESS", "FAILURE", "SKIPPED"))
        return make(f"Loop{kind}", queue=kinds[kind], value=f"{{item{kind}}}", if_empty=if_empty)

    def subtree(self, depth):
        name, pick = f"Tree{next(self.names)}", self.dice.choice
        self.subtrees.append(f'<BehaviorTree ID="{name}">{self.node(depth - 1)}</BehaviorTree>')
        ports = {key: pick((f"{{{key}}}", "{=}", f"{{{pick(NUMBERS)}}}", f"{{@{key}}}")) for key in NUMBERS}
        ports |= {"s": pick(("{s}", "y")), "n": "{n}"}
        if self.dice.random() < 0.4:
            ports = {"_autoremap": "true"} | dict(self.dice.sample(list(ports.items()), 2))
        return self.element("SubTree", ID=name, **ports)

    def leaf(self):
        pick, name = self.dice.choice, f"leaf{next(self.names)}"
        return pick(
            [
                *[lambda: self.element("Act", name=name)] * 8,
                *[lambda: self.element("Ask", name=name)] * 3,
                *[lambda: self.element("Script", code=self.assignment())] * 2,
                lambda: self.element("Sequence", [self.element("Action", ID="Act", name=name)]),
                lambda: self.element("ScriptCondition", code=self.test()),
                lambda: self.element(pick(("AlwaysSuccess", "AlwaysFailure"))),
                lambda: self.element("WasEntryUpdated", entry=f"{{{pick(NUMBERS)}}}"),
                lambda: self.element("SetBlackboard", output_key="copy", value=pick(("one", "2"))),
                lambda: self.element("SetBlackboard", output_key="number", value="{@m}"),
                lambda: self.element("UnsetBlackboard", key="copy"),
                lambda: self.element("Sleep", msec=0),  # halting a longer one races with its timer's thread
            ]
        )()

    def number(self, depth=2):
        pick = self.dice.choice
        if not depth or self.dice.random() < 0.4:
            return pick((*NUMBERS, *NUMBERS, "@a", "0", "1", "2", "0x3", "2.0", "true"))
        left, right = self.number(depth - 1), self.number(depth - 1)
        return pick(
            (
                f"({left} {pick('+-')} {right} * 2)",  # 4.8 misreads a - b - c
                f"({left} {pick('+-*')} {right})",
                f"(({left}) {pick('&|^')} ({right}))",
                f"({pick('-~!')}({left}))",
                f"({self.test(0)} ? {left} : {right})",
            )
        )

    def test(self, depth=1):
        pick, signs = self.dice.choice, ("==", "!=", "<", ">", "<=", ">=")
        if depth and self.dice.random() < 0.3:
            return f"({self.test(0)}) {pick(('&&', '||'))} ({self.test(0)})"
        comparison = f"{self.number(depth)} {pick(signs)} {self.number(0)}"
        return pick((comparison, comparison, f"{comparison} {pick(signs)} 2", f"s {pick(signs)} 'xy'"))

    def assignment(self):
        pick = self.dice.choice
        return pick(
            (
                *[f"{pick(NUMBERS)} {pick((':=', '=', '+=', '-='))} {self.number()}"] * 3,
                f"a := {self.test()}; @b /= 2",
                f"n = {pick('123')}",
                pick(("s += 'y'", "s := 'x'", "s = 'z' .. a", "s := 'q' + 'r'", "_own := a")),
            )
        )


class Outcomes:
    """Each leaf has its own list of results, so that one difference does not change all that follows."""

    def __init__(self, seed):
        self.seed, self.log, self.dice = seed, [], {}

    def next(self, name, call):
        dice = self.dice.get(name) or self.dice.setdefault(name, random.Random(f"{self.seed}{name}"))
        result = dice.choice(("SUCCESS", "SUCCESS", "FAILURE", *("RUNNING", "RUNNING") * (call != "asked")))
        self.log.append(f"{name} {call}: {result}")
        return result


class Ours:
    errors = TreeError

    def __init__(self, xml, outcomes):
        class Act(Action):
            def on_start(self):
                return NodeState[outcomes.next(self.name, "started")]

            def on_running(self):
                return NodeState[outcomes.next(self.name, "ticked")]

            def on_halt(self):
                outcomes.log.append(f"{self.name} halted")

        class Ask(TreeNode):
            def on_tick(self):
                return NodeState[outcomes.next(self.name, "asked")]

        registry = Registry()
        registry.add(Act)
        registry.add(Ask)
        self.tree = registry.parse(xml)
        self.tick, self.halt = self.tree.tick, self.tree.root.reset

    def entries(self):
        return {key: value for key, value in self.tree.blackboard.local().items() if value is not None}


class Theirs:
    errors = RuntimeError

    def __init__(self, xml, outcomes):
        def answering(call):
            return lambda node: getattr(behaviortreepy.NodeStatus, outcomes.next(node.name(), call))

        def halted(node):
            outcomes.log.append(f"{node.name()} halted")

        self.factory = behaviortreepy.BehaviorTreeFactory()
        self.factory.register_simple_stateful_action("Act", answering("started"), answering("ticked"), halted)
        self.factory.register_simple_condition("Ask", answering("asked"))
        self.tree = self.factory.create_tree_from_text(xml)
        self.tick, self.halt = self.tree.tick_exactly_once, self.tree.root_node().halt_node

    def entries(self):
        board, found = self.tree.root_blackboard(), {}
        for key in (key for key in board.get_keys() if key[0] != "@"):  # a port remapped to {@key} leaves one behind
            try:
                found[key] = board.get_string(key)
            except RuntimeError:  # a port names it, and nothing has written it
                continue
        return found


def spelled(value):
    """As C++ does, which tells a whole number from a real."""
    if isinstance(value, float) and math.isfinite(value):
        return f"{value:f}"
    return str(int(value) if isinstance(value, bool) else value)


def story(engine, xml, seed):
    """Every call of a leaf and, after each tick, the status and the blackboard. An error ends it."""
    outcomes, halts = Outcomes(seed), random.Random(seed)
    tree, lines = engine(xml, outcomes), outcomes.log
    for _ in range(TICKS):
        try:
            status = tree.tick().name
            if status == "RUNNING" and halts.random() < 0.1:
                tree.halt()
        except engine.errors:
            return [*(line for line in lines if not line.endswith("halted")), "error"]
        lines.append(f"{status} {sorted((key, spelled(value)) for key, value in tree.entries().items())}")
    return list(lines)


def compare(seed):
    """The tree, what saytree did, and what BehaviorTree.CPP did."""
    xml = Writer(seed).document()
    return xml, story(Ours, xml, seed), story(Theirs, xml, seed)

"""Time loading and ticking one tree in saytree, in py_trees and in BehaviorTree.CPP (behaviortreepy).

usage: python benchmarks/trees.py [--repeats N]

Every node of the tree is ticked on every tick, and every leaf is Python. Each figure is the least CPU time of N.
"""

import argparse
import gc
import tempfile
import time
from pathlib import Path

import behaviortreepy
from py_trees.common import Status
from py_trees.parsers.behaviour_tree_xml import parse_behaviour_tree_xml
from py_trees.ports import BehaviourWithPorts

from saytree_tree_engine.registry import Registry

SIZES = (100, 1_000, 10_000)
GROUP = "<Fallback><No/><No/><Sequence><Yes/><Yes/><Yes/><Yes/><Yes/></Sequence></Fallback>"
GROUP_NODES = 9


def xml_of(nodes):
    rows = "\n".join([GROUP] * (nodes // GROUP_NODES))
    tree = f'<BehaviorTree ID="Main"><Sequence>{rows}</Sequence></BehaviorTree>'
    return f'<root BTCPP_format="4" main_tree_to_execute="Main">{tree}</root>'


def saytree(path):
    registry = Registry()
    registry.add(lambda: True, "Yes")
    registry.add(lambda: False, "No")
    return lambda: registry.load(path), lambda tree: tree.tick()


def ports_leaf(name, status):
    return type(name, (BehaviourWithPorts,), {"INPUT_PORTS": {}, "OUTPUT_PORTS": {}, "update": lambda _: status})


PORTS_LEAVES = {"Yes": ports_leaf("Yes", Status.SUCCESS), "No": ports_leaf("No", Status.FAILURE)}


def py_trees(path):
    return lambda: parse_behaviour_tree_xml(str(path), node_registry=PORTS_LEAVES), lambda root: root.tick_once()


def behaviortree_cpp(path):
    def load():
        factory = behaviortreepy.BehaviorTreeFactory()
        factory.register_simple_action("Yes", lambda _: behaviortreepy.NodeStatus.SUCCESS)
        factory.register_simple_action("No", lambda _: behaviortreepy.NodeStatus.FAILURE)
        return factory, factory.create_tree_from_file(str(path))

    return load, lambda loaded: loaded[1].tick_exactly_once()


def least_ms(repeats, work):
    times = []
    for _ in range(repeats):
        gc.collect()
        started = time.process_time()
        result = work()
        times.append(time.process_time() - started)
    return 1000 * min(times), result


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    print("CPU ms, load / tick", *(f"{size:,} nodes" for size in SIZES), sep=" | ")
    for engine in (saytree, py_trees, behaviortree_cpp):
        cells = []
        for size in SIZES:
            with tempfile.TemporaryDirectory() as folder:
                (path := Path(folder) / "tree.xml").write_text(xml_of(size))
                load, tick = engine(path)
                load_ms, tree = least_ms(repeats, load)
            tick_ms, _ = least_ms(3 * repeats, lambda tick=tick, tree=tree: tick(tree))
            cells.append(f"{load_ms:.2f} / {tick_ms:.3f}")
        print(engine.__name__, *cells, sep=" | ", flush=True)


if __name__ == "__main__":
    main()

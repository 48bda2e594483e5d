"""The nodes that tick: py_trees nodes with the semantics of BehaviorTree.CPP 4.9 and Nav2."""

import pytest

pytest.importorskip("behaviortreepy")
from differential import compare


def test_generated_trees_tick_as_they_do_in_behaviortree_cpp():
    seen = set()
    for seed in range(300):
        xml, ours, theirs = compare(seed)
        assert ours == theirs, xml
        seen |= {word for line in theirs for word in line.split()[:2]}
    assert seen >= {"SUCCESS", "FAILURE", "RUNNING", "halted", "error"}

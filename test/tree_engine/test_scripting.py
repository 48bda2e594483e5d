from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saytree_tree_engine.blackboard import Blackboard
from saytree_tree_engine.scripting.parser import parse_script


def value_of(text):
    return parse_script(text)(Blackboard({"RED": 3}))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("10 - 3 - 2", 5.0),
        ("2 + 3 * 4 == 14 && !false", 1.0),
        ("1 | 2 & 0x6", 3.0),
        ("0 < 5 < 3", 0.0),
        ("x := 1;; x += 2", 3),
        ("x := 1.0; x = '2'", 2.0),
        ("0 ? 'a' : 1 ? \"b\" : 'c'", "b"),
        ("'n' .. 1..'/' .. 1.5", "n1/1.500000"),
        ("'RED' == RED", 1.0),
        ("-1 / 0", float("-inf")),
    ],
)
def test_values(text, value):
    assert (value_of(text), type(value_of(text))) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a value at column 1"),
        ("(1", "expected '\\)' at column 3"),
        ("1 = 2", "an entry's name"),
        ("3abc", "column 1"),
        ("__import__('os').system('x')", "column 17"),
        ("(" * 200 + "1" + ")" * 200, "past the limit"),
        ("1" + " + 1" * 200, "past the limit"),
        ("speed := 1; sped", "did you mean speed"),
        ("x := 1; x /= 2", "not a whole number"),
        ("s := 'ab'" + "; s += s" * 20, "longer than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_errors(text, message):
    with pytest.raises(ValueError, match=message):
        value_of(text)


VALUES = "x y @x 0 1 2.5 1e999 'a' '7' true"
SIGNS = "( ) ; ? : := = += /= + - * / .. & | ^ ~ ! && || == < $"


@given(st.lists(st.sampled_from(f"{VALUES} {SIGNS}".split()), max_size=7))
def test_any_script_gives_a_value_or_a_value_error(words):
    with suppress(ValueError):
        assert isinstance(value_of("x := 1; " + " ".join(words)), int | float | str)

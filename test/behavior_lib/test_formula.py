from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from saytree_behavior_lib.facts import Facts
from saytree_behavior_lib.formula import Atom, Effect, all_of, any_of, negate
from saytree_behavior_lib.formula_parser import parse_formula

ground = st.builds(lambda name, args: Atom(name, args), st.sampled_from("pq"), st.tuples(*[st.sampled_from("ab")] * 2))
atoms = ground | st.builds(lambda atom: Atom(atom.name, ("_", atom.args[1])), ground)
formulas = st.recursive(
    atoms,
    lambda inner: (
        st.builds(negate, inner)
        | st.builds(all_of, st.lists(inner, max_size=3))
        | st.builds(any_of, st.lists(inner, max_size=3))
    ),
    max_leaves=8,
)


@given(formulas)
def test_a_printed_formula_reads_back(formula):
    assert parse_formula(str(formula)) == formula


@given(formulas, st.lists(ground))
def test_negation_is_the_opposite_and_a_witness_suffices(formula, known):
    facts = Facts(known)
    assert facts.holds(negate(formula)) != facts.holds(formula)
    if facts.holds(formula):
        support = facts.witness(formula)
        assert Facts(fact for lit in support if lit.positive for fact in facts.matching(lit.atom)).holds(formula)


@given(
    st.lists(st.sampled_from([*"ab_(),()  \n\x00-é\u0301İ", "not ", " and ", " or ", "true"]), max_size=12).map("".join)
)
def test_any_text_parses_or_is_a_value_error(text):
    with suppress(ValueError):
        assert parse_formula(str(formula := parse_formula(text))) == formula


def test_precedence_and_letter_case():
    assert parse_formula("NOT a AND b() Or c") == parse_formula("((not a) and b) or c")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("at(a, b", "column 8"),
        ("a and", "found the end"),
        ("a b", "column 3"),
        ("(" * 99 + "a", "nesting"),
        ("a" * 2_000_001, "past the limit"),
        ("a and " * 99 + "?", r"'\.\.\..*and \?'"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_gives_its_place(text, message):
    with pytest.raises(ValueError, match=message):
        parse_formula(text)


def test_an_effect_deletes_before_it_adds():
    facts = Facts([Atom("near", ("a",)), Atom("near", ("b",))])
    facts.apply(Effect.of(parse_formula("near(b) and not near(_)")))
    assert list(facts) == [Atom("near", ("b",))]

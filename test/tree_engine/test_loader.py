import pytest

from helpers import tree_xml
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_tree_engine.loader import load_tree
from saytree_tree_engine.tree import Call, walk


def steps(xml, domain):
    return [str(node.step) for node in walk(load_tree(xml, domain, "t.xml")) if isinstance(node, Call)]


def test_subtrees_take_ports_and_both_element_forms_load(ward):
    xml = b"""\xef\xbb\xbf<?xml version="1.0"?>\r\n<root BTCPP_format="4" main_tree_to_execute="Main round">
      <!-- hello -->
      <BehaviorTree ID="Go"><Action ID="Drive" place="{to}" _collapsed="true"/></BehaviorTree>
      <BehaviorTree ID="Main round"><sequence><SubTree ID="Go" to="Bed 2"/><Chime name="ring"/></sequence>
      </BehaviorTree>
      <TreeNodesModel><Action ID="Drive"/></TreeNodesModel></root>"""
    assert steps(xml, ward) == ["Drive(bed_2)", "Chime()"]


@pytest.mark.parametrize(
    ("body", "error", "message"),
    [
        ("<Sequence><Chime/>", InputError, "t.xml:4: not valid XML"),
        ("<Drive/>", InputError, "t.xml:3: Drive needs a value for its port 'place'"),
        ('<Drive plaec="station"/>', InputError, "t.xml:3: .*did you mean place"),
        ("<Sequence/>", InputError, "at least one child"),
        ("<Chime><Chime/></Chime>", InputError, "no children"),
        ('<Repeat num_cycles="1.5"><Chime/></Repeat>', InputError, "whole number"),
        ('<Holds fact="near(station"/>', InputError, "t.xml:3: .*column"),
        ('<SubTree ID="Main"/>', InputError, "cycle: Main -> Main"),
        ("<Inverter>" * 210 + "<Chime/>" + "</Inverter>" * 210, InputError, "past the limit"),
        ("<Chim/>", Refusal, "t.xml:3: .*did you mean Chime"),
        ('<Drive place="jug"/>', Refusal, "no place 'jug'; known: station"),
        ('<Chime _skipIf="1 +"/>', InputError, "t.xml:3: _skipIf: expected a value at column 4"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_gives_its_line_and_cause(ward, body, error, message):
    with pytest.raises(error, match=message):
        steps(tree_xml(body), ward)


def test_entities_are_refused(ward):
    with pytest.raises(InputError, match="DOCTYPE"):
        steps(b'<!DOCTYPE root [<!ENTITY a "station">]>' + tree_xml('<Drive place="&a;"/>'), ward)


def test_subtrees_cannot_expand_without_limit(ward):
    level = '<BehaviorTree ID="{0}"><Sequence>' + '<SubTree ID="{1}"/>' * 10 + "</Sequence></BehaviorTree>"
    trees = [level.format(number, number + 1) for number in range(9)]
    xml = f'<root main_tree_to_execute="0">{"".join(trees)}<BehaviorTree ID="9"><Chime/></BehaviorTree></root>'
    with pytest.raises(InputError, match="past the limit"):
        steps(xml.encode(), ward)

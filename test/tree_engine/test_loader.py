import os
from pathlib import Path

import pytest

from helpers import tree_xml
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, Refusal
from saytree_tree_engine.loader import load_tree
from saytree_tree_engine.plan import plan_tree
from saytree_tree_engine.registry import Registry
from saytree_tree_engine.structure import check_structure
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
        ('<Chime _skip_if="true"/>', InputError, "did you mean _skipIf"),
        ('<Parallel success_count="2"><Chime/></Parallel>', InputError, "only 1 child"),
        ('<Timeout msec="-1"><Chime/></Timeout>', InputError, "msec: '-1' is negative"),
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


def write(folder, **files):
    for name, content in files.items():
        (path := folder / f"{name.replace('__', '/')}.xml").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"<root>\n{content}</root>")


def tree(name, body):
    return f'<BehaviorTree ID="{name}">{body}</BehaviorTree>'


def test_includes_are_read_once_and_bundled_for_the_journal(ward, tmp_path):
    write(
        tmp_path,
        main='<include path="sub/go.xml"/><include path="ring.xml"/>' + tree("Main", '<SubTree ID="Go"/>'),
        sub__go='<include path="../ring.xml"/>' + tree("Go", '<SubTree ID="Ring"/>'),
        ring=tree("Ring", "<Chime/>") + tree("Unused", "<Chime/>"),
    )
    plan = plan_tree(ward, ward.starting_facts(), (tmp_path / "main.xml").read_bytes(), tmp_path / "main.xml")
    assert list(walk(plan.root))[-1].where.endswith("ring.xml:2")
    assert steps(plan.xml, ward) == ["Chime()"]


@pytest.mark.parametrize(
    ("include", "message"),
    [
        ('path="../outside.xml"', "main.xml:2: the include '../outside.xml' leaves"),
        ('path="link.xml"', "leaves"),
        ('path="main.xml"', "form a cycle"),
        ('path="othr.xml"', "did you mean other.xml"),
        ('path="../../../outside.xml" ros_pkg="maps"', "leaves"),
    ],
)
def test_a_bad_include_is_refused(tmp_path, monkeypatch, include, message):
    write(tmp_path, outside="", trees__other="", trees__main=f"<include {include}/>", ros__share__maps__package="")
    (tmp_path / "trees/link.xml").symlink_to(tmp_path / "outside.xml")
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "ros"))
    with pytest.raises(InputError, match=message):
        check_structure(tmp_path / "trees/main.xml")


def test_an_include_may_reach_into_its_own_package_or_name_another(tmp_path, monkeypatch):
    includes = '<include path="../a.xml"/><include ros_pkg="maps" path="b.xml"/>'
    write(tmp_path, pkg__package="", pkg__a=tree("A", "<X/>"), pkg__trees__main=includes)
    write(tmp_path, share__maps__package="", share__maps__b=tree("B", "<Y/>"))
    monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path))
    assert check_structure(tmp_path / "pkg/trees/main.xml").stubbed == ("X", "Y")


def test_text_cannot_include_a_file(ward):
    with pytest.raises(InputError, match="read from a file"):
        steps(b'<root><include path="t.xml"/></root>', ward)


def test_format_3_and_a_models_defaults_pass_values():
    main = """<SequenceStar><SetBlackboard output_key="{goal}" value="7"/><SubTree ID="Copy" from="goal" to="copy"/>
      <RetryUntilSuccesful num_attempts="1"><SubTreePlus ID="Copy" from="{copy}" __autoremap="1"/></RetryUntilSuccesful>
      <BlackboardCheckInt value_A="{to}" value_B="7"><Parallel success_threshold="1"><Copy to="{last}"/></Parallel>
      </BlackboardCheckInt></SequenceStar>"""
    model = '<TreeNodesModel><SubTree ID="Copy"><input_port name="from" default="9"/></SubTree></TreeNodesModel>'
    copy = tree("Copy", '<SetBlackboard output_key="to" value="{from}"/>')
    loaded = Registry().parse(f"<root>{copy}{tree('Main', main)}{model}</root>")
    assert loaded.run(period_s=0).name == "SUCCESS"
    assert loaded.blackboard.local() == {"goal": "7", "copy": "7", "to": "7", "last": 9}


def test_a_librarys_behavior_wins_over_a_built_in_of_its_name(ward):
    ward.library.contracts["Sleep"] = ward.library.contracts["Chime"]
    assert steps(tree_xml("<Sleep/>"), Domain(ward.library, ward.world)) == ["Sleep()"]


def test_a_stubbed_tree_is_checked_for_structure(tmp_path):
    body = '<Fallback><ForceSuccess><Gate><Go/></Gate></ForceSuccess>\n<SubTree ID="Elsewhere"/></Fallback>'
    write(tmp_path, good=tree("A", body), bad=tree("A", '<Decorator ID="Gate"><Go/><Go/></Decorator>'))
    found = check_structure(tmp_path / "good.xml")
    assert found.stubbed == ("Elsewhere", "Gate", "Go")
    assert "good.xml:3: SubTree can never run, since ForceSuccess before it always succeeds" in found.warnings[0]
    with pytest.raises(InputError, match=r"bad\.xml:2: Gate takes one child, and has 2"):
        check_structure(tmp_path / "bad.xml")


@pytest.mark.skipif("SAYTREE_SHARED" not in os.environ, reason="needs the shared tree files")
def test_real_files_load_with_stubs():
    files = Path(os.environ["SAYTREE_SHARED"], "data/trees").rglob("*")
    found = [check_structure(path) for path in files if path.suffix in (".xml", ".btproj")]
    assert len(found) > 40
    assert all(each.nodes or each.models for each in found)

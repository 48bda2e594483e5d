import sys
from unicodedata import normalize

import pytest

from helpers import WARD
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.library import load_library
from saytree_behavior_lib.world import World


def load(tmp_path, **edits):
    for name, source in WARD.items():
        (tmp_path / f"{name}.yaml").write_bytes(edits.get(name, lambda text: text)(source.read_text()).encode())
    return Domain(load_library(tmp_path / "library.yaml"), World(tmp_path / "world.yaml"))


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("library", "    effects: lit(lamp)", "    efects: lit(lamp)", r"library.yaml:36: .*did you mean effects"),
        ("library", "effects: lit(lamp)", "effects: lit(lamp", r"library.yaml:36: .*column 9"),
        ("library", "effects: lit(lamp)", "effects: lid(lamp)", r":36: SwitchOn: no fact 'lid'.*Declare it"),
        ("library", "effects: lit(lamp)", "effects: lit(lamp) or near(station)", r":36: .*not a definite change"),
        ("library", "carrying(key)", "carrying(card)", r"library.yaml:30: Unlock: no item 'card'"),
        ("library", "take the {item}", "take the {thing}", r"library.yaml:17: .*no port 'thing'"),
        ("library", "  Chime:", "  Drive:", r"library.yaml:37: 'Drive' is given twice"),
        ("library", "    tag: light a lamp", "    tag: x\n    class: nowhere:Lamp", r":34: .*cannot load nowhere:Lamp"),
        ("library", "    tag: light a lamp", "    tag: x\n    clas: lamp.py:Lamp", r":34: .*did you mean class"),
        ("library", "    tag: light a lamp", "    tag: x\n    Tag: y", r":33: .*'Tag' is given twice"),
        ("library", "{lamp: lamp}", "{lamp: lamp, Lamp: item}", r":34: .*differ only in letter case"),
        ("library", "{lamp: lamp}", "{lamp: lamp, xmlns: item}", r":34: .*reserved"),
        ("library", "  Chime:", "  3DScan:", r":37: .*begin with a letter"),
        ("library", "  Chime:", "  Hum: {tag: hum, requires: at(key, station)}\n  Chime:", r":37: .*put quotes round"),
        ("world", "  bed_1:", "  bed 2: {is: lamp}\n  bed_1:", r":7: .*'bed 2' and 'bed_2' differ only"),
        ("world", "at(towel, station)", "at(towel, station", r"world.yaml:14: expected ',' or '\)'"),
        ("world", "at(jug, bed_2)", "at(jug, bed_3)", r"world.yaml:16: no place 'bed_3'"),
        ("world", "at(jug, bed_2)", "at(jug)", r"world.yaml:16: at\(jug\) does not fit at\(item, place\)"),
        ("world", "key: {is: item}", "key: {is: item", r"world.yaml:5: not valid YAML.* from line 4"),
        ("world", "key: {is: item}", "Jug: {is: item}", r"differ only in letter case"),
        ("world", "facts:", "facts: " + "[" * 40 + "]" * 40 + "\nx:", r"past the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_gives_its_line_and_cause(tmp_path, file, old, new, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, **{file: lambda text: text.replace(old, new)})


def test_aliases_cannot_blow_a_file_up(tmp_path):
    levels = ["a0: &a0 [x, x, x, x, x, x, x, x]", *(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 8}]" for n in range(1, 12))]
    with pytest.raises(InputError, match="past the limit"):
        load(tmp_path, world=lambda text: "\n".join(levels))


def test_files_as_people_save_them_read_the_same(tmp_path, ward):
    def as_saved(text):
        text = text.replace("entities:", "Entities:").replace("effects:", "EFFECTS:").replace(" and ", " AND ")
        return "\ufeff" + text.replace("at(key, station)", "At(Key,Station)").replace("\n", "\r\n\r\n")

    domain = load(tmp_path, library=as_saved, world=as_saved)
    assert list(domain.starting_facts()) == list(ward.starting_facts())
    assert domain.step("Take", ["jug", "bed_2"]).effect == ward.step("Take", ["jug", "bed_2"]).effect


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("world", "at(jug, bed_2)", "at(jug, Bed 2)"),
        ("world", "key: {is: item}", "key: {<<: [{is: item}, {is: lamp}]}"),
        ("world", "at(jug, bed_2)", "at(jug, bed_2)\n---\n"),
        (
            "library",
            "not carrying(_) and near(place) and at(item, place)",
            "[not carrying(_), near(place), at(item, place)]",
        ),
        ("library", "    tag: take an item", "    tag: take an item\n    Type: ACTION\n    timeoutS: '120'"),
        ("library", "    tag: take an item", "\xa0\xa0\xa0\xa0tag:\xa0take an item"),
        ("library", "behaviors:", "  docked:\nbehaviors:"),
    ],
)
def test_another_way_to_write_it_means_the_same(tmp_path, ward, file, old, new):
    def meaning(domain):
        take = domain.step("Take", ["jug", "bed_2"])
        return list(domain.starting_facts()), domain.world.entities, take.requires, take.contract.type

    assert meaning(load(tmp_path, **{file: lambda text: text.replace(old, new)})) == meaning(ward)


def test_facts_may_be_listed_in_brackets(tmp_path):
    domain = load(tmp_path, world=lambda text: text.partition("facts:")[0] + "facts: [at(jug, bed_1), near(bed_2)]")
    assert [*map(str, domain.starting_facts())] == ["at(jug, bed_1)", "near(bed_2)"]


@pytest.mark.parametrize("name", ["caf\xe9 cr\xe8me", "cafe\u0301\xa0cre\u0300me", "\u091a\u093e\u092f", "OR", "7 up"])
def test_a_name_in_any_script_gets_through_a_whole_run(cli, tmp_path, name):
    (folder := tmp_path / "salle d'\xe9t\xe9").mkdir()
    (folder / "world.yaml").write_text(WARD["world"].read_text().replace("jug", name), "utf-8")
    options = ("--library", WARD["library"], "--world", folder / "world.yaml", "--dry-run", "--json")
    result = cli("run", "--goal", f"at({normalize('NFC', name)}, station)", *options)
    assert (result.code, len(result.json["steps"])) == (0, 4)


def test_a_library_loads_in_a_world_that_lacks_one_of_its_kinds(tmp_path):
    assert not load(tmp_path, world=lambda text: text.replace(", lockable", "")).world.tagged("lockable")


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("world", "entities: {" + ",".join(f"e{n}" for n in range(20_001)) + "}", "20,001 entries are past the limit"),
        ("library", "behaviors: {" + ",".join(f"B{n}" for n in range(1_001)) + "}", "1,001 entries are past the limit"),
        ("world", f"entities: {{{'e' * 300}: {{is: item}}}}", "300 characters is past the limit"),
        ("world", f"a: &a {'x' * 200_000}\nfacts: [{'*a,' * 400}]", "past the limit of 1,000,000 values"),
        ("world", "#" * (16 * 2**20 + 1), "larger than the limit"),
    ],
    ids=["entities", "behaviors", "name", "aliased text", "size"],
)
def test_a_file_past_a_limit_is_refused(tmp_path, file, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, **{file: lambda _: text})


def test_only_the_first_of_many_bad_items_is_looked_at(tmp_path):
    with pytest.raises(InputError, match="is not a name") as error:
        load(tmp_path, world=lambda text: text.replace("[item, linen]", str(["?"] * 9), 1))
    assert error.value.__cause__.error_count() <= 2


def test_code_beside_a_library_runs_once_and_its_errors_have_their_line(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "lamp_driver.py").write_text("VOLTS = 12")
    code = (
        "from lamp_driver import VOLTS\nfrom saytree_behavior_lib.behavior import Behavior\nclass Lamp(Behavior): ..."
    )
    (tmp_path / "lamp.py").write_text(code)

    def with_class(name):
        return lambda text: text.replace("    tag: ", f"    class: lamp.py:{name}\n    tag: ")

    assert len(set(load(tmp_path, library=with_class("Lamp")).library.code.values())) == 1
    with pytest.raises(InputError, match="did you mean Lamp"):
        load(tmp_path, library=with_class("Lump"))
    (tmp_path / "lamp.py").write_text(f"{code}\nraise SystemExit(VOLTS)")
    with pytest.raises(InputError, match="line 4: SystemExit: 12"):
        load(tmp_path, library=with_class("Lamp"))


def test_words_that_yaml_takes_for_booleans_are_names(tmp_path):
    domain = load(tmp_path, world=lambda text: text.replace("entities:", "entities:\n  on: {is: lamp, aka: no}"))
    assert domain.world.entities["on"].aka == ("no",)

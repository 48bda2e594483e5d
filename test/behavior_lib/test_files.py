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
        ("library", "effects: lit(lamp)", "effects: lid(lamp)", r"library.yaml:36: no fact 'lid'"),
        ("library", "effects: lit(lamp)", "effects: lit(lamp) or near(station)", r":36: .*not a definite change"),
        ("library", "carrying(key)", "carrying(card)", r"library.yaml:30: no item 'card'"),
        ("library", "take the {item}", "take the {thing}", r"library.yaml:17: .*no port 'thing'"),
        ("library", "  Chime:", "  Drive:", r"library.yaml:37: 'Drive' is given twice"),
        ("library", "    tag: light a lamp", "    tag: x\n    class: nowhere:Lamp", r":34: cannot load nowhere:Lamp"),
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


def test_words_that_yaml_takes_for_booleans_are_names(tmp_path):
    domain = load(tmp_path, world=lambda text: text.replace("entities:", "entities:\n  on: {is: lamp, aka: no}"))
    assert domain.world.entities["on"].aka == ("no",)

"""Write docs/reference.md from the parser, the stock libraries and the constants that set limits.

usage: python docs/make_reference.py
"""

from argparse import Action, ArgumentParser, _HelpAction, _SubParsersAction
from collections.abc import Iterable, Iterator
from pathlib import Path
from pkgutil import resolve_name

from saytree.cli import make_parser
from saytree.cli.completion import commands_of
from saytree_behavior_lib.contract import Contract
from saytree_behavior_lib.library import Library, painting_library, stock_library

PAGE = Path(__file__).with_name("reference.md")
INTRODUCTION = """# Reference

`python docs/make_reference.py` writes this page from the code. Results, exit statuses and the Python API are under
[Commands](commands.md)."""

REFUSED_INPUT = {
    "saytree_llm_planner.instruction:MAX_INSTRUCTION_LENGTH": "characters in an instruction",
    "saytree_behavior_lib.contract:MAX_QUESTION_LENGTH": "characters in a question for the vision model",
    "saytree_behavior_lib.documents:MAX_FILE_BYTES": "a library, world, robot, tree, cases or job file",
    "saytree_behavior_lib.documents:MAX_YAML_DEPTH": "levels in a YAML file",
    "saytree_behavior_lib.documents:MAX_VALUES": "values in a YAML or JSON file, with every alias written out",
    "saytree_behavior_lib.library:MAX_BEHAVIORS": "behaviors in a library",
    "saytree_behavior_lib.library:MAX_FACT_TYPES": "kinds of fact in a library",
    "saytree_behavior_lib.contract:MAX_PORTS": "ports of a behavior",
    "saytree_behavior_lib.contract:MAX_FAILURES": "failures of a behavior",
    "saytree_behavior_lib.world:MAX_ENTITIES": "entities in a world",
    "saytree_behavior_lib.world:MAX_FACTS": "facts in a world",
    "saytree_behavior_lib.building:MAX_WALLS": "walls in a world's building",
    "saytree_behavior_lib.names:MAX_NAME_LENGTH": "characters in a name",
    "saytree_behavior_lib.formula_parser:MAX_LENGTH": "characters in a formula",
    "saytree_behavior_lib.formula_parser:MAX_NESTING": "levels in a formula",
    "saytree_tree_engine.loader:MAX_NODES": "nodes in a tree, with SubTrees expanded",
    "saytree_tree_engine.loader:MAX_DEPTH": "levels in a tree",
    "saytree_tree_engine.document:MAX_FILES": "files that a tree includes",
    "saytree_tree_engine.scripting.values:MAX_TEXT": "characters in a script, or in text that it builds",
    "saytree_tree_engine.scripting.parser:MAX_NESTING": "nested operations in a script",
    "saytree_construction.rooms:MAX_ROOMS": "rooms in a job",
    "saytree_construction.rooms:MAX_LOCATIONS": "locations in a job",
    "saytree_behavior_lib.building:MAX_STROKES": "strokes at a location",
    "saytree_construction.rooms:MAX_COORDINATE": "metres from the map's origin",
    "saytree_construction.schedule_table:MAX_ROWS": "rows in a schedule",
    "saytree_llm_planner.jobs.routine:MAX_SENTENCES": "sentences in a job's documents",
    "saytree_construction.bim.ifc_file:MAX_FILE_BYTES": "an IFC file",
    "saytree_construction.bim.survey:MAX_SPAN": "metres across a job from a building model",
}
BOUNDED_WORK = {
    "saytree_tree_engine.search:EXHAUSTIVE_EFFORT": "tries of a step on a state; then a guided search takes over",
    "saytree_tree_engine.relevance:MAX_STEPS_CONSIDERED": "steps considered while a goal's alternatives are compared",
    "saytree_tree_engine.synthesis:MAX_BRANCHES": "ways through a task's conditions; then a refusal",
    "saytree_tree_engine.verifier:MAX_STATES_VISITED": (
        "states that the verifier visits, and as many again for each 10,000 nodes that it gets through; "
        "then the tree is unproven"
    ),
    "saytree.execution:MAX_REPLANS": "new plans after failures; then the run fails",
    "saytree.hangs:LONGEST_TICK_S": "seconds in one tick; then the run fails",
    "saytree.inbox:MAX_WAITING": "sentences that wait for a reply; the next is refused",
    "saytree.groot.documents:MOST_NODES": "nodes for Groot2; a larger tree runs, with error replies and no `.btlog`",
    "saytree.groot.server:LONGEST_REQUEST": "bytes in a Groot2 request; then an error reply",
    "saytree.groot.server:LONGEST_FRAME": "bytes in a Groot2 request; then the connection is dropped",
    "saytree.groot.server:REQUESTS_PER_SECOND": "Groot2 requests a second; the rest wait",
    "saytree.groot.monitor:MOST_TRANSITIONS": "transitions kept between two polls by Groot2; the oldest go",
}


def reference() -> str:
    blocks = [
        INTRODUCTION,
        *_commands(make_parser()),
        *_library("The CENTAURO's library", stock_library()),
        *_library("The Husky's library", painting_library()),
        "## Limits",
        "Input past one of these is an error that names it, with exit status 2. The console has [its own](console.md).",
        _limits(REFUSED_INPUT),
        "These bound the work of planning and running.",
        _limits(BOUNDED_WORK),
    ]
    return "\n\n".join(blocks) + "\n"


def _table(header: tuple[str, ...], rows: Iterable[Iterable[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _commands(parser: ArgumentParser) -> Iterator[str]:
    commands = list(commands_of(parser))
    common = set.intersection(*({*command._actions} for command in commands))
    yield "## Commands"
    yield _arguments(parser._actions)
    for command in commands:
        yield f"### {command.prog}"
        summary = command.description or ""
        yield f"{summary[0].upper()}{summary[1:]}."
        if own := [each for each in command._actions if each not in common and not isinstance(each, _HelpAction)]:
            yield _arguments(own)
    yield "## Common options"
    yield "Every command accepts these."
    yield _arguments(action for action in commands[0]._actions if action in common)


def _arguments(actions: Iterable[Action]) -> str:
    def row(action: Action) -> tuple[str, str]:
        value = action.metavar or "|".join(action.choices or ()) or ("" if action.nargs == 0 else action.dest.upper())
        words = [*action.option_strings[-1:], *([value] if isinstance(value, str) else value)]
        return f"`{' '.join(words).strip()}`", (action.help or "") % vars(action)

    return _table(("argument", "meaning"), (row(each) for each in actions if not isinstance(each, _SubParsersAction)))


def _library(title: str, library: Library) -> Iterator[str]:
    yield f"## {title}"
    facts = [(f"`{name}({', '.join(fact.args)})`", fact.means) for name, fact in library.facts.items()]
    yield _table(("fact", "means"), facts)
    yield "Each contract has the [keys](behaviors.md#a-contract-in-yaml) that differ from their defaults."
    rows = [
        (f"`{name}({', '.join(contract.ports)})`", contract.tag, "<br>".join(_terms(contract)))
        for name, contract in library.contracts.items()
    ]
    yield _table(("behavior", "tag", "contract"), rows)


def _terms(contract: Contract) -> Iterator[str]:
    for key, value in contract.model_dump(exclude_defaults=True, exclude={"tag", "example"}).items():
        if key != "ports" or any(port != kind for port, kind in value.items()):
            yield f"{key}: `{_plain(value)}`"


def _plain(value: object) -> str:
    """As flow-style YAML, without its quotes."""
    match value:
        case dict():
            return "{" + ", ".join(f"{key}: {_plain(each)}" for key, each in value.items()) + "}"
        case tuple() | list():
            return "[" + ", ".join(map(_plain, value)) + "]"
        case bool():
            return str(value).lower()
        case float():
            return f"{value:g}"
    return str(value)


def _limits(meanings: dict[str, str]) -> str:
    def row(constant: str) -> tuple[str, str, str]:
        module, _, name = constant.partition(":")
        value = resolve_name(constant)
        folder = module.split(".")[0].removeprefix("saytree_")
        link = f"../{folder}/{module.replace('.', '/')}.py"
        figure = f"{value >> 20:,} MiB" if name.endswith("BYTES") else f"{value:,.0f}"
        return figure, meanings[constant], f"[`{name}`]({link})"

    return _table(("at most", "what", "constant"), map(row, meanings))


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8")

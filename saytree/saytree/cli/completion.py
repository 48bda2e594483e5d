"""Shell completion. What an argument takes is read from its metavar, such as `FILE.xml` or `desk|apartment|FILE`."""

from argparse import Action, ArgumentParser, _SubParsersAction
from collections.abc import Iterator

import shtab


def completion_script(parser: ArgumentParser, shell: str) -> str:
    for command in commands_of(parser):
        for action in command._actions:
            _mark(action)
    return shtab.complete(parser, shell)


def commands_of(parser: ArgumentParser) -> Iterator[ArgumentParser]:
    """Those that can be run, so `ros up` and not `ros`."""
    groups = [action for action in parser._actions if isinstance(action, _SubParsersAction)]
    for group in groups:
        for command in group.choices.values():
            yield from commands_of(command)
    if not groups:
        yield parser


def _mark(action: Action) -> None:
    forms = action.metavar.split("|") if isinstance(action.metavar, str) else []
    words = [form for form in forms if form.islower()]
    if any(form.startswith(("FILE", "CASES")) for form in forms):
        vars(action)["complete"] = _words_or_files(words) if words else shtab.FILE
    elif any(form.endswith("DIR") for form in forms):
        vars(action)["complete"] = shtab.DIRECTORY
    elif words:
        action.choices = words


def _words_or_files(words: list[str]) -> shtab.CompleteType:
    function, listed = f"_saytree_{words[0]}_or_file", " ".join(words)
    definitions = {
        "bash": f'{function}() {{ compgen -f -W "{listed}" -- "$1"; }}\n',
        "zsh": f"{function}() {{ compadd {listed}; _files }}\n",
    }
    return {"bash": function, "zsh": function, "preamble": definitions}

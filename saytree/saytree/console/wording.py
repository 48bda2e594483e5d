"""Steps and results as the page words them, live and in the history alike."""

import re
from collections.abc import Mapping

from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.names import spoken
from saytree_llm_planner.commands import commands_of

_NEWS = {"failed": "{} · failed", "halted": "{} · halted", "waiting": "{} · waiting", "recovering": "Recovering: {}"}
_BEFORE_A_NUMBERED_THING = re.compile(r"\bthe (?=\w+ \d+\b)")


class Vocabulary:
    """A robot's behaviors. Without a domain, as when a run's library is gone, it knows only their names."""

    def __init__(self, domain: Domain | None) -> None:
        self.contracts = domain.library.contracts if domain else {}
        self._domain = domain
        self._commands = {command.template.behavior: command for command in commands_of(domain)} if domain else {}

    def step(self, behavior: str, ports: Mapping[str, str | float]) -> str:
        """An action in the words of the plan's read-back, and anything else by its name."""
        command, text, left = self._commands.get(behavior), spoken(behavior), dict(ports)
        if command and self._domain and left.keys() >= {*command.ports}:
            text = command.describe(self._domain.world, [_plain(left.pop(port)) for port in command.ports])
            text = _BEFORE_A_NUMBERED_THING.sub("", text)
        others = (
            spoken(value) if isinstance(value, str) else f"{spoken(port)}: {value:g}" for port, value in left.items()
        )
        return sentence(f"{text} ({', '.join(others)})" if left else text)


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def step_news(name: str, tone: str, reason: str) -> str:
    return _NEWS.get(tone, "{}").format(name) + (f": {reason}" if reason else "")


def _plain(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:g}"

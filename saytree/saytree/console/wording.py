"""Steps and results as the page words them, live and in the history alike."""

from collections.abc import Mapping

from saytree_behavior_lib.names import spoken

_HAPPENINGS = {"failed": " failed", "halted": " stopped", "waiting": " waits"}


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def step_name(behavior: str, ports: Mapping[str, str | float]) -> str:
    """Such as "Paint wall (location 1, strokes 2)"."""
    name = sentence(spoken(behavior))
    things = (spoken(value) if isinstance(value, str) else f"{spoken(port)} {value:g}" for port, value in ports.items())
    return f"{name} ({', '.join(things)})" if ports else name


def step_news(name: str, tone: str, reason: str) -> str:
    if tone == "recovering":
        return f"Recovering: {name}"
    return name + _HAPPENINGS.get(tone, "") + (f": {reason}" if reason else "")

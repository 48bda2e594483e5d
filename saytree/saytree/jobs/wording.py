"""An agenda in words: its read-back, the difference that an amendment makes, and answers to questions about it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from saytree.jobs.agenda import Agenda, Hours, Request, Rules
from saytree.jobs.places import numbers_in_words


def walls(requests: Iterable[Request]) -> str:
    return numbers_in_words([request.number for request in requests])


def describe(agenda: Agenda, held: Mapping[int, str]) -> list[str]:
    """One fact a line, so that two descriptions can be compared line by line. `held` says why a request must wait."""
    work = [request for request in agenda.open if request.id not in held]
    lines = [f"Paint locations {walls(work)}, in that order." if work else "Nothing to paint."]
    on_entry = [act for act, does in (("go to its middle", agenda.visits_room), ("scan", agenda.scans_room)) if does]
    if on_entry:
        lines.append(f"On entering a room: {' and '.join(on_entry)}.")
    if agenda.scan_every:
        lines.append(
            f"Scan after every {agenda.scan_every} walls." if agenda.scan_every > 1 else "Scan after each wall."
        )
    lines += _grouped(work, lambda each: f"{each.strokes} stroke{'s' * (each.strokes > 1)} at")
    lines += _grouped(work, lambda each: f"Drive at {each.speed:.0%} on the way to" if each.speed < 1 else "")
    lines += _grouped(work, lambda each: f"Move the arm at {each.arm_speed:.0%} at" if each.arm_speed < 1 else "")
    lines += held_back(agenda, held)
    if agenda.skipped:
        lines.append(f"Skip {walls(agenda.skipped)}.")
    return lines + describe_rules(agenda.rules)


def held_back(agenda: Agenda, held: Mapping[int, str]) -> list[str]:
    return _grouped(agenda.open, lambda each: f"Held back ({held[each.id]}):" if each.id in held else "")


def describe_rules(rules: Rules) -> list[str]:
    lines = [f"Paint only with nobody within {rules.keep_away_m:g} m."] if rules.keep_away_m else []
    lines += [f"Stay out of the no-go zone at {name}." for name in rules.no_go]
    lines += [f"Work only {in_words(rules.work_hours)}."] if rules.work_hours else []
    return lines + [f"No work {in_words(hours)}." for hours in rules.break_hours]


def in_words(hours: Hours) -> str:
    return "from {:02}:{:02} to {:02}:{:02}".format(*divmod(hours[0], 60), *divmod(hours[1], 60))


def difference(before: Sequence[str], after: Sequence[str]) -> tuple[str, ...]:
    return (
        *(f"- {line}" for line in before if line not in after),
        *(f"+ {line}" for line in after if line not in before),
    )


def summary(agenda: Agenda) -> str:
    strokes = sum(request.strokes for request in agenda.done)
    painted = f"Painted: {walls(agenda.done)}" + (f" ({strokes} strokes)." if strokes else ".")
    return f"{painted} Skipped: {walls(agenda.skipped)}. Left: {walls(agenda.open)}."


def _grouped(requests: Iterable[Request], heading: Callable[[Request], str]) -> list[str]:
    groups: defaultdict[str, list[int]] = defaultdict(list)
    for request in requests:
        groups[heading(request)].append(request.number)
    return [f"{title} {numbers_in_words(sorted(numbers))}." for title, numbers in groups.items() if title]

"""An instruction as the planners take it."""

import re
import unicodedata

from saytree_behavior_lib.errors import InputError

MAX_INSTRUCTION_LENGTH = 1_000


def clean_instruction(text: str) -> str:
    """One line of plain text."""
    if len(text) > MAX_INSTRUCTION_LENGTH:
        raise InputError(f"the instruction has {len(text):,} characters; the limit is {MAX_INSTRUCTION_LENGTH:,}")
    lines = (line.strip() for line in text.splitlines())
    cleaned = as_data(" ".join(line if line[-1] in ".,;:!?" else f"{line}," for line in lines if line).rstrip(","))
    if not cleaned:
        raise InputError("the instruction is empty")
    return cleaned


def as_data(text: str) -> str:
    """Text for a prompt, without control characters or anything that a prompt's form would take for its own marker."""
    plain = "".join(char if char.isprintable() else " " for char in unicodedata.normalize("NFKC", text))
    plain = re.sub(r"[-=]+>|\u2192", " to ", re.sub(r"<\||\|>", " ", plain.replace("\u2019", "'")))
    return " ".join(plain.split())

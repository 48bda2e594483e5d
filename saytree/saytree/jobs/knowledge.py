"""From a job's folder to its first agenda. What the model reads in its documents is kept on disk."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from saytree.events import Listener, Working
from saytree.jobs.agenda import SET_ARM_SPEED, Agenda, Request
from saytree.jobs.editing import Editor
from saytree.jobs.places import Focus
from saytree.planning import Planning
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import Refusal
from saytree_construction.job import Job
from saytree_llm_planner.jobs.routine import PROMPT, grammar_for, read_sentence, routine_of, sentences_of
from saytree_llm_planner.local.paths import cache_folder


def first_agenda(job: Job, domain: Domain, planning: Planning, listener: Listener) -> Agenda:
    """Raises a Refusal if the documents need a skill that the robot's profile lacks."""
    check_skills(job, re.findall(r"\b[a-z]{3,}(?:[A-Z][a-z]+)+\b", job.specification))
    sentences = sentences_of(job.specification, job.guideline)
    texts = [sentence.text for sentence in sentences]

    def read(text: str) -> str:
        key = hashlib.sha256(repr((planning.model_identity, PROMPT, text, grammar_for(text))).encode()).hexdigest()
        cached = cache_folder() / "readings" / f"{key[:32]}.txt"
        with suppress(FileNotFoundError):
            return cached.read_text("utf-8")
        planning.model().prepare(PROMPT)
        listener(Working("Reading the job's documents (once)", texts.index(text) / len(texts)))
        reading = read_sentence(planning.model(), text)
        cached.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", encoding="utf-8", dir=cached.parent, delete=False) as partial:
            partial.write(reading)
        Path(partial.name).replace(cached)
        return reading

    routine = routine_of(sentences, read)
    requests = tuple(Request(count, at.name, at.room, at.strokes) for count, at in enumerate(job.locations, 1))
    agenda = Agenda(
        requests, visits_room=routine.visits_room, scans_room=routine.scans_room, scan_every=routine.scan_every
    )
    editor = Editor(job, domain, agenda, Focus())
    for edit in routine.edits:
        editor.apply(edit)
    return editor.agenda


def check_skills(job: Job, needed: Iterable[str]) -> None:
    """The arm's speed is a part of painting, and no skill of its own."""
    have = {_bare(skill) for skill in (*job.profile.skills, SET_ARM_SPEED)}
    if missing := [skill for skill in dict.fromkeys(needed) if _bare(skill) not in have]:
        skills = ", ".join(job.profile.skills) or "none"
        raise Refusal(f"the job needs the skill {missing[0]}, which is not in the robot's profile; it has: {skills}")


def _bare(skill: str) -> str:
    return re.sub(r"[\W_]", "", skill).lower()

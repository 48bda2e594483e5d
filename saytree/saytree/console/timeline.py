"""A run as a row of moments, each with the state of its tree."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lxml import etree

from saytree.console import wording
from saytree.console.replay import Replay
from saytree.groot.btlog import read_tree_logs
from saytree.loading import load_domain
from saytree.runs.history import History
from saytree.runs.journal import Record
from saytree_behavior_lib.domain import Domain
from saytree_behavior_lib.errors import InputError, SaytreeError


def timeline(history: History) -> dict[str, Any]:
    """A moment names its `tree`, and how many of that tree's `changes` had happened by then."""
    vocabulary, logs = wording.Vocabulary(_domain(history)), read_tree_logs(history.folder)
    try:
        replays = {number: Replay(log, vocabulary) for number, log in logs.items()}
        moments = _moments(history, replays, vocabulary)
    except (etree.XMLSyntaxError, LookupError, ValueError) as error:
        raise InputError(f"a tree's log is damaged: {error}", str(history.folder)) from error
    trees = {number: {"drawing": replay.drawing, "changes": replay.changes} for number, replay in replays.items()}
    return {"moments": moments, "trees": trees}


def _moments(history: History, replays: Mapping[int, Replay], vocabulary: wording.Vocabulary) -> list[dict[str, Any]]:
    moments, number = list[dict[str, Any]](), None
    for record in history.timeline:
        if not (told := _told(record, vocabulary)):
            continue
        moment: dict[str, Any] = {"tone": told[0], "text": told[1], "robot_s": record.get("robot_s", 0)}
        if record["type"] == "plan":
            number = None
        if "node" in record and record["node"][0] in replays:
            number, leaf = record["node"][0], record["node"][1] - 1
            replays[number].play_to(leaf, record["event"])
            moment |= {"node": leaf, "failure": record.get("reason") if record["event"] == "failed" else None}
        if number and record["type"] == "finished":
            replays[number].play_out()
        if not _is_start_of_a_check(record, vocabulary):
            moments.append(moment | {"tree": number, "changes": len(replays[number].changes) if number else 0})
    for moment, following in zip(moments[-2::-1], moments[::-1], strict=False):
        moment["tree"] = moment["tree"] or following["tree"]  # from its approval on, a tree shows as not yet begun
    return moments


def _is_start_of_a_check(record: Record, vocabulary: wording.Vocabulary) -> bool:
    """Its result follows at once, in the same words."""
    is_start = record["type"] == "step" and record["event"] == "started" and not record["recovery"]
    return is_start and getattr(vocabulary.contracts.get(record["behavior"]), "senses", None) is not None


def _told(record: Record, vocabulary: wording.Vocabulary) -> tuple[str, str] | None:
    """Its tone and its words, if it is worth a moment."""
    match record["type"]:
        case "plan":
            return "plan", f"Planning again, since {record['cause']}" if record["cause"] else "Plan approved"
        case "step":
            tone = "recovering" if record["recovery"] else record["event"]
            name = vocabulary.step(record["behavior"], record["ports"])
            return tone, wording.step_news(name, tone, record.get("reason", ""))
        case "reply":
            reply = record["reply"]
            return "said", "\n".join([f"“{reply['said']}” {reply['message']}", *reply["diff"]])
        case "pause":
            return ("waiting", "Paused") if record["paused"] else ("started", "Pause ended")
        case "finished":
            return record["status"], wording.sentence(record["message"] or record["status"])
    return None


def _domain(history: History) -> Domain | None:
    """A run still opens when its library or its job is gone, only without them."""
    try:
        return load_domain(replace(history.options, dry_run=True, faults=(), record=None))
    except SaytreeError:
        return None

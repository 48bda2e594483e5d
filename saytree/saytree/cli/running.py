"""`run`, `resume` and `log`: the commands that have a journal."""

import signal
import sys
from argparse import Namespace
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

from saytree.cli.keyboard import Keyboard
from saytree.cli.terminal import Terminal, exit_status
from saytree.controls import STOP_SIGNALS
from saytree.events import Event, Finished, Paused, Planned
from saytree.mission import Mission
from saytree.options import Options
from saytree.runs.history import OF_ONE_SITTING, read_history
from saytree.runs.report import PICTURE_FILE, picture, result_of, timeline
from saytree_behavior_lib.errors import InputError, SaytreeError

WATCHED_PACE = 5.0
_MAY_CHANGE_ON_RESUME = ("model", "base_url", "model_timeout_s", "vision_model", "vision_base_url")
_OF_ONE_SITTING = ("pace", "approve_amendments", *OF_ONE_SITTING)
_PIPE_DRAIN_S = 0.2


def run_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    instruction = " ".join(arguments.instruction) if arguments.instruction else None
    if options.job and instruction is not None:
        arguments.say, instruction = [instruction, *arguments.say], None
    sitting = _Sitting(arguments, terminal)
    with Mission(_paced(options, terminal), sitting.listen) as mission:
        return sitting.drive(mission, instruction, arguments.goal, arguments.tree)


def resume_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    stored, given, default = read_history(Path(arguments.folder)).options, options.with_absolute_paths(), Options()
    changes = {name: getattr(given, name) for name in _OF_ONE_SITTING}
    for name in (field.name for field in fields(Options) if field.name not in changes):
        if getattr(options, name) not in (getattr(default, name), getattr(stored, name)):
            if name not in _MAY_CHANGE_ON_RESUME and getattr(given, name) != getattr(stored, name):
                raise InputError(f"a run goes on with the {name.replace('_', ' ')} setting that it began with")
            changes[name] = getattr(given, name)
    changes["pace"] = _paced(replace(stored, **changes), terminal).pace
    sitting = _Sitting(arguments, terminal)
    with Mission.reopen(arguments.folder, sitting.listen, **changes) as mission:
        return sitting.drive(mission, None, None, None)


def log_command(arguments: Namespace, options: Options, terminal: Terminal) -> int:
    history = read_history(Path(arguments.folder))
    result = result_of(history)
    lines, extra = [*timeline(history), "", f"{result.status}: {result.message}".rstrip(": ")], {}
    if drawing := picture(history):
        path = history.folder / PICTURE_FILE
        try:
            path.write_bytes(drawing)
            lines, extra = [*lines, f"Picture: {path}"], {"picture": str(path)}
        except OSError as error:
            terminal.note(f"no picture, since {path} cannot be written: {error.strerror}")
    terminal.output("\n".join(lines), result.as_json() | extra)
    return 0 if result.status == "unfinished" else exit_status(result.status)


def _paced(options: Options, terminal: Terminal) -> Options:
    is_watched = terminal.is_watched or options.groot_port is not None
    return (
        replace(options, pace=WATCHED_PACE) if is_watched and options.pace is None and options.is_simulated else options
    )


class _Sitting:
    """One stretch of a run in a terminal: signals stop the robot, and typed lines reach it."""

    def __init__(self, arguments: Namespace, terminal: Terminal) -> None:
        self._arguments = arguments
        self._terminal = terminal
        self._mission: Mission | None = None
        self._keyboard = Keyboard(self._say, self._end_input)
        self._is_listening = self._is_paused = self._has_input_ended = False

    def drive(self, mission: Mission, instruction: str | None, goal: str | None, tree: str | None) -> int:
        self._mission, arguments, terminal = mission, self._arguments, self._terminal
        if mission.job and (arguments.say or arguments.say_after) and (goal or tree):
            raise InputError("with --job, --say and --say-after amend the job, and go with neither --goal nor --tree")
        for text in arguments.say:
            mission.say(text)
        for fact, text in arguments.say_after:
            mission.say(text, after=fact)
        with closing(self._keyboard):
            if mission.job and not sys.stdin.isatty():
                self._start_listening()
                self._keyboard.thread.join(_PIPE_DRAIN_S)  # lines that are piped in count as said at the start
            elif mission.job and not (goal or tree):
                mission.prepare()
            approve = (lambda read_back: True) if arguments.yes else terminal.ask_approval
            result = mission.run(instruction, goal=goal, tree=tree, approve=approve, answer=terminal.ask)
        return terminal.result(result)

    def listen(self, event: Event) -> None:
        if isinstance(event, Planned) and (mission := self._mission):
            # From here on the robot may be moving, so a signal asks it to stop instead of interrupting the program.
            for number in STOP_SIGNALS:
                signal.signal(number, lambda *_: mission.stop())
            # Only a job takes piped lines: in a shell's loop they would be the next runs' instructions.
            if event.is_job or (sys.stdin.isatty() and not (mission.job or mission.options.dry_run)):
                self._start_listening()
        if isinstance(event, Finished):  # the robot is at rest, and a film may take a while to draw
            for number in STOP_SIGNALS:
                signal.signal(number, signal.default_int_handler)
        if isinstance(event, Paused):
            self._is_paused = event.is_paused
            self._end_a_hopeless_pause()
        self._terminal.show(event)

    def _start_listening(self) -> None:
        if not self._is_listening:
            self._is_listening = True
            self._keyboard.start(echo=not self._terminal.is_watched)
            if sys.stdin.isatty():
                self._terminal.listen_to(self._keyboard)

    def _say(self, text: str) -> None:
        assert self._mission is not None
        try:
            self._mission.say(text)
        except SaytreeError as error:
            self._terminal.note(f"error: {error}", "red")

    def _end_input(self) -> None:
        self._has_input_ended = True
        self._end_a_hopeless_pause()

    def _end_a_hopeless_pause(self) -> None:
        """With its input closed, nobody could ever tell the robot to go on."""
        if self._is_paused and (self._has_input_ended or not self._is_listening) and self._mission:
            self._mission.stop()

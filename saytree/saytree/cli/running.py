"""`run`, `resume` and `log`: the commands that have a journal."""

import io
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path
from threading import Thread

from saytree.cli.terminal import Terminal, exit_status
from saytree.events import Event, Paused, Planned
from saytree.mission import Mission
from saytree.options import Options
from saytree.runs.history import read_history
from saytree.runs.report import PICTURE_FILE, picture, result_of, timeline
from saytree_behavior_lib.errors import InputError, SaytreeError

WATCHED_PACE = 5.0
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_MAY_CHANGE_ON_RESUME = ("model", "base_url", "model_timeout_s")
_OF_ONE_SITTING = ("pace", "approve_amendments")
_LONGEST_LINE = 65_536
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
    is_watched = options.pace is None and options.is_simulated and terminal.is_watched
    return replace(options, pace=WATCHED_PACE) if is_watched else options


class _Sitting:
    """One stretch of a run in a terminal: signals stop the robot, and typed lines reach it."""

    def __init__(self, arguments: Namespace, terminal: Terminal) -> None:
        self._arguments = arguments
        self._terminal = terminal
        self._mission: Mission | None = None
        self._listener: Thread | None = None
        self._is_paused = self._has_input_ended = False

    def drive(self, mission: Mission, instruction: str | None, goal: str | None, tree: str | None) -> int:
        self._mission, arguments = mission, self._arguments
        if (arguments.say or arguments.say_after) and (goal or tree):
            raise InputError("--say and --say-after amend a job, and go with neither --goal nor --tree")
        for text in arguments.say:
            mission.say(text)
        for fact, text in arguments.say_after:
            mission.say(text, after=fact)
        if mission.options.job and not sys.stdin.isatty():
            self._start_listening(mission).join(_PIPE_DRAIN_S)  # lines that are piped in count as said at the start
        elif mission.options.job and not (goal or tree):
            mission.prepare()
        approve = (lambda read_back: True) if arguments.yes else self._terminal.ask_approval
        return self._terminal.result(mission.run(instruction, goal=goal, tree=tree, approve=approve))

    def listen(self, event: Event) -> None:
        if isinstance(event, Planned) and (mission := self._mission):
            # From here on the robot may be moving, so a signal asks it to stop instead of interrupting the program.
            for number in STOP_SIGNALS:
                signal.signal(number, lambda *_: mission.stop())
            if event.is_job:
                self._start_listening(mission)
        if isinstance(event, Paused):
            self._is_paused = event.is_paused
            self._end_a_hopeless_pause()
        self._terminal.show(event)

    def _end_a_hopeless_pause(self) -> None:
        """With its input closed, nobody could ever tell the robot to go on."""
        if self._is_paused and self._has_input_ended and self._mission:
            self._mission.stop()

    def _start_listening(self, mission: Mission) -> Thread:
        if self._listener is None:
            self._listener = Thread(target=self._read_lines, args=(mission,), name="typed lines", daemon=True)
            self._listener.start()
        return self._listener

    def _read_lines(self, mission: Mission) -> None:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTTIN])  # a run in the background must not be suspended
        # Unbuffered and not sys.stdin, whose lock a thread that is still reading would hold at exit.
        with suppress(OSError), io.FileIO(0, closefd=False) as typed:
            while line := typed.readline(_LONGEST_LINE):
                if text := line.decode("utf-8-sig", errors="replace").strip():
                    try:
                        mission.say(text)
                    except SaytreeError as error:
                        self._terminal.note(f"error: {error}", "red")
        self._has_input_ended = True
        self._end_a_hopeless_pause()

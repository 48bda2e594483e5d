"""All that the command line shows. Results go to standard output, and everything else to standard error."""

import json
import sys
import time
from collections.abc import Mapping
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.prompt import Confirm, Prompt
from rich.table import Table
from rich.text import Text

from saytree.cli.keyboard import Keyboard
from saytree.cli.text import printable
from saytree.events import Debugged, Event, Planned, Replied, Stepped, Ticked, Working
from saytree.result import Result

FRAMES_PER_SECOND = 12
_RESULT_STYLES = {"succeeded": "bold green", "failed": "bold red"}


def exit_status(status: str) -> int:
    return {"succeeded": 0, "proven": 0, "refused": 3, "question": 3, "unproven": 3}.get(status, 1)


def _in_words(truth: Mapping[str, Any]) -> str:
    parts = [f"holding {truth['held']}"] if truth["held"] else []
    parts += [f"{thing} at {place}" for thing, place in truth["at"].items()]
    if strokes := truth["strokes"]:
        parts.append(f"{sum(strokes.values())} strokes on {len(strokes)} of the walls")
    return ", ".join([*parts, f"{truth['collisions']} collisions"])


class Terminal:
    def __init__(self, *, as_json: bool) -> None:
        self._as_json = as_json
        self._console = Console(stderr=True, highlight=False)
        self._live: Live | None = None
        self._next_frame = 0.0
        self._view: RenderableType = ""
        self._keyboard: Keyboard | None = None
        self._logged_work = ("", 0)

    @property
    def is_watched(self) -> bool:
        return self._console.is_interactive and not self._as_json

    @property
    def _may_draw(self) -> bool:
        """A live display would wipe out a line that the terminal itself is echoing."""
        return self._console.is_interactive and not (self._keyboard and self._keyboard.is_echoing)

    @property
    def _can_ask(self) -> bool:
        return sys.stdin.isatty() and self._console.is_interactive

    def listen_to(self, keyboard: Keyboard) -> None:
        """From now on the line that is being typed is shown under the live display."""
        self._keyboard = keyboard
        self.clear()
        if self._may_draw:
            self._draw("")

    def show(self, event: Event) -> None:
        match event:
            case Working():
                self._show_work(event)
            case Planned() if not self._as_json and event.answers is None:
                if event.cause:
                    self.note(f"Planning again, since {event.cause}", "yellow")
                is_first = self._keyboard is not None and not event.cause
                invitation = ["Type to the robot at any time; stop and pause act at once."] * is_first
                self.note("\n".join([*event.read_back, *invitation]) + "\n")
            case Replied(reply=reply) if not self._as_json:
                self._view = ""
                self.note(f"> {reply.said}", "bold")
                self.note(reply.message, "cyan" if reply.status == "succeeded" else "yellow")
                for line in reply.diff:
                    self.note(line, "green" if line.startswith("+") else "red")
            case Debugged() if not self._as_json:
                self.note(str(event), "yellow")
            case Stepped() if not self._as_json:
                self._show_step(event)
            case Ticked() if self.is_watched and self._may_draw and time.monotonic() > self._next_frame:
                from saytree.cli.tree_view import tree_view

                self._next_frame = time.monotonic() + 1 / FRAMES_PER_SECOND
                self._draw(tree_view(event.root, event.robot_s, self._console.height * 2 // 3))
            case Planned() if self._as_json:
                self.clear()

    def ask_approval(self, read_back: tuple[str, ...]) -> bool:
        if not self._can_ask:
            return False
        self.clear()
        self.note("\n".join(read_back))
        try:
            return Confirm.ask("Run this plan?", default=False, console=self._console)
        except EOFError:
            return False

    def ask(self, question: str) -> str | None:
        """A typed answer. None if nobody is there, or nothing is typed."""
        if not self._can_ask or self._as_json:
            return None
        self.clear()
        self.note(question, "yellow")
        try:
            return Prompt.ask("Your answer (Enter to give up)", console=self._console).strip() or None
        except EOFError:
            return None

    def note(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style), soft_wrap=True)

    def output(self, text: str, as_json: Mapping[str, object], *, verbatim: bool = False) -> None:
        """`verbatim` keeps the text whole when it goes to a file or a pipe."""
        self.clear()
        plain = text if verbatim and not sys.stdout.isatty() else printable(text)
        print(json.dumps(as_json) if self._as_json else plain.rstrip("\n"), flush=True)

    def error(self, message: str, as_json: Mapping[str, object] | None) -> None:
        self.clear()
        self.note(f"error: {message}", "red")
        if self._as_json and as_json:
            self.output("", as_json)

    def result(self, result: Result) -> int:
        """Print a result, and give its exit status."""
        self.clear()
        if self._as_json:
            self.output("", result.as_json())
            return exit_status(result.status)
        line = Text.assemble((result.status, _RESULT_STYLES.get(result.status, "bold yellow")))
        line.append(printable(f": {result.message}" if result.message else ""))
        if result.steps:
            recoveries = f"{result.recoveries} {'recovery' if result.recoveries == 1 else 'recoveries'}"
            line.append(f" ({result.robot_s:.1f} s on the robot's clock, {recoveries}, plan {result.plan_s:.2f} s)")
        if result.steps and result.truth:
            line.append(printable(f"\nThe physics says: {_in_words(result.truth)}"), "dim")
        if result.run_dir:
            line.append(printable(f"\nJournal: {result.run_dir}"), "dim")
        Console(highlight=False).print(line, soft_wrap=True)
        return exit_status(result.status)

    def clear(self) -> None:
        """Take the live display off the screen."""
        if self._live:
            self._live.stop()
            self._live = None

    def _show_work(self, work: Working) -> None:
        if self._may_draw:
            row = Table.grid(padding=(0, 1))
            cells: list[RenderableType] = [Text(printable(work.activity))]
            if work.share_done is not None:
                cells += [ProgressBar(1, work.share_done, width=24), f"{work.share_done:.0%}"]
            else:
                cells += [ProgressBar(None, width=24)]
            row.add_row(*cells)
            self._draw(row)
        elif self._logged_work != (logged := (work.activity, int((work.share_done or 0) * 10))):
            self._logged_work = logged
            self.note(work.activity + ("" if work.share_done is None else f" {work.share_done:.0%}"))

    def _show_step(self, stepped: Stepped) -> None:
        event, clock = stepped.event, f"{stepped.robot_s:6.1f} s"
        if stepped.is_recovery:
            self.note(f"{clock} ↻ recovering with {event.step}", "yellow")
        elif event.kind == "failed":
            self.note(f"{clock} ✗ {event.step}: {event.failure}", "red")
        elif event.kind == "waiting":
            self.note(f"{clock} … {event.step} waits: {event.reason}", "yellow")
        elif event.kind == "halted":
            self.note(f"{clock} ■ {event.step} stopped", "yellow")
        elif event.kind == "succeeded":
            self.note(f"{clock} ✓ {event.step}", "green" if event.step.senses is None else "dim")

    def _draw(self, view: RenderableType) -> None:
        self._view = view
        if self._live is None:
            self._live = Live(
                console=self._console, transient=True, refresh_per_second=FRAMES_PER_SECOND, get_renderable=self._frame
            )
            self._live.start()

    def _frame(self) -> RenderableType:
        return Group(self._view, Text(f"> {printable(self._keyboard.line)}\u2588")) if self._keyboard else self._view

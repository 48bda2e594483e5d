"""The listener behind --record. During the run it only copies joint angles; the drawing waits for the end."""

import logging
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL.Image import Image

from saytree.cli.tree_view import Row, visible_rows
from saytree.events import Event, Finished, Listener, Planned, Stepped, Ticked, Working
from saytree.platforms import Platform
from saytree.recording.encoders import ENCODERS, FRAMES_A_SECOND
from saytree.recording.layout import ROWS, SCENE_SIZE, Panel, compose
from saytree_behavior_lib.errors import InputError, unknown
from saytree_simulation.studio import Moment, Studio

FIRST_INTERVAL_S = 0.2
MOST_FRAMES = 300
"""A longer run plays faster."""
FAILURE_SHOWN_S = 5.0
OVERSAMPLING = 1.5


class Film:
    _panel: Panel

    def __init__(self, file: Path, platform: Callable[[], Platform], listener: Listener) -> None:
        self._file = file.expanduser().absolute()
        if file.suffix.lower() not in ENCODERS:
            raise InputError(unknown("kind of recording", file.suffix, ENCODERS), str(file))
        if self._file.is_dir() or not (self._file.parent.is_dir() and os.access(self._file.parent, os.W_OK)):
            raise InputError("the recording cannot be written there", str(file))
        self._platform = platform
        self._listener = listener
        self._start()

    def __call__(self, event: Event) -> None:
        if isinstance(event, Planned) and not self._panel.title:
            self._panel = replace(self._panel, title=event.instruction or "".join(event.read_back[:1]))
        elif isinstance(event, Stepped) and (failure := event.event.failure):
            self._panel = replace(self._panel, caption=f"{event.event.step}: {failure}", is_trouble=True)
            self._caption_ends = event.robot_s + FAILURE_SHOWN_S
        elif isinstance(event, Ticked):
            if event.robot_s >= len(self._frames) * self._interval_s:
                self._take(event.robot_s, visible_rows(event.root, ROWS))
        elif isinstance(event, Finished):
            result = event.result
            if self._frames:
                caption = ": ".join(filter(None, (result.status, result.message)))
                self._panel = replace(self._panel, caption=caption, is_trouble=result.status != "succeeded")
                self._caption_ends = result.robot_s
                steps = (
                    f"{step.behavior}({', '.join(map(str, step.ports.values()))})" for step in result.steps[-ROWS:]
                )
                self._take(result.robot_s, [Row("", "", step, "green") for step in steps])
                self._write()
            self._start()

    def _start(self) -> None:
        self._frames: list[tuple[Moment, Panel]] = []
        self._interval_s, self._caption_ends = FIRST_INTERVAL_S, 0.0
        self._panel = Panel()

    def _take(self, robot_s: float, rows: list[Row]) -> None:
        platform = self._platform()
        assert platform.physics is not None
        if len(self._frames) == MOST_FRAMES:
            self._frames, self._interval_s = self._frames[::2], 2 * self._interval_s
        caption = self._panel.caption if robot_s <= self._caption_ends else ""
        panel = replace(self._panel, robot_s=robot_s, rows=tuple(rows), caption=caption)
        self._frames.append((Moment.of(platform.physics, platform.paint()), panel))

    def _write(self) -> None:
        """The file is replaced only by a whole film, and a failure here is not the run's."""
        try:
            with TemporaryDirectory(dir=self._file.parent, prefix=".saytree-") as folder:
                partial = Path(folder) / self._file.name
                ENCODERS[self._file.suffix.lower()](partial, self._images())
                partial.replace(self._file)
        except OSError as error:
            logging.getLogger(__name__).error("cannot write %s: %s", self._file, error)

    def _images(self) -> Iterator[Image]:
        physics, (width, height) = self._platform().physics, (round(OVERSAMPLING * side) for side in SCENE_SIZE)
        assert physics is not None
        studio = Studio(physics, [moment for moment, _ in self._frames], width, height)
        for done, (moment, panel) in enumerate(self._frames):
            self._listener(Working(f"Drawing {self._file.name}", done / len(self._frames)))
            yield compose(studio.picture(moment), panel, self._interval_s * FRAMES_A_SECOND)

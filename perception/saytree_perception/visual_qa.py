"""The Vision capability: a model is shown a part of a frame, off the thread that ticks the tree."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock
from typing import TYPE_CHECKING, Any

from saytree_behavior_lib.capabilities import Failure, Focus, Handle, View
from saytree_behavior_lib.errors import SaytreeError
from saytree_llm_planner.background import in_background
from saytree_perception.detector import FrameView
from saytree_perception.picture import picture_of

if TYPE_CHECKING:
    from saytree_llm_planner.vision.client import VisionClient


class ModelVision:
    """The model is opened by the first question, unless `model` was called before."""

    def __init__(self, open_model: Callable[[], "VisionClient"], *, always_look: bool, is_small: bool) -> None:
        self.is_small = is_small
        self.always_look = always_look
        self._open_model = open_model
        self._model: VisionClient | None = None
        self._opening = Lock()
        self._latest: Handle[Any] | None = None

    def judge(self, view: View, question: str, focus: Focus | None) -> Handle[bool]:
        return self._show(view, focus, lambda picture: self.model().judge(picture, question))

    def describe(self, view: View, question: str, focus: Focus | None) -> Handle[str]:
        return self._show(view, focus, lambda picture: self.model().describe(picture, question))

    def is_thinking(self) -> bool:
        return self._latest is not None and not self._latest.done()

    def model(self) -> "VisionClient":
        with self._opening:
            self._model = self._model or self._open_model()
            return self._model

    def close(self) -> None:
        with self._opening:
            if self._model:
                self._model.close()

    def _show[Value](self, view: View, focus: Focus | None, ask: Callable[[bytes], Value]) -> Handle[Value]:
        def answer() -> Value:
            if not isinstance(view, FrameView):
                raise Failure("unsure", "this robot's detector gives no pictures; its file needs a `camera`")
            if (picture := picture_of(view.frame, focus)) is None:
                raise Failure("unsure", "the camera cannot be turned to see it")
            return ask(picture)

        self._latest = handle = _Answer(in_background(answer))
        return handle


class _Answer[Value]:
    """Nothing moves for it, so a cancel ends it at once, and a late reply is dropped."""

    def __init__(self, future: Future[Value]) -> None:
        self._future = future
        self._is_canceled = False

    def done(self) -> bool:
        return self._is_canceled or self._future.done()

    def result(self) -> Value:
        if self._is_canceled:
            raise Failure("canceled", "the question was canceled")
        try:
            return self._future.result()
        except SaytreeError as error:
            raise Failure("unsure", str(error)) from error

    def cancel(self) -> None:
        self._is_canceled |= not self._future.done()

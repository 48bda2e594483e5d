"""The planner that the options name, and its model."""

from concurrent.futures import Future

from saytree.events import Listener, Working
from saytree.options import ROBOTS, Options
from saytree_behavior_lib.domain import Domain
from saytree_llm_planner.background import in_background
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.intent.planner import IntentPlanner
from saytree_llm_planner.jobs.amendments import AmendmentReader
from saytree_llm_planner.model import Model
from saytree_llm_planner.xml_planner import XmlPlanner


class Planning:
    """The model starts when it is first needed."""

    def __init__(self, options: Options, domain: Domain, listener: Listener) -> None:
        self._options = options
        self._domain = domain
        self._listener = listener
        self._choice = ModelChoice.parse(options.model, options.base_url, options.model_timeout_s)
        self._model: Model | None = None
        self._opening: Future[Model] | None = None
        self._planner: IntentPlanner | XmlPlanner | None = None
        self._amendment_reader: AmendmentReader | None = None

    @property
    def model_identity(self) -> tuple[str, str]:
        return self._choice.name, self._choice.base_url

    @property
    def model_calls(self) -> int:
        return self._model.calls if self._model else 0

    @property
    def model_outages(self) -> int:
        return self._model.outages if self._model else 0

    def warm_up(self) -> None:
        """Start a local model that is in the cache, while the caller gets on with something else."""
        if self._choice.is_cached and not (self._model or self._opening):
            self._opening = in_background(self._open)

    def model(self) -> Model:
        opening, self._opening = self._opening, None
        self._model = self._model or (opening.result() if opening else self._open())
        return self._model

    def planner(self) -> IntentPlanner | XmlPlanner:
        options = self._options
        if self._planner is None and options.planner == "intent":
            self._planner = IntentPlanner(self.model(), self._domain, recovery=options.recovery)
        elif self._planner is None:
            stock = options.is_simulated and options.library is None
            hardware = ROBOTS[options.robot_name] if stock else "a robot with the behaviors below"
            self._planner = XmlPlanner(self.model(), self._domain, hardware, recovery=options.recovery)
        return self._planner

    def amendment_reader(self) -> AmendmentReader:
        if self._amendment_reader is None:
            world = self._domain.world
            rooms = [name for room in world.tagged("room") for name in (room, *world.entities[room].aka)]
            self._amendment_reader = AmendmentReader(self.model(), rooms)
        return self._amendment_reader

    def forget(self) -> None:
        """End the conversation: the next words answer no question, and "it" means nothing said so far."""
        if isinstance(self._planner, IntentPlanner):
            self._planner.forget()

    def _open(self) -> Model:
        return self._choice.open(self._report, is_quick=self._options.quick_start)

    def _report(self, activity: str, share_done: float | None) -> None:
        self._listener(Working(activity, share_done))

    def close(self) -> None:
        if self._opening:
            self._opening.add_done_callback(lambda opened: None if opened.exception() else opened.result().close())
        if self._model:
            self._model.close()

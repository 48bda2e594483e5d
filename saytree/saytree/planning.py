"""The planner that the options name, and its model."""

from saytree.events import Listener, Working
from saytree.options import ROBOTS, Options
from saytree_behavior_lib.domain import Domain
from saytree_llm_planner.choice import ModelChoice
from saytree_llm_planner.intent_planner import IntentPlanner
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
        self._planner: IntentPlanner | XmlPlanner | None = None
        self._amendment_reader: AmendmentReader | None = None

    @property
    def model_identity(self) -> tuple[str, str]:
        return self._choice.name, self._choice.base_url

    @property
    def model_calls(self) -> int:
        return self._model.calls if self._model else 0

    def model(self) -> Model:
        self._model = self._model or self._choice.open(lambda *progress: self._listener(Working(*progress)))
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

    def close(self) -> None:
        if self._model:
            self._model.close()

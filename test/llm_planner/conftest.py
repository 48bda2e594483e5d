import pytest

from helpers import WARD
from saytree import Mission, Options


@pytest.fixture
def ward(model_server):
    """A dry-run mission whose `hear` scripts the model's restatement, and gives `judge` for every other reply."""
    with Mission(Options(**WARD, dry_run=True, **model_server.options)) as mission:

        def hear(said, restated=None, judge="no", start="true"):
            model_server.default = judge
            model_server.replies |= {} if restated is None else {said: restated}
            mission.facts.apply(mission.domain.effect(start))
            return mission.run(said)

        mission.hear = hear
        yield mission

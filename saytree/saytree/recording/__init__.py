"""--record: a film of a simulated run beside its tree."""

from collections.abc import Callable
from pathlib import Path

from saytree.events import Listener
from saytree.options import Options
from saytree.platforms import Platform
from saytree_behavior_lib.errors import InputError
from saytree_behavior_lib.extras import require_extra


def film_for(options: Options, platform: Callable[[], Platform], listener: Listener) -> Listener | None:
    """The listener that makes the film, if the options ask for one. `listener` is told of its progress."""
    if options.record is None:
        return None
    if options.dry_run or not options.is_simulated:
        raise InputError("only a run in the simulator's physics can be recorded")
    require_extra("sim", "a recording")
    from saytree.recording.film import Film

    return Film(Path(options.record), platform, listener)

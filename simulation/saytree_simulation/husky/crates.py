"""The `blocked` fault: a crate is put down on the route ahead."""

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from saytree_behavior_lib.poses import Stance
from saytree_simulation.husky.obstacles import is_away
from saytree_simulation.husky.physics import CRATE_SIDE, HuskyPhysics
from saytree_simulation.strikes import Strikes

AHEAD = (1.5, 2.5)
"""The least and the greatest distance from the base at which it appears."""
FROM_WALLS, FROM_STANCES = 1.45, 1.25
"""With this much room, it cuts no way off and spoils no location, and so it stays for good."""
STAY_S = 20.0
"""Otherwise."""


class Crates:
    def __init__(
        self,
        physics: HuskyPhysics,
        strikes: Strikes,
        solids: shapely.STRtree,
        stances: Iterable[Stance],
    ) -> None:
        self.removals: dict[str, float] = {}
        """When each crate that cannot stay is taken away."""
        self._physics = physics
        self._strikes = strikes
        self._solids = solids
        self._stances = shapely.STRtree([shapely.Point(stance[:2]) for stance in stances])

    def after_tick(self, now: float, route: Sequence[Stance]) -> None:
        """`route` is what is left of it, while the base drives."""
        for crate in [crate for crate, when in self.removals.items() if when <= now]:
            self._physics.place(crate, None)
            del self.removals[crate]
        if not (route and self._strikes.is_due("blocked")):
            return
        base = self._physics.stance()
        line = shapely.LineString([base[:2], *(stance[:2] for stance in route)])
        spots = shapely.get_coordinates(line.segmentize(0.1) if line.length else line)
        distances = np.hypot(*(spots - base[:2]).T)
        fits = (distances > AHEAD[0]) & is_away(spots, self._solids, CRATE_SIDE)
        lasts = fits & is_away(spots, self._solids, FROM_WALLS) & is_away(spots, self._stances, FROM_STANCES)
        if (due := (lasts if lasts.any() else fits) & (distances < AHEAD[1])).any():
            crate = f"crate_{self._strikes.struck.count('blocked') % self._physics.crates}"
            self._strikes.strike("blocked")
            self._physics.place(crate, spots[due][0])
            self.removals.pop(crate, None)
            if not lasts.any():
                self.removals[crate] = now + STAY_S

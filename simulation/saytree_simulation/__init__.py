"""A CENTAURO in MuJoCo. This module imports nothing, so that `worlds/` can be found without the `sim` extra."""

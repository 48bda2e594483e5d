"""Keeps Python's full garbage collections out of the time in which a robot moves."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG_COLLECTIONS_A_FULL_ONE = 1_000
"""In place of Python's 10. It is not endless, so that a tree that never ends cannot fill the memory."""


@contextmanager
def full_collections_put_off() -> Iterator[None]:
    """A full one holds up every thread, and so a Stop, for 0.1 to 0.4 s. Young objects are collected as ever."""
    young, middle, old = gc.get_threshold()
    gc.set_threshold(young, middle, max(old, YOUNG_COLLECTIONS_A_FULL_ONE))
    try:
        yield
    finally:
        if old < YOUNG_COLLECTIONS_A_FULL_ONE:  # else another mission put them off first, and will bring them back
            gc.set_threshold(young, middle, old)

"""Python's search for cycles, which can double the time of work that keeps millions of objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

YOUNG_OBJECTS = 200_000


def collect_rarely() -> None:
    """For a process that is Thoth's own."""
    gc.set_threshold(YOUNG_OBJECTS)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a call from somebody else's program, which keeps its own setting between calls."""
    before = gc.get_threshold()
    if is_first := 0 < before[0] < YOUNG_OBJECTS:
        collect_rarely()
    try:
        yield
    finally:
        if is_first:
            gc.set_threshold(*before)


@contextmanager
def without_collecting() -> Iterator[None]:
    """For work that makes no cycles, such as reading a ledger or building an index."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()

"""A timeout that the client keeps, for an engine that has none or may not be told one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Timer

from thoth_pipeline.warehouse.base import OverLimit


@contextmanager
def deadline(seconds: float, interrupt: Callable[[], object]) -> Iterator[None]:
    """Interrupt the running statement after that long."""
    passed = Event()

    def expire() -> None:
        passed.set()
        interrupt()

    timer = Timer(seconds, expire)
    timer.daemon = True
    timer.start()
    try:
        yield
    except Exception:
        if passed.is_set():
            raise OverLimit(f"Cancelled after the timeout of {seconds:g} s.") from None
        raise
    finally:
        timer.cancel()

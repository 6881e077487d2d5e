"""What engines that live in a local file have in common."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Timer

from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.warehouse.base import WarehouseError


def database_file(connection: Connection) -> Path:
    """Checked here, because these engines would create an empty database at a mistyped path."""
    path = connection.root / Path(connection.url.database or "").expanduser()
    if not path.is_file():
        raise NotFound(f"Connection {connection.name!r}: there is no database file at {path}.")
    return path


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
            raise WarehouseError(f"Cancelled after the timeout of {seconds:g} s.") from None
        raise
    finally:
        timer.cancel()

"""A second process, which counts and screens small tables while the scan reads the next ones.

It gets rows through a pipe and never connects to the warehouse. It ends when the pipe closes, so
it cannot outlive a scan that was killed. `multiprocessing` is not used to start it: that would run
the caller's script again, and is refused inside Celery's workers.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from threading import Lock, Semaphore
from typing import Self

from pydantic import TypeAdapter

from thoth_pipeline.model.structure import Table
from thoth_pipeline.profiling.table import Reading, TableResult
from thoth_pipeline.project.garbage_collection import collect_rarely

FEWEST_COLUMNS = 8_000
"""Fewer are counted in about the time that a process takes to start."""
_RESULTS = TypeAdapter(list[TableResult], config={"defer_build": True})


def is_worth_a_process(tables: Sequence[Table]) -> bool:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return cores > 1 and sum(len(table.columns) for table in tables) >= FEWEST_COLUMNS


class HelperProcess:
    """One is enough: with it, reading takes the scan's own process as long as counting takes it."""

    def __init__(self, waiting: int) -> None:
        """At most so many requests are `waiting` for it or being answered."""
        self._places, self._talking = Semaphore(waiting), Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        self._pipe, theirs = Pipe()
        with theirs, suppress(OSError):  # the first request then finds the pipe closed
            self._process = subprocess.Popen(
                [sys.executable, "-Pm", __name__],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # a traceback may quote a value
                env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            )
        return self

    def __exit__(self, *_: object) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._pipe.close()

    def results(self, readings: Sequence[Reading]) -> list[TableResult] | None:
        """None if it is busy or has failed. The caller then does the work, and meets any error."""
        if not readings or not self._places.acquire(blocking=False):
            return None
        request = pickle.dumps(readings)
        try:
            with self._talking:
                self._pipe.send_bytes(request)
                answer = self._pipe.recv_bytes()
        except (OSError, EOFError):
            return None  # and its place stays taken
        self._places.release()
        return _RESULTS.validate_json(answer)


def _serve(pipe: Connection) -> None:
    collect_rarely()
    while True:  # until EOFError
        results = [reading.result() for reading in pipe.recv()]
        pipe.send_bytes(_RESULTS.dump_json(results, exclude_defaults=True))


if __name__ == "__main__":
    _serve(Connection(sys.stdin.fileno()))

"""All that Thoth derives from a project's files: what it stores under .thoth/, and keeps in memory.

Every stored thing is declared here, and not in the package that writes it, so that `forget_values`
finds it in a process that never imported that package.
"""

import shutil
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, Generic, TypeVar

from thoth_pipeline.project.files import safe_name
from thoth_pipeline.project.folder import Project

T = TypeVar("T")

VALUES, NO_VALUES = True, False


class Derived(Enum):
    """Where each thing lives under .thoth/, and whether it can hold values from a warehouse.

    One that can is a folder for each connection.
    """

    CATALOG = "catalog/{connection}", VALUES
    LINKING = "linking/{connection}", VALUES
    PREVIEWS = "previews/{connection}", VALUES
    SCAN_PROGRESS = "profile/{connection}", VALUES
    SCAN_OUTCOME = "outcomes/{connection}", VALUES  # a warehouse's error may quote one
    FILE_VIEWS = "files/{connection}", NO_VALUES
    JOIN_MEMORY = "joins/{connection}", VALUES
    SCRUBBED = "scrubbed/{connection}", NO_VALUES
    SOURCE_UNDO = "undo/{connection}", NO_VALUES
    TEXT_VECTORS = "linking/texts.npz", NO_VALUES
    FAILED_DOWNLOAD = "linking/failed-download.txt", NO_VALUES
    SESSION_OVERVIEWS = "overviews.json", NO_VALUES
    SIGNED_ANSWERS = "signed.json", NO_VALUES
    ADDRESSES = "addresses.json", NO_VALUES
    DAGSTER_HOME = "dagster", NO_VALUES
    DAGSTER_LOG = "dagster.log", NO_VALUES

    def __init__(self, pattern: str, holds_values: bool) -> None:
        self.pattern, self.holds_values = pattern, holds_values

    def path(self, project: Project, connection: str = "") -> Path:
        return self.under(project.root, connection)

    def under(self, root: Path, connection: str = "") -> Path:
        """For code that knows only the project's folder."""
        if "{connection}" in self.pattern:
            safe_name(connection, "connection name")
        return root / ".thoth" / self.pattern.format(connection=connection)


@dataclass
class _Slot(Generic[T]):
    lock: Lock = field(default_factory=Lock)
    inputs: object = None
    value: T | None = None


class Cache(Generic[T]):
    """Keeps one value for each key in memory, until its inputs change. Threads may share it.

    Past `size` keys, the one that has gone unused for longest is dropped.
    """

    def __init__(self, size: int | None = 32, *, holds_values: bool = False) -> None:
        self._slot = lru_cache(size)(lambda _key: _Slot[T]())
        if holds_values:
            _holding_values.append(self)

    def get(
        self,
        key: Hashable,
        inputs: object,
        make: Callable[[T | None], T],
        usable: Callable[[T], bool] = lambda _: True,
    ) -> T:
        """The kept value, if it was made from equal `inputs` and is still `usable`.

        Otherwise `make` is given the outdated value, if any, and others who want this key wait.
        """
        slot = self._slot(key)
        with slot.lock:
            if slot.value is None or slot.inputs != inputs or not usable(slot.value):
                slot.value, slot.inputs = make(slot.value), inputs
            return slot.value

    def clear(self) -> None:
        """Also drops what is being made at this moment."""
        self._slot.cache_clear()


_holding_values: list[Cache[Any]] = []


def forget_values(project: Project, connection: str) -> None:
    """Throw away all that may hold a connection's values. Each is built again when it is needed.

    Another process drops its copy in memory on its next request, when it sees the files gone.
    """
    for derived in Derived:
        if derived.holds_values and (folder := derived.path(project, connection)).exists():
            shutil.rmtree(folder)
    for cache in _holding_values:
        cache.clear()

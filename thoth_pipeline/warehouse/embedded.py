"""What engines that live in a local file have in common."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.warehouse.base import Warehouse

CLOCK_TICK = 2
"""Seconds within which a file system may give two writes the same time."""


class FileWarehouse(Warehouse):
    log_suffix: ClassVar[str]
    """Of the write-ahead log beside the file."""

    @property
    def _file(self) -> Path:
        """Checked here, or the engine would create an empty database at a mistyped path."""
        if not (path := self.connection.path).is_file():
            name = self.connection.name
            raise NotFound(f"Connection {name!r}: there is no database file at {path}.")
        return path

    def change_tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        """No table changed if neither the file nor its log did."""
        database = self._file.resolve()
        token = change_token([database, Path(f"{database}{self.log_suffix}")])
        return {table.ref: token for table in tables if token and table.kind == "table"}


def change_token(paths: Sequence[Path]) -> str | None:
    """None if one was written so lately that another write might not show."""
    files = [(path, path.stat()) for path in paths if path.exists()]
    files = [(path, file) for path, file in files if file.st_size]  # a reader leaves an empty log
    if any(time.time() - file.st_mtime < CLOCK_TICK for _, file in files):
        return None
    return ascii([(str(p), f.st_ino, f.st_size, f.st_mtime_ns, f.st_ctime_ns) for p, f in files])

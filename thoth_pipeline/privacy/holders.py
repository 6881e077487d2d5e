"""The files of a session that still hold a personal column's values.

Those are what people wrote or signed, which only they may change.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pydantic_core import from_json, to_json

from thoth_pipeline.model.lineage import ColumnRef
from thoth_pipeline.sql.dialects import Dialect

SHORTEST_VALUE = 3
"""Shorter ones, such as `1`, are in every file."""


class Traces:
    """What gives some columns away: their stored values, and their names among an answer's."""

    def __init__(self, columns: Collection[ColumnRef], values: Iterable[str], dialect: Dialect):
        self.names = [table.display(dialect, column) for table, column in columns]
        # An answer knows the column that it was made from, but not the field.
        self._sources = {
            (table.display(dialect), name)
            for table, column in columns
            for name in (column, column.partition(".")[0])
        }
        self._quotes = _quoting(values, self.names)

    def are_in(self, text: str) -> bool:
        return bool(self._quotes.search(text))

    def files_in(self, session_folder: Path) -> list[str]:
        """The files that quote a value, and the versions of the answer that were made from one."""
        return [*self._quoting_files(session_folder), *self._answers(session_folder)]

    def _quoting_files(self, folder: Path) -> Iterator[str]:
        for path in sorted(filter(Path.is_file, folder.rglob("*"))):
            name = path.relative_to(folder).as_posix()
            is_answer = name.startswith("datamart/")
            if not is_answer and self.are_in(path.read_text(encoding="utf-8", errors="replace")):
                yield name

    def _answers(self, folder: Path) -> Iterator[str]:
        for path in sorted(folder.glob("datamart/[0-9]*/provenance.json")):
            made_from = self._sources  # of a damaged one, nothing can be ruled out
            with suppress(ValueError, LookupError, TypeError):
                columns = from_json(path.read_bytes())["columns"]
                made_from = {(s["table"], s["column"]) for each in columns for s in each["sources"]}
            if not made_from.isdisjoint(self._sources):
                yield f"datamart/{path.parent.name}/"


def _quoting(values: Iterable[str], columns: Iterable[str]) -> re.Pattern[str]:
    """A stored value as a whole word, or any value as in `customers.tier = ...`."""
    long = [value.strip() for value in values if len(value.strip()) >= SHORTEST_VALUE]
    spellings = {s for v in long for s in (v, v.replace("'", "''"), to_json(v).decode()[1:-1])}
    grounded = (re.escape(to_json(f"{column} = ").decode()[1:-1]) for column in columns)
    words = (rf"(?<![\w.:-]){re.escape(each)}(?![\w:-])" for each in sorted(spellings))
    return re.compile("|".join([*grounded, *words]))

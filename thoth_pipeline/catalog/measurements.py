"""A scan's profile, which may be older than the structure, with personal values taken out."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from thoth_pipeline.catalog.dictionary import DictionaryWriter
from thoth_pipeline.knowledge.tables import Tables
from thoth_pipeline.model.names import TableRef
from thoth_pipeline.model.profile import ColumnStatistics, Profile, TableProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.profile.privacy import Overrides, apply_privacy
from thoth_pipeline.project.documents import validate
from thoth_pipeline.project.errors import Refused

NOT_MEASURED = ColumnStatistics()


class Measurements:
    """Each column's entry is reduced to the text that the index stores as soon as it is parsed.

    Parsed whole, a profile takes ten times the size of its file.
    """

    def __init__(self, numbered: Mapping[int, Table], overrides: Overrides) -> None:
        self.dictionary = DictionaryWriter()
        self._numbered, self._overrides = numbered, overrides
        self._tables = Tables(list(numbered.values()))
        self._places = {
            (t.catalog, t.db, t.name): (number, {c.name: at for at, c in enumerate(t.columns)})
            for number, t in numbered.items()
        }
        self._counts: dict[TableRef, TableProfile] = {}
        self._statistics: dict[int, str] = {}

    def read(self, path: Path) -> None:
        try:
            rest = json.loads(path.read_text("utf-8"), object_hook=self._take_if_entry)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{path}: invalid JSON: {error}.") from None
        if isinstance(rest, dict) and isinstance(entries := rest.get("columns"), dict):
            left = ((key, self._take_by_key(key, entry)) for key, entry in entries.items() if entry)
            rest["columns"] = {key: entry for key, entry in left if entry}
        # An entry that was not taken is invalid, and is reported here with its key.
        self._counts = {each.table: each for each in validate(Profile, rest, str(path)).tables}

    def of_table(self, table: Table) -> TableProfile:
        return self._counts.get(table.ref) or TableProfile(table=table.ref)

    def pop_columns(self, number: int) -> str:
        """The statistics of that table's columns, as a JSON array."""
        texts = (
            self._statistics.pop(number + 1 + at, "") or self._screened(number, at, NOT_MEASURED)
            for at in range(len(self._numbered[number].columns))
        )
        return f"[{','.join(texts)}]"

    def _take_if_entry(self, fields: dict[str, Any]) -> dict[str, Any] | None:
        """None for a column's entry, once it is taken. Any other object comes back as it is."""
        if "nativeType" in fields:
            with suppress(ValidationError, KeyError, TypeError, AttributeError):
                self._take(fields)
                return None
        return fields

    def _take_by_key(self, key: str, entry: Any) -> Any:
        """An entry that does not name its table and column is known by its key, `table.column`."""
        if not isinstance(entry, dict) or (entry.get("table") and entry.get("column")):
            return entry
        table_name, _, column = key.rpartition(".")
        table = self._tables.find(table_name)
        if table is None:
            return None
        ref = {"catalog": table.catalog, "db": table.db, "name": table.name}
        return self._take_if_entry({**entry, "table": ref, "column": column})

    def _take(self, entry: dict[str, Any]) -> None:
        ref = entry["table"]
        place = self._places.get((ref.get("catalog"), ref.get("db"), ref["name"]))
        if place is None or entry["column"] not in place[1]:
            return
        number, position = place[0], place[1][entry["column"]]
        found = ColumnStatistics.model_validate(entry)
        column = self._numbered[number].columns[position]
        if entry["nativeType"].casefold() != column.native_type.casefold():
            found = ColumnStatistics(personal=found.personal)  # a new type is no less personal
        if number + 1 + position not in self._statistics:
            self._statistics[number + 1 + position] = self._screened(number, position, found)

    def _screened(self, number: int, position: int, found: ColumnStatistics) -> str:
        table = self._numbered[number]
        column = table.columns[position]
        shown = apply_privacy(table, column, found, self._overrides)
        self.dictionary.add(number + 1 + position, column, shown)
        return shown.model_dump_json(exclude_defaults=True)

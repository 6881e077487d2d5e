"""A scan's profile, which may be older than the structure, with personal values taken out."""

import json
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from thoth_pipeline.catalog import dictionary
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.profile import ColumnStatistics, Profile, TableProfile
from thoth_pipeline.model.structure import Table
from thoth_pipeline.privacy.verdicts import RULES, Overrides, apply_privacy, judge_stored_table
from thoth_pipeline.project.documents import validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scan_store.store import Scan

NOT_MEASURED = ColumnStatistics()
_STATISTICS = TypeAdapter(ColumnStatistics)
_STATISTICS.rebuild()

_Name = tuple[str | None, str | None, str]


class Measurements:
    """Each column's entry is reduced to the text that the index stores as soon as it is parsed.

    Parsed whole, a profile takes ten times the size of its file.
    """

    def __init__(self, numbered: Mapping[int, Table], overrides: Overrides) -> None:
        self.holders: dict[str, list[int]] = defaultdict(list)
        """For each value, the numbers of the columns that hold it."""
        self.field_names: dict[str, list[int]] = defaultdict(list)
        self.field_values: dict[str, list[int]] = defaultdict(list)
        """The same for JSON's keys, and for the values of fields. They lead to their column."""
        self.numbered, self._overrides = numbered, overrides
        self._tables = Tables(numbered.values())
        self._places: dict[_Name, tuple[int, dict[str, int]]] = {
            (t.catalog, t.db, t.name): (number, {c.name: at for at, c in enumerate(t.columns)})
            for number, t in numbered.items()
        }
        self._counts: dict[TableRef, TableProfile] = {}
        self._statistics: dict[int, bytes] = {}

    def read(self, scan: Scan) -> None:
        profile = vars(scan).get("profile")  # of the scan that this process has just made
        with scan.reading():
            self.take(profile or self._stream(scan.profile_path))

    def take_stored(self, number: int, statistics: bytes) -> None:
        """What `pop_columns` once gave for that table, for the values that it lists."""
        for position, found in enumerate(from_json(statistics)):
            self._screened(number, position, _STATISTICS.validate_python(found))

    def take(self, profile: Profile) -> None:
        for each in profile.columns.values():
            table = each.table.catalog, each.table.db, each.table.name
            self._take(table, each.column, each.native_type, each)
        self._counts = {each.table: each for each in profile.tables}
        if profile.privacy_rules < RULES:
            self._judge_tables()

    def _judge_tables(self) -> None:
        """For a profile from another tool, or from before whole tables were judged."""
        hidden = set()
        for first, table in self.numbered.items():
            numbers = {column.name: first + 1 + at for at, column in enumerate(table.columns)}
            texts = ((name, self._statistics.get(number)) for name, number in numbers.items())
            found = {name: _STATISTICS.validate_json(text) for name, text in texts if text}
            for name, withheld in judge_stored_table(table, found, self._overrides).items():
                self._statistics[numbers[name]] = _stored(withheld)
                hidden.add(numbers[name])
        kept = ((v, [n for n in held if n not in hidden]) for v, held in self.holders.items())
        self.holders = defaultdict(list, {value: numbers for value, numbers in kept if numbers})

    def _stream(self, path: Path) -> Profile:
        """What is left of the file once the columns' entries are taken."""
        try:
            rest = json.loads(path.read_bytes().decode(), object_hook=self._take_if_entry)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{path}: invalid JSON: {error}.") from None
        if isinstance(rest, dict) and isinstance(entries := rest.get("columns"), dict):
            left = ((key, self._take_by_key(key, entry)) for key, entry in entries.items() if entry)
            rest["columns"] = {key: entry for key, entry in left if entry}
        # An entry that was not taken is invalid, and is reported here with its key.
        return validate(Profile, rest, str(path))

    def of_table(self, table: Table) -> TableProfile:
        return self._counts.get(table.ref) or TableProfile(table=table.ref)

    def pop_columns(self, number: int) -> bytes:
        """The statistics of that table's columns, as a JSON array."""
        texts = (
            self._statistics.pop(number + 1 + at, b"") or self._screened(number, at, NOT_MEASURED)
            for at in range(len(self.numbered[number].columns))
        )
        return b"[%b]" % b",".join(texts)

    def _take_if_entry(self, fields: dict[str, Any]) -> dict[str, Any] | None:
        """None for a column's entry, once it is taken. Any other object comes back as it is."""
        if "nativeType" not in fields:
            return fields
        try:
            ref, found = fields["table"], _STATISTICS.validator.validate_python(fields)
            table = ref.get("catalog"), ref.get("db"), ref["name"]
            self._take(table, fields["column"], fields["nativeType"], found)
        except (ValidationError, KeyError, TypeError, AttributeError):
            return fields
        return None

    def _take_by_key(self, key: str, entry: Any) -> Any:
        """An entry that does not name its table and column is known by its key, `table.column`."""
        if not isinstance(entry, dict) or (entry.get("table") and entry.get("column")):
            return entry
        table_name, _, column = key.rpartition(".")
        table = self._tables.find(split_name(table_name))
        if table is None:
            return None
        ref = {"catalog": table.catalog, "db": table.db, "name": table.name}
        return self._take_if_entry({**entry, "table": ref, "column": column})

    def _take(self, table: _Name, name: str, native_type: str, found: ColumnStatistics) -> None:
        first, positions = self._places.get(table, (0, {}))
        if name in positions and first + 1 + positions[name] not in self._statistics:
            position = positions[name]
            measured = self.numbered[first].columns[position].native_type
            if native_type != measured and native_type.casefold() != measured.casefold():
                found = ColumnStatistics(personal=found.personal)  # a new type is no less personal
            self._statistics[first + 1 + position] = self._screened(first, position, found)

    def _screened(self, first: int, position: int, found: ColumnStatistics) -> bytes:
        table = self.numbered[first]
        column = table.columns[position]
        shown = apply_privacy(table, column, found, self._overrides)
        if dictionary.is_listed(column, shown):
            for value in shown.sample_values:
                self.holders[value].append(first + 1 + position)
        for field in shown.fields:
            if not column.declared_fields:
                self.field_names[field.name.partition(".")[2]].append(first + 1 + position)
            for value in field.sample_values if field.dimension_type == "string" else ():
                self.field_values[value].append(first + 1 + position)
        return _stored(shown)


def _stored(statistics: ColumnStatistics) -> bytes:
    return _STATISTICS.serializer.to_json(statistics, exclude_defaults=True)

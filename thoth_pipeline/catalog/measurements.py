"""A scan's profile, which may be older than the structure, with personal values taken out."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from pydantic import TypeAdapter

from thoth_pipeline.catalog import dictionary
from thoth_pipeline.catalog.stored_profile import Entry, StoredProfile
from thoth_pipeline.model.profile import ColumnStatistics, TableProfile
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.verdicts import Overrides, apply_privacy, judge_stored_table

NOT_MEASURED = ColumnStatistics()
_STATISTICS = TypeAdapter(list[ColumnStatistics])


class Measurements:
    """Each table's statistics as the index stores them, and the values that they list."""

    def __init__(
        self, numbered: Mapping[int, Table], overrides: Overrides, profile: StoredProfile | None
    ) -> None:
        self.holders: dict[str, list[int]] = defaultdict(list)
        """For each value, the numbers of the columns that hold it."""
        self.field_names: dict[str, list[int]] = defaultdict(list)
        self.field_values: dict[str, list[int]] = defaultdict(list)
        """The same for JSON's keys, and for the values of fields. They lead to their column."""
        self.numbered, self._overrides, self._profile = numbered, overrides, profile

    def of_table(self, table: Table) -> TableProfile:
        counted = self._profile and self._profile.counts.get(table.ref)
        return counted or TableProfile(table=table.ref)

    def measure(self, number: int) -> bytes:
        """The statistics of that table's columns, as a JSON array. Their values are now listed."""
        table, profile = self.numbered[number], self._profile
        stored, is_judged = (
            (profile.entries(table.ref), profile.is_judged) if profile else ((), False)
        )
        entries = {each.column: each for each in reversed(list(stored))}
        shown = {
            c.name: apply_privacy(
                table, c, _as_typed(c, entries.get(c.name)), self._overrides, is_judged=is_judged
            )
            for c in table.columns
        }
        if entries and not is_judged:  # by another tool, or by older rules
            measured = {name: each for name, each in shown.items() if name in entries}
            shown |= judge_stored_table(table, measured, self._overrides)
        statistics = [shown[column.name] for column in table.columns]
        self._list_values(number, statistics)
        return _STATISTICS.dump_json(statistics, exclude_defaults=True)

    def take_stored(self, number: int, statistics: bytes) -> None:
        """List the values in what `measure` once gave for that table."""
        self._list_values(number, _STATISTICS.validate_json(statistics))

    def _list_values(self, first: int, statistics: Iterable[ColumnStatistics]) -> None:
        holders, pairs = self.holders, zip(self.numbered[first].columns, statistics, strict=True)
        for number, (column, shown) in enumerate(pairs, first + 1):
            if dictionary.is_listed(column, shown):
                for value in shown.sample_values:
                    holders[value].append(number)
            for field in shown.fields:
                if not column.declared_fields:
                    self.field_names[field.name.partition(".")[2]].append(number)
                for value in field.sample_values if field.dimension_type == "string" else ():
                    self.field_values[value].append(number)


def _as_typed(column: Column, entry: Entry | None) -> ColumnStatistics:
    """A column whose type has changed has no figures, but is no less personal."""
    if entry is None:
        return NOT_MEASURED
    is_same = entry.native_type.casefold() == column.native_type.casefold()
    return entry if is_same else ColumnStatistics(personal=entry.personal)

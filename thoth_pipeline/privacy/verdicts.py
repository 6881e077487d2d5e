"""Which of a column's values may be stored and shown. Every path to disk goes through here."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.fields import last_key
from thoth_pipeline.model.name_resolution import name_key
from thoth_pipeline.model.profile import MARKED, NO_VALUES, ColumnStatistics, FieldProfile
from thoth_pipeline.model.structure import Column, Table
from thoth_pipeline.privacy.detection import columns, documents, markup, value_shapes
from thoth_pipeline.privacy.detection.columns import Verdict
from thoth_pipeline.privacy.detection.key_values import personal_by_key
from thoth_pipeline.privacy.detection.subjects import Subject
from thoth_pipeline.privacy.detection.tables import judge_table
from thoth_pipeline.privacy.references import ColumnRef

Overrides = Mapping[ColumnRef, bool]
RULES = 2
"""A profile that does not carry this number is judged again, table by table, when it is read."""
_SHOWN = {"personal": None, "free_text": False, "doubtful": False, "personal_fields": None}
_READERS = {"array": documents.items, **dict.fromkeys(markup.TYPES, markup.as_object)}
S = TypeVar("S", bound=ColumnStatistics)


def override_of(table: Table, column: Column, overrides: Overrides) -> bool | None:
    return overrides.get((table.ref, column.name)) if overrides else None


def judge(table: Table, column: Column, values: Sequence[str], overrides: Overrides) -> Verdict:
    """By an override, or else by the column's name and some of its distinct `values`."""
    override = override_of(table, column, overrides)
    if override is False:
        return Verdict()
    verdict = columns.judge(table, column, values)
    return verdict._replace(personal=MARKED) if override and not verdict.personal else verdict


def judge_contents(
    table: Table,
    column: Column,
    statistics: S,
    cells: Callable[[Column], Sequence[Any]],
    distinct: Callable[[Column], Iterable[str]],
) -> S:
    """By what its statistics do not show: the fields of its whole `cells`, and its row's key."""
    if statistics.personal:
        return statistics
    if kind := personal_by_key(table, column, distinct):
        return statistics.model_copy(update=NO_VALUES | {"personal": kind})
    if column.dimension_type != "string" or not (whole := cells(column)):
        return statistics
    read = _READERS.get(column.normalized_type, documents.parsed)
    parsed = list(map(read, whole))
    unread = [str(cell) for cell, found in zip(whole, parsed, strict=True) if found is None]
    is_nameless = unread and column.normalized_type == "struct"  # PostgreSQL's (Ada,Lovelace)
    if is_nameless or any(map(documents.names_personal_keys, unread)):
        return statistics.model_copy(update=NO_VALUES | {"personal": "document"})
    if all(each is None for each in parsed) and not columns.is_document(column):
        return statistics
    kinds = documents.personal_paths(table, column.name, documents.leaves(parsed), by_spread=True)
    if kind := kinds.get(()):  # an array of them
        return statistics.model_copy(update=NO_VALUES | {"personal": kind})
    fields = {
        "free_text": True,
        "personal_fields": documents.storable(kinds, parsed, column.native_type),
    }
    return statistics.model_copy(update=NO_VALUES | fields)


def apply_privacy(
    table: Table, column: Column, statistics: S, overrides: Overrides, *, is_judged: bool = False
) -> S:
    """Stored statistics as they may be shown now. If `is_judged`, today's rules saw the values."""
    override = override_of(table, column, overrides)
    if override is False:
        return statistics.model_copy(update=_SHOWN)
    if statistics.personal or (statistics.free_text and not override):
        kept = () if statistics.personal or override else statistics.fields  # judged one by one
        return statistics.model_copy(update=NO_VALUES | {"fields": kept})
    # The scan judged its values, though perhaps by fewer names than today.
    is_settled = is_judged and statistics.top_values and not override
    if is_settled and not columns.judge(table, column, ()).personal:
        return statistics
    verdict = judge(table, column, statistics.sample_values, overrides)
    return statistics.model_copy(update=screen(verdict, statistics))


def without_personal_fields(statistics: S, column: str, personal: Collection[str]) -> S:
    """`payload.nickname` loses its values if it is `personal`, or the column `nickname` is.

    `personal` holds `name_key`s.
    """
    if not (statistics.free_text and personal) or statistics.personal:
        return statistics
    marked = field_paths(column, personal)

    def is_hidden(field: FieldProfile) -> bool:
        path = tuple(split_name(field.name)[1:])
        return last_key(field) in personal or any(documents.leads_to(path, p) for p in marked)

    fields = tuple(f.withheld() if is_hidden(f) else f for f in statistics.fields)
    changes: dict[str, Any] = {"fields": fields} if fields != statistics.fields else {}
    if new := set(marked).difference(listed := statistics.personal_fields or ()):
        changes["personal_fields"] = (*listed, *sorted(new))
    return statistics.model_copy(update=changes) if changes else statistics


def field_paths(column: str, names: Iterable[str]) -> list[documents.Path]:
    """Of those names that are fields of this column: `payload.buyer.name` gives (buyer, name)."""
    split = (split_name(name) for name in names if "." in name)
    return [tuple(path) for first, *path in split if path and name_key(first) == name_key(column)]


def names_by_table(columns: Iterable[ColumnRef]) -> dict[TableRef | None, set[str]]:
    names: dict[TableRef | None, set[str]] = defaultdict(set)
    for table, column in columns:
        names[table].add(name_key(column))
    return names


def judge_stored_table(
    table: Table, statistics: Mapping[str, S], overrides: Overrides
) -> dict[str, S]:
    """The columns that lose their values when the table is judged, by its declared keys alone."""
    parents = {key.from_column: key.to_table for key in table.foreign_keys}
    return {
        name: statistics[name].model_copy(update=NO_VALUES | found._asdict())
        for name, found in judge_table(Subject(table, statistics, parents)).items()
        if found.personal and (table.ref, name) not in overrides
    }


def screen(verdict: Verdict, statistics: ColumnStatistics) -> dict[str, Any]:
    """The fields to change, so that `statistics` shows only what the verdict allows."""
    if verdict.withholds:
        return verdict._asdict() | NO_VALUES
    extremes = [each for each in (statistics.minimum, statistics.maximum) if each is not None]
    changes: dict[str, Any] = {}
    if not (extremes or statistics.sample_values):
        return changes
    if strays := value_shapes.strays([*statistics.sample_values, *extremes]):
        changes |= {
            "minimum": None if statistics.minimum in strays else statistics.minimum,
            "maximum": None if statistics.maximum in strays else statistics.maximum,
            "sample_values": tuple(v for v in statistics.sample_values if v not in strays),
            "top_values": tuple(top for top in statistics.top_values if top.value not in strays),
            "values_complete": False,
        }
    return changes

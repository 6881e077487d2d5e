"""Copies that nothing declares, recognized by their figures.

`orders` is taken for a copy of `raw_orders` if most columns of the narrower one have a twin in the
other: as many values and nulls, the same range, the same commonest values. Any two tables of 100
rows may have an id from 1 to 100, so the less their names agree, the more their data must.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isclose

from thoth_pipeline.lineage.layers import layer_of, subject_of
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import Derivation, DerivedColumn
from thoth_pipeline.model.name_resolution import name_key
from thoth_pipeline.model.profile import ColumnProfile
from thoth_pipeline.text.words import words

FEWEST_ROWS = 3
MOST_ALIKE = 12
"""More tables than this with the same figures were made by one generator, or for many tenants."""
TOLERANCE = 0.15


@dataclass(frozen=True)
class _Measured:
    ref: TableRef
    columns: Sequence[ColumnProfile]
    """Those with a value."""

    @cached_property
    def figures(self) -> list[Hashable]:
        return list(map(_figures, self.columns))

    @property
    def age(self) -> tuple[object, ...]:
        """The likelier original sorts first."""
        return layer_of(self.ref), len(self.ref.name), len(self.columns), repr(self.ref)


def find_copies(profiles: Iterable[ColumnProfile]) -> list[Derivation]:
    columns = defaultdict(list)
    for each in profiles:
        if each.distinct_count and (each.row_count or 0) >= FEWEST_ROWS:
            columns[each.table].append(each)
    tables = sorted((_Measured(*each) for each in columns.items()), key=lambda table: table.age)
    groups: dict[Hashable, list[_Measured]] = defaultdict(list)
    for table in tables:
        groups[subject_of(table.ref)].append(table)
        groups[frozenset(table.figures)].append(table)
    copies: dict[TableRef, Derivation] = {}
    for group in (each for each in groups.values() if 1 < len(each) <= MOST_ALIKE):
        for at, table in enumerate(group):
            found = (_as_copy(table, original) for original in reversed(group[:at]))
            if table.ref not in copies and (copy := next(filter(None, found), None)):
                copies[table.ref] = copy
    return list(copies.values())


def _as_copy(copy: _Measured, original: _Measured) -> Derivation | None:
    twins = dict(_twins(copy, original))
    narrower = min(len(copy.columns), len(original.columns))
    if subject_of(copy.ref) != subject_of(original.ref):
        telling = [each for each in copy.columns if each.column in twins and _tells(each)]
        is_copy = len(twins) == narrower >= 3 and len(telling) >= 2
    else:
        if layer_of(copy.ref) != layer_of(original.ref):  # rows may be filtered, or loaded later
            twins = dict(_namesakes(copy, original, twins)) | twins
            is_copy = len(twins) >= 2 and 2 * len(twins) >= narrower
        else:  # `eu.orders` and `us.orders` may well have as many ids and the same statuses
            is_copy = len(twins) >= max(narrower - narrower // 4, 2)
    if not is_copy:
        return None
    sources = {name: ((original.ref, source),) for name, source in twins.items()}
    columns = (
        DerivedColumn(name=n, sources=s, shows=s, unchanged=True) for n, s in sources.items()
    )
    return Derivation(
        table=copy.ref,
        known_from="data",
        reads=(original.ref,),
        columns=tuple(columns),
        keeps_rows=copy.columns[0].row_count == original.columns[0].row_count,
    )


def _figures(column: ColumnProfile) -> Hashable:
    counts = column.row_count, column.null_count, column.distinct_count
    # Of values that come once, which are listed depends on the order of the rows.
    is_exact, is_whole = column.values_exactness == "exact", column.values_complete
    tops = column.top_values
    common = frozenset((t.value, t.count) for t in tops if is_whole or (is_exact and t.count > 1))
    lengths = column.min_text_length, column.max_text_length
    return counts, column.minimum, column.maximum, lengths, common


def _tells(column: ColumnProfile) -> bool:
    """Whether its figures are its own: not those of a flag, a constant or a serial number."""
    is_serial = column.minimum in ("0", "1") and column.uniqueness_ratio == 1
    return (column.distinct_count or 0) > 2 and column.minimum is not None and not is_serial


def _twins(copy: _Measured, original: _Measured) -> Iterator[tuple[str, str]]:
    """Where several columns have the same figures, only their names can pair them."""
    theirs: dict[Hashable, list[str]] = defaultdict(list)
    for column, figures in zip(original.columns, original.figures, strict=True):
        theirs[figures].append(column.column)
    for column, figures in zip(copy.columns, copy.figures, strict=True):
        names = theirs.get(figures, [])
        if same := [name for name in names if name_key(name) == name_key(column.column)]:
            yield column.column, same[0]
        elif len(names) == 1 == copy.figures.count(figures) and (column.distinct_count or 0) > 1:
            yield column.column, names[0]


def _namesakes(
    copy: _Measured, original: _Measured, twins: Mapping[str, str]
) -> Iterator[tuple[str, str]]:
    """Columns of one name and much the same figures. In `orders`, `order_id` is `id`."""
    subject = "".join(subject_of(copy.ref))

    def plain(column: ColumnProfile) -> str:
        return "".join(subject_of(TableRef(None, None, column.column))).removeprefix(subject)

    theirs = {plain(each): each for each in original.columns if each.column not in twins.values()}
    for column in copy.columns:
        if other := theirs.get(plain(column)):
            if _are_close(column, other):
                yield column.column, other.column
        elif len(renamed := [each for each in theirs.values() if _is_renamed(column, each)]) == 1:
            yield column.column, renamed[0].column


def _is_renamed(one: ColumnProfile, other: ColumnProfile) -> bool:
    """`joined` as `joined_on`. The range tells it from `amount_cents` as `amount`."""
    shared = set(words(one.column)) & set(words(other.column)) - {"id", "at", "on", "is"}
    has_same_range = (one.minimum, one.maximum) == (other.minimum, other.maximum)
    return bool(shared and one.minimum) and has_same_range and _are_close(one, other)


def _are_close(one: ColumnProfile, other: ColumnProfile) -> bool:
    if one.values_complete and other.values_complete:
        smaller, larger = sorted(({*one.sample_values}, {*other.sample_values}), key=len)
        return smaller <= larger
    return isclose(
        one.distinct_count or 0, other.distinct_count or 0, rel_tol=TOLERANCE
    ) or isclose(one.uniqueness_ratio or 0, other.uniqueness_ratio or 0, rel_tol=TOLERANCE)

"""Families: one table stored in pieces, such as `events_20240101` to `events_20241231`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple, TypeVar

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import ColumnRef
from thoth_pipeline.model.record import Record
from thoth_pipeline.model.structure import Table

T = TypeVar("T", bound=Table)

FEWEST_DATED = 3
FEWEST_NUMBERED = 8
SHARED_COLUMNS = 0.7
"""Columns come and go over the years. A member shares this much with a later one."""

_MONTH, _DAY = "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_PERIOD = re.compile(
    rf"(?<!\d)(?:1[6-9]|20)\d\d"
    rf"(?:[-_]?(?:m?{_MONTH}(?:[-_]?d?{_DAY}(?:[-_t]?[0-2]\d)?)?|q[1-4]|h[12]|w[0-5]\d))?(?!\d)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"(?<!\d)\d+$")


class Family(Record):
    ref: TableRef
    """Its name has `*` where those of the members differ."""
    first: str
    last: str
    """What stands for the `*` in the first member and in the last."""
    size: int
    head: TableRef
    """The member that stands for all in lists and joins: the last that is not empty."""

    def in_words(self) -> str:
        return f"{self.ref.name} ({self.size:,} tables, {self.first} to {self.last})"

    def day_of(self, member: TableRef) -> date | None:
        """None unless the family has a table for each day, or each hour."""
        period = _PERIOD.search(member.name)
        with suppress(ValueError):
            digits = re.sub(r"\D", "", period[0] if period else "")
            return date(int(digits[:4]), int(digits[4:6]), int(digits[6:8]))
        return None


class _Member(NamedTuple):
    piece: str
    table: Table


def find_families(tables: Iterable[Table]) -> dict[TableRef, Family]:
    """The family of each table that has one. Its members come together, first to last."""
    dated: dict[tuple[TableRef, int], list[_Member]] = defaultdict(list)
    numbered: dict[TableRef, list[_Member]] = defaultdict(list)
    for table in (each for each in tables if each.columns):
        if match := _PERIOD.search(table.name):  # days and months are two families
            dated[_starred(table, match), len(match[0])].append(_Member(match[0], table))
        elif match := _NUMBER.search(table.name):
            numbered[_starred(table, match)].append(_Member(match[0], table))
    families: dict[TableRef, Family] = {}
    for (ref, _), members in dated.items():
        if len(numbered.get(ref, ())) > len(members):  # among t1 to t5000, t2024 is no year
            numbered[ref] += members
        else:
            families.update(_family(ref, _alike(members), FEWEST_DATED))
    for ref, members in numbered.items():
        if _are_shards(ref, members):
            families.update(_family(ref, members, FEWEST_NUMBERED))
    return families


def one_of_each(tables: Sequence[T]) -> list[T]:
    """The tables as a list shows them: of a family, only its head."""
    families = find_families(tables)
    return [t for t in tables if t.ref not in families or families[t.ref].head == t.ref]


def a_few_of_each(tables: Sequence[Table]) -> list[Table]:
    """Of a family: the head, the first, the middle one, and one for each column that they lack."""
    families, by_ref = find_families(tables), {table.ref: table for table in tables}
    chosen = set()
    for family, members in members_by_family(families).items():
        few = {family.head, members[0], members[len(members) // 2]}
        seen = {column for ref in few for column in _typed_columns(by_ref[ref])}
        for ref in reversed(members):
            if not seen >= (columns := _typed_columns(by_ref[ref])):
                few.add(ref)
                seen |= columns
        chosen |= few
    return [table for table in tables if table.ref not in families or table.ref in chosen]


def shared_columns(tables: Sequence[Table]) -> Iterator[tuple[ColumnRef, ColumnRef]]:
    """Pairs by which each column of a member leads to its namesakes in all the others."""
    by_ref = {table.ref: table for table in tables}
    for members in members_by_family(find_families(tables)).values():
        first: dict[str, ColumnRef] = {}
        for own in ((ref, column.name) for ref in members for column in by_ref[ref].columns):
            other = first.setdefault(own[1].casefold(), own)
            yield from ((own, other), (other, own))


def members_by_family(families: Mapping[TableRef, Family]) -> dict[Family, list[TableRef]]:
    members = defaultdict(list)
    for ref, family in families.items():
        members[family].append(ref)
    return members


def _starred(table: Table, piece: re.Match[str]) -> TableRef:
    name = f"{table.name[: piece.start()]}*{table.name[piece.end() :]}"
    return TableRef(table.catalog, table.db, name)


def _alike(members: Sequence[_Member]) -> list[_Member]:
    """The largest group in which each member has much the same columns as a later one."""
    groups: list[tuple[set[frozenset[str]], list[_Member]]] = []
    for member in sorted(members, key=lambda each: each.piece, reverse=True):
        own = _column_names(member.table)
        for layouts, group in groups:
            if own in layouts or any(_mostly_shared(own, each) for each in layouts):
                layouts.add(own)
                group.append(member)
                break
        else:
            groups.append(({own}, [member]))
    return max((group for _, group in groups), key=len)


def _mostly_shared(one: frozenset[str], other: frozenset[str]) -> bool:
    return len(one & other) >= SHARED_COLUMNS * max(len(one), len(other))


def _are_shards(ref: TableRef, members: Sequence[_Member]) -> bool:
    """`orders_00` to `orders_63`. A number says less than a date, so all else must be equal."""
    padded = any(len(each.piece) > 1 and each.piece.startswith("0") for each in members)
    if not (padded and ref.name.endswith("_*")):
        return False
    refs = {each.table.ref for each in members}
    related = any(key.parent in refs for each in members for key in each.table.foreign_keys)
    layouts = {_column_names(each.table) for each in members}
    return not related and len(layouts) == 1


def _family(
    ref: TableRef, members: Sequence[_Member], fewest: int
) -> Iterator[tuple[TableRef, Family]]:
    if len(members) < fewest:
        return
    ordered = sorted(members, key=lambda each: (len(each.piece), each.piece))
    usable = [t for _, t in ordered if t.estimated_rows != 0 and not t.error]
    head = usable[-1] if usable else ordered[-1].table
    first, last = ordered[0].piece, ordered[-1].piece
    family = Family(ref=ref, first=first, last=last, size=len(ordered), head=head.ref)
    yield from ((table.ref, family) for _, table in ordered)


def _column_names(table: Table) -> frozenset[str]:
    return frozenset(column.name.casefold() for column in table.columns)


def _typed_columns(table: Table) -> set[tuple[str, str]]:
    return {(column.name, column.dimension_type) for column in table.columns}

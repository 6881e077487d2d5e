"""What a reviewer can pick for a part of a query, given the few letters that they have typed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, product

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.semantic_layer import read_layer
from thoth_pipeline.measures.builder.changes import days_of, field_of, in_words, sort_keys
from thoth_pipeline.measures.builder.parts import Change, Part, Parts
from thoth_pipeline.measures.query import GRAINS
from thoth_pipeline.measures.wording import spaced
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.habits import habits_of, is_dated
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.text.word_lists import CODES, IDENTIFIERS, word_set
from thoth_pipeline.text.words import fold, words

MAX_OFFERS = 30
MAX_TABLES = 40
MAX_PRODUCTS = 12
MAX_NAMES = 2
EXAMPLES = 3

_QUANTITY = re.compile(r"quantit|qty|qta|menge|anzahl|cantidad|pezzi|hours")
_PRICE = re.compile(r"price|cost|prezzo|preis|precio|prix|rate$")
_WHOLE_LINE = re.compile(r"extended|total")
_DISCOUNT = re.compile(r"discount|sconto|rabatt|descuento|remise")
_NAMING = word_set("name title label nome cognome titolo")
_OF_A_NAME = word_set("first last full company")
_FILLERS = word_set("of the by per each for in")
_AGGREGATES = {
    "sum": ("Total", "sum"),
    "avg": ("Average", "mean avg"),
    "max": ("Highest", "maximum largest"),
    "min": ("Lowest", "minimum smallest"),
}


@dataclass(frozen=True)
class Offer:
    label: str
    source: str
    """The table that it comes from."""
    change: Change
    hint: str = ""
    """Its description, or some of its values."""
    also: str = ""
    """More words that find it."""
    rank: int = 0
    """0 for what most questions want, and more for what few do."""

    @property
    def is_whole(self) -> bool:
        """A filter's column still needs its comparison, and a period's its days."""
        change = self.change
        is_given = change.how or change.value or not self.source
        return change.part not in ("filters", "period") or bool(is_given)


def offers(
    project: Project, connection: str, parts: Parts, near: Sequence[str], part: Part, typed: str
) -> list[Offer]:
    """Best first. `near` names the tables that the answer reads, or probably will."""
    if part == "period" and (span := _span(typed)):
        return [
            replace(o, label=f"{o.label}: {typed.strip()}", change=o.change.model_copy(update=span))
            for o in offers(project, connection, parts, near, part, "")
        ]
    wanted = [each for each in words(typed) if each not in _FILLERS]
    scored = []
    for place, offer in enumerate(_Offers(project, connection, parts, near, typed).of(part)):
        own = words(f"{offer.label} {offer.source}")
        missed = [each for each in wanted if not _starts(each, own)]
        around = fold(f"{offer.label} {offer.also} {offer.hint}") if missed else ""
        if all(each.removesuffix("s") in around for each in missed):
            spare = sum(not any(w.startswith(each) for each in wanted) for w in words(offer.label))
            scored.append(((len(missed), offer.rank + (spare if wanted else 0), place), offer))
    found = [offer for _, offer in sorted(scored, key=lambda each: each[0])[:MAX_OFFERS]]
    if part in ("measures", "dimensions", "filters") and re.search(r"\w\.\S|\w\(", typed):
        found.append(Offer(typed.strip(), "", Change(part=part, field=typed), "As a formula"))
    return found


def _span(typed: str) -> dict[str, str] | None:
    """If it is a period, such as `2023` or `March 2023 to 2024`, and no column's name."""
    value, _, until = typed.partition(" to ")
    with suppress(Refused):
        days_of(value), days_of(until or value)
        return {"value": value, "until": until}
    return None


def _starts(typed: str, own: list[str]) -> bool:
    stems = typed, typed.removesuffix("s"), typed.removesuffix("ies")
    return any(word.startswith(stems if len(typed) > 3 else typed) for word in own)


class _Offers:
    def __init__(
        self, project: Project, connection: str, parts: Parts, near: Sequence[str], typed: str
    ) -> None:
        self._catalog = open_catalog(project, connection)
        self._sources = read_layer(project, connection).by_name.values()
        self._dialect = self._catalog.dialect
        self._parts, self._near, self._typed = parts, near, typed.strip()

    def of(self, part: Part) -> Iterator[Offer]:
        match part:
            case "measures":
                yield from self._defined("measures")
                for table in self._tables:
                    yield from self._measures(table)
            case "dimensions":
                yield from self._dimensions()
            case "filters":
                yield from self._defined("segments")
                yield from self._values()
                yield from self._columns("filters")
                for each in self._parts.expressions if self._parts.dimensions else ():
                    change = Change(part="filters", field=each)
                    yield Offer(in_words(each, self._dialect), "each row of the answer", change)
            case "period":
                yield from self._columns("period")
            case "order_by":
                ways = {"desc": "highest", "asc": "lowest"}
                for key, way in product(sort_keys(self._parts), ways):
                    label = f"{in_words(key, self._dialect)}, {ways[way]} first"
                    yield Offer(label, "", Change(part=part, field=key, how=way))

    @cached_property
    def _tables(self) -> list[TableDetails]:
        """Those nearby, then outwards along the joins, with those that the typed words find."""
        catalog = self._catalog
        named = (catalog.find_table(split_name(name)) for name in self._near)
        refs = [table.ref for table in named if table]
        refs = refs or [each.table for each in catalog.tables_by_joins(0, MAX_TABLES // 4)]
        for ref in islice(refs, MAX_TABLES):  # it grows as it is read
            ends = (end for join in catalog.details(ref).joins for end in (join.parent, join.child))
            refs += [end for end in dict.fromkeys(ends) if end not in refs]
        found = (
            [hit.table for hit in catalog.search(self._typed, MAX_TABLES)] if self._typed else []
        )
        return list(map(catalog.details, dict.fromkeys([*refs[:MAX_TABLES], *found])))

    def _distance(self, table: TableDetails) -> int:
        return 0 if table.display in self._near else 1

    def _field(self, table: TableDetails, *path: str) -> str:
        return ".".join([field_of(table.display, self._dialect), *map(self._dialect.quote, path)])

    def _defined(self, part: Part) -> Iterator[Offer]:
        for source in self._sources:
            for each in getattr(source, part):
                change = Change(part=part, field=f"{source.name}.{each.name}")
                hint = each.description or "Defined by your team"
                yield Offer(_spoken(each.name).capitalize(), source.name, change, hint, rank=-2)

    def _measures(self, table: TableDetails) -> Iterator[Offer]:
        def offer(label: str, sql: str, hint: str | None, also: str, rank: int) -> Offer:
            change, rank = Change(part="measures", field=sql), rank + self._distance(table)
            return Offer(label, table.display, change, hint or "", also, rank)

        label = f"Number of {_spoken(table.ref.name)} rows"
        yield offer(label, f"count({self._field(table)}.*)", table.description, "count how many", 0)
        amounts = [
            c for c in table.columns if c.dimension_type == "number" and not _is_key(table, c)
        ]
        for label, sql in islice(self._products(table, amounts), MAX_PRODUCTS):
            yield offer(f"Total {label}", f"sum({sql})", "", "sum times revenue sales value", 0)
        levels = {  # two days' stock does not add up
            name: habit.column.name
            for habit in habits_of(table)
            if habit.kind == "snapshot" and habit.status != "dismissed" and is_dated(habit.column)
            for name in habit.related
        }
        for (rank, (function, (label, also))), column in product(
            enumerate(_AGGREGATES.items()), amounts
        ):
            sql = f"{function}({self._field(table, column.name)})"
            said = f"{label} {_spoken(column.name)}"
            if function == "sum" and (day := levels.get(column.name)):
                sql, said = f"closing({sql}, {self._field(table, day)})", f"{said} on the last day"
            yield offer(said, sql, column.description, also, rank)
        for column in table.columns:
            label = f"Number of different {_spoken(column.name)}"
            sql = f"count(distinct {self._field(table, column.name)})"
            yield offer(label, sql, column.description, "count distinct unique", 2)

    def _products(
        self, table: TableDetails, amounts: list[ColumnDetails]
    ) -> Iterator[tuple[str, str]]:
        """What an order's line is worth is seldom stored: price times quantity, less a discount."""
        prices, quantities, discounts = (
            [each for each in amounts if pattern.search(fold(each.name))]
            for pattern in (_PRICE, _QUANTITY, _DISCOUNT)
        )
        shares = [each for each in discounts if re.fullmatch(r"0(\.\d+)?|1", each.maximum or "")]
        for price in (each for each in prices if each not in discounts):
            is_per_unit = quantities and not _WHOLE_LINE.search(fold(price.name))
            for factors in [(price, each) for each in quantities] if is_per_unit else [(price,)]:
                label = " times ".join(_spoken(each.name) for each in factors)
                sql = " * ".join(self._field(table, each.name) for each in factors)
                if factors[1:]:
                    yield label, sql
                for share in shares:
                    less = f"{sql} * (1 - {self._field(table, share.name)})"
                    yield f"{label}, less {_spoken(share.name)}", less

    def _dimensions(self) -> Iterator[Offer]:
        for table in self._tables:
            names = [c.name for c in table.columns if _names_a_row(table, c)]
            names = sorted(names, key=lambda name: "tit" in fold(name))[:MAX_NAMES]  # Mr, or a job
            if names and table.keys:  # with its key, so that two Ann Smiths stay two
                fields = (self._field(table, name) for name in (*names, *table.keys[0]))
                change = Change(part="dimensions", field="\n".join(dict.fromkeys(fields)))
                label, hint = _spoken(table.ref.name), f"By {' and '.join(map(_spoken, names))}"
                yield Offer(
                    label.capitalize(), table.display, change, hint, "", self._distance(table)
                )
        for table, column, field, label in self._every_column():
            rank = self._distance(table) + _rank(table, column)
            for grain in GRAINS[::-1] if column.dimension_type == "time" else ("",):
                change = Change(part="dimensions", field=field, how=grain)
                said = f"{grain} of {label}" if grain else label
                later = 2 * (grain in ("week", "day"))
                yield Offer(
                    said.capitalize(), table.display, change, _hint(column), "", rank + later
                )

    def _columns(self, part: Part) -> Iterator[Offer]:
        for table, column, field, label in self._every_column():
            if part == "filters" or column.dimension_type == "time":
                rank = self._distance(table) + 2 * _is_key(table, column)
                if part == "period" and (now := self._parts.period) and now.field == field:
                    rank = -1  # another year of the same date is the likeliest change
                change = Change(part=part, field=field)
                yield Offer(label.capitalize(), table.display, change, _hint(column), "", rank)

    def _every_column(self) -> Iterator[tuple[TableDetails, ColumnDetails, str, str]]:
        """Also of a table's own parent row, such as the name of an employee's manager."""
        for table in self._tables:
            own = (j.child_columns for j in table.joins if j.child == j.parent)
            for role in ((), *(each for each in own if len(each) == 1)):
                for column in table.columns:
                    label = " of ".join(map(_spoken, (column.name, *role)))
                    yield table, column, self._field(table, *role, column.name), label

    def _values(self) -> Iterator[Offer]:
        """Typing `braz` offers `Country is Brazil`."""
        typed, catalog = fold(self._typed), self._catalog
        found = [
            (table, column.name, value)
            for table in (self._tables if len(typed) > 1 else ())
            for column in table.columns
            if column.dimension_type == "string"
            for value in column.sample_values
            if typed in fold(value)
        ]
        hits = catalog.find_value(self._typed, MAX_OFFERS) if typed else ()
        found += [(catalog.details(hit.table), hit.column or "", hit.value) for hit in hits]
        for table, column, value in {(t.ref, c, v): (t, c, v) for t, c, v in found}.values():
            change = Change(part="filters", field=self._field(table, column), how="=", value=value)
            label = f"{_spoken(column).capitalize()} is {value}"
            yield Offer(label, table.display, change, rank=self._distance(table))


def _spoken(name: str) -> str:
    """`UnitPrice` as `unit price`, and `o_orderdate` as `orderdate`."""
    return spaced(re.sub(r"^[a-z]_(?=\w{3})", "", name))


def _is_key(table: TableDetails, column: ColumnDetails) -> bool:
    joins = (join for join in table.joins if join.child == table.ref)
    refers = any(column.name in join.child_columns for join in joins)
    named = (IDENTIFIERS | CODES).intersection(words(column.name)[-1:])
    return column.primary_key or refers or bool(named)


def _names_a_row(table: TableDetails, column: ColumnDetails) -> bool:
    """`name`, `last_name` or a product's `product_name`, but not an order's `ship_name`."""
    *kind, last = words(_spoken(column.name)) or [""]
    own = fold(table.ref.name)
    return last in _NAMING and all(each in _OF_A_NAME or each[:-1] in own for each in kind)


def _rank(table: TableDetails, column: ColumnDetails) -> int:
    """Names, dates and categories make better groups than keys and amounts."""
    if _is_key(table, column) or column.dimension_type == "number" or column.free_text:
        return 3
    is_category = column.dimension_type == "time" or (column.uniqueness_ratio or 1) < 0.5
    return 0 if is_category or _NAMING.intersection(words(column.name)) else 1


def _hint(column: ColumnDetails) -> str:
    if column.dimension_type in ("time", "number") and column.minimum and column.maximum:
        return column.description or f"{column.minimum[:10]} to {column.maximum[:10]}"
    return column.description or ", ".join(each[:30] for each in column.sample_values[:EXAMPLES])

"""The tables that a draft may read, and what their columns are good for."""

import re
from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property

import sqlglot

from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.linking.indexes.index import TRAITS, Index
from thoth_pipeline.measures.links import Link, Links
from thoth_pipeline.measures.relations import Node, Relation
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.habits import is_dated
from thoth_pipeline.text.habit_words import FALSE, TRUE
from thoth_pipeline.text.words import words

_FRACTIONAL = re.compile(r"real|float|double|money|, ?[1-9]", re.IGNORECASE)
_PLAIN = re.compile("[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True, eq=False)
class Column:
    table: "Table"
    number: int
    """In the index."""
    details: ColumnDetails

    @property
    def sql(self) -> str:
        return f"{self.table.sql}.{self.table.tables.quoted(self.details.name)}"

    @cached_property
    def words(self) -> list[str]:
        index = self.table.tables.index
        return [index.words[word] for word in index.column_words[self.number]]

    def has_trait(self, name: str) -> bool:
        return bool(self.table.tables.index.traits[self.number, TRAITS.index(name)])

    def has_word(self, listed: str) -> bool:
        """Of a list in language.yaml."""
        return bool(self.table.tables.index.has_word(listed)[self.number])

    @property
    def link(self) -> Link | None:
        """The join that it is the only key of."""
        own = (self.details.name,)
        return next((k for k in self.table.parents if tuple(c for c, _ in k.pairs) == own), None)

    @property
    def is_figure(self) -> bool:
        is_number = self.table.tables.index.is_figure[self.number]
        is_key = self.link or self.has_trait("key")
        return bool(is_number) and not (is_key or self.is_year or self.is_flag)

    @property
    def is_flag(self) -> bool:
        details = self.details
        values = {value.casefold() for value in details.sample_values}
        is_either = bool(values) and values <= TRUE | FALSE and (details.distinct_count or 0) <= 2
        is_amount = any(map(self.has_word, ("quantities", "discounts", "amounts", "prices")))
        is_amount |= bool(_FRACTIONAL.search(details.native_type))
        return details.dimension_type == "boolean" or (is_either and not (is_amount or self.link))

    @property
    def is_counted(self) -> bool:
        """ "How many seats" adds up `seats`, where "how many prices" counts the different ones."""
        is_many = self.has_word("quantities") or not WORDS["tallies"].isdisjoint(self.words)
        return self.is_figure and (is_many or any(word.endswith(("s", "i")) for word in self.words))

    @property
    def is_year(self) -> bool:
        is_named = not {"year", "yr", "anno"}.isdisjoint(self.words)
        ends = self.details.minimum, self.details.maximum
        return is_named and all(end and len(end) == 4 and end.isdigit() for end in ends)

    @property
    def is_date(self) -> bool:
        return is_dated(self.details)


class Table:
    def __init__(self, tables: "Tables", relation: Relation) -> None:
        self.tables, self.relation, self.node = tables, relation, relation.node
        self.sql = ".".join(map(tables.quoted, split_name(relation.name)))
        self.words = words(split_name(relation.name)[-1])
        self.parents = tables.links.parents.get(self.node, [])
        self.number = tables.number_of(self.node)
        self.is_sale = self.number is not None and bool(tables.index.sale_tables[self.number])

    @cached_property
    def columns(self) -> list[Column]:
        if self.number is None or not self.relation.table:
            return []
        numbers = self.tables.index.table_columns[self.number].tolist()
        pairs = zip(numbers, self.relation.table.columns, strict=True)
        return [Column(self, number, details) for number, details in pairs]

    def column(self, name: str) -> Column | None:
        return next((each for each in self.columns if each.details.name == name), None)

    @cached_property
    def key(self) -> list[Column]:
        details = self.relation.table
        referred = (link.pairs for link in self.tables.links.children.get(self.node, ()))
        keys = [[far for _, far in pairs] for pairs in referred]
        known = [details.primary_key, *keys, *details.keys] if details else []
        return [each for name in next(filter(None, known), ()) if (each := self.column(name))]

    @cached_property
    def labels(self) -> list[Column]:
        """What people call a row: a name, or a first and a last name."""
        named = [each for each in self.columns if each.has_trait("label") and not each.link]
        named.sort(key=lambda each: not WORDS["not_labels"].isdisjoint(each.words))
        parts = [each for each in named if each.has_word("name_parts")]
        whole = [each for each in named if each not in parts and "title" not in each.words]
        if len(parts) > 1 and not (whole and whole[0].number < parts[0].number):
            return parts[:2]
        return named[:1]

    @property
    def is_bridge(self) -> bool:
        """It is there only to pair the rows of two others."""
        return len(self.parents) == 2 and len(self.columns) < 5

    def is_called(self, listed: str) -> bool:
        return not WORDS[listed].isdisjoint(self.words)


class Tables:
    """Each is read once, when it is first needed."""

    def __init__(self, index: Index, links: Links, advised: Set[int], avoided: Set[int]) -> None:
        self.advised, self.avoided = advised, avoided
        """The columns that wiki pages on the question's terms name, and warn against."""
        self._keywords = sqlglot.Dialect.get_or_raise(
            links.relations.dialect.sqlglot_name
        ).tokenizer_class.KEYWORDS
        self.index, self.links, self.dialect = index, links, links.relations.dialect
        self._known: dict[Node, Table] = {}

    def at(self, node: Node) -> Table:
        if node not in self._known:
            self._known[node] = Table(self, self.links.relations.at(node))
        return self._known[node]

    def numbered(self, number: int) -> Table:
        return self.at(self.links.relations.catalog.ref_at(int(self.index.catalog_numbers[number])))

    def column(self, number: int) -> Column:
        table = int(self.index.column_tables[number])
        return self.numbered(table).columns[number - int(self.index.table_columns.bounds[table])]

    def quoted(self, name: str) -> str:
        is_plain = _PLAIN.fullmatch(name) and name.upper() not in self._keywords
        return name if is_plain else self.dialect.quote(name)

    def number_of(self, node: Node) -> int | None:
        return (
            None
            if isinstance(node, str)
            else self.index.table_numbers.get(node.display(self.dialect))
        )

    def may_have_amounts(self, node: Node) -> bool:
        """The index knows, without the table being read."""
        number = self.number_of(node)
        if number is None:
            return False
        columns = self.index.table_columns[number]
        is_listed = (self.index.takings[columns] + self.index.has_word("quantities")[columns]).any()
        return bool(is_listed) or not self.advised.isdisjoint(columns)

    def numbers(self, displays: Iterable[str]) -> tuple[int, ...]:
        """Of columns."""
        found = map(self.links.relations.catalog.column, displays)
        columns = (self.at(table.ref).column(column.name) for table, column in found)
        return tuple(each.number for each in columns if each)

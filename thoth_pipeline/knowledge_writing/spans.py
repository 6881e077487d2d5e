"""Which code spans name a table or a column, and whether it exists.

People put values, file names and commands in backticks too. A span is taken for a name when
it is dotted (`orders.total`), has an underscore, is called a table or a column by the prose beside
it, or is compared with a text or aggregated in an expression. A plain word such as `paid` is
not, unless an earlier scan had a table or a column of that name.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlglot import exp

from thoth_pipeline.knowledge_store.mentions import NAME, NAME_PART, QUERY, Span
from thoth_pipeline.knowledge_writing.known_names import Vocabulary
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.sql.syntax.fragments import own_columns, parse_expression, statements
from thoth_pipeline.sql.syntax.functions import Builtins, builtins, function_name

_DOTTED = re.compile(rf"(?<![\w./@:'-]){NAME_PART}(?:\.{NAME_PART}){{1,7}}(?![\w/@(-])")
_CLAUSE = re.compile(r"\A(?:where|and|or|on|having)\s+", re.I)
_NOT_SQL = re.compile(r"://|\{\{|\A[^\s(/\\@:-]*[/\\@:-]\S*\Z")
_FILE_ENDINGS = frozenset(
    {"csv", "tsv", "xls", "xlsx", "ods", "parquet", "json", "jsonl", "xml", "yaml", "yml", "toml"}
    | {"md", "txt", "pdf", "doc", "docx", "pptx", "html", "png", "jpg", "svg", "zip", "gz", "log"}
    | {"sql", "py", "ipynb", "js", "ts", "sh", "lkml", "pbix", "twb", "sqlite", "duckdb", "db"}
    | {"ini", "cfg", "conf", "env", "lock"}
)
_HOST_ENDINGS = frozenset(
    {"com", "org", "net", "io", "dev", "app", "ai", "co", "so", "eu", "it", "de", "fr", "uk"}
    | {"edu", "gov", "cloud", "local", "internal", "example"}
)


@dataclass(frozen=True)
class _Mention:
    parts: tuple[str, ...]
    certain: bool = False
    """It can only be meant as a table or a column."""


class SpanChecker:
    """For one page and one connection."""

    def __init__(self, names: Vocabulary, spans: Sequence[Span], keys: Collection[str]) -> None:
        self._names, self._page_keys = names, keys
        self._catalog = names.catalog
        self._builtins = builtins(names.catalog.dialect)
        named = (names.table_in(m.parts) for span in spans for m in self._mentions(span))
        self.tables: list[TableDetails] = list({t.ref: t for t in named if t}.values())
        """Those that the page names. A bare column is looked for in these first."""

    def findings(self, span: Span) -> list[Finding]:
        if span.block or QUERY.match(span.text):
            with suppress(Refused):
                texts = list(statements(span.text, self._catalog.dialect))
                return [finding for text in texts for finding in self._query_findings(text)]
        return self._name_findings(span)

    def recognizes(self, span: Span) -> bool:
        """Whether the span names something in this connection, rather than being a plain word."""
        named = (mention.parts for mention in self._mentions(span))
        known = (self._names.table_in(parts) or self._names.knows(parts[-1]) for parts in named)
        return any(known) or bool(check_sql(span.text, self._catalog).lineage.tables)

    def _query_findings(self, sql: str) -> list[Finding]:
        found = check_sql(sql, self._catalog, self._names.allowed_functions).findings
        if any(finding.code == "not_read_only" for finding in found):
            return self._name_findings(Span(sql, block=True))
        return [_about_names(finding) for finding in found]

    def _name_findings(self, span: Span) -> list[Finding]:
        findings = []
        for mention in self._mentions(span):
            try:
                self._require(mention)
            except UnknownName as error:
                findings.append(Finding("unknown_name", "error", str(error)))
        return findings

    def _mentions(self, span: Span) -> list[_Mention]:
        return list(dict.fromkeys(self._each_mention(span)))

    def _each_mention(self, span: Span) -> Iterator[_Mention]:
        text = span.text
        if NAME.fullmatch(text):
            yield _Mention(tuple(split_name(text)), span.called_a_name)
        elif span.block or not _NOT_SQL.search(text):
            try:
                tree = parse_expression(_CLAUSE.sub("", text), self._catalog.dialect)
            except Refused:
                # A fragment, a template or a command: only a known table's column is safe to judge.
                dotted = map(split_name, _DOTTED.findall(text))
                yield from (
                    _Mention(tuple(parts)) for parts in dotted if self._names.table_in(parts)
                )
            else:
                for column in own_columns(tree):
                    certain = _is_data(column, self._builtins)
                    yield _Mention(tuple(part.name for part in column.parts), certain)

    def _require(self, mention: _Mention) -> None:
        *qualifier, last = mention.parts
        aliased = len(qualifier) == 1 and len(qualifier[0]) <= 2  # as in `o.total`
        if last == "*":
            if qualifier and not aliased:
                self._names.require(qualifier)
        elif not qualifier:
            self._require_word(last, mention.certain)
        elif self._names.table_in(qualifier):
            if last.casefold() not in _FILE_ENDINGS:
                self._names.require(mention.parts)
        elif last.casefold() in _FILE_ENDINGS | _HOST_ENDINGS and not mention.certain:
            return
        elif aliased:
            self._require_word(last, mention.certain)
        else:
            self._names.require(mention.parts)

    def _require_word(self, word: str, certain: bool) -> None:
        if any(table.find_column(word) for table in self.tables) or self._names.table_in([word]):
            return
        if not certain and self._catalog.find_value(word, 1):
            return
        lost_from = self._names.lost_from(word)
        for table in self.tables:
            if table.ref in lost_from:
                raise UnknownName("column", table.ref.display(self._catalog.dialect, word))
        meant = certain or lost_from or self._looks_like_a_name(word)
        if meant and not self._names.knows(word):
            raise UnknownName("table or column", word, self._names.similar(word))

    def _looks_like_a_name(self, word: str) -> bool:
        folded = word.casefold()
        if (
            "_" not in word.strip("_")
            or folded in self._page_keys
            or self._builtins.only_reads(folded)
        ):
            return False
        # In capitals it is a constant or a variable, unless the warehouse spells names that way.
        return not word.isupper() or any(table.name.isupper() for table in self.tables)


def _is_data(column: exp.Column, functions: Builtins) -> bool:
    """Whether it is aggregated or compared with a text: `colour = 'red'`, not `debug = true`."""
    if isinstance(column.this, exp.Identifier) and column.this.quoted:
        return False  # people write values in double quotes
    parent = column.parent
    if isinstance(parent, exp.Predicate):
        return any(side.is_string for side in parent.iter_expressions())
    return isinstance(parent, exp.Func) and functions.is_aggregate(function_name(parent))


def _about_names(finding: Finding) -> Finding:
    """A page may show a wrong query on purpose, so only an unknown name refuses it."""
    named = finding.code in ("unknown_table", "unknown_column")
    return Finding(finding.code, "error" if named else "warning", finding.message)

"""Whole statements from a session's CTEs. Text is joined, never regenerated, so that what runs
is what the reviewer read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import sqlglot
from sqlglot import TokenType, exp

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.sessions.drafts import cte_file
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.guard import NotReadOnly, ReadOnlyQuery, check_read_only

GRAIN = re.compile(r"^[ \t]*--[ \t]*grain[ \t]*:(.*)\n?", re.IGNORECASE | re.MULTILINE)

_parse = lru_cache(4)(check_read_only)  # one gate reads the same SQL a dozen times


@dataclass(frozen=True)
class Cte:
    name: str
    body: str
    query: ReadOnlyQuery

    @cached_property
    def reads(self) -> set[str]:
        return bare_names(self.query)

    @property
    def grain(self) -> list[str]:
        """The columns of its `-- grain: a, b` line."""
        stated = GRAIN.search(self.body)
        names = (name.strip(' \t"`[]') for name in (stated[1] if stated else "").split(","))
        return list(filter(None, names))


def bare_names(query: ReadOnlyQuery) -> set[str]:
    """The tables that it names without a schema. A CTE of the same name would replace them."""
    return {parts[0].casefold() for parts in query.tables if len(parts) == 1}


class Composer:
    """Puts queries on top of the CTEs of a session's plan."""

    def __init__(self, session: Session, state: State) -> None:
        self.catalog = session.catalog()
        self.dialect: Dialect = self.catalog.dialect
        self.connection = session.project.connection(session.connection)
        self.allowed_functions = self.connection.settings.probe.allowed_functions
        self._drafts = state.drafts
        self._parsed: dict[str, Cte] = {}

    def parse(self, sql: str) -> ReadOnlyQuery:
        """Callers share the tree, so copy it before changing it."""
        query = _parse(sql, self.dialect, self.allowed_functions)
        if isinstance(query.tree, exp.Describe | exp.Show):  # which a probe may be
            raise NotReadOnly("A CTE or an answer must be a query.")
        return query

    def cte(self, name: str) -> Cte:
        if name not in self._parsed:
            body = self._drafts.cte(name)
            if not body:
                raise Refused(f"{cte_file(name)} is not written yet. Use `tht cte write`.")
            try:
                self._parsed[name] = Cte(name, body, self.parse(body))
            except NotReadOnly as error:
                raise Refused(f"{error} (in {cte_file(name)})") from None
        return self._parsed[name]

    def needed(self, names: Iterable[str], plan: Sequence[str] | None = None) -> list[Cte]:
        """The CTEs with those names and all that they read, in the plan's order."""
        wanted, found = {name.casefold() for name in names}, []
        for name in reversed(self._drafts.plan if plan is None else plan):
            if name.casefold() in wanted:
                found.append(self.cte(name))
                wanted |= found[-1].reads
        return found[::-1]

    def before(self, name: str) -> list[str]:
        return self._drafts.plan[: self._drafts.plan.index(name)]

    def on_cte(self, name: str, select: str) -> str:
        """A whole statement: `select`, after the CTE `name` and the CTEs that this reads."""
        return self.prefixed(self.needed([name]), select)

    def statement(self, sql: str) -> str:
        """`sql`, with the plan's CTEs that it reads but does not define."""
        query = self.parse(sql)
        missing = self.needed(bare_names(query))
        defined = {cte.alias.casefold() for cte in outer_ctes(query.tree)}
        if twice := [cte.name for cte in missing if cte.name.casefold() in defined]:
            # Unless it is only a CTE that is named after the table that it reads.
            if len(twice) < len(missing):
                raise Refused(
                    f"The SQL repeats the CTE {twice[0]} but leaves out one that builds on it. "
                    "Repeat all of the CTEs that it reads, or none."
                )
            return sql
        return self.prefixed(missing, _nestable(sql, query))

    def prefixed(self, ctes: Sequence[Cte], sql: str) -> str:
        if not ctes:
            return sql
        listed = ",\n".join(f"{cte.name} AS (\n{_nestable(cte.body, cte.query)}\n)" for cte in ctes)
        recursive = self.dialect.recursive_keyword != "unknown" and any(
            map(self._is_recursive, ctes)
        )
        first, second, *_ = (
            sqlglot.Dialect.get_or_raise(self.dialect.sqlglot_name).tokenize(sql) * 2
        )
        if first.token_type != TokenType.WITH:
            return f"WITH {'RECURSIVE ' * recursive}{listed}\n{sql}"
        own_recursion = second.token_type == TokenType.RECURSIVE
        comments, rest = sql[: first.start], sql[(second if own_recursion else first).end + 1 :]
        opening = "WITH RECURSIVE" if recursive or own_recursion else "WITH"
        return f"{comments}{opening} {listed},\n{rest.lstrip()}"

    def _is_recursive(self, cte: Cte) -> bool:
        return cte.name.casefold() in cte.reads and not self.catalog.find_table([cte.name])


def _nestable(sql: str, query: ReadOnlyQuery) -> str:
    """The text to put in brackets. If it has a semicolon, the guard's version, which drops it."""
    return query.sql if ";" in sql else sql


def outer_ctes(tree: exp.Expr) -> list[exp.CTE]:
    return list(tree.ctes) if isinstance(tree, exp.Query) else []

"""`tht sql check` within a session: the general findings, and the reviewer's curation enforced."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.joins import Join
from thoth_pipeline.privacy.masking.rules import VIEWS
from thoth_pipeline.probe.views import view_query
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.queries.grounded import unused_values
from thoth_pipeline.review.queries.statements import Composer, Cte, outer_ctes
from thoth_pipeline.review.refusals import is_among
from thoth_pipeline.review.sessions.consistency import check_consistency, session_joins
from thoth_pipeline.review.sessions.drafts import FINAL_SQL
from thoth_pipeline.review.sessions.kinds import GroundedValue
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.check import SqlCheck, check_sql
from thoth_pipeline.sql.findings import Finding, worst_first
from thoth_pipeline.sql.guard import NotReadOnly
from thoth_pipeline.sql.lineage import trace
from thoth_pipeline.warehouse.registry import open_warehouse


def check_session_sql(session: Session, sql: str) -> SqlCheck:
    """Any query, held to the curation as a final one would be. It may read the plan's CTEs."""
    state = session.state()
    composer = Composer(session, state)
    try:
        composer.parse(sql)
    except NotReadOnly:
        return check_sql(sql, composer.catalog, composer.allowed_functions)  # as a finding
    return _check_as_answer(composer, state, sql)


def check_final_sql(session: Session, state: State) -> SqlCheck:
    sql = state.drafts.final_sql
    if not sql:
        raise Refused(f"{FINAL_SQL} is not written yet. Use `tht session set-sql`.")
    composer = Composer(session, state)
    check = _check_as_answer(composer, state, sql)
    found = list(_built_on_plan(composer, state, sql))
    closing_of_f5 = state.history.closing("F5")
    if closing_of_f5 and not closing_of_f5.binds:  # written by hand, so its check is still owed
        found += check_consistency(composer.catalog, state)
    return _with(check, found)


def check_cte(session: Session, state: State, name: str) -> SqlCheck:
    """Unlike the final SQL, a CTE may output columns that nobody promoted."""
    composer = Composer(session, state)
    check = _check(composer, state, composer.on_cte(name, f"SELECT * FROM {name}"))
    earlier = composer.before(name)
    findings = without_accepted(check.findings, state, name)
    written = [composer.cte(each) for each in earlier if state.drafts.cte(each)]
    return _with(replace(check, findings=findings), _shadowing(name, written))


def without_accepted(findings: Iterable[Finding], state: State, name: str) -> tuple[Finding, ...]:
    """A warning that was accepted with an earlier CTE is not raised again."""
    plan = state.drafts.plan
    approvals = (state.cte_approvals.get(each) for each in plan[: plan.index(name)])
    accepted = {warning for each in approvals if each for warning in each.warnings or ()}
    return tuple(each for each in findings if not is_among(each, accepted))


class _SessionSchema:
    """The catalog, with the joins that the reviewer recorded in this session."""

    def __init__(self, catalog: Catalog, state: State) -> None:
        self.dialect = catalog.dialect
        self.closest_tables = catalog.closest_tables
        self._catalog = catalog
        self.joins = [
            Join(
                child=child.table.ref,
                child_columns=tuple(a.column.name for a, _ in pairs if a.column),
                parent=parent.table.ref,
                parent_columns=tuple(b.column.name for _, b in pairs if b.column),
                origin="manual",
                cardinality="many_to_many",  # that it is a join says nothing about keys
            )
            for pairs in session_joins(catalog, state)
            for child, parent in pairs[:1]
            if all(a.column and b.column for a, b in pairs)
        ]

    def find_table(self, parts: Sequence[str]) -> TableDetails | None:
        table = self._catalog.find_table(parts)
        added = tuple(j for j in self.joins if table and table.ref in (j.child, j.parent))
        return table.model_copy(update={"joins": table.joins + added}) if table and added else table


_checks = Cache[SqlCheck](size=4, holds_values=True)


def check_statement(composer: Composer, state: State, statement: str) -> SqlCheck:
    """Without the curation. It is kept, because each step towards a signature asks for it again."""
    schema, allowed = _SessionSchema(composer.catalog, state), composer.allowed_functions
    inputs = composer.catalog, schema.joins, allowed
    return _checks.get(statement, inputs, lambda _: check_sql(statement, schema, allowed))


def _check(composer: Composer, state: State, statement: str) -> SqlCheck:
    check = check_statement(composer, state, statement)
    excluded = state.curation.excluded_tables
    found = list(_reads_of(excluded, check.lineage.tables, composer)) if excluded else []
    for name in (ref.display(composer.dialect) for ref in check.lineage.tables):
        names = composer.catalog.entries_for(name)  # a family is promoted by its head
        if state.curation.tables and names.isdisjoint((*state.curation.tables, *excluded)):
            message = f"The SQL reads {name}, which the reviewer never promoted."
            found.append(Finding("unpromoted_table", "warning", message))
    return _with(check, found)


def _check_as_answer(composer: Composer, state: State, sql: str) -> SqlCheck:
    statement = composer.statement(sql)
    check = _check(composer, state, statement)
    found = list(_curated_outputs(check, state, composer.catalog))
    if _resolves(check) and state.history.standing(GroundedValue):
        found += unused_values(composer.parse(statement).tree, composer.catalog, state)
    return _with(check, found)


def _resolves(check: SqlCheck) -> bool:
    """Whether every name was found. If not, further findings would only repeat that one."""
    return all(each.severity != "error" or each.code == "excluded_table" for each in check.findings)


def _reads_of(
    excluded: Sequence[str], tables: Sequence[TableRef], composer: Composer
) -> Iterator[Finding]:
    """A scan holds no view's query, so the warehouse is asked for those that are read."""
    routes = dict.fromkeys(tables, "")
    waiting = list(routes)
    for ref in waiting:
        table = composer.catalog.details(ref)
        if any(map(table.includes, excluded)):
            message = f"The reviewer excluded {table.display}, and the SQL reads it{routes[ref]}."
            yield Finding("excluded_table", "error", message)
        elif table.kind in VIEWS:
            with closing(open_warehouse(composer.connection)) as warehouse:
                tree = view_query(warehouse, ref)
            if tree is None:
                message = f"The view {table.display} cannot be checked for excluded tables."
                yield Finding("untraced", "warning", message)
                continue
            for behind in _tables_named(tree, ref, composer.catalog):
                if behind not in routes:
                    routes[behind] = routes[ref] or f" through the view {table.display}"
                    waiting.append(behind)


def _tables_named(tree: exp.Expr, view: TableRef, catalog: Catalog) -> Iterator[TableRef]:
    """In a view's query, a bare name may be of the view's own schema."""
    own = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    yield from trace(tree, catalog).tables
    for node in tree.find_all(exp.Table):
        if view.db and not node.db and node.name.casefold() not in own:
            parts = [part for part in (view.catalog, view.db, node.name) if part]
            if table := catalog.find_table(parts):
                yield table.ref


def _with(check: SqlCheck, more: Iterable[Finding]) -> SqlCheck:
    return replace(check, findings=worst_first([*check.findings, *more]))


def _counted_keys(check: SqlCheck, catalog: Catalog) -> set[str]:
    """`count(t.id)` counts rows as `count(*)` does, so it shows nothing of `t.id`."""
    if not (check.parsed and check.parsed.tree.find(exp.Count)):
        return set()
    tree = check.parsed.tree.copy()
    for count in tree.find_all(exp.Count):
        counted = count.this.expressions if isinstance(count.this, exp.Distinct) else [count.this]
        if all(isinstance(each, exp.Column) for each in counted):
            count.set("this", exp.Star())
    return {
        table.display(catalog.dialect, column)
        for table, column in check.lineage.outputs - trace(tree, catalog).outputs
        if (column,) in catalog.details(table).keys
    }


def _curated_outputs(check: SqlCheck, state: State, catalog: Catalog) -> Iterator[Finding]:
    promoted = state.curation.columns
    entries = {name: catalog.entries_for(name) for name in check.outputs}
    unpromoted = {name for name in check.outputs if entries[name].isdisjoint(promoted)}
    for name in sorted(unpromoted and unpromoted - _counted_keys(check, catalog)):
        message = f"{name} is output but not promoted. Take it out, or have it promoted."
        yield Finding("uncurated_output", "error", message)
    if not _resolves(check):
        return
    for column in check.lineage.columns:
        if not column.traced:
            message = f"The output {column.name} cannot be traced to promoted columns."
            yield Finding("uncurated_output", "error", message)
    for name in promoted:
        if not any(name in each for each in entries.values()):
            yield Finding("missing_output", "warning", f"{name} was promoted, but is not output.")


def _built_on_plan(composer: Composer, state: State, sql: str) -> Iterator[Finding]:
    """The final SQL may repeat the plan's CTEs, word for word, or read them by name alone."""
    planned = {name.casefold(): name for name in state.drafts.plan}
    if not planned:
        return
    query = composer.parse(sql)
    outer = outer_ctes(query.tree)
    repeated = [planned[cte.alias.casefold()] for cte in outer if cte.alias.casefold() in planned]
    if repeated != sorted(repeated, key=state.drafts.plan.index):
        yield Finding("cte_changed", "error", "The CTEs are not in the plan's order.")

    def is_repeated(node: exp.Expr) -> bool:
        return isinstance(node, exp.CTE) and node.alias.casefold() in planned

    used = False
    for node in query.tree.walk(prune=is_repeated):
        if isinstance(node, exp.Table) and not node.db:
            used |= node.name.casefold() in planned
        elif isinstance(node, exp.CTE) and is_repeated(node):
            yield from _unchanged(
                node, composer.cte(planned[node.alias.casefold()]), composer, outer
            )
    for extra in (cte for cte in outer if not is_repeated(cte)):
        yield from _shadowing(extra.alias, composer.needed(planned))
    if not used:
        message = f"The final SQL reads none of the plan's CTEs: {', '.join(planned.values())}."
        yield Finding("cte_unused", "error", message)


def _unchanged(
    node: exp.CTE, cte: Cte, composer: Composer, outer: list[exp.CTE]
) -> Iterator[Finding]:
    """Layout, comments and the letter case of keywords and bare names do not count."""

    def normal(tree: exp.Expr) -> list[str]:
        """Written twice, since SQLite's dialect alone would spell NUMERIC and REAL alike."""
        dialects = (composer.dialect.sqlglot_name, None)
        return [tree.unnest().sql(each, comments=False, normalize=True) for each in dialects]

    same = normal(node.this) == normal(cte.query.tree) and not node.alias_column_names
    if not (same and any(node is each for each in outer)):
        message = f"{cte.name} differs from the plan's CTE. Leave it out, or change it in F6."
        yield Finding("cte_changed", "error", message)


def _shadowing(name: str, ctes: Sequence[Cte]) -> Iterator[Finding]:
    for cte in ctes:
        if name.casefold() in cte.reads:
            message = f"A CTE named {name} would change what {cte.name} reads. Rename it."
            yield Finding("cte_changed", "error", message)

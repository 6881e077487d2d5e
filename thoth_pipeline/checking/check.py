"""Every check of one query: `check_query`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

from sqlglot import exp

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.checking.emptiness import empty_results
from thoth_pipeline.checking.kinds import OF_THE_QUESTION, OF_THE_SQL, REFINED, Checks
from thoth_pipeline.checking.measuring import Measurer, unmeasured
from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.probe.outcome import TooCostly, run_outcome
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.check import SqlCheck, check_sql
from thoth_pipeline.sql.findings import Finding, failed_check, worst_first
from thoth_pipeline.text.question_cues import Question

MAX_SUSPICIONS_OF_A_KIND = 20
_UNREADABLE = ("unknown_table", "unknown_column", "excluded_table")


@dataclass(frozen=True)
class Report(SqlCheck):
    checked: tuple[str, ...] = ()
    """What was looked for, in a word or two each."""
    unchecked: tuple[str, ...] = ()
    """What could not be, each with the reason."""


def check_query(
    project: Project,
    connection_name: str | None,
    sql: str,
    question: str | None = None,
    *,
    run: bool = False,
    caller: str = "python",
) -> Report:
    """With `run`, the query and its repairs are run, through the guard and the audit log."""
    connection = project.connection(connection_name)
    catalog = open_catalog(project, connection.name)
    check = check_sql(sql, catalog, connection.settings.probe.allowed_functions)
    return examine(project, connection, check, question, run=run, caller=caller)


def examine(
    project: Project,
    connection: Connection,
    check: SqlCheck,
    question: str | None,
    *,
    run: bool,
    caller: str,
    is_step: bool = False,
    more: Checks | None = None,
    is_filled: bool = False,
) -> Report:
    """The same, for a caller that has made the first checks and has `more`, as a session has.

    A step, such as a CTE, is not held to the question, which only says what may be meant.
    With `is_filled`, the caller has run it and seen a figure in every column, so it runs again only
    to measure a suspicion.
    """
    report = Report(**vars(check), checked=("names",))
    is_broken = any(f.severity == "error" and f.code in _UNREADABLE for f in check.findings)
    if not (check.parsed and check.grains) or is_broken:
        return replace(report, unchecked=("everything else: the query has an error",))
    if not isinstance(check.parsed.tree, exp.Query):
        return replace(report, unchecked=("everything else: it is not a SELECT",))
    asked = Question(question or "")
    catalog = open_catalog(project, connection.name)
    query = Query(check.parsed, check.lineage, check.grains, check.doubts, catalog, asked)
    topics = OF_THE_SQL | (OF_THE_QUESTION if asked and not is_step else {}) | (more or {})
    suspicions, gaps, failures = _suspicions(query, topics)
    checked = ["names", *(topic for topic in topics if topic not in gaps)]
    unchecked = [f"{topic}: {why}" for topic, why in gaps.items()]
    findings = [each for each in check.findings if unchecked or each.code not in REFINED]
    findings += failures
    unchecked += [*([] if asked else ["the question: none was given"]), *_unprofiled(query)]
    timeout, measurer = connection.settings.probe.timeout, None
    runner = partial(run_outcome, project, connection, caller=caller)
    is_settled = is_filled and not any(each.is_measurable for each in suspicions)
    try:
        measurer = Measurer(check.sql, query, runner, timeout) if run and not is_settled else None
    except TooCostly as error:
        unchecked.append(f"anything that takes running it: {error}")
    except ThothError as error:
        findings.append(Finding("not_run", "warning", f"The query did not run: {error}"))
    if measurer:
        findings += measurer.findings(suspicions)
        is_explained = any(each.severity == "warning" and each.repair for each in findings)
        findings += empty_results(measurer, is_explained=is_explained)
        checked.append("the result")
        unchecked += measurer.unchecked
    elif is_settled:
        findings += filter(None, map(unmeasured, suspicions))
        checked.append("the result")
    else:
        findings += filter(None, map(unmeasured, suspicions))
        unchecked.append("the result: nothing was measured")
    return replace(
        report,
        findings=worst_first(findings),
        checked=tuple(checked),
        unchecked=tuple(dict.fromkeys(unchecked)),
    )


def _suspicions(
    query: Query, topics: Checks
) -> tuple[list[Suspicion], dict[str, str], list[Finding]]:
    """With the reason for each topic that was not checked in full, and the checks that failed."""
    suspicions: list[Suspicion] = []
    gaps, failures = {}, []
    for topic, checks in topics.items():
        if not query.lineage.is_followed:
            gaps[topic] = "its lineage could not be followed"
            continue
        for check in checks:
            try:
                suspicions += islice(check(query), MAX_SUSPICIONS_OF_A_KIND)
            except RecursionError:
                gaps.setdefault(topic, "the query is too intricate")
            except ThothError:
                raise
            except Exception as error:
                gaps[topic] = "a check failed"
                failures.append(failed_check(f"A check of {topic}", error))
    return suspicions, gaps, failures


def _unprofiled(query: Query) -> Iterator[str]:
    for _, table in query.tables():
        if all(each.row_count is None for each in table.columns):
            yield f"the values of {table.display}: no scan has read its rows"

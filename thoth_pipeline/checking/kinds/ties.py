"""Windows whose order leaves ties."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import AVERAGES, SUMS, Query
from thoth_pipeline.checking.repairs import replacing, setting
from thoth_pipeline.checking.suspicion import Suspicion, Trial
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.syntax.functions import window_definitions, window_keys
from thoth_pipeline.sql.tracing.relations import Slot
from thoth_pipeline.text import question_cues as cues


def running_total_over_ties(query: Query) -> Iterator[Suspicion]:
    """Without a frame, each row's running total takes in the later rows that tie with it."""
    for window in query.find(exp.Window):
        has_frame = any(each.args.get("spec") for each in window_definitions(window))
        if (
            call_name(window.this) in (*SUMS, *AVERAGES)
            and not has_frame
            and _can_tie(query, window)
        ):
            frame = exp.WindowSpec(kind="ROWS", start="UNBOUNDED", start_side="PRECEDING")
            yield Suspicion(
                "tied_rows",
                f"Rows that tie in {query.text(window)} all get the figure of the last of them.",
                setting(window, "spec", frame),
                intended=query.question.says(cues.BY_DAY),
                unmeasured=None,
            )


def tie_for_first(query: Query) -> Iterator[Suspicion]:
    """`rank() = 1` keeps all the rows that tie, and `row_number() = 1` any one of them."""
    for test in query.find(exp.EQ, exp.LTE) if query.find(exp.Window) else ():
        window, scope = query.definition(test.this), query.scope(test)
        if not (isinstance(window, exp.Window) and scope and test.expression.name == "1"):
            continue
        name = call_name(window.this)
        if name in ("rank", "dense_rank") and _can_tie(query, window):
            adds_up = any(call_name(each) in SUMS for each in query.aggregates_of(scope))
            adds_up &= scope is not query.scope(window)
            yield Suspicion(
                "tied_rows",
                f"{query.text(test)} keeps every row that ties for first.",
                replacing(window.this, "ROW_NUMBER()"),
                intended=not adds_up or query.question.says(cues.TIES),
                unmeasured=None,
            )
        elif name == "row_number" and _can_tie(query, window):
            message = f"Where rows tie for first, {query.text(test)} keeps any one of them."
            trial = Trial("With all of them", replacing(window.this, "RANK()"))
            yield Suspicion("tied_rows", message, trial=trial, intended=True, unmeasured=None)


def _can_tie(query: Query, window: exp.Window) -> bool:
    (partition, order), scope = window_keys(window), query.scope(window)
    if not (order and scope) or scope.node.args.get("distinct"):
        return False
    keys = [query.meaning(each) for each in (*partition, *order)]
    if query.grains.groups(scope) is not None:
        return any(each not in keys for each in query.keys(scope))
    known = query.grains.joined(scope).determined(each for each in keys if isinstance(each, Slot))
    return any((each, ROW) not in known for each in scope.bindings)

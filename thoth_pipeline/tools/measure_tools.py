"""Numbers from measures. The compiler is imported when called: every tool module loads at start."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field

from thoth_pipeline.measures.query import Dimension, NamedMeasure, Order, Period, Query
from thoth_pipeline.measures.result import CompetingPaths
from thoth_pipeline.probe.run import ProbeFailed
from thoth_pipeline.project.documents import validate
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import bullets, code_block, escape, paragraphs
from thoth_pipeline.tools.registry import ConnectionArguments, ToolResult, tool
from thoth_pipeline.tools.sql_tools import ROWS_SHOWN, rows_table

MAX_ROWS = 1_000


class MeasureArguments(ConnectionArguments):
    measures: list[str | NamedMeasure]
    """Each `source.measure`, SQL such as `sum(orders.total) / count(customers.*)`, or
    `{expr, name}`. Around a measure go `filtered(m, condition)`, `running(m, '7 days')`,
    `previous(m, '1 year')` and `closing(m, time)`."""
    dimensions: list[Dimension] = Field(default_factory=list)
    """Each `{field, granularity?}`. The field `metric_time` is each measure's own time."""
    filters: list[str] = Field(default_factory=list)
    """SQL conditions on columns or on measures."""
    segments: list[str] = Field(default_factory=list)
    """Each `source.segment`."""
    period: Period | None = None
    """`{start, end, field?}`. Both days are included."""
    fill: bool = False
    """Also list the periods that have no rows."""
    all_rows: bool = Field(False, alias="all_rows")
    """Also count deleted rows, test rows and old versions."""
    via: list[str] = Field(default_factory=list)
    """Where join paths compete, the choice that the error offers."""
    order_by: list[Order] = Field(default_factory=list, alias="order_by")
    """Each `{field, direction}`."""
    limit: int | None = None
    """The most rows to return."""


def _no_rows(_: Mapping[str, Any]) -> dict[str, Any]:
    return {"headers": [], "rows": [], "totalRows": 0, "sql": "", "notes": []}


@tool(empty=_no_rows)
def sl_query(context: Context, arguments: MeasureArguments) -> ToolResult:
    """Get numbers with no double counting; joins are found for you. A measure is `source.measure`
    or SQL over any table: `sum(orders.total)`, `count(orders.*)`, `running(m)`, `previous(m)`."""
    from thoth_pipeline.measures.run import run_query

    fields = arguments.model_dump(by_alias=False, exclude={"connection_name"})
    query = validate(Query, fields, "Invalid arguments for sl_query")
    try:
        answer = run_query(
            context.project,
            arguments.connection_name,
            query,
            caller=context.caller,
            row_limit=MAX_ROWS,
        )
    except CompetingPaths as error:
        return ToolResult.failure(error, **_no_rows({}), choices=error.choices)
    except ProbeFailed as error:
        return ToolResult.failure(error, **_no_rows({}) | {"sql": error.sent})
    hidden = len(answer.rows) - ROWS_SHOWN
    markdown = paragraphs(
        escape(answer.compiled.sentence, 2_000),
        rows_table(answer.headers, answer.rows),
        f"{hidden:,} more rows are not shown here." if hidden > 0 else None,
        bullets(map(escape, answer.notes)),
        code_block(answer.compiled.sql, "sql"),
    )
    return ToolResult(markdown, answer.as_json())

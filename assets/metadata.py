"""What a materialization shows. Names come from a warehouse, so they go in tables, as text."""

import time
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import dagster as dg

PREVIEW_ROWS = 50
CAUSES_NAMED = 5

Result = dg.MaterializeResult[None]
Row = Mapping[str, str | int | float | bool | None]


def preview(rows: Iterable[Row]) -> dg.MetadataValue[Any]:
    records = [dg.TableRecord(row) for row in islice(rows, PREVIEW_ROWS)]
    return dg.MetadataValue.table(records) if records else dg.MetadataValue.text("None.")


def seconds_since(started: float) -> float:
    return round(time.perf_counter() - started, 2)


def check_result(
    name: str,
    problems: Sequence[str],
    severity: dg.AssetCheckSeverity = dg.AssetCheckSeverity.WARN,
) -> dg.AssetCheckResult:
    """Passed if there are no problems; otherwise it names them."""
    return dg.AssetCheckResult(
        check_name=name,
        passed=not problems,
        severity=severity,
        metadata={
            "count": len(problems),
            "first": " | ".join(problems[:CAUSES_NAMED]) or "None.",
            "problems": preview({"problem": problem} for problem in problems),
        },
    )

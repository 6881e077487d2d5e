"""Telling a request for a query's plan from a statement that would run."""

import re

_PLAN = re.compile(r"EXPLAIN\b(?!.*\bANALY[SZ]E\b)", re.IGNORECASE | re.DOTALL)


def is_plan(sql: str) -> bool:
    return bool(_PLAN.match(sql))

"""What a check has to say about a query."""

import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, get_args

Severity = Literal["error", "warning", "note"]
"""A note is about something that may be intended, or that was not measured."""


@dataclass(frozen=True)
class Finding:
    code: str
    severity: Severity
    message: str
    measured: str | None = None
    """What it does to the result, in figures. It never holds a personal value."""
    repair: str | None = None
    """The whole query, with this one thing put right."""

    @property
    def text(self) -> str:
        return f"{self.message} {self.measured}" if self.measured else self.message


def failed_check(what: str, error: Exception) -> Finding:
    """It says where, but not the error's own words, which may quote a value."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    cause = f"{type(error).__name__} at {PurePath(last.filename).name}:{last.lineno}"
    message = f"{what} failed on this query ({cause}), so a mistake may have gone unseen."
    return Finding("check_failed", "warning", message)


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(each.severity == "error" for each in findings)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = get_args(Severity)
    return tuple(sorted(dict.fromkeys(findings), key=lambda each: order.index(each.severity)))

"""What a check has to say about a query."""

from collections.abc import Iterable
from dataclasses import dataclass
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


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(each.severity == "error" for each in findings)


def worst_first(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    order = get_args(Severity)
    return tuple(sorted(dict.fromkeys(findings), key=lambda each: order.index(each.severity)))

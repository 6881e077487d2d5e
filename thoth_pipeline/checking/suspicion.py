"""What a check yields: something doubtful in a query, and how to find out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from thoth_pipeline.checking.repairs import Change
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.sql.findings import Severity


class Count(NamedTuple):
    """A query of its own that settles a suspicion."""

    sql: Callable[[], str]
    verdict: Callable[[Outcome], str | None]
    """The figures in words, or None if they clear the query."""


class Trial(NamedTuple):
    """A change that shows whether a doubt matters, but does not give the right answer."""

    label: str
    """What the figures are of, such as "Without the LIMIT"."""
    change: Change


@dataclass(frozen=True)
class Suspicion:
    code: str
    message: str
    repair: Change | None = None
    """If the repaired query gives the same result, there is no finding."""
    trial: Trial | None = None
    """Measured in the same way, where no repair makes a difference, but not offered."""
    count: Count | None = None
    """Where there is one, it decides."""
    intended: bool = False
    """It may well be meant, so it is a note at most."""
    unmeasured: Severity | None = "note"
    """What it is while only the scan speaks for it. None where the scan does not."""
    is_certain: bool = False
    """It stays a finding where the repair, which is only a guess, changes nothing."""

    @property
    def is_measurable(self) -> bool:
        return bool(self.repair or self.trial or self.count)

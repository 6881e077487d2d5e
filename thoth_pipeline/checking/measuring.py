"""Running a query beside its repairs. What makes no difference is no finding."""

import math
import time
from collections.abc import Iterable
from typing import Protocol

from thoth_pipeline.checking.difference import TooLarge, difference
from thoth_pipeline.checking.query import Query
from thoth_pipeline.checking.repairs import Change, changed_sql
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.probe.outcome import Outcome
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.sql.findings import Finding, Severity, failed_check

ALWAYS_ALLOWED = 5.0
"""Seconds of measuring. A slower query gets three times its own time, its own run included."""
MAX_QUERIES = 40


class Runner(Protocol):
    def __call__(self, sql: str, *, timeout: float) -> Outcome: ...


class NotMeasured(Exception):
    """With the reason."""


class Measurer:
    """It runs the query as soon as it is made."""

    def __init__(self, typed: str, query: Query, run: Runner, timeout: float) -> None:
        self.query, self._typed, self._run = query, typed, run
        self.unchecked: list[str] = []
        started = time.monotonic()
        self.result = run(typed, timeout=timeout)
        self._own_time = time.monotonic() - started
        allowed = max(ALWAYS_ALLOWED, 3 * self._own_time)
        self._deadline, self._timeout = started + allowed, min(timeout, math.ceil(allowed))
        self._outcomes = {typed: self.result}

    def findings(self, suspicions: Iterable[Suspicion]) -> list[Finding]:
        """The likeliest first, since time may run out."""
        found = []
        for each in sorted(suspicions, key=lambda s: (s.intended, s.unmeasured is None)):
            try:
                found.append(self._settled(each) if each.is_measurable else unmeasured(each))
            except (NotMeasured, TooLarge) as reason:
                self.unchecked.append(f"{each.code}: {reason}")
                found.append(unmeasured(each))
            except ThothError:
                raise
            except Exception as error:
                self.unchecked.append(f"{each.code}: its measurement failed")
                found += [unmeasured(each), failed_check(f"Measuring {each.code}", error)]
        return [each for each in found if each]

    def _settled(self, suspicion: Suspicion) -> Finding | None:
        measured = repair = None
        count = suspicion.count
        if count and not (measured := count.verdict(self.outcome(count.sql()))):
            return None
        try:
            changed = self._difference(suspicion)
        except (NotMeasured, TooLarge):
            if not measured:
                raise
        else:
            if changed:
                measured, repair = f"{measured or ''} {changed[0]}".lstrip(), changed[1]
            elif (suspicion.repair or suspicion.trial) and not suspicion.is_certain:
                return None
        severity: Severity = "note" if suspicion.intended else "warning"
        return Finding(suspicion.code, severity, suspicion.message, measured, repair)

    def _difference(self, suspicion: Suspicion) -> tuple[str, str | None] | None:
        """In words, with the repaired query if the repair made it."""
        if suspicion.repair:
            sql = self.changed(suspicion.repair)
            if differs := difference(self.result, self.outcome(sql)):
                return differs, sql
        if trial := suspicion.trial:
            tried = self.outcome(self.changed(trial.change))
            if differs := difference(self.result, tried):
                return f"{trial.label}: {differs}", None
        return None

    def changed(self, change: Change) -> str:
        self._require_time()
        if sql := changed_sql(self._typed, self.query, change):
            return sql
        raise NotMeasured("the query has a form that cannot be rewritten")

    def outcome(self, sql: str) -> Outcome:
        if sql not in self._outcomes:
            self._require_time()
            try:
                self._outcomes[sql] = self._run(sql, timeout=self._timeout)
            except ThothError as error:
                raise NotMeasured(f"its measurement failed: {error}") from None
        return self._outcomes[sql]

    def _require_time(self) -> None:
        # Half, so that a second repair is not lost to a first that was a little slow.
        is_late = time.monotonic() + self._own_time / 2 > self._deadline
        if is_late or len(self._outcomes) > MAX_QUERIES:
            raise NotMeasured("the time allowed for measuring was used up")


def unmeasured(suspicion: Suspicion) -> Finding | None:
    if suspicion.unmeasured is None:
        return None
    severity = "note" if suspicion.intended else suspicion.unmeasured
    return Finding(suspicion.code, severity, suspicion.message)

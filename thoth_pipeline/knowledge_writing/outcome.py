"""How a checked write ends: refused with its errors, or written with its warnings."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from thoth_pipeline.knowledge_store.entry import fingerprint
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import file_state, write_atomically
from thoth_pipeline.sql.findings import Finding

MAX_ERRORS_SHOWN = 20


@dataclass(frozen=True)
class Written:
    path: Path
    revision: str
    warnings: list[str]


def write_unless_wrong(
    path: Path, text: str, check: Callable[[], list[Finding]], what: str, advice: str = ""
) -> Written:
    """A check may query the warehouse for minutes, and a person's editor takes no lock."""
    before = file_state(path)
    if errors := errors_in(findings := check()):
        more = [f"and {len(errors) - MAX_ERRORS_SHOWN} more."] if errors[MAX_ERRORS_SHOWN:] else []
        listed = "\n- ".join([f"{what} was not written.", *errors[:MAX_ERRORS_SHOWN], *more])
        raise Refused(f"{listed}\n{advice}".rstrip())
    if file_state(path) != before:
        raise Refused(f"{what} was edited while your version was being checked. Read it again.")
    write_atomically(path, text)
    return Written(path, fingerprint(text), [finding.message for finding in findings])


def errors_in(findings: Iterable[Finding]) -> list[str]:
    return [finding.message for finding in findings if finding.severity == "error"]


def placed(place: str, findings: Iterable[Finding]) -> list[Finding]:
    return [replace(finding, message=f"{place}: {finding.message}") for finding in findings]

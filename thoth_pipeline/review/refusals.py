"""Findings as the ledger keeps them, and as the reason for a refusal."""

from collections.abc import Iterable

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.findings import Finding


def describe(finding: Finding) -> str:
    return f"{finding.code}: {finding.message}"


def refuse_errors(what: str, findings: Iterable[Finding]) -> None:
    if errors := [describe(each) for each in findings if each.severity == "error"]:
        raise Refused("\n  ".join([f"{what}:", *errors]))

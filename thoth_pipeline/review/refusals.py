"""Findings as the ledger keeps them, and as the reason for a refusal."""

import re
from collections.abc import Iterable

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.findings import Finding

LEFT_OUT = "'…'"
_QUOTED = re.compile(r"""(?<!\w)(['"])((?:\\.|(?!\1)[^\\])*)\1(?!\w)""")


def describe(finding: Finding) -> str:
    return f"{finding.code}: {finding.message}"


def for_ledger(finding: Finding, written: str) -> str:
    """Without the values that Thoth itself brought up, as in "Its values are 'new', 'paid'".

    The ledger goes into git. It may repeat what people have `written` in the question or the SQL.
    """

    def kept(quoted: re.Match[str]) -> str:
        spellings = "|".join(map(re.escape, (quoted[2], quoted[2].replace("'", "''"))))
        return quoted[0] if re.search(rf"(?<!\w)(?:{spellings})(?!\w)", written) else LEFT_OUT

    return _QUOTED.sub(kept, describe(finding))


def is_among(finding: Finding, lines: Iterable[str]) -> bool:
    """Whether one of these lines of the ledger stands for it."""
    return any(line in (describe(finding), for_ledger(finding, _quotes(line))) for line in lines)


def _quotes(line: str) -> str:
    return "\n".join(each[0] for each in _QUOTED.finditer(line))


def refuse_errors(what: str, findings: Iterable[Finding]) -> None:
    if errors := [describe(each) for each in findings if each.severity == "error"]:
        raise Refused("\n  ".join([f"{what}:", *errors]))

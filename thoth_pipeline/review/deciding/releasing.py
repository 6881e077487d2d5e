"""A reviewer's word that a signed answer's personal columns may be delivered."""

from collections.abc import Sequence

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.release import personal_columns, releases, signed_datamart
from thoth_pipeline.review.answers.taking_back import take_back
from thoth_pipeline.review.deciding.decisions import record
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.session import Session


def release_columns(
    session: Session, columns: Sequence[str], who: str, rationale: str, *, withhold: bool = False
) -> list[str]:
    """Returns a sentence for each published table or file that withholding reached."""
    state = session.state()
    if withhold:
        known, what = list(releases(state)), "released"
    else:
        known, what = list(personal_columns(session, signed_datamart(session, state))), "personal"
    if unknown := [column for column in columns if column not in known]:
        listed = ", ".join(known) or "none"
        raise Refused(f"{unknown[0]!r} is not among the answer's {what} columns: {listed}.")
    if not (withhold or rationale.strip()):
        raise Refused("Say why personal data may be delivered. The ledger keeps the reason.")
    kind = kinds.ColumnWithheld if withhold else kinds.ColumnReleased
    record(session, [kind.on(column, rationale=rationale) for column in columns], who)
    return take_back(session.project, [session.id]) if withhold else []

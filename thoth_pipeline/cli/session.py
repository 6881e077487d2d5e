"""`tht session`."""

from textwrap import shorten
from typing import Annotated

import typer

from thoth_pipeline.cli.gate_views import show_findings, show_sections
from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    FileOption,
    JsonOption,
    RationaleOption,
    SessionArgument,
    WhoOption,
    read_input,
    reviewer,
)
from thoth_pipeline.cli.output import print_json, print_table, say
from thoth_pipeline.cli.sessions import session_at
from thoth_pipeline.project.documents import parse_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review import projection
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.deciding.approvals import signing_findings
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.gating.closing import close_session
from thoth_pipeline.review.overview import Overview, Unreadable, overview, overviews
from thoth_pipeline.review.phases import phase_named
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.drafts import FINAL_SQL, QUESTION, SCHEMA_LINKING
from thoth_pipeline.review.sessions.session import create_session

command = typer.Typer()


@command.command()
def new(
    question: Annotated[str, typer.Argument(help="In plain words, in any language.")],
    connection: ConnectionOption = None,
    who: WhoOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Start a session, and print its id."""
    session = create_session(Project.load(config), question, connection, reviewer(who))
    if as_json:
        print_json({"id": session.id})
    else:
        say(session.id)


@command.command()
def show(
    session_id: SessionArgument, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """Show where a session stands, and what has been decided."""
    shown = overview(session_at(config, session_id))
    if as_json:
        print_json(shown)
        return
    say(f"{shown.id}, on {shown.connection}, by {shown.created_by}")
    say(f"Phase: {_phase(shown)}")
    show_sections(
        {
            "Question": [shown.question],
            "Assumptions": shown.assumptions,
            "Tables": shown.curation.tables,
            "Output columns": shown.curation.columns,
            "Excluded tables": shown.curation.excluded_tables,
            "Approved CTEs": shown.approved_ctes,
            "Waiting for a reviewer": [shown.pending_gate] if shown.pending_gate else [],
            "Answer": [shown.answer_label] if shown.answer_label else [],
            "Stale": shown.stale,
            "A refresh is held back": shown.held_back,
            "The ledger has been changed": shown.ledger_problems,
        }
    )


@command.command("list")
def list_sessions(as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """List the sessions, with those that wait for a reviewer and those that have gone stale."""
    listed = overviews(Project.load(config))
    if as_json:
        print_json(listed)
    elif listed:
        print_table(["Session", "Phase", "Question", "Attention"], map(_row, listed))
    else:
        say('No sessions yet. Start one with `tht review "your question"`.')


@command.command()
def check(
    session_id: SessionArgument, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """Check that every name resolves, the promoted tables are connected and no question is open.

    F5 closes only once this passes. It also reports a ledger that has lost or changed a line.
    Exit 5 if it finds anything.
    """
    session = session_at(config, session_id)
    state = session.state()
    findings = check_consistency(session.catalog(), state) + signing_findings(session, state)
    if as_json:
        print_json({"passed": not findings, "findings": findings})
    elif findings:
        show_findings(findings)
    else:
        say("The session is consistent.")
    if findings:
        raise typer.Exit(Refused.exit_code)


@command.command()
def back(
    session_id: SessionArgument,
    phase: Annotated[str, typer.Argument(help="`F1` to `F8`.")],
    rationale: RationaleOption = "",
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Reopen a phase. Its choices stay to be amended; the decisions of later phases lapse."""
    session = session_at(config, session_id)
    go_back(session, phase_named(phase), reviewer(who), rationale)
    say(f"The session is in {session.state().phase}.")


@command.command()
def close(
    session_id: SessionArgument,
    rationale: RationaleOption = "",
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Give up on a session, so that it no longer waits for anyone. Nothing is deleted."""
    session = session_at(config, session_id)
    close_session(session, reviewer(who), rationale)
    say(f"Closed. To take it up again: tht review {session.id}")


@command.command()
def set_question(
    session_id: SessionArgument,
    file: FileOption,
    assumption: Annotated[list[str] | None, typer.Option(help="Repeat it for several.")] = None,
    config: ConfigOption = None,
) -> None:
    """Write question.md from plain text."""
    session = session_at(config, session_id)
    edits.set_question(session, read_input(file), assumption or ())
    say(f"Wrote {session.folder / QUESTION}.")


@command.command()
def set_schema_linking(
    session_id: SessionArgument, file: FileOption, config: ConfigOption = None
) -> None:
    """Validate JSON, then write it as schema_linking.json. What the reviewer decided stays."""
    session = session_at(config, session_id)
    projection.set_schema_linking(session, parse_json(read_input(file), str(file)))
    say(f"Wrote {session.folder / SCHEMA_LINKING}.")


@command.command()
def sync_schema_linking(session_id: SessionArgument, config: ConfigOption = None) -> None:
    """Project the ledger into schema_linking.json now, without waiting for Dagster's sensor."""
    session = session_at(config, session_id)
    projection.project_schema_linking(session)
    say(f"Wrote {session.folder / SCHEMA_LINKING}.")


@command.command()
def set_sql(session_id: SessionArgument, file: FileOption, config: ConfigOption = None) -> None:
    """Write sql_final.sql, and show its findings. It may read the plan's CTEs by name."""
    session = session_at(config, session_id)
    findings = edits.set_final_sql(session, read_input(file))
    say(f"Wrote {session.folder / FINAL_SQL}.")
    show_findings(findings)


def _phase(shown: Overview) -> str:
    if shown.is_short:
        return "short review"
    return f"{shown.phase} {shown.phase_name}".strip() + ", edited since approval" * shown.edited


def _row(shown: Overview | Unreadable) -> list[str]:
    if isinstance(shown, Unreadable):
        return [shown.id, "", "", f"unreadable: {shown.error}"]
    attention = ["closed"] if shown.closed else []
    attention += [f"stale: {cause}" for cause in shown.stale]
    attention += [f"refresh held back: {why}" for why in shown.held_back]
    attention += [f"ledger changed: {sign}" for sign in shown.ledger_problems[:1]]
    attention += [f"waiting: {shown.pending_gate}"] if shown.pending_gate else []
    return [shown.id, _phase(shown), shorten(shown.question, 80), " ".join(attention)]

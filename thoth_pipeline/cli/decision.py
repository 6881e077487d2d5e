"""`tht decision`."""

from typing import Annotated

import typer

from thoth_pipeline.cli.options import (
    ConfigOption,
    JsonOption,
    RationaleOption,
    SessionOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say
from thoth_pipeline.cli.sessions import session_at, warn_of_changes
from thoth_pipeline.review.deciding.decisions import add_decision
from thoth_pipeline.review.sessions.ledger import Choice

command = typer.Typer()


@command.command()
def add(
    session: SessionOption,
    kind: Annotated[str, typer.Option("--type", help="One that the current phase emits.")],
    subject: Annotated[str, typer.Option(help="What it is about: a name, or `phase:N`.")],
    detail: Annotated[str, typer.Option(help="The answer, wording or formula.")] = "",
    rationale: RationaleOption = "",
    who: WhoOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Append one decision to a session's ledger. It is checked as a gate's response would be."""
    choice = Choice(type=kind, subject=subject, detail=detail, rationale=rationale)
    decision = add_decision(session_at(config, session), choice, reviewer(who))
    for warning in decision.warnings or ():
        note(f"warning: {warning}")
    if as_json:
        print_json(decision)
    else:
        say(f"Recorded {decision.type} {decision.subject}.")


@command.command("list")
def list_decisions(
    session: SessionOption,
    effective: Annotated[bool, typer.Option(help="Leave out what going back undid.")] = False,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """List a session's decisions, with who made each and when."""
    opened = session_at(config, session)
    state = opened.state()
    history = state.history
    warn_of_changes(opened, state)
    decisions = history.in_effect() if effective else list(history.decisions)
    if as_json:
        print_json(decisions)
        return
    print_table(
        ["When (UTC)", "Who", "Phase", "Type", "Subject", "Detail", "Rationale"],
        (
            [d.at and f"{d.at:%F %T}", d.who, d.phase, d.type, d.subject, d.detail, d.rationale]
            for d in decisions
        ),
    )

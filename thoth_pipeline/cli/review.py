"""`tht review`."""

import os
import shlex
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from select import select
from typing import Annotated

import typer

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.cli.gate_prompts import POLL_SECONDS, ask, ask_decide, ask_select, ask_tables
from thoth_pipeline.cli.gate_views import show_answer, show_confirmation, show_sections
from thoth_pipeline.cli.options import ConfigOption, ConnectionOption, WhoOption, reviewer
from thoth_pipeline.cli.output import printable, say
from thoth_pipeline.cli.short_review import ask_answer
from thoth_pipeline.project.errors import NotFound, Refused, ThothError
from thoth_pipeline.project.files import SAFE_NAME, read_text
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import current_datamart, require_datamart
from thoth_pipeline.review.gating.confirmations import (
    edit_shown,
    open_confirm,
    promote_outputs,
    repair_shown,
    run_again,
)
from thoth_pipeline.review.gating.gates import Gate, pending_gate, respond
from thoth_pipeline.review.gating.guide import GUIDE, next_gate
from thoth_pipeline.review.gating.short import open_short_review
from thoth_pipeline.review.gating.widgets import (
    ConfirmRequest,
    ConfirmResponse,
    ControlResponse,
    DecideRequest,
    Proposed,
    Response,
    SchemaLinkingRequest,
    SelectRequest,
)
from thoth_pipeline.review.overview import Overview, overviews
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions.drafts import FINAL_SQL, cte_file
from thoth_pipeline.review.sessions.session import Session, create_session, open_session
from thoth_pipeline.review.sessions.staleness import stale_causes


def command(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[QUESTION or ID]",
            help="A question to start with, or a session to resume. Default: the latest open one.",
        ),
    ] = None,
    connection: ConnectionOption = None,
    full: Annotated[
        bool, typer.Option("--full", help="Go phase by phase, instead of the short review.")
    ] = False,
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Take a question to a signed answer at the terminal, with no model.

    A new question gets the short review: a draft to change by picking from lists, and to sign.
    Enter accepts what is shown. Every answer is saved at once, so you can quit and resume.
    SQL is written in `$VISUAL` or `$EDITOR`.
    """
    project, name = Project.load(config), reviewer(who)
    session = _find_or_start(project, what, connection, name, full)
    say(f"Session {session.id}")
    with suppress(EOFError, KeyboardInterrupt):
        while (gate := next_gate(session, brief=True)) and _answer(session, gate, name):
            if gate.opened_by != GUIDE:
                _wait_for_assistant(session, gate)
    _say_goodbye(session)


def _find_or_start(
    project: Project, what: str | None, connection: str | None, who: str, full: bool
) -> Session:
    if what is None:
        readable = [each for each in overviews(project) if isinstance(each, Overview)]
        unfinished = [each for each in readable if each.phase != DONE and not each.closed]
        if not unfinished:
            raise NotFound('No session is open. Start one with `tht review "your question"`.')
        what = max(unfinished, key=lambda each: each.created_at).id
    # An id starts with its date, so that a mistyped one is not taken for a question.
    if SAFE_NAME.fullmatch(what) and (what[:8].isdigit() or project.session_dir(what).exists()):
        return open_session(project, what)
    open_catalog(project, connection)  # without a scan, say so before there is a session
    session = create_session(project, what, connection, who)
    if not full:
        open_short_review(session, GUIDE)
    return session


def _answer(session: Session, gate: Gate, who: str) -> bool:
    """Put one gate to the reviewer. False once they want to leave."""
    phase = session.workflow.phase(gate.request.phase)
    if gate.proposed:
        say(f"\n{'── Short review ':─<72}")
    else:
        say(f"\n{f'── {phase.title} ':─<72}\n{phase.goal}\n\n{gate.request.title}")
    if gate.opened_by != GUIDE:
        say(f"Asked by {gate.opened_by}.")
    leaving = False
    try:
        response = _ask(session, gate, who)
        leaving = isinstance(response, ControlResponse) and response.control == "exit"
        # Our own gate stays pending for whoever comes next; an assistant must hear of it.
        if response and not (leaving and gate.opened_by == GUIDE):
            respond(session, response, who)
    except ThothError as error:
        say(f"\nNot recorded. {error}")
    return not leaving


def _wait_for_assistant(session: Session, last: Gate) -> None:
    """Opening a gate of our own now would get in the way of its next one."""
    say(f"\nWaiting for {last.opened_by}. Press Enter to go on without it.")
    while not pending_gate(session) and session.state().phase != DONE:
        if select([sys.stdin], [], [], POLL_SECONDS)[0]:
            input()
            return


def _ask(session: Session, gate: Gate, who: str) -> Response | None:
    guided = gate.opened_by == GUIDE
    match gate.request:
        case SelectRequest() as one:
            return ask_select(session, one, guided)
        case DecideRequest() as decide:
            return ask_decide(session, decide, guided)
        case SchemaLinkingRequest() as tables:
            return ask_tables(session, tables)
        case ConfirmRequest(proposed=Proposed() as proposed) as whole:
            return ask_answer(session, whole, proposed, lambda: _edit(session, whole))
        case ConfirmRequest() as confirm:
            return _ask_confirm(session, confirm, who, guided)


def _ask_confirm(
    session: Session, request: ConfirmRequest, who: str, guided: bool
) -> Response | None:
    unwritten = _is_unwritten(session, request)  # a next step, not yet an error
    show_confirmation(request.model_copy(update={"findings": ()}) if unwritten else request)
    if request.rows and not request.blocked:
        show_answer(require_datamart(session, session.state(), request.rows.version))
    keys = _keys(request, unwritten)
    typed = ask(session, request.id, keys)
    if isinstance(typed, ControlResponse):
        return typed
    match typed[0].lower():
        case "" if unwritten:
            _edit(session, request)
        case "" | "y":
            why = typed[1]
            if request.needs_rationale and not why:
                why = input("Why approve over the warnings? ")
            return ConfirmResponse(id=request.id, approved=True, rationale=why)
        case "n":
            why = typed[1] if typed[1] or guided else input("What should change? ")
            return ConfirmResponse(id=request.id, approved=False, rationale=why)
        case key:
            _act(session, request, who, keys, key, typed[1])
    return None


def _act(
    session: Session, request: ConfirmRequest, who: str, keys: dict[str, str], key: str, rest: str
) -> None:
    match key:
        case "p" if "p" in keys:
            promote_outputs(session, who)
        case "c" if request.phase == "F6":
            open_confirm(session, "cte_result" if rest else "cte_plan", GUIDE, rest or None)
        case "short" if "short" in keys:
            open_short_review(session, GUIDE)
        case "e" if request.text is not None:
            _edit(session, request)
        case "d" if "d" in keys:
            edit_shown(session, request, request.starter or "")
        case "r" if "r" in keys:
            run_again(session, request)
        case "f" if "f" in keys:
            repair_shown(session, request, request.repairable[0])
        case _:
            raise Refused("Type one of the keys above.")


def _keys(request: ConfirmRequest, unwritten: bool) -> dict[str, str]:
    keys = {} if request.blocked else {"Enter": "approve"}
    if unwritten:
        keys |= {"d": "use the draft"} if request.starter else {}
        keys["Enter"] = "write SQL in your editor"
    elif request.text is not None:
        keys["e"] = "name the CTEs" if request.kind == "cte_plan" else "edit"
    for first in request.repairable[:1]:
        keys["f"] = f"fix {request.findings[first].code}"
    if request.result:
        keys["r"] = "test again"
    elif request.kind == "sql" and request.rows:
        keys["r"] = "run again"
    if request.kind == "sql" and any(f.code == "uncurated_output" for f in request.findings):
        keys["p"] = "promote what it shows"
    if request.phase == "F6" and request.kind != "cte_plan":
        keys["c [NAME]"] = "back to the plan, or to that CTE"
    keys["n [WHY]"] = "reject, to choose again" if request.phase == "F4" else "reject"
    if request.phase != "F8":
        keys["short"] = "finish with the short review"
    return keys


def _is_unwritten(session: Session, request: ConfirmRequest) -> bool:
    file = cte_file(request.cte) if request.cte else FINAL_SQL
    return request.kind in ("sql", "cte_result") and not (session.folder / file).exists()


def _edit(session: Session, request: ConfirmRequest) -> None:
    """In a copy, so that the session only ever holds what passed validation."""
    if request.kind == "cte_plan":
        if names := input("The CTEs' names in order, or - for none: ").strip():
            edit_shown(session, request, names.removeprefix("-"))
        return
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi")
    suffix = ".md" if request.kind == "phase" else ".sql"
    descriptor, name = tempfile.mkstemp(suffix, f"{request.cte or request.phase}-", text=True)
    with os.fdopen(descriptor, "w", encoding="utf-8") as file:
        file.write((request.text or request.starter or "") + "\n")
    while True:
        try:
            subprocess.run([*editor, name], check=True)
            edit_shown(session, request, read_text(Path(name)))
            Path(name).unlink()
            return
        except (FileNotFoundError, subprocess.CalledProcessError):
            raise Refused(f"The editor {editor[0]} failed. Set $EDITOR. See {name}.") from None
        except Refused as error:
            if input(f"{printable(error)}\nEnter: edit again | n: give up > ").strip():
                raise Refused(f"Your text is kept in {name}.") from None


def _say_goodbye(session: Session) -> None:
    state = session.state()
    if state.phase != DONE:
        say(f"\nSaved in {state.phase}. Resume with: tht review {session.id}")
        return
    say(f"\nDone: {state.question.text}")
    if datamart := current_datamart(session, state):
        say(f"{datamart.provenance.row_count:,} rows in {datamart.folder}")
        say("\n".join(datamart.provenance.remarks))
    show_sections({"Stale": stale_causes(session, state)})
    say(f"To export it: tht datamart export --session {session.id} --csv answer.csv")
    say(f"To change it: tht session back {session.id} F7")

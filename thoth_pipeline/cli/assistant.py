"""`tht assistant`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from thoth_pipeline.assistant.hook import objection
from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    ExploreOption,
    ScopeOption,
    SessionOption,
    read_input,
)
from thoth_pipeline.cli.output import note, say, warn
from thoth_pipeline.project.documents import parse_json
from thoth_pipeline.project.errors import UsageError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.serving import addresses

if TYPE_CHECKING:
    from thoth_pipeline.assistant.events import Event

BLOCK = 2  # the one exit code at which a client does not go ahead

command = typer.Typer()


@command.command()
def setup(
    client: Annotated[
        str,
        typer.Argument(
            help="claude (Claude Code), claude-desktop, codex, cursor, gemini or vscode."
        ),
    ] = "claude",
    connections: ScopeOption = None,
    explore: ExploreOption = False,
    config: ConfigOption = None,
) -> None:
    """Write a client's MCP settings, the skills and, where it takes one, the hook.

    Settings that are there already stay. Run it again after upgrading or moving Thoth.
    """
    from thoth_pipeline.assistant.setup import client_named, set_up, unsaved_variables

    project, known = Project.load(config), client_named(client)
    changed = set_up(project, client, connections or (), explore=explore)
    for path in changed:
        say(f"Wrote {path.relative_to(project.root) if project.root in path.parents else path}")
    say(f"Start your client in {project.root}." if changed else "Everything is up to date.")
    if not (known.passes_environment or known.variable_syntax or known.variables_key):
        advice = "Write it in the project's .env."
        warn(f"this client does not pass {name}. {advice}" for name in unsaved_variables(project))


@command.command()
def run(
    text: Annotated[
        str, typer.Argument(help="A new question or, with --session, your reply to the assistant.")
    ] = "",
    session: Annotated[str | None, typer.Option(help="Resume this session.")] = None,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
) -> None:
    """Have the configured model drive a session. Answer its gates on the page or `tht review`."""
    from thoth_pipeline.assistant.control import run_assistant
    from thoth_pipeline.assistant.model import ConfiguredModel
    from thoth_pipeline.review.sessions.session import create_session

    project = Project.load(config)
    if session is None:
        if not text.strip():
            raise UsageError("Give a question, or --session to resume one.")
        ConfiguredModel(project)  # without a model or its key, no session is left behind
        session, text = create_session(project, text, connection, "assistant").id, ""
    link = addresses(project).session_page(session)

    def show(event: "Event") -> None:
        if event.kind == "started":
            say(f"Session {session}, with {event.text}")
        elif event.kind == "waiting":
            say(f"Waiting for you at {link}, or in `tht review {session}`.")
        elif event.kind == "tool_call":
            say(f"> {event.tool}")
        elif event.kind != "user" and (event.kind != "tool_result" or event.failed):
            say(event.text)
        sys.stdout.flush()

    last = run_assistant(project, session, text, show)
    if last.kind != "finished":
        note(f"Resume with: tht assistant run --session {session}")
    raise typer.Exit(1 if last.kind in ("failed", "out_of_budget") else 0)


@command.command()
def stop(session: SessionOption, config: ConfigOption = None) -> None:
    """Stop the built-in assistant in a session, whichever process runs it."""
    from thoth_pipeline.assistant.control import stop_assistant
    from thoth_pipeline.review.sessions.session import open_session

    project = Project.load(config)
    stopped = stop_assistant(project, open_session(project, session).id)
    say("Stopping." if stopped else "The assistant is not running in that session.")


@command.command()
def hook(config: Annotated[Path, typer.Option(help="The project's thoth.yaml.")]) -> None:
    """Judge a client's shell command or edit, given on standard input. `setup` installs it."""
    try:
        request = parse_json(read_input(Path("-")), "the request")
        reason = objection(request, Project.load(config))
    except Exception as error:  # a hook that crashes would let the call through
        reason = f"the call could not be judged, so tell the user: {error!r}"
    if reason:
        note(f"Blocked by Thoth: {reason}")
        raise typer.Exit(BLOCK)

"""`tht datamart`."""

from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.cli.gate_views import show_answer
from thoth_pipeline.cli.options import (
    ConfigOption,
    JsonOption,
    RationaleOption,
    SessionOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.cli.sessions import session_at, warn_of_changes
from thoth_pipeline.project.errors import Refused, UsageError
from thoth_pipeline.project.exported import record_export
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.git import keep_file_out_of_git
from thoth_pipeline.review.answers import publishing
from thoth_pipeline.review.answers.datamart import held_refresh, require_datamart, write_datamart
from thoth_pipeline.review.answers.destinations.base import require_unscanned
from thoth_pipeline.review.answers.exports import export_csv, export_remarks
from thoth_pipeline.review.answers.named import name_answer, name_of, session_named
from thoth_pipeline.review.answers.versions import Datamart, list_versions
from thoth_pipeline.review.deciding.decisions import accept_refresh
from thoth_pipeline.review.deciding.releasing import release_columns
from thoth_pipeline.review.sessions.session import Session, open_session

command = typer.Typer()

VersionOption = Annotated[
    str | None,
    typer.Option(
        help="An id from `tht datamart list`, or the newest that is `signed` or `held_back`."
    ),
]


@command.command()
def write(
    session: SessionOption,
    who: WhoOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Run the approved SQL again, and write its whole answer to Parquet and DuckDB.

    After the signature this is a refresh: a new version, beside the signed rows. Exit 5, with the
    current answer as it was, if the new rows fail a test that the signed ones passed, if the SQL
    is unapproved or stale, or if the ledger was changed.
    """
    datamart = write_datamart(session_at(config, session), reviewer(who))
    if as_json:
        print_json(datamart)
    else:
        say(f"Wrote {datamart.provenance.row_count:,} rows to {datamart.folder}.")
        say("\n".join(datamart.provenance.remarks))


@command.command()
def show(
    session: SessionOption,
    version: VersionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show the answer's first rows and its files; with `--json`, its state and provenance."""
    datamart = _datamart(session_at(config, session), version)
    if as_json:
        print_json(datamart)
    else:
        show_answer(datamart)


@command.command("list")
def list_all(
    session: SessionOption, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List the versions of the answer that are kept, oldest first."""
    opened = session_at(config, session)
    versions = list_versions(opened, opened.state())
    if as_json:
        print_json(versions)
    else:
        rows = ([v.id, f"{v.row_count:,}", v.label] for v in (each.provenance for each in versions))
        print_table(["Version", "Rows", "State"], rows)


@command.command()
def accept(
    session: SessionOption,
    version: Annotated[str, typer.Option(help="The id of the version that you looked at.")],
    rationale: RationaleOption = "",
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Sign the rows of a refresh that was held back, and make them current."""
    accept_refresh(session_at(config, session), version, reviewer(who), rationale)
    say(f"Version {version} is signed, and is now the answer.")


@command.command()
def export(
    session: SessionOption,
    csv: Annotated[Path | None, typer.Option(help="The CSV file to write.")] = None,
    html: Annotated[
        Path | None, typer.Option(help="One page to write, with chart, definition and signature.")
    ] = None,
    dbt: Annotated[Path | None, typer.Option(help="The folder to write a dbt model in.")] = None,
    name: Annotated[str | None, typer.Option(help="The dbt model's name.")] = None,
    version: VersionOption = None,
    config: ConfigOption = None,
) -> None:
    """Export the answer as CSV or as one HTML page, or its SQL as a dbt model."""
    if not (csv or html or dbt):
        raise UsageError("Give --csv FILE, --html FILE or --dbt FOLDER.")
    opened = session_at(config, session)
    datamart = _datamart(opened, version)
    for target in filter(None, [csv, html]):
        if target.exists():
            require_unscanned(opened.project, target)
        record_export(opened.project.root, opened.id, target)
    written = []
    if dbt:  # first, since it may be refused
        from thoth_pipeline.review.answers.dbt_export import export_dbt  # sqlglot

        written += export_dbt(opened, datamart, dbt, name)
    if html:
        from thoth_pipeline.web.answer import one_page  # the whole web stack

        keep_file_out_of_git(html)
        write_atomically(html, one_page(opened, datamart))
        written.append(html)
    if csv:
        export_csv(datamart, csv)
        written.append(csv)
        if remarks := export_remarks(datamart, csv):  # they say which figures moved
            record_export(opened.project.root, opened.id, remarks)
            written.append(remarks)
    for path in written:
        say(f"Wrote {path}.")
    say("\n".join(datamart.provenance.remarks))


@command.command("name")
def give_name(
    name: Annotated[str, typer.Argument(help="Small letters, digits and `_`.")],
    session: SessionOption,
    config: ConfigOption = None,
) -> None:
    """Name a signed answer, under `answers` in thoth.yaml. It becomes an asset in Dagster."""
    name_answer(session_at(config, session), name)
    say(f"The answer of {session} is named {name}.")


@command.command()
def publish(
    name: Annotated[str | None, typer.Argument(help="The answer's name.")] = None,
    session: Annotated[str | None, typer.Option(help="Its session, in place of its name.")] = None,
    to: Annotated[
        list[str] | None, typer.Option(help="A destination. Default: those under its `publish`.")
    ] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Write a named answer's current rows to destinations in thoth.yaml. It runs no refresh.

    Exit 5, with nothing written, if the answer is unsigned or stale, has a personal column that no
    reviewer released, or would replace something that Thoth scans or did not write.
    """
    project = Project.load(config)
    if bool(name) == bool(session):
        raise UsageError("Give the answer's name, or --session.")
    if not (name := name or name_of(project, open_session(project, session or "").id)):
        raise Refused(f"Name the answer first: `tht datamart name NAME --session {session}`.")
    published = publishing.publish(project, name, to or ())
    provenance = _datamart(session_named(project, name)).provenance
    if as_json:
        print_json(published)
    else:
        for each in published:
            say(f"Published {each.row_count:,} rows to {each.location}.")
        say("\n".join(provenance.remarks))


@command.command()
def release(
    columns: Annotated[list[str], typer.Argument(help="Personal columns of the answer.")],
    session: SessionOption,
    withhold: Annotated[bool, typer.Option("--withhold", help="Take a release back.")] = False,
    rationale: RationaleOption = "",
    who: WhoOption = None,
    config: ConfigOption = None,
) -> None:
    """Let a signed answer's personal columns be published, and be seen by viewers."""
    opened = session_at(config, session)
    warn(release_columns(opened, columns, reviewer(who), rationale, withhold=withhold))
    say(f"{'Withheld' if withhold else 'Released'}: {', '.join(columns)}.")


def _datamart(session: Session, version: str | None = None) -> Datamart:
    state = session.state()
    warn_of_changes(session, state)
    if (held := held_refresh(state)) and not version:
        note(f"warning: A later refresh, version {held.subject}, is held back.")
    return require_datamart(session, state, version)

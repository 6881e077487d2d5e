"""`tht datamart`."""

from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.cli.gate_views import show_answer
from thoth_pipeline.cli.options import ConfigOption, JsonOption, SessionOption
from thoth_pipeline.cli.output import print_json, say
from thoth_pipeline.cli.reviewer import session_at
from thoth_pipeline.project.errors import UsageError
from thoth_pipeline.review.answers.datamart import require_datamart, write_datamart
from thoth_pipeline.review.answers.exports import export_csv, export_dbt

command = typer.Typer()


@command.command()
def write(session: SessionOption, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Run the approved SQL, and write its whole answer to Parquet and DuckDB.

    Refused if the SQL is unapproved or stale. The last answer stays until the new one is whole.
    """
    datamart = write_datamart(session_at(config, session))
    if as_json:
        print_json(datamart)
    else:
        say(f"Wrote {datamart.provenance.row_count:,} rows to {datamart.folder}.")


@command.command()
def show(session: SessionOption, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Show the answer's first rows and its files; with `--json`, its provenance."""
    opened = session_at(config, session)
    datamart = require_datamart(opened, opened.state())
    if as_json:
        print_json(datamart)
    else:
        show_answer(datamart)


@command.command()
def export(
    session: SessionOption,
    csv: Annotated[Path | None, typer.Option(help="The CSV file to write.")] = None,
    dbt: Annotated[Path | None, typer.Option(help="The folder to write a dbt model in.")] = None,
    name: Annotated[str | None, typer.Option(help="The dbt model's name.")] = None,
    config: ConfigOption = None,
) -> None:
    """Export the answer as CSV, or its SQL as a dbt model with its column descriptions."""
    if not (csv or dbt):
        raise UsageError("Give --csv FILE, --dbt FOLDER, or both.")
    opened = session_at(config, session)
    datamart = require_datamart(opened, opened.state())
    if csv:
        export_csv(datamart, csv)
        say(f"Wrote {csv}.")
    for path in export_dbt(datamart, dbt, name) if dbt else ():
        say(f"Wrote {path}.")

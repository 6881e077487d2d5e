"""`tht init`."""

from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.cli.output import say, warn
from thoth_pipeline.project.environment import VARIABLE
from thoth_pipeline.project.git import keep_scanned_out_of_git
from thoth_pipeline.project.scaffold import create_project, new_connection, unused_config_path
from thoth_pipeline.warehouse.registry import open_warehouse


def command(
    url: Annotated[
        str | None,
        typer.Argument(
            help="Such as sqlite:///shop.sqlite or postgresql://host/shop, or a folder of CSV, "
            "Parquet and JSON Lines files."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="The connection's name. Default: the database's.")
    ] = None,
) -> None:
    """Create a project in this folder, after testing the connection.

    A password in the URL is not stored: thoth.yaml gets a variable in its place.
    """
    folder = Path.cwd()
    if url is None:
        say(f"Created {create_project(folder, None).config_path}. Add a connection to it.")
        return
    config = unused_config_path(folder)
    connection = new_connection(folder, url, name)
    with open_warehouse(connection) as warehouse:
        tables = warehouse.introspect()
    project = create_project(folder, connection)
    keep_scanned_out_of_git(project)
    say(f"Created {config}: connection {connection.name}, {len(tables):,} tables.")
    warn(table.error for table in tables if table.error)
    stored = project.connection().settings.url.get_secret_value()
    for variable in sorted(set(VARIABLE.findall(stored)) - set(VARIABLE.findall(url))):
        say(f"The secret was not stored. Write {variable}=... in .env, or export it.")
    say("Next: `tht up` scans it and serves the UI. `tht scan` scans it here.")

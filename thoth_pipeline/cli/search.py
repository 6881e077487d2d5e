"""`tht search`."""

from typing import Annotated

import typer

from thoth_pipeline.cli.options import ConfigOption, JsonOption
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.project.errors import NotFound, Refused
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import NoScan, list_scans
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.discovery_tools import discover_data
from thoth_pipeline.tools.registry import call_tool

# For each part of discover_data's result: its list, and the header of each key shown.
PARTS = {
    "wiki": ("pages", {"key": "Wiki page", "summary": "Summary"}),
    "sl": ("sources", {"name": "Source", "measures": "Measures", "description": "Description"}),
    "raw": ("hits", {"display": "Table or column", "matchedOn": "Matched on", "summary": "About"}),
}


def command(
    words: Annotated[list[str], typer.Argument(help="What to look for, in any spelling.")],
    connection: Annotated[str | None, typer.Option(help="Default: every connection.")] = None,
    limit: Annotated[int, typer.Option(min=1, max=50, help="Results of each kind.")] = 10,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Search tables, columns, values, wiki pages and semantic-layer sources.

    Exits with 1 if nothing matches.
    """
    project, query = Project.load(config), " ".join(words)
    names = [project.connection(connection).name] if connection else list(project.connections)
    arguments = {"query": query, "connectionName": connection, "limit": limit}
    result = call_tool(discover_data.name, arguments, Context(project, caller="cli"))
    if result.exit_code:
        raise (Refused if result.exit_code == Refused.exit_code else NotFound)(
            result.structured["error"]
        )
    for name in names:
        if not list_scans(project, name):
            note(NoScan(name))
    warn(left_out(result.structured.get("unreadable", ())))
    found = {part: content for part in PARTS if (content := result.structured[part])}
    if as_json:
        print_json(result.structured)
    else:
        for part, content in found.items():
            key, headers = PARTS[part]
            if len(names) > 1 and part != "wiki":
                headers = {"connectionName": "Connection", **headers}
            rows = ([_cell(entry[each]) for each in headers] for entry in content[key])
            print_table(list(headers.values()), rows)
            say()
    if not found:
        raise NotFound(f"Nothing matches {query!r}.")


def _cell(value: object) -> object:
    return ", ".join(value) if isinstance(value, list) else value

"""`tht describe`"""

import sys
from typing import Annotated

import typer

from thoth_pipeline.catalog import sentences
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.cli.options import ConfigOption, ConnectionOption, JsonOption
from thoth_pipeline.cli.output import print_json, print_table, say, warn
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.project.folder import Project

VALUES_SHOWN = 6


def command(
    name: Annotated[str, typer.Argument(help="A table, or a column as `table.column`.")],
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Show a table's or a column's types, keys, joins, statistics, values and descriptions."""
    catalog = open_catalog(Project.load(config), connection)
    warn(left_out(catalog.unreadable))
    table, column = catalog.resolve(name, fields=True)
    columns = (column,) if column else table.columns
    joins = sentences.joins_of(table, column)
    if as_json:
        print_json(table.model_copy(update={"columns": columns, "joins": tuple(joins)}))
        return
    say(f"{table.display}: {sentences.size(table)}")
    ages = filter(None, [sentences.freshness(catalog), sentences.age_of_figures(table)])
    say("\n".join([*sentences.table_facts(table), *ages, ""]))
    shown = sys.maxsize if column else VALUES_SHOWN
    rows = (
        sentences.column_cells(each, catalog.dialect, shown)
        for each in sentences.with_fields(columns)
    )
    print_table(sentences.COLUMN_HEADERS, rows)
    if joins:
        lines = (sentences.join_line(join, catalog.dialect) for join in joins)
        say("\n  ".join(["\nJoins, child first:", *lines]))

"""`tht joins`: the graph of joins, and lasting verdicts on it."""

import re
from typing import Annotated, Any, get_args

import typer

from thoth_pipeline.catalog.catalog import Catalog, open_catalog
from thoth_pipeline.cli.options import (
    ConfigOption,
    ConnectionOption,
    JsonOption,
    WhoOption,
    reviewer,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say
from thoth_pipeline.joins.verdicts import load_verdicts, record_verdict, verdicts_path
from thoth_pipeline.model.display_names import TableRef, display_part, split_name
from thoth_pipeline.model.joins import Join, Origin, Status
from thoth_pipeline.project.errors import NotFound, Refused, UsageError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.text.spelling import did_you_mean

command = typer.Typer()

LISTED_NAME = re.compile(r'(?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^,])+')  # a quoted comma is no separator

Child = Annotated[
    str,
    typer.Argument(
        metavar="FROM", help="The referring side: `orders.customer_id`, or `table.a,b` for two."
    ),
]
Parent = Annotated[
    str | None,
    typer.Argument(
        metavar="[TO]", help="The key that it refers to. Not needed for FROM's only listed join."
    ),
]
NoteOption = Annotated[str, typer.Option("--note", help="Why. It is kept with the verdict.")]


@command.command("list")
def list_joins(
    table: Annotated[str | None, typer.Argument(help="Only joins from or to this table.")] = None,
    status: Annotated[Status | None, typer.Option(help="Only joins with this status.")] = None,
    origin: Annotated[Origin | None, typer.Option(help="Only joins with this origin.")] = None,
    evidence: Annotated[bool, typer.Option("--evidence", help="Show the reasons.")] = False,
    connection: ConnectionOption = None,
    config: ConfigOption = None,
    as_json: JsonOption = False,
) -> None:
    """List joins from child to parent. Those to review come last, with their evidence."""
    project = Project.load(config)
    catalog = open_catalog(project, connection)
    _warn_of_idle_verdicts(project, catalog)
    listed = _joins_at(catalog, catalog.table(table).ref) if table else catalog.joins()
    joins = [j for j in listed if status in (None, j.status) and origin in (None, j.origin)]
    if as_json:
        print_json([_as_json(join, catalog.dialect) for join in joins])
    elif joins:
        _print_joins(joins, catalog.dialect, evidence)
    else:
        note("No joins.")


def _verdict_command(name: str, status: Status, summary: str) -> None:
    @command.command(name, help=summary)
    def decide(
        child: Child,
        parent: Parent = None,
        why: NoteOption = "",
        who: WhoOption = None,
        connection: ConnectionOption = None,
        config: ConfigOption = None,
    ) -> None:
        project = Project.load(config)
        catalog = open_catalog(project, connection)
        if name != "add":
            join = _listed(catalog, child, parent)
        elif parent:
            join = _stated(catalog, child, parent)
        else:
            raise UsageError("Name the parent too: tht joins add FROM TO.")
        record_verdict(project, catalog.connection, join, status, reviewer(who), why)
        say(f"{status.capitalize()}: {' -> '.join(_sides(join, catalog.dialect))}")


_verdict_command("accept", "accepted", "Accept a listed join. No rescan changes this.")
_verdict_command("reject", "rejected", "Reject a join, even a declared one, for good.")
_verdict_command("add", "accepted", "Add a join that was not found. The next scan measures it.")


def _warn_of_idle_verdicts(project: Project, catalog: Catalog) -> None:
    path = verdicts_path(project, catalog.connection).relative_to(project.root)
    for verdict in load_verdicts(project, catalog.connection):
        sides = (verdict.from_table, verdict.from_columns), (verdict.to_table, verdict.to_columns)
        for name, columns in sides:
            table = catalog.find_table(split_name(name))
            for column in (c for c in columns if not (table and table.find_column(c))):
                note(f"warning: {path} names {name}.{column}, which the scan does not have.")


def _joins_at(catalog: Catalog, table: TableRef) -> list[Join]:
    return [join for status in get_args(Status) for join in catalog.some_joins(status, table)]


def _side(catalog: Catalog, text: str) -> tuple[TableRef, tuple[str, ...]]:
    """`table.a,b` or `table.a,table.b`."""
    first, *others = [name.strip() for name in LISTED_NAME.findall(text)] or [text]
    table, column = catalog.column(first)
    columns = [column.name]
    for other in others:
        qualified = other if len(split_name(other)) > 1 else f"{table.display}.{other}"
        owner, column = catalog.column(qualified)
        if owner.ref != table.ref or column.name in columns:
            raise Refused(f"{text!r} must name different columns of one table.")
        columns.append(column.name)
    one = catalog.one_for(table)
    return one.ref, tuple(
        catalog.column(one.ref.display(catalog.dialect, c))[1].name for c in columns
    )


def _stated(catalog: Catalog, child: str, parent: str) -> Join:
    (table, own), (other, targets) = _side(catalog, child), _side(catalog, parent)
    if len(own) != len(targets):
        raise Refused(f"{child!r} and {parent!r} must name as many columns.")
    if (table, own) == (other, targets):
        raise Refused("A column cannot refer to itself.")
    return Join(
        child=table, child_columns=own, parent=other, parent_columns=targets, origin="manual"
    )


def _listed(catalog: Catalog, child: str, parent: str | None) -> Join:
    table, columns = _side(catalog, child)
    near = _joins_at(catalog, table)
    own = [j for j in near if j.child == table and set(j.child_columns) == set(columns)]
    link = _stated(catalog, child, parent).link if parent else None
    meant = [join for join in own if link in (None, join.link)]
    if len(meant) == 1:
        return meant[0]
    parents = [_sides(join, catalog.dialect)[1] for join in own]
    if meant:
        raise Refused(f"{child} has several joins. Name the parent: {' or '.join(parents)}.")
    raise NotFound(
        f"No join from {child}{f' to {parent}' if parent else ''} is listed."
        f"{did_you_mean(parents)} `tht joins add` adds a new one."
    )


def _sides(join: Join, dialect: Dialect) -> tuple[str, str]:
    """As the commands take them."""

    def side(table: TableRef, columns: tuple[str, ...]) -> str:
        names = (dialect.quote(c) if "," in c else display_part(c, dialect) for c in columns)
        return f"{table.display(dialect)}.{','.join(names)}"

    return side(join.child, join.child_columns), side(join.parent, join.parent_columns)


def _as_json(join: Join, dialect: Dialect) -> dict[str, Any]:
    return {
        "from_table": join.child.display(dialect),
        "from_columns": join.child_columns,
        "to_table": join.parent.display(dialect),
        "to_columns": join.parent_columns,
        **join.model_dump(
            by_alias=False, exclude={"child", "child_columns", "parent", "parent_columns"}
        ),
    }


def _print_joins(joins: list[Join], dialect: Dialect, evidence: bool) -> None:
    explained = [join for join in joins if evidence or join.status == "review"]
    rows = [
        (
            *_sides(join, dialect),
            join.origin,
            join.status,
            f"{join.confidence:.2f}",
            join.cardinality.replace("_", " "),
            None if join.orphan_rate is None else f"{join.orphan_rate:.1%}",
        )
        for join in sorted(joins, key=lambda join: join.status == "review")
    ]
    print_table(("From", "To", "Origin", "Status", "Confidence", "Cardinality", "Orphans"), rows)
    for join in explained:
        say(f"\n{' -> '.join(_sides(join, dialect))} ({join.status})")
        for sentence in join.evidence:
            say(f"  {sentence}")

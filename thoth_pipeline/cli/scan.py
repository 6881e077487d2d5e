"""`tht scan`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.catalog.sentences import age
from thoth_pipeline.cli.options import ConfigOption, ConnectionOption, JsonOption
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.history import data_alerts
from thoth_pipeline.scanning.batches import Progress
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.scanning.plan import ScanPlan, plan_scan
from thoth_pipeline.scanning.summary import summarize
from thoth_pipeline.warehouse.registry import open_warehouse

COSTLIEST = 20


def command(
    name: Annotated[
        str | None,
        typer.Argument(metavar="[CONNECTION]", help="May be left out when there is only one."),
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Count every row, instead of sampling large tables.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Also read the tables that have not changed.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the plan and its estimate. Reads no row.")
    ] = False,
    connection: ConnectionOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Scan a warehouse: structure, profile, joins and catalog.

    Tables that have not changed keep their figures. What cannot be read is a warning, and the rest
    of the scan stands. An interrupted scan resumes.
    """
    project = Project.load(config)
    scanned = project.connection(name or connection)
    if dry_run:
        with open_warehouse(scanned) as warehouse:
            plan = plan_scan(warehouse, warehouse.introspect(), exact=exact)
        (print_json if as_json else _show_plan)(plan)
        return
    with _progress_bar() as progress:
        stored = scan_connection(project, scanned, exact=exact, full=full, progress=progress)
    summary, alerts = summarize(stored), data_alerts(project, scanned, stored)
    joins = open_catalog(project, scanned.name).count_joins()
    warn(summary.warnings)
    if as_json:
        print_json(
            summary.model_dump(mode="json")
            | {"joins": joins["accepted"], "joinsToReview": joins["review"]}
        )
        return
    say(f"Scanned {summary.connection} as {summary.sync_id}.")
    counted = f"{summary.exact_tables:,} counted exactly, {summary.sampled_tables:,} sampled"
    if unread := summary.tables - summary.exact_tables - summary.sampled_tables:
        counted += f", {unread:,} not read"
    say(f"Tables:  {summary.tables:,} ({counted})")
    if summary.unchanged_tables:
        oldest = age(summary.oldest_figures_at)
        say(f"Kept:    {summary.unchanged_tables:,} unchanged, the oldest read {oldest}")
    say(f"Columns: {summary.columns:,} ({summary.personal_columns:,} personal)")
    say(f"Joins:   {joins['accepted']:,} accepted, {joins['review']:,} to review")
    if alerts:
        say(f"Data:    {len(alerts):,} to look into, such as {alerts[0]}. See `tht schema diff`.")


def _show_plan(plan: ScanPlan) -> None:
    from rich.filesize import decimal

    def count(number: int | None) -> str:
        return "unknown" if number is None else f"{number:,}"

    print_table(
        ("Table", "Rows", "Reads", "Queries", "Bytes"),
        (
            (each.table, count(each.estimated_rows), each.reads, each.queries, decimal(each.bytes))
            for each in plan.tables[:COSTLIEST]
        ),
    )
    if len(plan.tables) > COSTLIEST:
        say(f"and {len(plan.tables) - COSTLIEST:,} smaller tables, which --json lists")
    say(f"Tables: {len(plan.tables):,} to read, {plan.not_read:,} for their structure only")
    say(f"About {plan.queries:,} queries and {decimal(plan.bytes)}, and then the tests of joins.")
    if plan.budget_bytes is not None:
        say(f"Budget: {decimal(plan.budget_bytes)}")
        if plan.bytes > plan.budget_bytes:
            note("warning: some tables would not be read. Raise budget.scan_gb, or exclude tables.")


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = *progress.Progress.get_default_columns()[:2], progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Waiting for another scan", total=None)
        yield lambda stage, done, total: bar.update(
            task, description=stage, completed=done, total=total
        )

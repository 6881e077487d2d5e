"""`tht cte`."""

from typing import Annotated

import typer

from thoth_pipeline.cli.gate_views import show_findings, show_result
from thoth_pipeline.cli.options import (
    ConfigOption,
    FileOption,
    JsonOption,
    SessionOption,
    read_input,
)
from thoth_pipeline.cli.output import print_json, print_table, say
from thoth_pipeline.cli.sessions import session_at
from thoth_pipeline.review.deciding import edits
from thoth_pipeline.review.queries.cte_results import cte_statuses
from thoth_pipeline.review.sessions.drafts import PLAN, cte_file

command = typer.Typer()


@command.command()
def plan(
    session: SessionOption,
    names: Annotated[list[str] | None, typer.Argument(help="In order. None: no CTEs.")] = None,
    config: ConfigOption = None,
) -> None:
    """Write cte_plan.json. Each CTE may read those before it."""
    opened = session_at(config, session)
    edits.set_plan(opened, names or ())
    say(f"Wrote {opened.folder / PLAN}.")


@command.command()
def write(
    name: Annotated[str, typer.Argument(help="A name in the plan.")],
    session: SessionOption,
    file: FileOption,
    grain: Annotated[str, typer.Option(help="The columns that identify a row: `a,b`.")] = "",
    config: ConfigOption = None,
) -> None:
    """Write a CTE's body, which is one SELECT, and show its findings."""
    opened = session_at(config, session)
    findings = edits.set_cte(opened, name, read_input(file), grain.split(",") if grain else ())
    say(f"Wrote {opened.folder / cte_file(name)}.")
    show_findings(findings)


@command.command("list")
def list_ctes(
    session: SessionOption, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List the plan's CTEs: unwritten, untested, failed, passed or approved."""
    statuses = cte_statuses(session_at(config, session).state())
    if as_json:
        print_json(statuses)
    else:
        rows = (
            [each.name, each.status, each.result and each.result.row_count] for each in statuses
        )
        print_table(["CTE", "Status", "Rows"], rows)


@command.command("next")
def next_cte(session: SessionOption, config: ConfigOption = None) -> None:
    """Print the name of the plan's first CTE that is not approved, or nothing."""
    if name := session_at(config, session).state().next_cte:
        say(name)


@command.command()
def test(
    session: SessionOption,
    name: Annotated[str | None, typer.Argument(help="Default: the next one.")] = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Run a CTE on top of those before it, which must be approved. Exit 1 if it fails."""
    from thoth_pipeline.review.queries.cte_tests import run_cte_test  # only this command connects
    from thoth_pipeline.review.queries.measured import findings_of_test

    opened = session_at(config, session)
    result = run_cte_test(opened, name)
    findings = findings_of_test(opened, result)
    if as_json:
        print_json({**dict(result), "findings": findings})
    else:
        show_result(result)
        show_findings(findings)
    if not result.passed:
        raise typer.Exit(1)

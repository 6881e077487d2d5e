"""The entry point. Only the command that was asked for is imported, so `tht` starts quickly."""

import atexit
import gc
import os
import sys
from collections.abc import Collection
from importlib import import_module
from io import TextIOWrapper

import typer

from thoth_pipeline.cli.output import note
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.files import decode
from thoth_pipeline.project.garbage_collection import collect_rarely

# The module of each name holds `command`: a function, or a Typer with subcommands.
COMMANDS = {
    "Start": {
        "init": "Create a project for your database.",
        "demo": "Create a demo project and run everything in it.",
        "up": "Serve Dagster's UI, its daemon and the review page.",
        "doctor": "Test a connection, and say what its role can and cannot do.",
    },
    "Catalog": {
        "scan": "Scan a warehouse: structure, profile, joins and catalog.",
        "schema": "Read, draw and compare the scanned structure.",
        "joins": "List joins, and accept, reject or add one.",
        "lineage": "Show what feeds a table, and what depends on it.",
        "habits": "List soft deletes, histories and the like, and settle them.",
        "privacy": "List personal columns, and mark a column either way.",
        "search": "Search tables, columns and business knowledge.",
        "describe": "Show what is known about a table or a column.",
        "sql": "Check a query, or run it read-only.",
        "link": "Propose the tables, columns, joins and values for a question.",
    },
    "Knowledge": {
        "wiki": "Write, read and search wiki pages.",
        "sl": "Write, read and validate semantic-layer sources.",
        "knowledge": "Import descriptions and definitions, and check them against the catalog.",
    },
    "Review": {
        "review": "Take a question through the eight phases at the terminal.",
        "session": "Start, inspect and edit review sessions.",
        "decision": "Record and list a reviewer's decisions.",
        "cte": "Plan, write and test a session's CTEs.",
        "datamart": "Write and export a session's approved answer.",
        "memory": "List and retire what approved sessions left behind.",
    },
    "Assistants": {
        "mcp": "Serve the tools over MCP on stdio.",
        "tool": "Call one tool with JSON arguments.",
        "assistant": "Set up an MCP client, or run the built-in assistant.",
    },
}


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("thoth-pipeline"))
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """From a warehouse that nobody documented to a SQL answer that somebody can sign."""


def build_app(loaded: Collection[str]) -> typer.Typer:
    """`tht`, with the named commands ready to run and the others only listed."""
    app = typer.Typer(
        name="tht",
        callback=_root,
        no_args_is_help=True,
        context_settings={"help_option_names": ["--help", "-h"]},
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
    )
    for panel, summaries in COMMANDS.items():
        for name, summary in summaries.items():
            command = import_module(f"{__package__}.{name}").command if name in loaded else None
            if isinstance(command, typer.Typer):
                app.add_typer(command, name=name, help=summary, no_args_is_help=True)
            elif command:
                app.command(name, help=command.__doc__ or summary)(command)
            else:
                app.command(name, help=summary, rich_help_panel=panel)(lambda: None)
    return app


def main() -> None:
    # Before NumPy loads. Our matrices are small, and threads that wait for each other stall them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Before Arrow loads. Its allocator would give back after each batch what the next one needs.
    os.environ.setdefault("MIMALLOC_PURGE_DELAY", "1000")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as all input is read, whatever the locale
    collect_rarely()
    atexit.register(gc.freeze)  # or Python walks through them all once more as it exits
    try:
        decode(os.fsencode(" ".join(sys.argv)), "The command")  # refused unless it is UTF-8
        build_app([word for word in sys.argv[1:] if word != "--"][:1])()
    except ThothError as error:
        note(f"error: {error}")
        sys.exit(error.exit_code)
    except OSError as error:  # a full disk or a missing permission is no bug of ours
        note(f"error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:  # while a command is imported; once it runs, Typer does the same
        sys.exit(130)

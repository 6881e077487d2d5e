"""Options that many commands share."""

import getpass
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from thoth_pipeline.project.files import MAX_INPUT_BYTES, decode, read_text

ConfigOption = Annotated[
    Path | None,
    typer.Option("--config", "-c", help="The project's thoth.yaml. Default: the nearest upward."),
]
ConnectionOption = Annotated[
    str | None, typer.Option("--connection", help="May be left out when there is only one.")
]
ScopeOption = Annotated[
    list[str] | None,
    typer.Option("--connection", help="Allow only this connection. Repeat it to allow several."),
]
ExploreOption = Annotated[
    bool, typer.Option("--explore", help="Only the tools that look: no sessions and no writing.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]
FileOption = Annotated[Path, typer.Option("--file", "-f", help="A file, or - for standard input.")]
SessionOption = Annotated[str, typer.Option("--session", help="The session's id.")]
SessionArgument = Annotated[str, typer.Argument(metavar="ID", help="The session's id.")]
RationaleOption = Annotated[str, typer.Option("--rationale", help="Why. The ledger keeps it.")]
WhoOption = Annotated[
    str | None,
    typer.Option("--who", envvar="THOTH_REVIEWER", help="Your name. Default: your login name."),
]


def reviewer(who: str | None) -> str:
    try:
        return who or getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return f"uid {os.getuid()}"


def read_input(file: Path) -> str:
    if str(file) == "-":
        return decode(sys.stdin.buffer.read(MAX_INPUT_BYTES + 1), "standard input")
    return read_text(file)

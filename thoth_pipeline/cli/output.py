"""Printing. Names and values come from a warehouse, so they are never markup or escape codes."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic_core import to_json

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", str(text))


def say(text: object = "") -> None:
    print(printable(text))


def note(text: object) -> None:
    """Progress and warnings, which stay out of a pipe."""
    print(printable(text), file=sys.stderr)


def print_json(value: Any) -> None:
    """Any mix of models, dataclasses and plain values."""
    print(to_json(value, indent=2, by_alias=True).decode())


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(Text(printable(header)), overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*(Text("" if cell is None else printable(cell)) for cell in row))
    # In a pipe, a wrapped cell would split one record over several lines.
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)

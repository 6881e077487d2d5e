"""What engines that are reached over a network have in common."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from sqlalchemy.pool import QueuePool

from thoth_pipeline.model.names import TableRef
from thoth_pipeline.project.connection import Connection, is_secret
from thoth_pipeline.project.errors import NotFound
from thoth_pipeline.warehouse.structure import KeyRow, ReferenceRow

CONNECT_SECONDS = 10
OPENING = re.compile(r"(?>[\s(]|(?:--|//|#).*|/\*[\s\S]*?\*/)*+(\w+)")
SWITCHES = {"true": True, "false": False}


def connection_pool(connection: Connection, connect: Callable[[], Any]) -> QueuePool:
    """For a driver whose connection runs one query at a time, and leaves nothing to roll back."""
    size = connection.settings.profile.concurrency
    return QueuePool(connect, pool_size=size, max_overflow=-1, use_lifo=True, reset_on_return=None)


def first_word(sql: str) -> str:
    return match[1].upper() if (match := OPENING.match(sql)) else ""


def url_parameters(connection: Connection, files: Sequence[str] = ()) -> dict[str, Any]:
    """What follows the URL's `?`, typed as drivers expect. `files` start from the project."""
    found: dict[str, Any] = {}
    for name, (*_, text) in connection.url.normalized_query.items():
        if name in files:
            path = connection.root / Path(text).expanduser()
            if not path.is_file():
                raise NotFound(f"Connection {connection.name!r}: there is no {name} at {path}.")
            found[name] = str(path)
        elif name.endswith(("timeout", "port")) and text.isdecimal():
            found[name] = int(text)
        else:
            found[name] = text if is_secret(name) else SWITCHES.get(text.lower(), text)
    return found


def chosen_schemas(connection: Connection, found: Iterable[str], in_url: str | None) -> list[str]:
    """Those of the `schemas` setting, or else the one in the URL, or else all."""
    names = connection.settings.schemas or ([in_url] if in_url else [])
    wanted = set(map(str.casefold, names))
    return sorted({name for name in found if not wanted or name.casefold() in wanted})


def group_keys(rows: Iterable[tuple[TableRef, str, bool, str | None]]) -> list[KeyRow]:
    """From table, key name, primary and column, in key order. None stands for an expression."""
    keys = []
    for (table, _, primary), members in groupby(rows, itemgetter(0, 1, 2)):
        columns = [member[3] or "" for member in members]
        if all(columns):
            keys.append(KeyRow(table, columns, primary))
    return keys


def group_references(
    rows: Iterable[tuple[TableRef, str, TableRef, str, str]],
) -> list[ReferenceRow]:
    """From table, constraint name, parent, column and the parent's column, in key order."""
    references = []
    for (table, name, parent), members in groupby(rows, itemgetter(0, 1, 2)):
        own, targets = zip(*(member[3:] for member in members), strict=True)
        references.append(ReferenceRow(table, name, own, parent, targets))
    return references

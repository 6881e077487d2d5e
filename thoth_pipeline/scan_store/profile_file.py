"""A profile as JSON with one line for each table's columns.

Any reader can parse it whole. A rescan copies the lines of the tables that it skips, and parses
only the few that it needs: the whole of it can take seconds.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Self

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.profile import NO_VALUES, ColumnProfile, Profile
from thoth_pipeline.project.documents import explain, read_json

Entries = Mapping[str, ColumnProfile]
"""A table's part of `Profile.columns`."""
Lines = Mapping[TableRef, bytes]

OPENING, BETWEEN, CLOSING = b',"columns":{\n', b",\n", b"\n}}"
PERSONAL = b'"personal":"'
_TABLE = re.compile(rb'"table":(\{.*?\}),"column":')


class ProfileFile(Mapping[TableRef, Entries]):
    """Each table's entries, parsed when first asked for."""

    def __init__(
        self, head: Profile, lines: Lines, parsed: Mapping[TableRef, Entries], origin: str = ""
    ) -> None:
        self.head = head
        """Without its columns."""
        self.lines = lines
        self._parsed, self._origin = dict(parsed), origin

    @classmethod
    def of(cls, profile: Profile, kept: Lines | None = None, *, values: bool = True) -> Self:
        """With the `kept` lines for tables of which `profile` has no column."""
        parsed: dict[TableRef, dict[str, ColumnProfile]] = defaultdict(dict)
        for key, entry in profile.columns.items():
            parsed[entry.table][key] = entry
        left_out = None if values else {"__all__": set(NO_VALUES)}
        lines = {ref: _entries().dump_json(e, exclude=left_out)[1:-1] for ref, e in parsed.items()}
        lines = {**(kept or {}), **lines}
        ordered = {each.table: lines[each.table] for each in profile.tables if each.table in lines}
        return cls(profile.model_copy(update={"columns": {}}), ordered | lines, parsed)

    @classmethod
    def empty(cls) -> Self:
        return cls(Profile(connection_id="", driver=""), {}, {})

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.read_lines(path) or cls.of(read_json(path, Profile))

    @classmethod
    def read_lines(cls, path: Path) -> Self | None:
        """None for another layout, such as that of another tool."""
        with path.open("rb", buffering=1 << 20) as file:
            if not (first := file.readline()).endswith(OPENING):
                return None
            texts = [text.rstrip(BETWEEN) for text in file]
        if not texts or texts.pop() != CLOSING[1:]:
            return None
        try:
            head = Profile.model_validate_json(first.removesuffix(OPENING) + b"}")
            lines = {_table_of(text): text for text in texts}
        except (ValueError, TypeError):
            return None
        return cls(head, lines, {}, str(path)) if len(lines) == len(texts) else None

    def content(self) -> list[bytes]:
        """In parts, since joining them would copy it all."""
        head = self.head.model_dump_json(exclude={"columns"}).encode()
        parted = [part for line in self.lines.values() for part in (BETWEEN, line)]
        return [head[:-1], OPENING, *parted[1:], CLOSING]

    def with_personal_columns(self) -> list[TableRef]:
        return [ref for ref, line in self.lines.items() if PERSONAL in line]

    def __getitem__(self, table: TableRef) -> Entries:
        if table not in self._parsed:
            try:
                self._parsed[table] = _entries().validate_json(b"{%b}" % self.lines[table])
            except ValidationError as error:
                raise explain(error, self._origin) from None
        return self._parsed[table]

    def __contains__(self, table: object) -> bool:
        return table in self.lines

    def __iter__(self) -> Iterator[TableRef]:
        return iter(self.lines)

    def __len__(self) -> int:
        return len(self.lines)

    def __bool__(self) -> bool:
        return True  # also without tables


@cache
def _entries() -> TypeAdapter[Entries]:
    return TypeAdapter(dict[str, ColumnProfile])


def _table_of(line: bytes) -> TableRef:
    found = _TABLE.search(line)
    return TableRef(**from_json(found[1] if found else b""))

"""Any stored profile, a table at a time. Parsed whole, it takes ten times the size of its file."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from pydantic import TypeAdapter, ValidationError

from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.model.name_resolution import Tables
from thoth_pipeline.model.profile import ColumnProfile, ColumnStatistics, Profile
from thoth_pipeline.privacy.verdicts import RULES
from thoth_pipeline.project.documents import explain, validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scan_store.profile_file import Lines, ProfileFile
from thoth_pipeline.scan_store.store import Scan


class _Entry(ColumnStatistics):
    column: str
    native_type: str


Entry = _Entry | ColumnProfile
_LINE = TypeAdapter(dict[str, _Entry])


class StoredProfile:
    def __init__(self, scan: Scan, tables: Tables) -> None:
        self._scan, self._tables = scan, tables
        self._just_made: ProfileFile | None = vars(scan).get("figures")
        self._gathered: dict[TableRef, list[bytes]] = defaultdict(list)
        with scan.reading():
            file = self._just_made or ProfileFile.read_lines(scan.profile_path)
            head, self.lines = (file.head, file.lines) if file else self._read_other_layout()
        self.counts = {each.table: each for each in head.tables}
        self.is_judged = head.privacy_rules >= RULES

    def entries(self, table: TableRef) -> Iterable[Entry]:
        if self._just_made:
            return self._just_made.get(table, {}).values()
        try:
            return _LINE.validate_json(b"{%b}" % self.lines.get(table, b"")).values()
        except ValidationError as error:
            with self._scan.reading():
                raise explain(error, str(self._scan.profile_path)) from None

    def _read_other_layout(self) -> tuple[Profile, Lines]:
        """That of ktx, or of an earlier release, where a table's entries may stand anywhere."""
        path = self._scan.profile_path
        try:
            rest = json.loads(path.read_bytes().decode(), object_hook=self._gather)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{path}: invalid JSON: {error}.") from None
        if isinstance(rest, dict) and isinstance(entries := rest.get("columns"), dict):
            left = ((key, self._gather_by_key(key, each)) for key, each in entries.items() if each)
            rest["columns"] = {key: entry for key, entry in left if entry}
        # An entry that was not gathered is invalid, and is reported here with its key.
        head = validate(Profile, rest, str(path))
        return head, {ref: b",".join(self._gathered.pop(ref)) for ref in list(self._gathered)}

    def _gather(self, fields: dict[str, Any]) -> dict[str, Any] | None:
        """None for a column's entry, which is kept as text. Any other object stays as it is."""
        if "nativeType" not in fields:
            return fields
        try:
            ref, entry = fields["table"], _Entry.model_validate(fields)
            own = self._gathered[TableRef(ref.get("catalog"), ref.get("db"), ref["name"])]
        except (ValidationError, KeyError, TypeError, AttributeError):
            return fields
        own.append(_LINE.dump_json({str(len(own)): entry}, exclude_defaults=True)[1:-1])
        return None

    def _gather_by_key(self, key: str, entry: Any) -> Any:
        """An entry that does not name its table and column is known by its key, `table.column`."""
        if not isinstance(entry, dict) or (entry.get("table") and entry.get("column")):
            return entry
        table_name, _, column = key.rpartition(".")
        table = self._tables.find(split_name(table_name))
        if table is None:
            return None
        ref = {"catalog": table.catalog, "db": table.db, "name": table.name}
        return self._gather({**entry, "table": ref, "column": column})

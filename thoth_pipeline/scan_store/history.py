"""history.json, beside a connection's scans: what changed, and each table's figures over time.

It outlives the scans that it was made from. It holds values, so git leaves it out, and a column
that is marked personal loses them.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from pathlib import Path

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.families import find_families, members_by_family
from thoth_pipeline.model.lineage import ColumnRef
from thoth_pipeline.model.profile import ColumnProfile, TableProfile
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.derived import Cache
from thoth_pipeline.project.documents import NewerFormat, Version1, read_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import file_state, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.git import keep_out_of_git
from thoth_pipeline.scan_store.data_changes import (
    TablePast,
    follow,
    follow_loads,
    follow_member,
    staleness,
)
from thoth_pipeline.scan_store.drift import Change, compare, unlike_tables
from thoth_pipeline.scan_store.join_changes import follow_joins
from thoth_pipeline.scan_store.profile_file import Lines
from thoth_pipeline.scan_store.store import DamagedScan, Scan, list_scans, store_lock

HISTORY = "history.json"
EVENTS, CHANGES = 30, 2_000
"""How many scans that changed something are kept, and how many changes of each."""
HOLD_VALUES = ("category_added", "category_removed")


class _KeptChange(Change):
    table: TableRef
    column: str | None = None


class Event(Record):
    """What one scan found changed."""

    before: str
    after: str
    at: datetime
    changes: tuple[_KeptChange, ...]
    left_out: int = 0


class _Log(Record):
    """The part that readers want, a thousandth of the file."""

    format_version: Version1
    compared: str = ""
    measured: str = ""
    """The last scan whose structure it has taken in, and the last whose profile."""
    events: tuple[Event, ...] = ()


class History(_Log):
    tables: tuple[TablePast, ...] = ()
    orphan_rates: dict[str, float] = {}  # noqa: RUF012 (pydantic copies it)


def events(project: Project, connection: Connection) -> list[Event]:
    """Oldest first, without the tables that the connection's settings now leave out."""
    shown = (
        each.model_copy(update={"changes": tuple(c for c in each.changes if _is_in(connection, c))})
        for each in _all_events(project, connection.name)
    )
    return [each for each in shown if each.changes]


_events = Cache[tuple[Event, ...]](holds_values=True)


def _all_events(project: Project, connection: str) -> tuple[Event, ...]:
    files = _path(project, connection), *(s.profile_path for s in list_scans(project, connection))
    inputs = {path: file_state(path) for path in files}
    key = project.root, connection
    return _events.get(key, inputs, lambda _: _read_events(project, connection))


def _read_events(project: Project, connection: str) -> tuple[Event, ...]:
    """Catching up reads every scan whole, so its result is stored, unless a writer is at work."""
    scans = list_scans(project, connection)
    with suppress(Refused, FileNotFoundError):
        log = read_json(_path(project, connection), _Log)
        measured = (scan for scan in scans if scan.profile_path.exists())
        if all(s.sync_id <= log.compared for s in scans) and all(
            s.sync_id <= log.measured for s in measured
        ):
            return log.events
    with ExitStack() as held:
        try:
            held.enter_context(store_lock(project, connection, timeout=0))
        except (Refused, OSError):
            return _caught_up(project, connection).events
        history = _caught_up(project, connection)
        with suppress(OSError):  # a project that cannot be written can still be read
            if scans:
                keep_out_of_git(project.root)
                _write(project, connection, history)
        return history.events


def data_changes(
    project: Project, connection: Connection, before: Scan, after: Scan
) -> list[Change]:
    """What the scans after `before`, up to `after`, found in the data."""
    found = (e for e in events(project, connection) if before.sync_id < e.after <= after.sync_id)
    return [change for event in found for change in event.changes if change.is_of_data]


def data_alerts(project: Project, connection: Connection, scan: Scan) -> list[Change]:
    """What that scan found in the data, and the tables that are still empty or stale."""
    history = _caught_up(project, connection.name)
    own = (c for each in history.events if each.after == scan.sync_id for c in each.changes)
    found = {(c.kind, c.subject, c.detail): c for c in own if c.is_of_data}
    for past in history.tables:
        lasting = [("data_stale", staleness(past.loads))] if past.is_stale else []
        # A family's day that never had rows may stay so for good.
        if len(past.sizes) > 1 and past.sizes[-1].reported and not past.sizes[-1].rows:
            lasting = [("table_emptied", f"since {past.sizes[-1].at:%Y-%m-%d}")]
        for kind, detail in lasting:
            change = _change(scan, kind, past.table, detail)
            if not any(key[:2] == (kind, change.subject) for key in found):
                found[kind, change.subject, detail] = change
    return [change for change in found.values() if _is_in(connection, change)]


def record(project: Project, stored: Scan) -> None:
    """The caller holds the store's lock, and has not yet pruned the scans."""
    _write(project, stored.connection, _caught_up(project, stored.connection, stored))


def forget(project: Project, connection: str, personal: Collection[ColumnRef]) -> None:
    """Take those columns' values out. The caller holds the store's lock."""
    path = _path(project, connection)
    for draft in path.parent.glob(".*.tmp"):
        draft.unlink()
    if not path.exists():
        return
    history, tables = _read(path), {table for table, _ in personal}

    def of_table(past: TablePast) -> TablePast:
        columns = past.columns() if past.table in tables else {}
        hidden = {n: c.without_values() for n, c in columns.items() if (past.table, n) in personal}
        return past.with_columns(columns | hidden) if hidden else past

    def of_change(change: _KeptChange) -> _KeptChange:
        is_hidden = change.kind in HOLD_VALUES and (change.table, change.column) in personal
        return change.model_copy(update={"detail": ""}) if is_hidden else change

    kept = (
        e.model_copy(update={"changes": tuple(map(of_change, e.changes))}) for e in history.events
    )
    update = {"tables": tuple(map(of_table, history.tables)), "events": tuple(kept)}
    if (scrubbed := history.model_copy(update=update)) != history or not history.compared:
        _write(project, connection, scrubbed)


def _is_in(connection: Connection, change: Change) -> bool:
    return connection.selects(change.table.catalog, change.table.db, change.table.name)


def _path(project: Project, connection: str) -> Path:
    return project.scans_dir(connection) / HISTORY


def _read(path: Path) -> History:
    """One that is missing or damaged starts again from the stored scans."""
    try:
        return read_json(path, History)
    except NewerFormat:
        raise
    except (Refused, FileNotFoundError):
        return History(format_version=1)


def _write(project: Project, connection: str, history: History) -> None:
    write_atomically(_path(project, connection), history.model_dump_json(exclude_defaults=True))


def _caught_up(project: Project, connection: str, stored: Scan | None = None) -> History:
    """With any scan that it lacks, such as those of a clone or of another tool."""
    history, before = _read(_path(project, connection)), None
    last_lines: Lines = {}
    measured = None
    for folder in [scan.folder for scan in list_scans(project, connection)]:
        scan = stored if stored and stored.folder == folder else Scan(folder)  # two are in memory
        with suppress(DamagedScan), scan.reading():
            changes: list[Change] = []
            if before and scan.sync_id > history.compared:
                changes += compare(*unlike_tables(before, scan), scan.dialect)
            if scan.sync_id > history.measured and scan.figures:
                history = _measure(history, measured, scan, last_lines, changes)
                last_lines = scan.figures.lines
            if changes:
                history = _with_event(history, before or scan, scan, changes)
            history = history.model_copy(update={"compared": max(history.compared, scan.sync_id)})
        before, measured = scan, scan if scan.sync_id == history.measured else measured
    return history


def _with_event(history: History, before: Scan, scan: Scan, changes: list[Change]) -> History:
    """Dagster stores a scan's structure first, and adds its profile later."""
    others = [each for each in history.events if each.after != scan.sync_id]
    own = [c for each in history.events if each.after == scan.sync_id for c in each.changes]
    listed = sorted(
        [*own, *changes], key=lambda change: (not change.breaking, not change.is_of_data)
    )
    event = Event(
        before=before.sync_id,
        after=scan.sync_id,
        at=scan.header.extracted_at,
        changes=tuple(_KeptChange(**vars(change)) for change in listed[:CHANGES]),
        left_out=len(listed[CHANGES:]),
    )
    return history.model_copy(update={"events": (*others, event)[-EVENTS:]})


def _measure(
    history: History, before: Scan | None, scan: Scan, last_lines: Lines, changes: list[Change]
) -> History:
    """Adds to `changes`. A table that could not be read this time keeps its past."""
    assert scan.figures
    at = scan.header.extracted_at
    at = at.replace(tzinfo=at.tzinfo or UTC)
    existing = {table.ref for table in scan.tables}
    keys: dict[TableRef, set[str]] = defaultdict(set)
    pasts = {past.table: past for past in history.tables if past.table in existing}
    for table, key in _keys(scan):
        keys[table].update(key if len(key) == 1 else ())
    for counted in scan.figures.head.tables:
        ref, past = counted.table, pasts.get(counted.table)
        # Another tool counts only the rows of its sample.
        if counted.row_count is None or (counted.exactness == "sampled" and not counted.hides_rows):
            continue
        is_unchanged = counted.read_at or last_lines.get(ref) == scan.figures.lines.get(ref, b"")
        if past and is_unchanged and past.sizes[-1].rows == counted.row_count:
            pasts[ref], found = follow_loads(past, at, is_loaded=False)
        else:
            pasts[ref], found = follow(past, counted, _columns(scan, ref), keys[ref], at)
        changes += (_change(scan, f.kind, ref, f.detail, f.column) for f in found)
    pasts |= _new_members(history, scan, pasts, at, changes)
    for broken in scan.relationships.broken_keys if scan.relationships else ():
        detail = f"rows repeat in {', '.join(broken.columns)}"
        changes.append(_change(scan, "key_broken", broken.table, detail))
    rates, of_joins = follow_joins(history.orphan_rates, before, scan)
    repeating = {c.table for c in changes if isinstance(c, _KeptChange) and c.kind == "key_broken"}
    changes += (
        _change(scan, "key_broken", *each)
        for each in of_joins
        if each.column or each.table not in repeating
    )
    update = {"measured": scan.sync_id, "tables": tuple(pasts.values()), "orphan_rates": rates}
    return history.model_copy(update=update)


def _new_members(
    history: History,
    scan: Scan,
    pasts: Mapping[TableRef, TablePast],
    at: datetime,
    changes: list[Change],
) -> Iterator[tuple[TableRef, TablePast]]:
    """Those after the last that it knows. Few members are read: the engine sizes the others."""
    known = {past.table for past in history.tables}
    estimates = {table.ref: table.estimated_rows for table in scan.tables}
    for family, members in members_by_family(find_families(scan.tables)).items():
        start = max((n + 1 for n, ref in enumerate(members) if ref in known), default=len(members))
        earlier = [pasts[ref] for ref in members[:start] if ref in pasts]
        for ref in members[start:]:
            first, day = pasts.get(ref), family.day_of(ref)
            if not first and estimates[ref] is not None:
                sized = TableProfile(table=ref, row_count=estimates[ref], exactness="estimated")
                first, _ = follow(None, sized, (), (), at)
            is_made_ahead = first and day and day > at.date() and not first.sizes[0].rows
            if first and not is_made_ahead:
                first, found = follow_member(first, _columns(scan, ref), earlier, bool(day))
                changes += (_change(scan, f.kind, ref, f.detail, f.column) for f in found)
                earlier.append(first)
                yield ref, first


def _columns(scan: Scan, table: TableRef) -> list[ColumnProfile]:
    return list(scan.figures[table].values()) if scan.figures and table in scan.figures else []


def _keys(scan: Scan) -> Iterator[tuple[TableRef, tuple[str, ...]]]:
    yield from ((table.ref, key) for table in scan.tables for key in table.unique_keys)
    found = scan.relationships.keys if scan.relationships else ()
    yield from ((key.table, key.columns) for key in found if key.primary)


def _change(
    scan: Scan, kind: str, table: TableRef, detail: str, column: str | None = None
) -> _KeptChange:
    subject = table.display(scan.dialect, column)
    return _KeptChange(
        kind=kind, subject=subject, detail=detail, breaking=False, table=table, column=column
    )

"""Joins that hold less well than in the scan before: with more orphans, or not at all."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.families import find_families
from thoth_pipeline.model.joins import Join
from thoth_pipeline.scan_store.store import DamagedScan, Scan

MORE_ORPHANS = 0.05


class BrokenKey(NamedTuple):
    table: TableRef
    detail: str
    column: str | None


def follow_joins(
    usual: Mapping[str, float], before: Scan | None, scan: Scan
) -> tuple[dict[str, float], list[BrokenKey]]:
    """The orphan rates to compare the next scan's with, and what has broken since `before`."""
    rates, sound, broken = {}, set(), []
    for join in _joins(scan):
        parent, column = join.parent.display(scan.dialect), join.child_columns[0]
        name = f"{join.child.display(scan.dialect, column)} {parent}"
        rate = usual.get(name) if join.orphan_rate is None else join.orphan_rate
        if rate is not None and (join.status == "accepted" or name in usual):
            rates[name] = rate
            if rate > usual.get(name, 1) + MORE_ORPHANS:
                detail = f"{usual[name]:.1%} to {rate:.1%} of rows have no match in {parent}"
                broken.append(BrokenKey(join.child, detail, column))
        if join.status == "accepted":
            sound.add(name)
    if before and not sound.issuperset(usual):  # seldom, and reading its joins takes time
        with suppress(DamagedScan):
            broken += dict.fromkeys(_lost(before, scan))
    return rates, broken


def _lost(before: Scan, scan: Scan) -> Iterator[BrokenKey]:
    """A join that breaks badly is no longer found, so it has no orphan rate to show it."""
    now = {join.link: join for join in _joins(scan)}
    led = {(join.child, join.child_columns) for join in now.values() if join.status == "accepted"}
    families = find_families(scan.tables)  # their joins move on to the newest member

    def is_filled(table: TableRef, names: tuple[str, ...]) -> bool:
        columns = scan.figures.get(table, {}).values() if scan.figures else ()
        filled = {column.column for column in columns if column.distinct_count}
        return table not in families and filled.issuperset(names)

    for join in _joins(before):
        child, parent = (join.child, join.child_columns), (join.parent, join.parent_columns)
        was_found = join.origin == "inferred" and join.status == "accepted"
        if not was_found or child in led or not (is_filled(*child) and is_filled(*parent)):
            continue
        if join.link not in now:
            detail = f"its rows no longer join to {join.parent.display(scan.dialect)}"
            yield BrokenKey(join.child, detail, join.child_columns[0])
        elif now[join.link].cardinality == "many_to_many":
            yield BrokenKey(join.parent, f"rows repeat in {', '.join(join.parent_columns)}", None)


def _joins(scan: Scan) -> tuple[Join, ...]:
    return scan.relationships.joins if scan.relationships else ()

"""Which of PostgreSQL's tables still hold the rows that an earlier scan read.

A table has changed if it has other files, or if its counters of written rows have moved. Counters
that stand still prove less: a session reports its writes up to a minute late, a reset or a crash
loses them, and a replica does not count what it replays. So in those cases the rows are asked.
Each bears the number of the transaction that wrote it (`xmin`), which shows an insert or an
update, and their count shows a delete.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.structure import Table
from thoth_pipeline.warehouse.base import Disconnected, Reading, Warehouse, WarehouseError

# A crash empties the counters and need not restart the server, but it dates the archiver's.
# A reload may have turned `track_counts` off for a while. Renaming an enum's label writes no row.
SERVER = """
SELECT txid_current_snapshot()::text,
       concat_ws(' ', pg_postmaster_start_time(), current_user, current_setting('TimeZone'),
                 (SELECT sum(xmin::text::bigint) FROM pg_enum)),
       CASE WHEN current_setting('track_counts')::bool AND NOT pg_is_in_recovery() AND NOT EXISTS (
                SELECT FROM pg_db_role_setting WHERE setconfig::text ~ 'track_counts')
            THEN concat_ws(' ', pg_stat_get_db_stat_reset_time(oid), pg_conf_load_time(),
                           (SELECT stats_reset FROM pg_stat_archiver))
            ELSE '' END,
       current_setting('server_version_num')::int >= 150000 AND NOT EXISTS (
           SELECT FROM pg_stat_activity
           WHERE datid = d.oid AND usesysid IS NOT NULL AND pid <> pg_backend_pid()
             AND (state = 'idle' AND state_change < now() - interval '15 s') IS NOT TRUE)
FROM pg_database d
WHERE datname = current_database() AND NOT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')
"""
# A table is read with its partitions and the tables that inherit from it. A foreign table or
# another storage engine changes unseen, and the size of a locked table would have to be waited for.
TABLES = """
WITH RECURSIVE family(root, oid) AS (
    SELECT oid, oid FROM pg_class
    WHERE relkind IN ('r', 'p', 'm') AND NOT relispartition
      AND relnamespace::regnamespace::text !~ '^(pg_|information_schema$)'
      AND has_schema_privilege(relnamespace, 'USAGE') AND has_table_privilege(oid, 'SELECT')
    UNION SELECT root, inhrelid FROM pg_inherits JOIN family ON inhparent = oid
), members AS (
    SELECT root, oid, relfilenode, relnatts,
           (relkind = 'p' OR relam = (SELECT oid FROM pg_am WHERE amname = 'heap'))
           AND oid NOT IN (SELECT relation FROM pg_locks
                           WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL) AS is_plain
    FROM family JOIN pg_class USING (oid)
)
SELECT nspname, relname, files, writes FROM (
    SELECT root AS oid,
           md5(string_agg(concat_ws(' ', oid, relfilenode, relnatts,
                   CASE WHEN is_plain THEN pg_relation_size(oid) END), ',' ORDER BY oid)) AS files,
           sum(pg_stat_get_tuples_inserted(oid) + pg_stat_get_tuples_updated(oid)
               + pg_stat_get_tuples_deleted(oid))::text AS writes
    FROM members GROUP BY root HAVING bool_and(is_plain)
) AS found JOIN pg_class USING (oid) JOIN pg_namespace n ON n.oid = relnamespace
WHERE NOT (relrowsecurity AND row_security_active(found.oid))
"""
VERSIONS = "SELECT {at}, count(*), bool_or(age(xmin) BETWEEN 0 AND age('{since}'::xid)) FROM {rows}"
TABLES_PER_QUERY = 100
XID_RANGE = 1 << 32


class Token(NamedTuple):
    snapshot: str
    """The same for as long as no transaction commits, anywhere on the server."""
    server: str
    files: str
    counting_since: str
    """Empty where writes are not counted."""
    writes: str

    def __str__(self) -> str:
        return "\0".join(self)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(*text.split("\0"))

    @property
    def oldest_writer(self) -> int:
        """All transactions with a lower number had ended."""
        return int(self.snapshot.partition(":")[0])


class Changes:
    def __init__(self, warehouse: Warehouse) -> None:
        self._warehouse = warehouse
        self._all_reported = False
        """No session could have held back a write when the counters were read."""

    def tokens(self, tables: Sequence[Table]) -> dict[TableRef, str]:
        if not (found := self._warehouse.optional_rows(SERVER)):
            return {}
        [(snapshot, server, counting_since, self._all_reported)] = found
        tokens = {
            TableRef(None, schema, name): Token(snapshot, server, files, counting_since, writes)
            for schema, name, files, writes in self._warehouse.optional_rows(TABLES)
        }
        return {table.ref: str(tokens[table.ref]) for table in tables if table.ref in tokens}

    def unchanged(
        self, earlier: Sequence[Reading], tokens: Mapping[TableRef, str]
    ) -> set[TableRef]:
        certain, doubtful = set(), []
        for reading in earlier:
            old, new = Token.parse(reading.token), Token.parse(tokens[reading.table.ref])
            is_counted = old.counting_since == new.counting_since != ""
            if (old.server, old.files) != (new.server, new.files):
                continue
            if is_counted and old.writes != new.writes:
                continue
            if old.snapshot == new.snapshot or (is_counted and self._all_reported):
                certain.add(reading.table.ref)
            # A sample shows too little to stand in for the counters. It only covers their delay.
            elif (is_counted or reading.whole) and (
                new.oldest_writer - old.oldest_writer < XID_RANGE // 4
            ):
                doubtful.append(reading)
        for start in range(0, len(doubtful), TABLES_PER_QUERY):
            try:
                certain.update(self._with_same_rows(doubtful[start : start + TABLES_PER_QUERY]))
            except Disconnected:
                raise
            except WarehouseError:  # such as a lock taken just now: these tables are read
                continue
        return certain

    def _with_same_rows(self, earlier: Sequence[Reading]) -> Iterator[TableRef]:
        """Of a sampled table, only the pages that a scan would read are looked at."""
        warehouse, queries = self._warehouse, []
        for at, reading in enumerate(earlier):
            rows = warehouse.source(reading.table)
            if not reading.whole:
                seed = warehouse.connection.settings.profile.seed
                plan = warehouse.plan_sample(reading.table, reading.sample_size, seed)
                if not plan or plan.row_count != reading.rows:
                    continue
                rows = plan.source
            since = Token.parse(reading.token).oldest_writer % XID_RANGE
            queries.append(VERSIONS.format(at=at, since=since, rows=rows))
        for at, count, has_newer in warehouse.rows(" UNION ALL ".join(queries)) if queries else ():
            if not has_newer and (count == earlier[at].rows or not earlier[at].whole):
                yield earlier[at].table.ref

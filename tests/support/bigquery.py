"""As much of BigQuery's REST interface as its real driver needs, on loopback.

The resources follow https://cloud.google.com/bigquery/docs/reference/rest and the views follow
https://cloud.google.com/bigquery/docs/information-schema-intro. Every query must first pass
Google's analyzer.
"""

import json
from contextlib import contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import duckdb
import sqlglot
from sqlglot import exp

from tests.support.stand_in import new_database, translate
from tests.support.zetasql import Rejected, analyze, is_struct

PROJECT = "acme"
TYPE = """CASE WHEN data_type LIKE '%INT%' THEN 'INT64' WHEN data_type = 'VARCHAR' THEN 'STRING'
    WHEN data_type = 'TIMESTAMP' THEN 'DATETIME'
    ELSE replace(data_type, 'DECIMAL', 'NUMERIC') END"""
KEY = """SELECT *,
    table_name || '.' || if(constraint_type = 'PRIMARY KEY', 'pk$', constraint_name) n
    FROM duckdb_constraints() WHERE schema_name = $dataset AND constraint_type LIKE '% KEY'"""
VIEWS = {
    "__TABLES__": """SELECT table_name table_id, coalesce(row_count, estimated_size) row_count,
        coalesce(size_bytes, 100 * estimated_size) size_bytes, 1 last_modified_time
        FROM duckdb_tables() LEFT JOIN memory.facts USING (table_name)
        WHERE schema_name = $dataset""",
    "TABLES": """SELECT table_name, table_type FROM information_schema.tables
        WHERE table_schema = $dataset""",
    "VIEWS": """SELECT table_schema, table_name, view_definition FROM information_schema.views
        WHERE table_schema = $dataset""",
    "TABLE_OPTIONS": """SELECT table_name, 'require_partition_filter' option_name,
        'true' option_value FROM memory.facts WHERE filtered_by IS NOT NULL UNION ALL
        SELECT table_name, 'description', to_json(comment)::TEXT FROM duckdb_tables()""",
    "COLUMNS": f"""SELECT table_name, column_name, ordinal_position, is_nullable, {TYPE} data_type,
        'NO' is_hidden, if(column_name = filtered_by, 'YES', 'NO') is_partitioning_column,
        'NULL' collation_name FROM information_schema.columns LEFT JOIN memory.facts
        USING (table_name) WHERE table_schema = $dataset""",
    "COLUMN_FIELD_PATHS": """SELECT table_name, column_name field_path, comment description
        FROM duckdb_columns() WHERE schema_name = $dataset""",
    "KEY_COLUMN_USAGE": f"""SELECT table_name, n constraint_name, column_name, ordinal_position,
        if(constraint_type = 'FOREIGN KEY', ordinal_position, NULL) position_in_unique_constraint
        FROM ({KEY}), unnest(constraint_column_names)
        WITH ORDINALITY u(column_name, ordinal_position)""",
    "CONSTRAINT_COLUMN_USAGE": f"""SELECT n constraint_name, database_name table_catalog,
        schema_name table_schema, coalesce(referenced_table, table_name) table_name,
        unnest(constraint_column_names) column_name FROM ({KEY})""",
}
FIELD_TYPES = {"BOOLEAN": "BOOLEAN", "DATE": "DATE", "DECIMAL": "NUMERIC", "DOUBLE": "FLOAT"}
FIELD_TYPES |= {"INT": "INTEGER", "TIMESTAMP": "DATETIME", "": "STRING"}

COLUMN_TYPES = FIELD_TYPES | {"BOOLEAN": "BOOL", "DOUBLE": "FLOAT64", "INT": "INT64"}


class Failure(Exception):
    def __init__(self, status, reason, message):
        self.status, self.detail = status, {"reason": reason, "message": message}


class FakeBigQuery(ThreadingHTTPServer):
    daemon_threads = False

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = (
            f"bigquery://{PROJECT}?anonymous=true&endpoint=http://127.0.0.1:{self.server_port}"
        )
        self.db = new_database(PROJECT)
        facts = "table_name TEXT, row_count INT8, size_bytes INT8, filtered_by TEXT"
        self.db.execute(f"CREATE TABLE facts ({facts})")
        self.jobs, self.results, self.cancelled = {}, {}, []
        self.failures = []
        """Answers to the next jobs that are not dry runs."""
        self.stalled = False
        self.permissions = []
        self.refused_datasets, self.under_row_policy, self.streaming = set(), set(), set()

    def claim(self, table, rows=None, size=None, filtered_by=None):
        """Have a table seem that large, or require a filter on that column."""
        self.db.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [table, rows, size, filtered_by])

    def answer(self, path, parameters, body):
        with self.db.cursor() as db:
            match path.split("/")[5:]:
                case ["datasets"]:
                    found = db.sql("SELECT schema_name FROM duckdb_schemas() WHERE NOT internal")
                    names = ({"projectId": PROJECT, "datasetId": n} for (n,) in found.fetchall())
                    return {"datasets": [{"datasetReference": each} for each in names]}
                case ["datasets", dataset, "tables"]:
                    table = {"projectId": PROJECT, "datasetId": dataset, "tableId": "any"}
                    return {"tables": [{"tableReference": table}]}
                case ["datasets", _, "tables", "any:testIamPermissions"]:
                    return {"permissions": self.permissions} if self.permissions else {}
                case ["datasets", dataset, "tables", table]:
                    named = {"projectId": PROJECT, "datasetId": dataset, "tableId": table}
                    found = {"tableReference": named, "numBytes": str(self.claimed(db, table)[0])}
                    is_streaming = table in self.streaming
                    return found | (
                        {"streamingBuffer": {"estimatedRows": "1"}} if is_streaming else {}
                    )
                case ["jobs"]:
                    return self.insert(db, body)
                case ["jobs", job]:
                    return self.jobs[job]
                case ["jobs", job, "cancel"]:
                    self.cancelled.append(job)
                    return {"job": self.jobs[job]}
                case ["queries", job]:
                    return self.page(job, parameters)

    def insert(self, db, job):
        configuration, name = job["configuration"], job["jobReference"]["jobId"]
        query, dry = configuration["query"], configuration.get("dryRun")
        try:
            zone = next((each["value"] for each in query.get("connectionProperties", ())), "UTC")
            db.execute(f"SET TimeZone = '{zone}'")
            text = query["query"].replace(" NOT ENFORCED", "").replace("@@time_zone", f"'{zone}'")
            tree, *more = sqlglot.parse(text, "bigquery")
            kind = "SCRIPT" if more else "SELECT" if isinstance(tree, exp.Query) else tree.key
            dataset = query.get("defaultDataset", {}).get("datasetId", "main")
            db.execute(f"USE {PROJECT}.{dataset}")
            read = self.check(db, text, tree, dataset, dry) if kind == "SELECT" else []
            size = self.size(db, tree) if kind == "SELECT" else 0
            sql = translate(tree.transform(_information_schema))
            if dry and kind == "SELECT":
                db.sql(sql)
            elif not dry:
                if self.failures:
                    raise self.failures.pop(0)
                self.results[name] = db.execute(sql).description, db.fetchall()
        except (duckdb.Error, sqlglot.ParseError, Rejected) as error:
            raise Failure(400, "invalidQuery", str(error)) from None
        figures = {"statementType": kind.upper(), "totalBytesProcessed": str(size)}
        job["statistics"] = {"query": figures | {"totalBytesBilled": str(size)}}
        if any(table["tableId"] in self.under_row_policy for table in read):
            job["statistics"] = {
                "rowLevelSecurityStatistics": {"rowLevelSecurityApplied": True},
                "query": {"statementType": "SELECT", "referencedTables": read},
            }
        job["status"] = {"state": "RUNNING" if self.stalled and not dry else "DONE"}
        if not dry:
            self.jobs[name] = job
        return job

    def check(self, db, text, tree, default, dry):
        """The tables that a query reads, if BigQuery would take it."""
        ctes, tables = {cte.alias for cte in tree.find_all(exp.CTE)}, {}
        for table in (each for each in tree.find_all(exp.Table) if each.name not in ctes):
            if table.db in self.refused_datasets:
                raise Failure(403, "accessDenied", f"Access Denied: Dataset {PROJECT}:{table.db}")
            if table.name in self.under_row_policy and table.args.get("sample"):
                raise Failure(400, "invalidQuery", "Sampling is not supported under row policies")
            bare = exp.table_(table.name, table.db or None, quoted=True)
            found = db.sql(exp.select("*").from_(_information_schema(bare)).sql("duckdb"))
            tables[PROJECT, table.db or default, *table.name.split(".")] = {
                name: next(v for k, v in COLUMN_TYPES.items() if k in str(kind))
                for name, kind in zip(found.columns, found.types, strict=True)
            }
        if dry and any(
            map(is_struct, analyze(text, tables, (PROJECT, default)).output_column_list)
        ):
            raise Failure(400, "invalidQuery", "It selects a whole row, which DuckDB would not")
        return [{"projectId": p, "datasetId": d, "tableId": t} for p, d, t, *_ in tables]

    def claimed(self, db, table):
        claimed = "SELECT size_bytes, filtered_by FROM memory.facts WHERE table_name = ?"
        size, column = db.execute(claimed, [table]).fetchone() or (None, None)
        return size or 1000, column

    def size(self, db, tree):
        total = 0
        for table in tree.find_all(exp.Table):
            size, column = self.claimed(db, table.name)
            where = table.parent_select.args.get("where")
            if column and not (where and column in {c.name for c in where.find_all(exp.Column)}):
                raise Failure(
                    400, "invalidQuery", f"Cannot query over table '{table.name}' without a filter"
                )
            share = 1
            if sample := table.args.get("sample"):
                share = float(sample.args["percent"].name) / 100
                sample.pop()  # the rows that are really here are one block
            total += int(size * share)
        return total

    def page(self, job, parameters):
        reference = {"jobReference": self.jobs[job]["jobReference"]}
        if self.stalled:
            return reference | {"jobComplete": False}
        columns, rows = self.results[job]
        start = int(parameters.get("pageToken", 0))
        end = start + int(parameters.get("maxResults", 10_000))
        fields = [
            {"name": name, "type": next(v for k, v in FIELD_TYPES.items() if k in str(kind))}
            for name, kind, *_ in columns
        ]
        cells = [{"f": [{"v": _cell(v)} for v in row]} for row in rows[start:end]]
        return reference | {
            "jobComplete": True,
            "schema": {"fields": fields},
            "totalRows": str(len(rows)),
            **({"rows": cells} if cells else {}),
            **({"pageToken": str(end)} if start < end < len(rows) else {}),
        }


def _information_schema(node):
    view = isinstance(node, exp.Table) and VIEWS.get(node.name.removeprefix("INFORMATION_SCHEMA."))
    if not view:
        return node
    query = sqlglot.parse_one(view.replace("$dataset", f"'{node.db}'"), "duckdb")
    return query.subquery(node.alias or None)


def _cell(value):
    if isinstance(value, datetime):
        return value.isoformat()
    return value if value is None else str(value).lower() if isinstance(value, bool) else str(value)


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        address = urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        try:
            status, found = (
                200,
                self.server.answer(address.path, dict(parse_qsl(address.query)), body),
            )
        except Failure as failure:
            status, found = (
                failure.status,
                {"error": {**failure.detail, "errors": [failure.detail]}},
            )
        content = json.dumps(found).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass


@contextmanager
def bigquery_server():
    with FakeBigQuery() as server:
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

"""What fakesnow cannot show, at the driver's boundary."""

import re
import warnings
from contextlib import contextmanager
from unittest.mock import MagicMock

import pytest
from snowflake.connector import errors

from tests.support.projects import write_project
from thoth_pipeline.model.structure import Table
from thoth_pipeline.warehouse.base import Disconnected, OverLimit, WarehouseError
from thoth_pipeline.warehouse.engines.snowflake_schemas import Stored
from thoth_pipeline.warehouse.registry import open_warehouse
from thoth_pipeline.warehouse.results import Rows

URL = "snowflake://ada@org-one/DB?warehouse=SMALL&private_key_file=key.p8"
with warnings.catch_warnings(action="ignore"):  # that its base class will change
    CANNOT_RENEW = errors.ReauthenticationRequest("The session cannot be renewed.")


@pytest.fixture
def connect(monkeypatch):
    made = MagicMock()
    made().cursor().rowcount = 0
    made.reset_mock()
    monkeypatch.setattr("snowflake.connector.connect", made)
    return made


@pytest.fixture
def warehouse(connect, tmp_path):
    (tmp_path / "key.p8").touch()
    return open_warehouse(write_project(tmp_path, {"db": URL}).connection())


def test_a_query_is_single_tagged_and_timed_and_signed_in_by_key(warehouse, connect, tmp_path):
    warehouse.rows("SELECT 1")
    assert connect.call_args.kwargs.items() >= {
        ("account", "org-one"),
        ("authenticator", "SNOWFLAKE_JWT"),
        ("private_key_file", str(tmp_path / "key.p8")),
        ("autocommit", False),
    }
    limits = {"QUERY_TAG": "thoth:db:query", "STATEMENT_TIMEOUT_IN_SECONDS": 600}
    connect().cursor().execute.assert_called_once_with(
        "SELECT 1", num_statements=1, timeout=600, statement_parameters=limits
    )


def test_the_chosen_time_zone_is_the_sessions(warehouse, connect):
    warehouse.chosen_time_zone = "Asia/Tokyo"
    warehouse.rows("SELECT 1")
    assert connect.call_args.kwargs["session_parameters"]["TIMEZONE"] == "Asia/Tokyo"


def test_a_quoted_name_keeps_its_case_whatever_the_account_says(warehouse, connect):
    warehouse.rows("SELECT 1")
    assert connect.call_args.kwargs["session_parameters"]["QUOTED_IDENTIFIERS_IGNORE_CASE"] is False


@pytest.mark.parametrize(
    ("failure", "error", "logins"),
    [
        (errors.ProgrammingError("Timed out.", errno=630), OverLimit, 1),
        (errors.OperationalError("Operation timed out after 9s", sqlstate="HYT00"), OverLimit, 1),
        (errors.ProgrammingError("No active warehouse.", errno=606), Disconnected, 1),
        (errors.ProgrammingError("No such table.", errno=2003), WarehouseError, 1),
        (errors.ProgrammingError("The token has expired.", errno=390114), None, 2),
        (CANNOT_RENEW, None, 2),
    ],
)
def test_only_an_ended_session_is_tried_again(warehouse, connect, failure, error, logins):
    execute = connect.return_value.cursor().execute
    execute.side_effect = [failure, None]
    raised = None
    try:
        warehouse.rows("SELECT 1")
    except WarehouseError as caught:
        raised = type(caught)
    assert (raised, connect.call_count) == (error, logins)


def test_a_large_table_is_sampled_from_some_micro_partitions(warehouse):
    table = Table(catalog="DB", db="S", name="T", estimated_rows=10**9)
    warehouse._schemas = {("DB", "S"): {"T": Stored(size=400 * 10**9)}}
    assert warehouse.plan_sample(table, 50_000, 7).source == (
        '(SELECT * FROM "DB"."S"."T" SAMPLE SYSTEM (1.0000000000) SEED (7)) '
        "SAMPLE BERNOULLI (0.5000000000)"
    )


class LargeAccount:
    """Answers as Snowflake does at its limits, for schemas of six tables with a key each."""

    KEY = ("database_name", "schema_name", "table_name", "constraint_name", "column_name")
    TABLES = tuple(f"T{n}" for n in range(6))

    def __init__(self, show_fails):
        self.sent, self.show_fails = [], show_fails

    @contextmanager
    def query(self, sql, timeout):
        self.sent.append(sql)
        if sql.startswith("SHOW COLUMNS"):
            rows = [(re.findall(r'"(T\d)"', sql)[0], "ID", "SEED + 1")]
            yield Rows.of(["table_name", "column_name", "expression"], iter(rows))
            return
        yield Rows.of([*self.KEY, "key_sequence"], iter(self.answer(sql)))

    def answer(self, sql):
        named = re.findall(r"""['"](T\d)['"]""", sql) or self.TABLES
        if "'LOCKED'" in sql:
            raise WarehouseError("Not authorized.")
        if ".schemata" in sql:
            return [("DB", name) for name in ("LOCKED", "OTHER", "S")]
        if ".tables" in sql:
            return [(name, "BASE TABLE", None, 1, "now", 1) for name in named]
        if ".columns" in sql:
            if len(named) > 2:
                raise WarehouseError("Information schema query returned too much data.")
            kind = ("NUMBER", 38, 0, "NO", None, None)
            return [(name, column, *kind) for name in named for column in ("ID", "SEED")]
        if ".table_constraints" in sql:
            return [(name,) for name in named]
        if "SHOW PRIMARY" in sql:
            if len(named) > 4 and self.show_fails:
                raise WarehouseError("The result set size exceeded the max number of rows(4).")
            return [("DB", "S", name, "PK", "ID", 1) for name in named[:4]]
        return [("DB", '["DB.S", "DB.PUBLIC"]')] if "CURRENT_SCHEMAS" in sql else []


@pytest.mark.parametrize("show_fails", [False, True])
def test_a_listing_that_is_too_long_is_read_in_parts(tmp_path, monkeypatch, show_fails):
    project = write_project(tmp_path, {"db": {"url": URL, "schemas": ["s", "locked"]}})
    warehouse, account = open_warehouse(project.connection()), LargeAccount(show_fails)
    monkeypatch.setattr(warehouse, "query", account.query)
    monkeypatch.setattr("thoth_pipeline.warehouse.engines.snowflake_schemas.SHOW_LIMIT", 4)
    tables = warehouse.introspect()
    assert [(t.name, t.primary_key, t.on_search_path) for t in tables] == [
        (name, ("ID",), True) for name in account.TABLES
    ]
    assert {table.columns[0].generated_from for table in tables} == {("SEED",)}
    assert warehouse.unread == {("DB", "LOCKED"): "Not authorized."}
    listings = [sql for sql in account.sent if re.search(r"schema\.(tables|columns|views)", sql)]
    assert all(re.search("table_schema = '(S|LOCKED)'", sql) for sql in listings)

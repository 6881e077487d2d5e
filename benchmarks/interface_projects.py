"""The shop in PostgreSQL, alone or grown in every direction, and the sessions that cases need."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from uuid import uuid4

import psycopg

from benchmarks.large import AREAS, CONNECTION, invent_scan
from tests.support.answers import EMAILS, named
from tests.support.projects import SHOP, alter, run_script, write_project
from tests.support.sessions import CTES, QUESTION, TABLES, decide, drive, shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.precedents import list_precedents, precedents_dir
from thoth_pipeline.knowledge_writing.sources import write_source
from thoth_pipeline.measures.builder.parts import Parts
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import (
    HeldBack,
    held_refresh,
    require_datamart,
    write_datamart,
)
from thoth_pipeline.review.deciding.decisions import record
from thoth_pipeline.review.deciding.edits import set_cte, set_final_sql, set_plan
from thoth_pipeline.review.deciding.memory import list_memories
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.gates import pending_gate
from thoth_pipeline.review.gating.guide import GUIDE
from thoth_pipeline.review.gating.short import open_short_review
from thoth_pipeline.review.gating.widgets import Proposed
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.session import open_session
from thoth_pipeline.scan_store.writing import Enrichment, write_scan
from thoth_pipeline.scanning.pipeline import scan_connection

DECISIONS_PER_SESSION = 100
SIZED_TYPES = {"varchar": "varchar(16)", "numeric": "numeric(12, 2)"}
ANSWER = "revenue"
SOURCE = "name: orders\nmeasures:\n  - {name: n, expr: count(*)}\n"
RETURNS = "INSERT INTO returns VALUES (1, 20), (2, 35);"
MORE_TABLES = """
CREATE TABLE returns (return_id int PRIMARY KEY, refund int);
CREATE TABLE visits AS SELECT n AS visit_id, 1 + n % 5 AS product_id, n % 600 AS seconds,
    (ARRAY['web', 'app', 'shop'])[1 + n % 3] AS channel, date '2024-01-01' + n % 700 AS day
FROM generate_series(1, {visits}) n;
ALTER TABLE visits ADD PRIMARY KEY (visit_id), ADD FOREIGN KEY (product_id) REFERENCES products;
"""
ONE_DAY = """
CREATE TABLE events_{day:%Y%m%d} AS SELECT {day:%Y%m%d}000 + n AS event_id, date '{day}' AS day,
    (ARRAY['view', 'buy'])[1 + n % 2] AS kind, n % 9 AS clicks FROM generate_series(1, 100) n;
"""


@dataclass(frozen=True)
class Size:
    tables: int
    """Empty ones with an invented profile, beside the shop's."""
    sessions: int
    wiki_pages: int
    family: int
    """The daily tables of `events_*`."""
    visits: int
    """The rows of the largest table."""


SIZES = {"small": Size(0, 1, 1, 3, 1_000), "large": Size(10_000, 1_000, 1_000, 600, 2_000_000)}


def build_project(folder, url, size):
    """It has two scans to compare, and a named answer."""
    days = (date(2024, 1, 1) + timedelta(n) for n in range(size.family))
    run_script(url, SHOP + MORE_TABLES.format(visits=size.visits) + RETURNS)
    run_script(url, "".join(ONE_DAY.format(day=day) for day in days) + "ANALYZE;")
    settings = {"url": url, "keep_scans": 2}
    project = write_project(folder, {CONNECTION: settings}, linking={"model": "none"})
    shop = scan_connection(project, project.connection())
    invented, measured = invent_scan(size.tables)
    create_empty(url, invented)
    commented = [each.model_copy(update={"comment": "To do."}) for each in invented[:100]]
    for tables in ([*commented, *invented[100:]], invented):
        write_scan(project, project.connection(), [*shop.tables, *tables], _both(shop, measured))
    write_source(project, CONNECTION, SOURCE)
    project.wiki_dir.mkdir(parents=True)
    for n in range(size.wiki_pages):
        text = f"Rule {n}\n\n" + f"Sum `orders.total` for the margin of topic {n}. " * 10
        (project.wiki_dir / f"rule-{n}.md").write_text(text)
    open_catalog(project)
    return named(project, "published", finished_sessions(project, size.sessions))


def _both(shop, invented):
    profile, found = invented.profile, invented.relationships
    return Enrichment(
        profile.model_copy(
            update={
                "tables": shop.profile.tables + profile.tables,
                "columns": shop.profile.columns | profile.columns,
            }
        ),
        found.model_copy(
            update={
                "keys": shop.relationships.keys + found.keys,
                "joins": shop.relationships.joins + found.joins,
            }
        ),
    )


def create_empty(url, tables):
    with psycopg.connect(url, autocommit=True) as db:
        for area in AREAS:
            db.execute(f"CREATE SCHEMA {area}")
        for table in tables:
            columns = (
                f'"{c.name}" {SIZED_TYPES.get(c.native_type, c.native_type)}' for c in table.columns
            )
            db.execute(f'CREATE TABLE {table.db}."{table.name}" ({", ".join(columns)})')


def finished_sessions(project, count):
    """Copies of one, whose reviewer promoted the same table until it had enough decisions."""
    others = len(shop_session(project).state().history.decisions) + 1
    session = shop_session(project, "F1")
    decide(session, "concept_clarified", "total", "Without shipping.")
    again = [Choice(type="table_promoted", subject=TABLES[0])] * (DECISIONS_PER_SESSION - others)
    record(drive(session, "F4"), again, "ada")
    drive(session, "done")
    precedents, left = precedents_dir(project, CONNECTION), list_precedents(project, CONNECTION)[0]
    for number in range(count - 1):
        without_answer = shutil.ignore_patterns("datamart")
        shutil.copytree(session.folder, project.session_dir(f"s{number}"), ignore=without_answer)
        write_json(
            precedents / f"s{number}.json", left.model_copy(update={"session": f"s{number}"})
        )
    write_datamart(session)
    return session


class Given:
    """What one case names in braces, such as `{F4}`. Each is made when it is first asked for,
    and a session stands for its id."""

    def __init__(self, project):
        self.project = Project.load(project.root)
        self.session = None
        self._values = {}

    def __getitem__(self, name):
        if name not in self._values:
            is_phase = name[1:].isdecimal()
            value = shop_session(self.project, name) if is_phase else getattr(self, name)()
            if hasattr(value, "ledger"):
                self.session, value = value, value.id
            self._values[name] = value
        return self._values[name]

    def url(self):
        return self.project.connection().settings.url.get_secret_value()

    def question(self):
        return QUESTION

    def new_name(self):
        return f"n{uuid4().hex}"

    def memory(self):
        return list_memories(self.project, CONNECTION)[0].id

    def gate(self):
        return pending_gate(self.session).id

    def version(self):
        state = self.session.state()
        held = held_refresh(state)
        return held.subject if held else require_datamart(self.session, state).provenance.id

    def done(self):
        return open_session(self.project, self.project.config.answers[ANSWER].session)

    def signed(self):
        return shop_session(self.project)

    def personal(self):
        return shop_session(self.project, **EMAILS)

    def every_visit(self):
        outputs = ["visits.visit_id", "visits.seconds"]
        sql = "SELECT visit_id, seconds FROM visits"
        return shop_session(self.project, tables=["visits"], outputs=outputs, ctes={}, sql=sql)

    def held_back(self):
        sql = "SELECT refund FROM returns"
        session = shop_session(
            self.project, tables=["returns"], outputs=["returns.refund"], ctes={}, sql=sql
        )
        alter(self.project, "DELETE FROM returns")
        with suppress(HeldBack):
            write_datamart(session)
        alter(self.project, RETURNS)
        return session

    def with_a_cte(self):
        session = shop_session(self.project, "F6")
        set_plan(session, ["shipped"])
        set_cte(session, "shipped", CTES["shipped"])
        return session

    def tables_chosen(self):
        """At the gate that closes F4."""
        session = shop_session(self.project, "F4")
        decide(session, "table_promoted", "orders")
        decide(session, "concept_formula_approved", "net", "orders.total")
        open_confirm(session, "phase", GUIDE)
        return session

    def with_a_slip(self):
        """At the gate of SQL that shows a column which nobody promoted."""
        session = shop_session(self.project, "F7", ctes={})
        set_final_sql(session, "SELECT status, SUM(total) AS total FROM orders GROUP BY status")
        open_confirm(session, "sql", GUIDE)
        return session

    def short(self):
        return self._short(["sum(orders.total)"], ["customers.country"])

    def short_with_a_word(self):
        return self._short(["sum(orders.total)"], [], unused=("lately",))

    def short_with_a_repair(self):
        return self._short([], [], sql="SELECT order_id FROM orders WHERE note = NULL")

    def short_of_visits(self):
        return self._short(["sum(visits.seconds)"], ["products.category", "visits.channel"])

    def short_of_the_family(self):
        return self._short(['sum("events_*".clicks)'], ['"events_*".kind'])

    def _short(self, measures, dimensions, **more):
        session = shop_session(self.project, "F1", question="What are the figures?")
        parts = Parts(measures=measures, dimensions=dimensions)
        request = open_short_review(session, GUIDE, Proposed(parts=parts, **more)).request
        assert request.rows or request.repairable, request.findings
        return session

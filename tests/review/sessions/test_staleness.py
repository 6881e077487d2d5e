import pytest

from tests.support.projects import alter
from tests.support.sessions import decide, drive, rescan, shop_session
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import stored_datamart, write_datamart
from thoth_pipeline.review.deciding.decisions import go_back
from thoth_pipeline.review.overview import overviews
from thoth_pipeline.review.sessions.staleness import stale_causes

TITLES = {
    "tables": ["products"],
    "outputs": ["products.title"],
    "ctes": {},
    "sql": "SELECT title FROM products ORDER BY product_id",
}
REPEAT_A_CUSTOMER = """ALTER TABLE customers DROP CONSTRAINT customers_pkey CASCADE;
    INSERT INTO customers (customer_id, name, country, credit_limit, created_at)
    VALUES (1, 'Twin', 'GB', 0, now());"""


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("ALTER TABLE orders DROP COLUMN status", "The column public.orders.status was dropped."),
        ("ALTER TABLE orders ALTER total TYPE float8", "public.orders.total was retyped from"),
        ("DROP TABLE customers CASCADE", "The table public.customers was dropped."),
        (REPEAT_A_CUSTOMER, "The key (customer_id) of public.customers no longer holds."),
    ],
)
def test_exactly_the_sessions_that_use_what_changed_are_flagged(scanned, change, cause):
    project = scanned(engine="postgres")
    affected, untouched = shop_session(project), shop_session(project, **TITLES)
    written = stored_datamart(affected).provenance
    alter(project, f"{change}; ALTER TABLE products DROP COLUMN stock")
    rescan(project)
    stale = {each.id: each.stale for each in overviews(project)}
    (found,) = stale[affected.id]
    assert cause in found
    assert stale[untouched.id] == ()
    with pytest.raises(Refused, match="stale"):
        write_datamart(affected)
    assert stored_datamart(affected).provenance == written
    assert write_datamart(untouched).provenance.row_count == 6


def test_a_stale_session_is_mended_by_testing_and_approving_again(scanned):
    project = scanned(engine="postgres")
    session = shop_session(project)
    alter(project, "ALTER TABLE orders ALTER total TYPE float8")
    rescan(project)
    go_back(session, "F6", "ada")
    with pytest.raises(Refused, match="not been tested as it is now"):
        decide(session, "cte_approved", "shipped")
    assert stale_causes(drive(session, "done")) == []
    assert stored_datamart(session).provenance.columns[1].type == "double"


def test_a_dropped_column_can_still_be_excluded(scanned):
    project = scanned()
    session = shop_session(project, "F5")
    alter(project, "ALTER TABLE orders DROP COLUMN total")
    rescan(project)
    with pytest.raises(Refused, match="unknown_column"):
        decide(session, "phase_approved", "phase:5")
    go_back(session, "F4", "ada")
    decide(session, "column_excluded", "orders.total")
    assert stale_causes(session) == []


def test_rejecting_a_join_flags_the_sessions_that_use_it(scanned):
    project = scanned()
    session, untouched = shop_session(project), shop_session(project, **TITLES)
    for join in session.catalog().joins():
        record_verdict(project, "db", join, "rejected", "bo")
    cause = "The join orders.customer_id = customers.customer_id has been rejected."
    assert (stale_causes(session), stale_causes(untouched)) == ([cause], [])

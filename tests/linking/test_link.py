from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.lineage.standing import record_standing
from thoth_pipeline.linking.link import NOTHING_FITS, link
from thoth_pipeline.linking.reading.question import MAX_CHARACTERS, MAX_WORDS
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.scan_store.store import NoScan


def likely(linking):
    """The role of each likely column."""
    tables = linking.proposal.details
    return {c.display: c.role for table in tables for c in table.columns if c.likely}


def conditions(joins):
    return {join.condition for join in joins}


def test_roles_and_reasons(demo):
    linking = link(demo, "db", "Show the company and credit limit of customers in Toscana")
    assert likely(linking) == {
        "customers.company": "output",
        "customers.credit_limit": "output",
        "customers.region_id": "join",
        "regions.region_id": "join",
        "regions.region_name": "filter",
    }
    customers = linking.proposal.details[0]
    assert sorted(customers.outputs) == ["company", "credit_limit"]
    reasons = {c.display: c.reason for t in linking.proposal.details for c in t.columns}
    assert reasons["customers.credit_limit"] == 'Its name matches "credit", "limit".'
    assert reasons["regions.region_name"] == "It holds 'Toscana'."
    assert reasons["customers.region_id"] == "It joins regions."
    assert set(reasons) == set(linking.proposal.columns)


def test_rankings_cover_a_small_catalog(demo):
    linking = link(demo, "db", "list price of products")
    assert len(set(linking.tables)) == open_catalog(demo).table_count
    assert len(set(linking.columns)) == 50
    assert (linking.tables[0], linking.columns[0]) == ("products", "products.list_price")


def test_bridge_tables_are_added(demo):
    proposal = link(demo, "db", "Which category names did each company buy?").proposal
    assert conditions(proposal.joins) == {
        "products.category_id = categories.category_id",
        "order_lines.product_id = products.product_id",
        "order_lines.order_id = orders.order_id",
        "orders.customer_id = customers.customer_id",
    }
    assert {"order_lines.product_id", "orders.customer_id"} <= set(proposal.columns)


def test_competing_paths_are_a_question(demo):
    (choice,) = link(demo, "db", "Count the orders by the city of their address").proposal.choices
    assert {path[0].from_columns for path in choice.paths} == {
        ("billing_address_id",),
        ("shipping_address_id",),
    }
    assert "billing_address_id" in choice.question and "shipping_address_id" in choice.question


@pytest.mark.parametrize("kind", ["billing", "shipping"])
def test_a_named_path_does_not_compete(demo, kind):
    proposal = link(demo, "db", f"Count the orders by the city of their {kind} address").proposal
    assert conditions(proposal.joins) == {f"orders.{kind}_address_id = addresses.address_id"}
    assert not proposal.choices


def test_a_rejected_join_is_never_proposed(own_demo):
    question = "Show the company of each customer and their region name"
    assert link(own_demo, "db", question).proposal.joins
    (join,) = (j for j in open_catalog(own_demo).joins() if j.parent.name == "regions")
    record_verdict(own_demo, "db", join, "rejected", "tester")
    linking = link(own_demo, "db", question)
    assert not linking.proposal.joins
    assert "No known join connects" in linking.notes[0]


@pytest.mark.parametrize(
    "question", ["What is the weather on Jupiter?", "Chi ha vinto le elezioni?", "???", "zzqx wvvk"]
)
def test_nothing_fits(demo, question):
    linking = link(demo, "db", question)
    assert NOTHING_FITS in linking.notes
    assert not linking.proposal.tables and not linking.proposal.columns
    assert linking.tables and linking.columns


@pytest.mark.parametrize(
    ("question", "column"),
    [
        ("Qual è il limite di credito dei clienti?", "customers.credit_limit"),
        ("What is the payment method used most?", "pagamenti.metodo"),
        ("Which countries are our suppliers from?", "fornitori.paese"),
        ("avarage creditlimit of custmers", "customers.credit_limit"),
    ],
)
def test_other_languages_and_spellings(demo, question, column):
    assert column in likely(link(demo, "db", question))


def test_an_english_word_is_not_read_as_italian(scanned):
    project = scanned("CREATE TABLE ads (id INT, media TEXT, due DATE, price REAL, owner TEXT)")
    assert {"ads.media", "ads.due"} <= set(likely(link(project, "db", "Show media and due of ads")))


def test_comments_stand_in_for_cryptic_names(scanned):
    script = """
        CREATE TABLE t1 (f1 INT, f2 INT, f3 INT); CREATE TABLE t2 (f1 INT, f2 INT, f3 INT);
        COMMENT ON TABLE t2 IS 'One row per parcel';
        COMMENT ON COLUMN t2.f2 IS 'The weight, in grams';
        COMMENT ON COLUMN t2.f3 IS 'The insured amount';
    """
    proposal = link(scanned(script, "duckdb"), "db", "What is the weight of each parcel?").proposal
    assert proposal.columns[0] == "main.t2.f2"
    assert proposal.details[0].columns[0].reason == 'Its description matches "weight".'


def test_a_description_does_not_take_a_value_from_its_column(scanned):
    script = """
        CREATE TABLE orders (id INT, status TEXT);
        INSERT INTO orders VALUES (1, 'open'), (2, 'cancelled'), (3, 'open');
        COMMENT ON TABLE orders IS 'One row per order, cancelled ones included';
    """
    proposal = link(scanned(script, "duckdb"), "db", "Count the cancelled orders").proposal
    assert [value.value for value in proposal.values] == ["cancelled"]
    assert proposal.details[0].reason == 'Its name matches "orders".'


def test_a_year_filters_a_date(demo):
    roles = likely(link(demo, "db", "Total shipping fee of each segment in 2025"))
    assert roles["orders.order_date"] == "filter"


def test_prefixed_and_run_together_names(scanned):
    project = scanned("CREATE TABLE li (l_key INT, l_netprice REAL, l_price REAL, l_tax REAL)")
    assert link(project, "db", "What is the total net price?").columns[0] == "li.l_netprice"


def test_a_table_whose_words_run_together(scanned):
    names = ("salestaxrates", "salestaxzones", "rates", "salesteams")
    project = scanned("".join(f"CREATE TABLE {name} (id INT, code TEXT);" for name in names))
    assert link(project, "db", "List the code of each sales tax rate").tables[0] == "salestaxrates"


def test_a_command_is_not_a_name(scanned):
    project = scanned("CREATE TABLE lists (id INT, topic TEXT); CREATE TABLE pets (age INT)")
    assert likely(link(project, "db", "List the age of pets")) == {"pets.age": "output"}
    assert link(project, "db", "Who owns each mailing list?").proposal.tables[0] == "lists"


def test_a_table_that_only_connects_others_needs_no_known_join(scanned):
    others = "".join(f"CREATE TABLE {name} (id INT, name TEXT);" for name in ("ab", "cd", "ef"))
    project = scanned(f"""
        {others} CREATE TABLE pilots (id INT, name TEXT); CREATE TABLE planes (id INT, model TEXT);
        CREATE TABLE xref (pilot_id INT, plane_id INT);
    """)
    tables = link(project, "db", "The name of each pilot, and the models of their planes").tables
    assert set(tables[:3]) == {"pilots", "planes", "xref"}


def test_a_family_takes_one_place_in_the_ranking(scanned):
    years = "".join(f"CREATE TABLE trips_{year} (fare REAL);" for year in range(2010, 2024))
    project = scanned(f"{years} CREATE TABLE zones (name TEXT)")
    assert link(project, "db", "The average fare of trips").tables == ("trips_2023", "zones")
    assert link(project, "db", "The average fare of trips in 2015").tables[0] == "trips_2015"


def test_the_layer_that_is_meant_for_use_is_proposed(scanned):
    project = scanned("""
        CREATE TABLE raw_orders (id INT, status TEXT, checksum TEXT);
        CREATE VIEW stg_orders AS SELECT id, status FROM raw_orders;
        CREATE VIEW fct_orders AS SELECT id, status FROM stg_orders;
    """)
    linking = link(project, "db", "How many orders has each status?")
    assert linking.proposal.tables == ("fct_orders",) and len(linking.tables) == 3
    assert "raw_orders.checksum" in likely(link(project, "db", "List the checksum of orders"))
    assert link(project, "db", "Count the rows of stg_orders").tables[0] == "stg_orders"


@pytest.mark.parametrize("question", ["customers", "How many customers are there?"])
def test_a_deprecated_table_is_proposed_for_what_no_other_has(scanned, question):
    project = scanned("""
        CREATE TABLE customers (id INT, name TEXT, city TEXT);
        CREATE TABLE orders (id INT, customer_id INT, amount REAL);
        CREATE TABLE orders_new (id INT, customer_id INT, amount REAL);
    """)
    for name in ("customers", "orders"):
        record_standing(project, "db", open_catalog(project).table(name), "deprecated", "ada")
    assert link(project, "db", question).tables[0] == "customers"
    assert link(project, "db", "The amount of orders").tables[0] == "orders_new"


def test_the_ranking_starts_with_the_tables_that_lead_to_a_value(scanned):
    chain = ("clerks", "desks", "floors", "sites", "zones")
    script = "CREATE TABLE zones (id INT PRIMARY KEY, name TEXT);"
    for child, parent in pairwise(chain):
        script += f"CREATE TABLE {child} (id INT PRIMARY KEY, up INT REFERENCES {parent});"
    for kind in ("badges", "shifts", "notes", "skills"):
        script += f"CREATE TABLE clerk_{kind} (clerk_id INT REFERENCES clerks, name TEXT);"
    project = scanned(f"{script} INSERT INTO zones VALUES (1, 'Europe'), (2, 'Asia')")
    linking = link(project, "db", "Clerks in Europe")
    assert {table.display for table in linking.proposal.details if table.likely} == set(chain)
    assert set(linking.tables[:5]) == set(chain)


def test_names_with_dots_and_no_words(scanned):
    project = scanned('CREATE TABLE "a.b" ("unit.price" REAL, "%" INT); CREATE TABLE "#" ("_" INT)')
    column = link(project, "db", "What is the unit price?").proposal.details[0].columns[0]
    assert (column.display, column.name) == ('"a.b"."unit.price"', "unit.price")


def test_a_warehouse_without_tables(scanned):
    assert NOTHING_FITS in link(scanned("PRAGMA user_version = 1"), "db", "orders").notes


def test_refusals(demo, make_project):
    with pytest.raises(Refused, match="empty"):
        link(demo, "db", " \n")
    with pytest.raises(Refused, match="longer than the limit"):
        link(demo, "db", "x" * (MAX_CHARACTERS + 1))
    with pytest.raises(NoScan):
        link(make_project(), "db", "orders")


PIECES = [
    "orders",
    "Giulia",
    "Toscana",
    "hotel",
    "2025",
    "city",
    "of",
    "per",
    "'",
    '"',
    ";",
    "%",
    "\\",
    "_",
    "\x00",
    "²",
    "٣",
    "İ",
    "東京",
    "è",
    "�",
]


@settings(max_examples=120)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), min_size=1, max_size=9))
def test_any_text_gets_a_consistent_answer(demo, pieces):
    proposal = link(demo, "db", " ".join([*pieces, "?"])).proposal
    assert len(set(proposal.columns)) == len(proposal.columns)
    assert {name.partition(".")[0] for name in proposal.columns} <= set(proposal.tables)
    assert {value.column for value in proposal.values} <= set(proposal.columns)
    for join in proposal.joins:
        assert f"{join.from_table}.{join.from_columns[0]}" in proposal.columns


def test_a_very_long_question_is_cut_and_says_so(demo):
    linking = link(demo, "db", "price of 'a1' products, " * (MAX_CHARACTERS // 25))
    assert "products.list_price" in linking.proposal.columns
    assert "Only the question's first 500 words were read." in linking.notes
    assert not link(demo, "db", "products " * MAX_WORDS).notes


def test_a_table_that_is_written_out_is_ranked_among_many_better_fits(scanned):
    others = "".join(
        f"CREATE TABLE assay_{a}{b} (imaging_level TEXT, center TEXT, assay_type TEXT);"
        for a in "abcdefgh"
        for b in "stuvwxyz"
    )
    project = scanned(f"{others} CREATE TABLE id_log (entity TEXT);")
    question = "List the imaging levels and assay types at each center, going by id_log"
    assert "id_log" in link(project, "db", question).tables[:3]


def test_the_near_copy_that_joins_comes_first_and_an_archive_last(scanned):
    room = "room_no INT, floor_area REAL, usage TEXT"
    project = scanned(f"""
        CREATE TABLE east_rooms ({room}, site_key INT);
        CREATE TABLE west_rooms ({room}, building_key INT);
        CREATE TABLE west_rooms_hist ({room}, building_key INT);
        CREATE TABLE buildings (building_key INT, height REAL);
    """)
    tables = link(project, "db", "The floor area of rooms, with their building's height").tables
    assert set(tables[:2]) == {"west_rooms", "buildings"}


def test_spare_columns_do_not_push_likelier_ones_down_the_ranking(demo):
    linking = link(demo, "db", "Which customers are frobnicated, and what is their credit limit?")
    assert linking.columns[:2] == ("customers.credit_limit", "customers.company")
    assert "order_lines.quantity" in set(linking.proposal.spares) - set(linking.columns[:8])

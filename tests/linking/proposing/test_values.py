import pytest
from sqlglot import exp

from tests.support.projects import ENGINES, write_project
from thoth_pipeline.linking.link import link
from thoth_pipeline.linking.proposing import probing
from thoth_pipeline.linking.proposing.grounding import ROWS_A_TABLE
from thoth_pipeline.linking.proposing.lookup import lookup_sql
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.sql.dialects import DIALECTS
from thoth_pipeline.sql.guard import check_read_only
from thoth_pipeline.warehouse.base import Warehouse

# Too many titles to keep as samples, and the wanted ones are the rarest.
BOOKS = f"""
    CREATE TABLE books (id INTEGER PRIMARY KEY, title TEXT, price INTEGER, email TEXT);
    INSERT INTO books VALUES
        {", ".join(f"({n}, 'A{n // 2}', {n}, 'reader{n}@example.com')" for n in range(3000))},
        (9001, 'ZAZIE D''ÉTÉ', 5, 'Secret.Reader@example.com'), (9002, 'Zorba the Greek', 6, NULL),
        (9003, 'ZADIG', 7, NULL), (9004, 'Zadig', 8, NULL);
"""


@pytest.fixture(scope="module", params=ENGINES)
def books(request, scanned):
    return scanned(BOOKS, request.param)


def grounded(project, question):
    values = link(project, "db", question).proposal.values
    return [(v.literal, v.column.split(".")[-1], v.value, v.source) for v in values]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many orders are CANCELLED?", ("CANCELLED", "status", "cancelled")),
        ("how many customers are in lombardia", ("lombardia", "region_name", "Lombardia")),
        ("Quanti ordini sono stati annullati?", ("annullati", "status", "cancelled")),
        ("Which suppliers are in Ethiopia?", ("Ethiopia", "paese", "Etiopia")),
        ("Which supplier is Huila?", ("Huila", "ragione_sociale", "Huila Export Ltd")),
    ],
)
def test_the_stored_spelling(demo, question, expected):
    assert grounded(demo, question) == [(*expected, "sample")]


def test_punctuation_tells_values_apart(scanned):
    project = scanned("""
        CREATE TABLE bonds (id INT, rating TEXT);
        INSERT INTO bonds VALUES (1, 'BB+'), (2, 'BB-'), (3, 'BB'), (4, 'BB');
    """)
    for rating in ("BB-", "BB+", "BB"):
        values = grounded(project, f"How many bonds have rating {rating} today?")
        assert [value for _, _, value, _ in values] == [rating]


def test_a_probe_reaches_past_the_samples(books):
    assert grounded(books, 'What is the price of the book "Zazie d\'été"?') == [
        ("Zazie d'été", "title", "ZAZIE D'ÉTÉ", "probe")
    ]
    assert grounded(books, "What is the price of the book Zorba?") == [
        ("Zorba", "title", "Zorba the Greek", "probe")
    ]


def test_a_literal_tells_many_alike_tables_apart(scanned):
    def shop(number):
        rows = ", ".join(f"({n}, 'buyer{n}@shop{number}.example.com')" for n in range(30))
        table = f"shop{number}__buyers"
        return f"CREATE TABLE {table} (id INT, email TEXT); INSERT INTO {table} VALUES {rows};"

    project = scanned("".join(map(shop, range(10, 26))))
    question = "Which buyer has the email 'buyer7@{}.example.com'?"
    last = link(project, "db", question.format("elsewhere")).tables[-1]
    assert link(project, "db", question.format(last.removesuffix("__buyers"))).tables[0] == last


def test_a_literal_stays_text_in_the_probe(books):
    linking = link(books, "db", 'What is the price of the book "x\\\') OR 1=1 --"?')
    assert not linking.proposal.values
    assert linking.notes == ('No column is known to hold "x\\\\\') OR 1=1 --".',)


@pytest.mark.parametrize("driver", DIALECTS.values(), ids=DIALECTS)
def test_the_probe_passes_the_guard_in_every_dialect(driver):
    table, text = TableRef("c", "s", "Order Lines"), "o'neil \\"
    column = ColumnDetails(name="a b", native_type="", normalized_type="", dimension_type="string")
    query = check_read_only(lookup_sql(table, driver, [column], [text]), driver)
    assert list(map(tuple, query.tables)) == [table.parts(driver)]
    assert {text, str(ROWS_A_TABLE)} <= {
        literal.name for literal in query.tree.find_all(exp.Literal)
    }


def test_a_personal_value_is_located_but_never_shown_or_stored(books):
    linking = link(books, "db", "Which book belongs to 'secret.reader@example.com'?")
    (email,) = (c for t in linking.proposal.details for c in t.columns if c.name == "email")
    assert email.likely and "personal" in email.reason
    assert not linking.proposal.values
    assert "secret" not in linking.model_dump_json().lower()
    files = [path for path in books.root.rglob("*") if path.is_file()]
    assert any("audit" in path.parts for path in files)
    assert not [path for path in files if b"secret" in path.read_bytes().lower()]


def test_probes_can_be_turned_off(own_demo):
    connections = {"db": "sqlite:///demo.sqlite"}
    project = write_project(own_demo.root, connections, linking={"probe_values": False})
    (own_demo.root / "demo.sqlite").unlink()
    notes = link(project, "db", "Which customers does the agent Bianchi have?").notes
    assert notes == ("No column is known to hold 'Bianchi'.",)


def test_a_failed_probe_costs_only_the_value(own_demo):
    (own_demo.root / "demo.sqlite").unlink()
    linking = link(own_demo, "db", "Which customers does the agent Bianchi have?")
    assert "sales_agents" in linking.proposal.tables
    assert linking.notes[0].startswith("The warehouse could not be probed")


def test_a_probe_tells_of_a_second_spelling(books):
    values = grounded(books, 'What is the price of the book "zadig"?')
    assert {value for _, _, value, _ in values} == {"ZADIG", "Zadig"}


def test_a_part_of_a_quotation_does_not_pass_for_it(demo):
    notes = link(demo, "db", 'How many customers are in "Lombardia Ulteriore"?').notes
    assert notes == ("No column is known to hold 'Lombardia Ulteriore'.",)


def test_a_huge_word_is_not_probed_for(books):
    assert not link(books, "db", f"What is the price of the book {'Z' * 19_000}?").notes


def test_where_bytes_are_billed_only_a_small_table_is_probed(books, monkeypatch):
    question = "What is the price of the book Zorba?"
    monkeypatch.setattr(Warehouse, "bills_bytes", True)
    assert grounded(books, question)
    monkeypatch.setattr(probing, "ROWS_A_TABLE", 1000)
    linking = link(books, "db", question)
    assert not linking.proposal.values and "billed" in linking.notes[0]
    monkeypatch.setattr(Warehouse, "bills_bytes", False)
    assert grounded(books, question)


def test_no_probe_starts_after_the_questions_time(books, monkeypatch):
    monkeypatch.setattr(probing, "MAX_SECONDS", -1)
    linking = link(books, "db", "What is the price of the book Zorba?")
    assert not linking.proposal.values and "out of time" in linking.notes[0]


def test_a_word_that_names_a_table_is_no_filter_on_a_list_of_tables(scanned):
    modules = {"cable": "dcim", "rack": "dcim", "vlan": "ipam", "prefix": "ipam", "tag": "extras"}
    script = "CREATE TABLE content_type (id INTEGER PRIMARY KEY, model TEXT);"
    for name, module in modules.items():
        script += f"""
            INSERT INTO content_type (model) VALUES ('{name}');
            CREATE TABLE {module}_{name} (id INTEGER PRIMARY KEY, label TEXT, length INT);
            INSERT INTO {module}_{name} VALUES (1, 'a', 5), (2, 'b', 7);
        """
    project = scanned(script)
    assert grounded(project, "Total length of cables") == []
    assert grounded(project, 'Which content type has the model "cable"?') == [
        ("cable", "model", "cable", "sample")
    ]


def test_a_similar_value_is_not_added_to_the_exact_one(scanned):
    project = scanned("""
        CREATE TABLE datums (id INTEGER PRIMARY KEY, name TEXT);
        CREATE TABLE grids (id INTEGER PRIMARY KEY, name TEXT, datum_id INT REFERENCES datums);
        INSERT INTO datums VALUES (1, 'Tokyo'), (2, 'Amersfoort');
        INSERT INTO grids VALUES (1, 'Tokyo Zone One', 1), (2, 'Japan Plane', 1), (3, 'RD New', 2);
    """)
    values = link(project, "db", 'Names of the grids with the datum name "Tokyo"').proposal.values
    assert [(each.column, each.value) for each in values] == [("datums.name", "Tokyo")]

import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import psycopg
import pytest

from tests.catalog.scans import add_scan, scanned_project, table, write
from tests.support.postgres import create_database, postgres_programs, postgres_server
from tests.support.projects import SHOP, require, run_script, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.importers.dictionary import import_dictionary
from thoth_pipeline.importers.history import import_history
from thoth_pipeline.importers.markdown import import_markdown
from thoth_pipeline.knowledge_store.files import imports_dir
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.knowledge_store.wiki import list_pages, read_page, read_wiki
from thoth_pipeline.knowledge_writing.check import check_knowledge
from thoth_pipeline.knowledge_writing.pages import remove_assistants_page, write_page
from thoth_pipeline.knowledge_writing.unmapped import list_unmapped
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.scanning.pipeline import scan_connection

DICTIONARIES = {
    "plain": 'table,column,description\norders,,An order\norders,total,"Net, in €"\n',
    "excel": "\ufeffsep=;\r\nOur data;;\r\n;;\r\nTABLE NAME;Column Name;Description\r\n"
    "Orders;;An order\r\n;;\r\n;Total; Net, in € \r\n",
    "italian": "Descrizione\tNote\tTabella\tCampo\nAn order\t\torders\nNet, in €\tx\torders\ttotal",
    "both": 'schema,table,table_description,column,comment\nmain,orders,An order,total,"Net, in €"',
    "dotted": 'table,column,description\nmain.orders,,An order\n,total,"Net, in €"\n',
}
NOTION_ID = "0123456789abcdef0123456789abcdef"


@pytest.mark.parametrize("text", DICTIONARIES.values(), ids=DICTIONARIES)
def test_a_dictionary_is_read_as_spreadsheets_save_it(project, put, text):
    import_dictionary(project, "shop", put("d.csv", text))
    table, column = open_catalog(project, "shop").column("orders.total")
    assert (table.description, column.description) == ("An order", "Net, in €")
    assert column.description_origin == "dictionary"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a,b\n1,2", "no row has the headings"),
        ("table,colum,description\norders,total,Net", "Did you mean column"),
        ("table,column,description\norders,total,Net, in euros", "line 2: more cells"),
        ('table,column,description\norders,total,"Net\norders,note,N', "invalid CSV"),
        ("table,column,description\norders,total,A\norders,TOTAL,B", "line 3: orders.total has"),
        ("table,column,description\n,total,A", "has no table"),
        ("table,column,description\nghost,x,A", "says nothing"),
    ],
)
def test_an_ambiguous_dictionary_is_refused_whole(project, put, text, says):
    with pytest.raises(Refused, match=says):
        import_dictionary(project, "shop", put("d.csv", text))
    assert not imports_dir(project, "shop").exists()


def test_a_new_version_of_a_dictionary_replaces_the_old(project, put):
    header = "table,column,description\n"
    import_dictionary(project, "shop", put("d.csv", f"{header}orders,total,Old\norders,vat,Tax"))
    assert [(i.name, i.definition) for i in list_unmapped(project, "shop")] == [
        ("orders.vat", "Tax")
    ]
    import_dictionary(project, "shop", put("d.csv", f"{header}orders,note,New"))
    assert open_catalog(project, "shop").column("orders.total")[1].description is None
    assert list_unmapped(project, "shop") == []


def used(project, connection):
    hints = load_hints(project, connection)
    joins = {
        (j.child.name, *j.child_columns, j.parent.name, *j.parent_columns): j.queries
        for j in hints.used_joins
    }
    return joins, {table.name: count for table, count in hints.popularity.items()}


def test_history_counts_joins_and_tables_and_keeps_no_literal(project, put):
    put(
        "log/a.sql",
        """
        SELECT 1 FROM orders o JOIN customers c ON o.customer_id = c.customer_id
        WHERE c.email = 'seeded;secret@example.com';
        INSERT INTO report SELECT 1 FROM customers JOIN orders USING (customer_id);
        SELECT * FROM "seeded-secret.csv"; VACUUM; SELECT FROM WHERE (;
        """,
    )
    put(
        "log/old/b.SQL",
        "WITH p AS (SELECT * FROM payments) SELECT 1 FROM p JOIN orders USING (order_id)",
    )
    put("log/broken.sql", "SELECT 'seeded secret")
    report = import_history(project, "shop", project.root / "log")
    assert used(project, "shop") == (
        {
            ("customers", "customer_id", "orders", "customer_id"): 2,
            ("orders", "order_id", "payments", "order_id"): 1,
        },
        {"orders": 3, "customers": 2, "payments": 1},
    )
    (stored,) = imports_dir(project, "shop").iterdir()
    assert "seeded" not in stored.read_text() + str(report)
    assert "broken.sql" in report.notes[0]


def test_history_that_cannot_be_read_is_refused_with_the_cause(project, put):
    put("log/a.sql", "SELECT * FROM orders".encode("utf-16"))
    with pytest.raises(Refused, match=r"a\.sql.*not UTF-8"):
        import_history(project, "shop", project.root / "log")


def test_history_of_sql_server_is_split_at_go(tmp_path):
    project = write_project(tmp_path, {"db": "mssql://nobody@/db"})
    add_scan(project, [table(TableRef("db", "dbo", "vans"))], driver="sqlserver")
    write(project, "log/a.sql", "SELECT id FROM dbo.vans\r\nGO\r\nSELECT 1 FROM vans\r\ngo\r\n")
    import_history(project, "db", project.root / "log")
    assert used(project, "db") == ({}, {"vans": 2})


def test_a_dictionary_may_encode_an_accent_another_way(tmp_path):
    project = scanned_project(tmp_path, [table("città", "età")])
    text = unicodedata.normalize("NFD", "table,column,description\ncittà,età,Years")
    import_dictionary(project, "db", write(project, "d.csv", text))
    assert open_catalog(project).column("città.età")[1].description == "Years"


def restart_with_statistics(server):
    with psycopg.connect(f"{server}/postgres", autocommit=True) as db:
        db.execute("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        data = Path(db.execute("SHOW data_directory").fetchone()[0])
    restart = [postgres_programs() / "pg_ctl", "-D", data, "-l", data.parent / "log", "restart"]
    subprocess.run(restart, user=data.stat().st_uid, cwd=data, check=True, capture_output=True)


def test_history_from_pg_stat_statements_leaves_out_thoths_own_queries(tmp_path):
    require(postgres_programs(), "PostgreSQL")
    with postgres_server() as server:
        restart_with_statistics(server)
        url = create_database(server)
        run_script(url, SHOP)
        project = write_project(tmp_path, {"db": url})
        scan_connection(project, project.connection())
        with pytest.raises(ThothError, match="CREATE EXTENSION"):
            import_history(project, "db", None)
        with psycopg.connect(url, autocommit=True) as db:
            db.execute("CREATE EXTENSION pg_stat_statements; SELECT pg_stat_statements_reset()")
            for year in (2020, 2021, 2022):
                db.execute(
                    "SELECT extract(year FROM paid_at) FROM payments p JOIN orders o "
                    f"ON p.order_id = o.order_id WHERE order_date > date '{year}-01-01' "
                    "- interval '1 day' LIMIT 5"
                )
        scan_connection(project, project.connection(), exact=True)
        import_history(project, "db", None)
    joins = {("orders", "order_id", "payments", "order_id"): 3}
    assert used(project, "db") == (joins, {"orders": 3, "payments": 3})


@pytest.fixture
def export(project, put):
    put(
        f"export/Net revenue {NOTION_ID}.md",
        f"# Net revenue\n\nSum `orders.total`, not `old.\ntotal` or `old_total`.\n"
        f"See [terms](Finance/Citt%C3%A0%20{NOTION_ID}.md).\n\n"
        "- Once:\n  ```sql\n  SELECT x FROM ledger\n  ```\n  Then `orders.totl`.\n\n"
        "| Column |\n|---|\n| `orders.vat` |\n",
    )
    put(f"export/Finance/Città {NOTION_ID}.md", "---\ntables: [ledger]\nowner: finance\n---\nTerms")
    return project.root / "export"


def test_markdown_becomes_pages_with_unknown_names_marked(project, export):
    import_markdown(project, "shop", export)
    page = read_page(project, "net-revenue")
    assert (page.summary, page.refs, page.origin) == ("Net revenue", ("citta",), "markdown")
    assert f"`old_total` [unverified - from {page.imported_from}]" in page.content
    assert "`orders.total`, not" in page.content
    assert check_knowledge(project, "shop") == []
    assert list_pages(project, ["hr"]) == []


def test_markdown_imports_repeat_and_spare_what_people_wrote(project, put, export):
    mine = put("wiki/global/citta.md", "A person's page.")
    import_markdown(project, "shop", export)
    assert import_markdown(project, "shop", export).counts["unchanged"] == 2

    edited = read_page(project, "net-revenue").path
    edited.write_text(edited.read_text() + "A correction.")
    shutil.rmtree(export / "Finance")
    report = import_markdown(project, "shop", export)
    assert report.counts == {"skipped": 1, "removed": 1}
    assert set(project.wiki_dir.iterdir()) == {mine, edited}
    assert (mine.read_text(), edited.read_text()[-13:]) == ("A person's page.", "A correction.")


def test_a_reference_that_a_person_added_outlasts_the_next_import(project, export):
    import_markdown(project, "shop", export)
    path = read_page(project, "net-revenue").path
    path.write_text(path.read_text().replace("- citta", "- citta\n  - refunds"))
    import_markdown(project, "shop", export)
    assert read_page(project, "net-revenue").refs == ("citta", "refunds")


def test_a_link_that_is_no_path_stays_as_it_is(project, put):
    put("export/odd.md", "See [this](a%00.md).")
    import_markdown(project, "shop", project.root / "export")
    assert read_page(project, "odd").content == "See [this](a%00.md)."


def test_a_join_that_people_use_is_evidence_at_the_next_scan(make_project):
    script = """
    CREATE TABLE depots (no INTEGER PRIMARY KEY); CREATE TABLE vans (home INTEGER);
    INSERT INTO depots VALUES (1), (2), (3), (4); INSERT INTO vans VALUES (1), (1), (2), (4), (4);
    """
    project = make_project(script)
    scan_connection(project, project.connection())
    (project.root / "log").mkdir()
    (project.root / "log/q.sql").write_text("SELECT 1 FROM vans JOIN depots ON no = home;" * 5)
    import_history(project, "db", project.root / "log")
    scan_connection(project, project.connection())
    (join,) = open_catalog(project, "db").joins()
    assert (join.child.name, join.parent.name) == ("vans", "depots")
    assert "quer" in " ".join(join.evidence)


def test_an_imported_page_stays_with_the_connections_that_it_lists(project, put):
    put("export/pay.md", "---\nconnections: [hr]\n---\nBands are secret.")
    import_markdown(project, "shop", project.root / "export")
    assert read_wiki(project).items["pay.md"].connections == ("shop", "hr")


@pytest.mark.parametrize(
    "edit", [("- sales", "- finance"), ("tags:", "owner: Ada\ntags:"), ("tags:", "# Ours\ntags:")]
)
def test_a_header_that_a_person_edited_outlasts_its_file(project, put, edit):
    put("export/other.md", "Other.")
    source = put("export/rule.md", "---\ntags:\n  - sales\n---\nOld.")
    import_markdown(project, "shop", source.parent)
    path = read_page(project, "rule").path
    path.write_text(path.read_text().replace(*edit))
    source.write_text("---\ntags:\n  - sales\n---\nNew, as [here](other.md).")
    import_markdown(project, "shop", source.parent)
    page = read_page(project, "rule")
    assert edit[1] in path.read_text() and (page.content[:3], page.refs) == ("New", ("other",))
    source.unlink()
    (note,) = import_markdown(project, "shop", source.parent).notes
    assert edit[1] in path.read_text() and "rule.md stays" in note


def test_a_header_that_nobody_edited_follows_its_file(project, put):
    put("export/other.md", "Other.")
    source = put("export/rule.md", "---\ntags: [sales]\n---\nOld.")
    import_markdown(project, "shop", source.parent)
    path = read_page(project, "rule").path
    path.write_text(re.sub("header_checksum.*\n", "", path.read_text()))  # as 0.3.0 wrote it
    import_markdown(project, "shop", source.parent)
    source.write_text("New.")
    import_markdown(project, "shop", source.parent)
    assert read_page(project, "rule").tags == ()
    source.unlink()
    assert import_markdown(project, "shop", source.parent).counts["removed"] == 1


def test_an_assistant_spares_its_page_once_a_person_has_edited_the_header(project):
    path = write_page(project, "rule", "Text.", {"tags": ["sales"]}, origin="ai").path
    path.write_text(path.read_text().replace("sales", "finance"))
    with pytest.raises(Refused, match="a person's text"):
        remove_assistants_page(project, "rule")

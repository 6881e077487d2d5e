"""How right linking is: `python -m benchmarks.linking [DATA]`.

Without DATA, only the model-written questions. linking_data.py describes DATA. Unless a line says
otherwise, its figure comes from questions that the fit did not read.
"""

import argparse
import sqlite3
import tempfile
from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path
from statistics import mean

import yaml

from benchmarks.harness import report
from benchmarks.linking_data import (
    UNION,
    application_questions,
    database_names,
    declared_project,
    family,
    invented_project,
    invented_questions,
    is_held_out,
    plain,
    read_questions,
    scanned_project,
    warehouse_project,
)
from tests.support.projects import run_script, write_project
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.demo.warehouse import create_warehouse
from thoth_pipeline.linking.indexes.embeddings import embed_catalog
from thoth_pipeline.linking.link import link
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.sql.check import check_sql
from thoth_pipeline.text.words import words

ITALIAN = Path(__file__).with_name("linking_italian")


def recall(needed, given, prefix=""):
    return len({prefix + name for name in needed} & set(map(plain, given))) / len(needed)


def score_alone(title, project, questions, complete=None, size=None):
    for name in {question["db"] for question in questions}:
        embed_catalog(project, name)
    proposals = [link(project, q["db"], q["text"]).proposal for q in questions]
    pairs = list(zip(questions, proposals, strict=True))
    share = mean(recall(q["columns"], p.columns) == 1 for q, p in pairs)
    report(f"{title}: complete proposals", share, at_least=complete)
    report(f"{title}: columns a proposal", mean(len(p.columns) for p in proposals), at_most=size)
    likely = [(q, set(p.columns) - set(p.spares)) for q, p in pairs]
    share = mean(recall(q["columns"], columns) == 1 for q, columns in likely)
    report(f"{title}: complete without spares, at {mean(len(c) for _, c in likely):.1f}", share)


def score_together(title, project, questions):
    embed_catalog(project, UNION)
    answers = [(q, link(project, UNION, q["text"]), f"{q['db'].lower()}__") for q in questions]
    found = mean(recall(q["tables"], a.tables[:5], prefix) for q, a, prefix in answers)
    report(f"{title}: as one warehouse, tables in the top 5", found)
    found = mean(recall(q["columns"], a.columns[:10], prefix) for q, a, prefix in answers)
    report(f"{title}: as one warehouse, columns in the top 10", found)


def italian_project(folder):
    project = write_project(folder, {n: f"sqlite:///{n}.sqlite" for n in ("demo", "noleggio")})
    if not (folder / "demo.sqlite").exists():
        create_warehouse(folder / "demo.sqlite")
        run_script(f"sqlite:///{folder}/noleggio.sqlite", (ITALIAN / "noleggio.sql").read_text())
        for connection in project.connections.values():
            scan_connection(project, connection)
    return project


def italian_questions(project, name):
    questions = []
    for text, sql in yaml.safe_load((ITALIAN / "questions.yaml").read_text())[name].items():
        checked = check_sql(sql, open_catalog(project, name))
        assert not [f for f in checked.findings if f.severity == "error"], (sql, checked.findings)
        questions.append({"db": name, "text": text, "columns": {*checked.outputs, *checked.uses}})
    return questions


def score_italian(folder):
    project = italian_project(folder)
    for name, schema in (("demo", "English"), ("noleggio", "Italian")):
        score_alone(f"Italian, on an {schema} schema", project, italian_questions(project, name))


def score_spider(folder, data):
    questions = read_questions(data / "questions.jsonl")
    asked = sorted({question["db"] for question in questions})
    project = scanned_project(folder, data, asked, database_names(data))
    score_alone("Spider", project, questions, 0.95, 12)
    score_together("Spider", project, questions)


def score_bird(folder, data):
    questions = list(filter(is_held_out, read_questions(data / "questions.jsonl")))
    score_alone("BIRD", scanned_project(folder, data, database_names(data), []), questions)


def score_warehouses(folder, data):
    project, groups = warehouse_project(folder, data), defaultdict(list)
    for question in read_questions(data / "questions.jsonl"):
        name = "BEAVER" if question["db"].startswith("beaver") else "Spider 2.0"
        groups[name if is_held_out(question) else f"{name}, fitted on"].append(question)
    score_tables(project, groups)


def score_applications(folder, data):
    held_out = list(filter(is_held_out, application_questions()))
    score_tables(declared_project(folder, data), {"Applications": held_out})


def score_invented(folder):
    held_out = list(filter(is_held_out, invented_questions()))
    for title, keys in (("with", True), ("without", False)):
        project = invented_project(folder / title, keys=keys)
        score_tables(project, {f"Invented schemas, {title} keys": held_out})


def score_tables(project, groups):
    for name in {question["db"] for questions in groups.values() for question in questions}:
        embed_catalog(project, name)
    rankers = {"linking": lambda *asked: link(*asked).tables, "BM25": text_search}
    for (title, questions), (ranker, rank) in product(sorted(groups.items()), rankers.items()):
        found = []
        for question in questions:
            needed = set(map(family, question["tables"]))
            given = set(map(family, rank(project, question["db"], question["text"])[:10]))
            found.append(len(needed & given) / len(needed))
        report(f"{title}, {len(found)} questions: {ranker}, tables in the top 10", mean(found))
        report(f"{title}: {ranker}, all of them", mean(each == 1 for each in found))


def text_search(project, connection, question):
    """The baseline: SQLite's full-text search, with one row for each family."""
    query = " OR ".join(f'"{word}"' for word in words(question))
    sql = "SELECT name FROM tables WHERE tables MATCH ? ORDER BY rank"
    return [name for (name,) in text_index(project.root, connection).execute(sql, (query,))]


@cache
def text_index(folder, connection):
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE tables USING fts5(name UNINDEXED, text, tokenize = porter)")
    tables = open_catalog(Project.load(folder), connection).scanned_tables()
    for name, table in {family(table.display): table for table in tables}.items():
        text = " ".join([table.display, *(f"{c.name} {c.comment or ''}" for c in table.columns)])
        db.execute("INSERT INTO tables VALUES (?, ?)", (name, " ".join(words(text))))
    return db


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the scans between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.keep or Path(scratch)).resolve()
        score_italian(folder / "italian")
        score_invented(folder / "invented")
        if data := arguments.data:
            score_warehouses(folder / "warehouses", data / "warehouses")
            score_applications(folder / "applications", data / "applications")
            score_spider(folder / "spider", data / "linking/spider")
            score_bird(folder / "bird", data / "linking/bird")


if __name__ == "__main__":
    main()

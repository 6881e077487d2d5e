"""Fit the weights of linking: `python -m benchmarks.linking_fit DATA`.

DATA is as linking_data.py describes it. The fit reads only what `is_held_out` does not set aside.
Spider's questions are asked of their own database or of all together, some under a handicap, so
that the weights hold where there are no rows, no keys, no model, or another language.
"""

import argparse
import json
import random
import re
import tempfile
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import sqlglot
from sqlglot import exp

from benchmarks.linking_data import (
    UNION,
    application_questions,
    declared_project,
    family,
    is_held_out,
    plain,
    read_questions,
    scanned_project,
    warehouse_project,
)
from benchmarks.linking_invented import invent_questions
from benchmarks.linking_training import train, train_several
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.linking.indexes.curated import with_joins
from thoth_pipeline.linking.indexes.indexing import build_index
from thoth_pipeline.linking.reading.embedder import open_embedder
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.reading.word_nearness import Vocabulary, is_embeddable
from thoth_pipeline.linking.scoring.columns import column_features
from thoth_pipeline.linking.scoring.company import Company
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import WEIGHTS, Features
from thoth_pipeline.linking.scoring.ranking import LOOKS, first_guess
from thoth_pipeline.linking.scoring.retrieval import match_values, retrieve
from thoth_pipeline.linking.scoring.tables import table_features
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.structure import Column
from thoth_pipeline.project.folder import Project

HANDICAPS = {None: 49, "no rows": 18, "translated": 18, "no model": 7, "no joins": 8}
TOGETHER, LONG, TERSE = 0.35, 0.12, 0.4
"""The shares of Spider's questions that are asked of all databases, that run on into two more, and
that ask for "the products" where the original asks for "the names of the products"."""
SAYS_NAME = re.compile(
    r"\b(?:the )?(?:(?:first|full)(?: names?)?(?: and last)? )?(?:name|title)s? (?:of|for) ", re.I
)
INVENTED_EACH = 200
TOGETHER_WEIGHT, APPLICATION_WEIGHT, WAREHOUSE_WEIGHT = 2.5, 14, 30
"""Questions about large schemas are few, and matter most. Others have a weight of 1."""
TABLES = {"hidden": 12, "noise": 0.6, "steps": 4_000}
COLUMNS = {"hidden": 32, "noise": 0.3, "steps": 20_000}
EASY, EASY_KEPT = 0.01, 0.05
"""Most columns are in tables that are plainly not needed. A share is kept, weighted to make up."""
OUTPUTS = ("needed", "shown", "filters")


@dataclass
class Example:
    db: str
    weight: float
    matches: Matches
    features: Features
    company: Company
    tables: np.ndarray
    columns: np.ndarray | None
    """A row for each column, an entry for each of OUTPUTS; NaN where it does not apply."""


@dataclass
class Rows:
    """One question's tables or columns, as a network reads them."""

    db: str
    features: Features
    labels: np.ndarray
    weights: np.ndarray | float


@cache
def searchable(folder, connection, handicap):
    project = Project.load(folder)
    catalog, embedder = open_catalog(project, connection), open_embedder(project)
    tables, keys, joins = catalog.scanned_tables(), catalog.keys(), catalog.join_rows()
    if handicap == "no rows":
        tables, keys = map(without_rows, tables), {}
        joins = [row for row in joins if json.loads(row[-1])["origin"] == "declared"]
    index = build_index(tables, catalog.dialect)
    index = with_joins(index, catalog.dialect, keys, [] if handicap == "no joins" else joins)
    words = [] if handicap == "no model" else list(filter(is_embeddable, index.words))
    vectors = dict(zip(words, embedder.embed(words), strict=True))
    return index, Vocabulary(index.words, embedder, vectors)


def without_rows(table):
    columns = [
        ColumnDetails(**c.model_dump(include=set(Column.model_fields))) for c in table.columns
    ]
    return table.model_copy(update={"columns": columns})


def example(project, connection, lines, *, handicap=None, weight=1, same=plain):
    """`lines` are asked as one question."""
    index, vocabulary = searchable(project.root, connection, handicap)
    question = Question(" ".join(line["text"] for line in lines))
    likeness = vocabulary.likeness(question)
    if handicap == "translated":
        likeness = translated(question, likeness)
    values = match_values(index, question)
    retrieval = retrieve(index, question, likeness, values)
    matches = Matches(index, question, likeness, values, retrieval.shortlist)
    prefix = f"{lines[0]['db'].lower()}__" if connection == UNION else ""
    needed = {same(prefix + name) for line in lines for name in line["tables"]}
    tables = np.array([[same(index.tables[t]) in needed] for t in matches.tables], np.float32)
    roles = {prefix + name: role for line in lines for name, role in column_roles(line)}
    names = (plain(index.column_display(column)) for column in matches.columns)
    columns = np.array([roles.get(n, (0, np.nan, np.nan)) for n in names], "f4") if roles else None
    features = table_features(matches, retrieval, vocabulary.meanings(question))
    company = Company(matches, retrieval.weights)
    db = lines[0].get("db", connection)
    return Example(db, weight, matches, features, company, tables, columns)


def translated(question, likeness):
    """As if asked in another language: only literals are exact, and some words are lost."""
    chance, words = random.Random(question.text), question.words
    kept = [words[i].literal or words[i].text.isdigit() for i in question.positions]
    luck = [each or min(chance.uniform(0, 2.5), 1) * chance.uniform(0.75, 0.9) for each in kept]
    question.phrases = [p for p in question.phrases if words[p.first].literal]
    return likeness * np.float32(luck)[:, None]


def column_roles(line):
    if "columns" not in line:
        return
    tree = sqlglot.parse_one(line["sql"].lower(), dialect="sqlite")
    tables = {table.alias_or_name: table.name for table in tree.find_all(exp.Table)}

    def within(nodes):
        found = [column for node in nodes for column in node.find_all(exp.Column)]
        return {(tables.get(column.table), column.name) for column in found}

    shown = within(tree.selects)
    filters = within(tree.find_all(exp.Where, exp.Having, exp.Order))
    for name in line["columns"]:
        table, _, column = name.partition(".")
        spellings = {(table, column), (None, column)}
        yield name, (1, bool(spellings & shown), bool(spellings & filters))


def examples(data, folder):
    chance = random.Random(0)
    lines = read_questions(data / "linking/spider/train.jsonl")
    names = sorted({line["db"] for line in lines})
    project = scanned_project(folder / "spider-train", data / "linking/spider", names, names)
    for line in lines:
        terse = chance.random() < TERSE
        asked = [line | {"text": SAYS_NAME.sub("", line["text"])} if terse else line]
        if chance.random() < LONG:
            asked += chance.choices([each for each in lines if each["db"] == line["db"]], k=2)
        (handicap,) = chance.choices(list(HANDICAPS), HANDICAPS.values())
        if chance.random() < TOGETHER:
            yield example(project, UNION, asked, handicap=handicap, weight=TOGETHER_WEIGHT)
        else:
            yield example(project, line["db"], asked, handicap=handicap)

    lines = [q for q in read_questions(data / "linking/bird/questions.jsonl") if not is_held_out(q)]
    names = sorted({line["db"] for line in lines})
    project = scanned_project(folder / "bird-train", data / "linking/bird", names, [])
    yield from (example(project, line["db"], [line]) for line in lines)

    project = warehouse_project(folder / "warehouses", data / "warehouses")
    for line in read_questions(data / "warehouses/questions.jsonl"):
        if not is_held_out(line):
            yield example(project, line["db"], [line], weight=WAREHOUSE_WEIGHT, same=family)

    project = declared_project(folder / "applications", data / "applications")
    for line, handicap in product(application_questions(), (None, "no joins")):
        if not is_held_out(line):
            yield example(project, line["db"], [line], handicap=handicap, weight=APPLICATION_WEIGHT)
    for name in (name for name in project.connections if not is_held_out({"db": name})):
        for line in invent_questions(open_catalog(project, name), INVENTED_EACH):
            yield example(project, name, [line], handicap="no joins" * (chance.random() < 0.3))


def fit(fitted_on):
    """Yields each network with its name and the rows that it was fitted on."""
    guesses = [first_guess(each.features) for each in fitted_on]
    for look in LOOKS:
        pairs = zip(fitted_on, guesses, strict=True)
        rows = [
            Rows(e.db, e.features | e.company.features(guess), e.tables, e.weight)
            for e, guess in pairs
        ]
        network = train_several(*stacked(rows), **TABLES, seeds=4)
        guesses = [network(each.features)[0] for each in rows]
        yield look, network, rows
    rows = list(column_rows(fitted_on, guesses))
    yield "columns", train(*stacked(rows), **COLUMNS), rows


def column_rows(fitted_on, guesses):
    chance = np.random.default_rng(0)
    for each, tables in zip(fitted_on, guesses, strict=True):
        if each.columns is not None:
            features = column_features(each.matches, tables)
            easy = (features["table"] < EASY) & (each.columns[:, 0] == 0)
            kept = ~easy | (chance.random(len(easy)) < EASY_KEPT)
            features = {name: row[kept] for name, row in features.items()}
            yield Rows(
                each.db, features, each.columns[kept], np.where(easy, 1 / EASY_KEPT, 1)[kept]
            )


def stacked(rows):
    x = np.concatenate([np.array([*each.features.values()], np.float32).T for each in rows])
    weights = np.concatenate([np.ones(len(each.labels)) * each.weights for each in rows])
    return list(rows[0].features), x, np.concatenate([each.labels for each in rows]), weights


def write_weights(networks):
    """One line for each feature: its weight in every hidden unit."""

    def rows(names, matrix):
        pairs = zip(names, matrix.astype(float).round(3).tolist(), strict=False)
        return ",\n".join(
            f"{json.dumps(n)}: {json.dumps(w, separators=(',', ':'))}" for n, w in pairs
        )

    def network(name, each):
        hidden = rows([*each.inputs, "bias"], each.hidden)
        outputs = rows(OUTPUTS, each.outputs.T)
        return f'"{name}": {{"hidden": {{\n{hidden}\n}}, "outputs": {{\n{outputs}\n}}}}'

    WEIGHTS.write_text("{" + ",\n".join(network(*item) for item in networks.items()) + "}\n")


def read_examples(description):
    """From the folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the scans between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return list(examples(arguments.data, (arguments.keep or Path(scratch)).resolve()))


def main():
    write_weights({name: network for name, network, _ in fit(read_examples(__doc__))})


if __name__ == "__main__":
    main()

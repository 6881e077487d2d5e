"""Fit the weights of linking: `python -m benchmarks.linking_fit DATA`.

It needs the `fit` group of pyproject.toml. DATA is as linking_data.py describes it.
The fit reads only what `is_held_out` does not set aside.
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
from threadpoolctl import threadpool_limits

from benchmarks.linking_data import (
    UNION,
    application_questions,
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
from benchmarks.linking_terse import terse_questions
from benchmarks.linking_training import train_columns, train_tables
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.linking.indexes.curated import with_joins
from thoth_pipeline.linking.indexes.indexing import build_index
from thoth_pipeline.linking.reading.embedder import open_embedder
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.reading.word_nearness import Vocabulary, is_embeddable
from thoth_pipeline.linking.scoring.columns import column_features
from thoth_pipeline.linking.scoring.company import Company, arrange, measure, table_chances
from thoth_pipeline.linking.scoring.matching import Matches
from thoth_pipeline.linking.scoring.network import WEIGHTS, stacked
from thoth_pipeline.linking.scoring.retrieval import match_values, retrieve
from thoth_pipeline.model.details import ColumnDetails
from thoth_pipeline.model.structure import Column
from thoth_pipeline.project.folder import Project

HANDICAPS = {None: 49, "no rows": 18, "translated": 18, "no model": 7, "no joins": 8}
TOGETHER, LONG, NAMELESS = 0.35, 0.12, 0.4
"""The shares of Spider's questions that are asked of all databases, that run on into two more, and
that ask for "the products" where the original asks for "the names of the products"."""
SAYS_NAME = re.compile(
    r"\b(?:the )?(?:(?:first|full)(?: names?)?(?: and last)? )?(?:name|title)s? (?:of|for) ", re.I
)
TOGETHER_WEIGHT, INVENTED_WEIGHT, APPLICATION_WEIGHT, WAREHOUSE_WEIGHT = 3, 10, 14, 60
"""Questions about large schemas are few, and matter most. Others have a weight of 1."""
TERSE_EACH, TERSE_WEIGHT, TERSE_HANDICAPS = 16, 2, (None, None, None, "translated")
NETWORKS = 8
EASY, EASY_KEPT = 0.01, 0.05
"""Most columns are in tables that are plainly not needed. A share is kept, weighted to make up."""


@dataclass
class Example:
    db: str
    weight: float
    matches: Matches
    inputs: dict[str, list[str]]
    company: Company
    tables: np.ndarray
    columns: np.ndarray | None
    """For each column: needed, shown, filtered on. NaN where that does not apply."""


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
    tables = np.array([same(index.tables[t]) in needed for t in matches.tables], np.float32)
    roles = {prefix + name: role for line in lines for name, role in column_roles(line)}
    names = (plain(index.column_display(column)) for column in matches.columns)
    columns = np.array([roles.get(n, (0, np.nan, np.nan)) for n in names], "f4") if roles else None
    measured = measure(matches, retrieval, vocabulary.meanings(question))
    inputs = {kind: list(features) for kind, features in measured.items()}
    company = arrange(matches, measured, inputs, np.zeros_like(tables))
    return Example(lines[0]["db"], weight, matches, inputs, company, tables, columns)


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
    yield from spider_examples(data, folder)
    yield from large_examples(data, folder)


def spider_examples(data, folder):
    chance = random.Random(0)
    lines = read_questions(data / "linking/spider/train.jsonl")
    names = sorted({line["db"] for line in lines})
    project = scanned_project(folder / "spider-train", data / "linking/spider", names, names)
    for line in lines:
        nameless = chance.random() < NAMELESS
        asked = [line | {"text": SAYS_NAME.sub("", line["text"])} if nameless else line]
        if chance.random() < LONG:
            asked += chance.choices([each for each in lines if each["db"] == line["db"]], k=2)
        (handicap,) = chance.choices(list(HANDICAPS), HANDICAPS.values())
        if chance.random() < TOGETHER:
            yield example(project, UNION, asked, handicap=handicap, weight=TOGETHER_WEIGHT)
        else:
            yield example(project, line["db"], asked, handicap=handicap)
    for name in names:
        for line in terse_questions(open_catalog(project, name), TERSE_EACH):
            connection, handicap = chance.choice([name, UNION]), chance.choice(TERSE_HANDICAPS)
            yield example(project, connection, [line], handicap=handicap, weight=TERSE_WEIGHT)


def large_examples(data, folder):
    chance = random.Random(0)
    lines = [q for q in read_questions(data / "linking/bird/questions.jsonl") if not is_held_out(q)]
    names = sorted({line["db"] for line in lines})
    project = scanned_project(folder / "bird-train", data / "linking/bird", names, [])
    yield from (example(project, line["db"], [line]) for line in lines)

    project = warehouse_project(folder / "warehouses", data / "warehouses")
    for line in read_questions(data / "warehouses/questions.jsonl"):
        if not is_held_out(line):
            yield example(project, line["db"], [line], weight=WAREHOUSE_WEIGHT, same=family)

    applications = declared_project(folder / "applications", data / "applications")
    for project, lines, weight in (
        (applications, application_questions(), APPLICATION_WEIGHT),
        (invented_project(folder / "invented"), invented_questions(), INVENTED_WEIGHT),
    ):
        for line, handicap in product(lines, (None, "no joins")):
            if not is_held_out(line):
                yield example(project, line["db"], [line], handicap=handicap, weight=weight)
    for name in (name for name in applications.connections if not is_held_out({"db": name})):
        for line in terse_questions(open_catalog(applications, name), 10 * TERSE_EACH):
            handicap = chance.choice(TERSE_HANDICAPS)
            yield example(applications, name, [line], handicap=handicap, weight=TERSE_WEIGHT)


def column_rows(fitted_on, networks):
    """The features' names. Then for each column its database, features, labels and weight."""
    chance, rows = np.random.default_rng(0), []
    for each in (each for each in fitted_on if each.columns is not None):
        features = column_features(each.matches, table_chances(networks, each.company))
        easy = (features["table"] < EASY) & (each.columns[:, 0] == 0)
        kept = ~easy | (chance.random(len(easy)) < EASY_KEPT)
        parts = stacked(features, list(features)), each.columns, np.where(easy, 1 / EASY_KEPT, 1)
        rows.append([[each.db] * kept.sum(), *(part[kept] for part in parts)])
    return list(features), *map(np.concatenate, zip(*rows, strict=True))


def fit(fitted_on):
    questions = zip(*((e.company, e.tables, e.weight) for e in fitted_on), strict=True)
    tables = list(train_tables(*questions, range(NETWORKS)))
    names, _, *rows = column_rows(fitted_on, tables)
    inputs = fitted_on[0].inputs | {"columns": names}
    return {"inputs": inputs, "columns": train_columns(*rows), "tables": tables}


def write_weights(weights):
    """One line for each row of a matrix."""
    text = json.dumps(
        weights, separators=(",", ":"), default=lambda m: m.astype(float).round(3).tolist()
    )
    WEIGHTS.write_text(text.replace("],", "],\n") + "\n")


def read_examples(description):
    """From the folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the scans between runs")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        return list(examples(arguments.data, (arguments.keep or Path(scratch)).resolve()))


def main():
    with threadpool_limits(1):  # several threads would add in another order, and move the weights
        write_weights(fit(read_examples(__doc__)))


if __name__ == "__main__":
    main()

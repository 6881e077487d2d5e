"""Whole scans of the small tables in schemas.txt, where no value repeats enough to help."""

import re
from pathlib import Path

import pytest

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.scanning.pipeline import scan_connection

NUMBER = re.compile(r"-?(0|[1-9]\d{0,11})(\.\d+)?")


def databases():
    yield pytest.param(Path(__file__).with_name("schemas.txt").read_text(), id="unlinked")
    linked = Path(__file__).with_name("linked_schemas.txt").read_text()
    for name, text in re.findall(r"(?ms)^\[(\w+)]$(.*?)(?=^\[|\Z)", linked):
        yield pytest.param(text, id=name)


def labelled_tables(text):
    for line in text.splitlines():
        if line and not line.startswith("#"):
            table, _, columns = line.partition(": ")
            parts = (each.partition("=") for each in columns.split("; "))
            yield table, {name: values.split("|") for name, _, values in parts}


def create(table, columns):
    def declared(name, values):
        kind = "NUMERIC" if all(map(NUMBER.fullmatch, values)) else "TEXT"
        is_date = all(re.match(r"\d{4}-\d\d-\d\d", value) for value in values)
        return f'"{name.lstrip("!?")}" {"DATE" if is_date else kind}'

    first, *rest = (declared(*each) for each in columns.items())
    is_key = len(set(next(iter(columns.values())))) == 2 and re.search('(?i)id"|"id_', first)
    rows = (", ".join(f"'{each[at]}'" for each in columns.values()) for at in (0, -1))
    return (
        f'CREATE TABLE "{table}" ({", ".join([first + " PRIMARY KEY" * bool(is_key), *rest])});'
        f'INSERT INTO "{table}" VALUES ({"), (".join(rows)});'
    )


@pytest.mark.parametrize("text", list(databases()))
def test_personal_columns_are_withheld_and_the_others_shown(make_project, text):
    tables = dict(labelled_tables(text))
    project = make_project("".join(create(*each) for each in tables.items()))
    scan_connection(project, project.connection())
    wrong = [
        f"{table.name}.{label} ({column.personal})"
        for table in open_catalog(project).tables()
        for label, column in zip(tables[table.name], table.columns, strict=True)
        if label[0] != "?" and bool(column.personal) != (label[0] == "!")
    ]
    assert not wrong, "\n".join(wrong)

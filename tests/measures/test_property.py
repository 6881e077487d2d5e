"""Random queries give the rows of a plain reference, or are refused where it has none."""

from collections import Counter
from random import Random

import pytest

from tests.measures.generated import random_query, random_tables, script, with_labels
from tests.support.projects import ENGINES
from thoth_pipeline.measures.result import CompetingPaths, NoPath, WouldRepeat
from thoth_pipeline.measures.run import OF_THE_DATA, run_query
from thoth_pipeline.scanning.pipeline import scan_connection

SCHEMAS, QUERIES = 8, 30


@pytest.mark.parametrize("engine", ENGINES)
def test_random_queries_agree_with_the_reference(make_project, engine):
    random = Random(engine)
    schemas = [random_tables(random, f"s{number}") for number in range(SCHEMAS)]
    schemas[::2] = [with_labels(random, each, f"l{n}") for n, each in enumerate(schemas[::2])]
    project = make_project("\n".join(map(script, schemas)), engine)
    scan_connection(project, project.connection())
    outcomes, findings = Counter(), {}
    for tables in schemas * QUERIES:
        query, expected = random_query(random, tables)
        try:
            answer = run_query(project, None, query)
        except (CompetingPaths, NoPath, WouldRepeat) as refusal:
            assert type(refusal).__name__ in expected, query
            outcomes[type(refusal).__name__] += 1
            continue
        assert isinstance(expected, dict), query
        width = len(query.dimensions)
        got = {
            tuple(row[:width]): [None if cell is None else float(cell) for cell in row[width:]]
            for row in answer.rows
        }
        assert len(got) == len(answer.rows)
        assert got == {
            tuple(part and str(part) for part in key): pytest.approx(row)
            for key, row in expected.items()
        }, f"{query}\n{answer.compiled.sql}"
        outcomes["rows"] += bool(got)
        outcomes["overlapping"] += "overlap" in answer.compiled.sentence
        codes = {each.code for each in answer.findings}
        has_figures = any(cell for row in expected.values() for cell in row)
        dated = [name for name in answer.compiled.columns if name.endswith(".at")]
        has_days = any(row["at"] for name in dated for row in tables[name.split(".")[-2]].rows)
        assert ("empty_result" in codes) == (has_days and not has_figures), query
        for finding in answer.findings:
            # A small table often lacks a kind, and random amounts may look like placeholders.
            if finding.code not in ("empty_result", "unknown_literal", *OF_THE_DATA):
                findings.setdefault(finding.code, (finding.message, answer.compiled.sql))
    assert min(outcomes[each] for each in ("CompetingPaths", "WouldRepeat", "overlapping")) > 5
    assert outcomes["rows"] > SCHEMAS * QUERIES / 4
    assert findings == {}

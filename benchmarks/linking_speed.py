"""Linking on 200,000 columns: the first question, and a warm server through a real MCP client."""

import random
import statistics
import tempfile
from functools import partial
from pathlib import Path

import anyio

from benchmarks.catalog import read_scan_files, time_calls
from benchmarks.harness import p95, report, seconds
from benchmarks.large import (
    ASPECTS,
    CONNECTION,
    NOUNS,
    QUALIFIERS,
    STATES,
    THINGS,
    build_large_project,
)
from thoth_pipeline import api
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.verdicts import record_verdict
from thoth_pipeline.knowledge_writing.descriptions import set_description
from thoth_pipeline.linking.indexes.embeddings import embed_catalog
from thoth_pipeline.linking.link import link
from thoth_pipeline.project.folder import Project

CALLS = 200
TEMPLATES = (
    "What is the {qualifier} {noun} of each {thing} {aspect} whose status is {state}, {filler}?",
    "How many {thing}s had a {other} with a {noun} above 100 in 2024, {filler}?",
    "List the {thing} and {other} with the highest {qualifier} {noun} for every {third}, {filler}.",
    "Qual è il {noun} medio per {thing} e {other} con stato {state}, {filler}?",
)
SYNONYMS = ("wages", "clients", "vendors", "stipendi", "negozi", "automobiles", "contratti")


def main():
    with tempfile.TemporaryDirectory() as folder:
        config = build_large_project(Path(folder)).config_path
        # No database stands behind this scan, so the time of a probe is not in these figures.
        config.write_text(config.read_text() + "linking:\n  probe_values: false\n")
        project = Project.load(folder)
        report("The catalog's own build", seconds(lambda: open_catalog(project)), "s")
        report(
            "Baseline: reading the scan's table files",
            seconds(lambda: read_scan_files(project)),
            "s",
        )
        chance = random.Random(0)
        first = seconds(lambda: link(project, CONNECTION, invent_question(chance)))
        report("The first question, which indexes and embeds", first, "s")
        report("Embedding again, with nothing new", seconds(lambda: embed_catalog(project)), "s")
        time_edits(project, chance)
        calls = {
            "link_question": [{"question": invent_question(chance)} for _ in range(CALLS)],
            "discover_data": [
                {"query": f"{chance.choice(SYNONYMS)} {chance.choice(THINGS)}"}
                for _ in range(CALLS)
            ],
        }
        # With Python's own settings of garbage collection, which `tht mcp` changes.
        asked = [seconds(partial(api.link, project, invent_question(chance))) for _ in range(CALLS)]
        report("link from Python, median", statistics.median(asked) * 1000, "ms")
        report("link from Python, p95", p95(asked) * 1000, "ms", at_most=200)
        timed = anyio.run(time_calls, project, calls)
        for (tool, durations), limit in zip(timed.items(), (150, 20), strict=True):
            report(f"{tool} over MCP, first call", durations[0] * 1000, "ms")
            report(f"{tool} over MCP, median", statistics.median(durations) * 1000, "ms")
            report(f"{tool} over MCP, p95", p95(durations) * 1000, "ms", at_most=limit)


def time_edits(project, chance):
    catalog = open_catalog(project)
    (table,), (join,) = catalog.most_joined_tables(1), catalog.some_joins("review", end=1)
    edits = {
        "a description": lambda: set_description(project, CONNECTION, table, "Every zeppelin"),
        "a verdict": lambda: record_verdict(project, CONNECTION, join, "accepted", "benchmark"),
    }
    for name, edit in edits.items():
        edit()
        waited = seconds(lambda: link(project, CONNECTION, invent_question(chance)))
        report(f"The first question after {name}", waited, "s", at_most=1)


def invent_question(chance):
    """Each has a word that was never seen, so that the model runs for every one."""
    thing, other, third = chance.sample(THINGS, 3)
    return chance.choice(TEMPLATES).format(
        thing=thing,
        other=other,
        third=third,
        aspect=chance.choice(ASPECTS),
        qualifier=chance.choice(QUALIFIERS),
        noun=chance.choice(NOUNS["numeric"]),
        state=chance.choice(STATES),
        filler="".join(chance.choices("aeioulmnrst", k=7)),
    )


if __name__ == "__main__":
    main()

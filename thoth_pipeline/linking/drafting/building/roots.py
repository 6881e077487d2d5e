"""The tables whose rows a request may be measuring."""

import numpy as np

from thoth_pipeline.linking.drafting.parsing.pieces import Name
from thoth_pipeline.linking.drafting.parsing.request import Request
from thoth_pipeline.linking.drafting.tables import Table, Tables
from thoth_pipeline.linking.scoring.ranking import Ranking

NAMED, SELLING, CHILDREN, GENERATIONS = 5, 5, 8, 3


def find_roots(request: Request, ranking: Ranking, tables: Tables) -> dict[Table, float]:
    """Each with how likely linking finds it."""
    matches, figure = ranking.matches, request.figures[0]
    likely = dict(zip(matches.tables.tolist(), ranking.tables.tolist(), strict=True))
    groups = [each.head for each in request.groups if each.names]
    names: list[Name] = (
        [figure.head, *figure.context]
        if figure.head
        else [*(each.name for each in (*request.others, *request.tests)), *groups]
    )
    meanings = [each for name in names for each in name.meanings[:NAMED]]
    roots = [tables.at(m.role.child) if m.role else m.table for m in meanings if m.table]
    if any(each.table is None for each in meanings):
        roots += [tables.column(number).table for number in sorted(tables.advised)[:NAMED]]
        takings = matches.members.max(matches.index.takings[matches.columns]) * (1 + ranking.tables)
        best = np.argsort(-takings, kind="stable")[:SELLING]
        roots += [tables.numbered(number) for number in matches.tables[best[takings[best] > 0]]]
    if not figure.head:
        roots += map(tables.numbered, sorted(likely, key=lambda each: -likely[each])[:2])
    generation = [m.table for m in meanings[:2] if m.kind == "table" and m.table]
    children: list[Table] = []
    for _ in range(GENERATIONS):
        below = [
            link.child for table in generation for link in tables.links.children.get(table.node, ())
        ]
        generation = [
            tables.at(node) for node in dict.fromkeys(below) if tables.number_of(node) in likely
        ]
        generation = sorted(generation, key=lambda each: -likely[each.number])[:CHILDREN]
        children += generation
    children = sorted(dict.fromkeys(children), key=lambda each: -likely[each.number])[:CHILDREN]
    return {table: likely.get(table.number, 0) for table in (*roots, *children)}

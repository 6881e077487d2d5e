"""A table's lineage, laid out for SVG: data flows from left to right."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.model.lineage import KNOWN_FROM
from thoth_pipeline.review.answers.dependents import SignedAnswer, reads_any
from thoth_pipeline.web.layers import in_layers

MOST_EACH_WAY = 14
MOST_LETTERS = 26
LETTER, HEIGHT, GAP_X, GAP_Y, MARGIN = 7.3, 46, 44, 14, 4


@dataclass(eq=False)
class Node:
    name: str
    """A table's display name, or a session's id."""
    title: str
    note: str
    style: str
    x: float = 0
    y: float = 0
    width: float = 0

    @property
    def label(self) -> str:
        if len(self.title) <= MOST_LETTERS:
            return self.title
        kept = MOST_LETTERS - 1
        return f"{self.title[:kept]}…" if self.style == "answer" else f"…{self.title[-kept:]}"


@dataclass(frozen=True)
class Flow:
    nodes: list[Node]
    lines: list[tuple[str, bool]]
    """Each one's SVG path, and whether only the data shows it."""
    width: float
    height: float
    left_out: int


def flow_around(catalog: Catalog, table: TableRef, answers: Sequence[SignedAnswer]) -> Flow | None:
    graph = catalog.lineage
    above, below = graph.upstream(table), graph.downstream(table)
    if not (above or below or answers):
        return None
    refs = dict.fromkeys([*reversed(above[:MOST_EACH_WAY]), table, *below[:MOST_EACH_WAY]])
    nodes = {ref: _table_node(catalog, ref, is_chosen=ref == table) for ref in refs}
    edges = [
        (nodes[source], node, graph.derivations[ref].known_from == "data")
        for ref, node in nodes.items()
        for source in graph.reads(ref)
        if source in nodes
    ]
    drawn = list(nodes.values())
    for answer in answers[:MOST_EACH_WAY]:
        node = Node(answer.session, answer.question, f"signed by {answer.signed_by}", "answer")
        drawn.append(node)
        edges += [(nodes[r], node, False) for r in refs if reads_any(answer, catalog, [(r, None)])]
    width, height = _place(drawn, [(source, target) for source, target, _ in edges])
    lines = [(_path(source, target), guessed) for source, target, guessed in edges]
    total = len({table, *above, *below}) + len(answers)
    return Flow(drawn, lines, width, height, total - len(drawn))


def _table_node(catalog: Catalog, ref: TableRef, *, is_chosen: bool) -> Node:
    table, derivation = catalog.details(ref), catalog.lineage.derivations.get(ref)
    note = KNOWN_FROM[derivation.known_from] if derivation else table.kind.replace("_", " ")
    status = table.standing.status if table.standing else ""
    style = " ".join(filter(None, ("chosen" * is_chosen, status)))
    return Node(table.display, table.display, ", ".join(filter(None, (note, status))), style)


def _place(nodes: Sequence[Node], edges: Sequence[tuple[Node, Node]]) -> tuple[float, float]:
    """Give each node its place, and return the width and the height of them all."""
    x, bottom = float(MARGIN), 0.0
    for column in in_layers(nodes, edges):
        letters = max(max(len(node.label), 0.9 * len(node.note[:MOST_LETTERS])) for node in column)
        width, y = round(24 + LETTER * letters), float(MARGIN)

        def level(node: Node) -> float:
            return fmean([source.y for source, target in edges if target is node] or [0])

        for node in sorted(column, key=level):
            node.x, node.y, node.width = x, max(y, round(level(node))), width
            y = node.y + HEIGHT + GAP_Y
        x, bottom = x + width + GAP_X, max(bottom, y)
    return x - GAP_X + MARGIN, bottom - GAP_Y + MARGIN


def _path(source: Node, target: Node) -> str:
    x1, y1 = source.x + source.width, source.y + HEIGHT / 2
    x2, y2, bend = target.x - 1, target.y + HEIGHT / 2, target.x - GAP_X / 2
    return f"M{x1} {y1}H{target.x - GAP_X}C{bend} {y1} {bend} {y2} {x2} {y2}"

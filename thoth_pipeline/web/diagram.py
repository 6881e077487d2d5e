"""Tables and their joins, laid out for SVG: each table to the left of those that it refers to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from thoth_pipeline.model.joins import Join
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.web.layers import in_layers

MAX_TABLES = 24
MAX_LETTERS = 30
LETTER, HEAD, ROW = 7.3, 32, 22
GAP_X, GAP_Y, MARGIN = 64, 20, 4


@dataclass(frozen=True)
class Edge:
    child: str
    child_column: str
    parent: str
    parent_column: str
    origin: str


@dataclass(frozen=True)
class Box:
    name: str
    columns: list[str]
    """Those that a join uses."""
    x: float
    y: float
    width: float

    @property
    def height(self) -> float:
        return _height(self.columns)

    def row(self, column: str) -> float:
        return self.y + HEAD + 3 + ROW * (self.columns.index(column) + 0.5)


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    lines: list[tuple[Edge, str]]
    """Each with its SVG path."""
    width: float
    height: float
    left_out: int


def catalog_edge(join: Join, dialect: Dialect) -> Edge:
    child, parent = join.child.display(dialect), join.parent.display(dialect)
    own, targets = ", ".join(join.child_columns), ", ".join(join.parent_columns)
    return Edge(child, own, parent, targets, join.origin)


def lay_out(names: Sequence[str], all_edges: Iterable[Edge]) -> Diagram:
    wanted = list(dict.fromkeys(names))
    columns: dict[str, list[str]] = {name: [] for name in wanted[:MAX_TABLES]}
    edges = [e for e in dict.fromkeys(all_edges) if e.child in columns and e.parent in columns]
    edges.sort(key=lambda edge: edge.parent)  # columns that lead to one table stay together
    ends = [(e.parent, e.parent_column) for e in edges] + [(e.child, e.child_column) for e in edges]
    for name, column in dict.fromkeys(ends):
        columns[name].append(column)
    layers = in_layers(list(columns), [(edge.child, edge.parent) for edge in edges])
    heights = [sum(_height(columns[name]) + GAP_Y for name in layer) - GAP_Y for layer in layers]
    tallest, x = max(heights, default=0), float(MARGIN)
    boxes: dict[str, Box] = {}
    for layer, height in zip(layers, heights, strict=True):
        letters = max(len(text) for name in layer for text in (name, *columns[name]))
        width, y = 28 + LETTER * min(max(letters, 10), MAX_LETTERS), MARGIN + (tallest - height) / 2
        for name in sorted(layer, key=lambda name: _pull(name, edges, boxes)):
            boxes[name] = Box(name, columns[name], round(x), round(y), round(width))
            y += boxes[name].height + GAP_Y
        x += width + GAP_X
    lines = [(edge, _path(edge, boxes[edge.child], boxes[edge.parent])) for edge in edges]
    size = round(x - GAP_X / 2), round(tallest + 2 * MARGIN)
    return Diagram(list(boxes.values()), lines, *size, left_out=len(wanted) - len(boxes))


def _height(columns: Sequence[str]) -> float:
    return HEAD + (ROW * len(columns) + 6 if columns else 0)


def _pull(name: str, edges: Sequence[Edge], placed: dict[str, Box]) -> float:
    """The height of the columns that refer to a table. Sorting by it makes few lines cross."""
    mine = (edge for edge in edges if edge.parent == name and edge.child in placed)
    return fmean([placed[edge.child].row(edge.child_column) for edge in mine] or [0])


def _path(edge: Edge, child: Box, parent: Box) -> str:
    x1, y1 = child.x + child.width, child.row(edge.child_column)
    y2 = parent.row(edge.parent_column)
    if parent.x > child.x:
        middle = parent.x - GAP_X / 2
        return f"M{x1} {y1}H{parent.x - GAP_X}C{middle} {y1} {middle} {y2} {parent.x - 1} {y2}"
    x2 = parent.x + parent.width + 1
    return f"M{x1} {y1}C{x1 + 32} {y1} {x2 + 32} {y2} {x2} {y2}"

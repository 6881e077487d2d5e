"""Whether a caller that is limited to some connections may see a page that declares none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import filterfalse, product

from thoth_pipeline.knowledge_store.scanned_names import ScannedNames, scanned_names
from thoth_pipeline.knowledge_store.semantic_layer import Layer, read_layer
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.folder import Project


@dataclass(frozen=True)
class _Side:
    """The names in the connections that a caller may use, or in those that it may not."""

    scans: tuple[ScannedNames, ...]
    layers: tuple[Layer, ...]

    @classmethod
    def of(cls, project: Project, connections: Sequence[str]) -> "_Side":
        scans = tuple(scanned_names(project, name) for name in connections)
        return cls(scans, tuple(read_layer(project, name) for name in connections))

    def fit(self, name: str) -> int:
        """How many of its parts name a table or a source here, and then a column. 0 if none."""
        parts = split_name(name)
        ends = [(1, 1) for layer in self.layers if parts[0].casefold() in layer.by_name]
        for scan, end in product(self.scans, range(1, min(len(parts), 3) + 1)):
            for table in scan.tables.fitting(parts[:end]):
                ends.append((end, min(end, 1 + bool(table.db) + bool(table.catalog))))
        return max(
            (fitted + any(map(self.has_column, parts[end : end + 1])) for end, fitted in ends),
            default=0,
        )

    def has_column(self, name: str) -> bool:
        return any(scan.has_column(name) for scan in self.scans)


@dataclass(frozen=True)
class Audience:
    """A caller's view of the names. It compares equal until a scan or a source changes."""

    allowed: _Side
    withheld: _Side

    def may_see(self, listed: Sequence[str], names: Iterable[str]) -> bool:
        """`listed` has the tables and sources of a page's header, `names` what its text may name.

        What the header lists must be found, because the other connection may have no scan yet.
        """
        return all(map(self.allowed.fit, listed)) and not any(
            self.withheld.fit(name) > self.allowed.fit(name)
            for name in (*listed, *filterfalse(self.allowed.has_column, names))
        )


def limited_audience(project: Project) -> Audience | None:
    """None if `project` still has every connection of its thoth.yaml."""
    whole = Project.load(project.config_path)
    withheld = [name for name in whole.connections if name not in project.connections]
    if not withheld:
        return None
    return Audience(_Side.of(project, list(project.connections)), _Side.of(whole, withheld))

"""A dbt manifest: descriptions, keys, joins, lineage and metrics."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mode

from thoth_pipeline.importers.collector import Collector, Report, cited_path
from thoth_pipeline.importers.dbt_keys import Declarations
from thoth_pipeline.importers.manifest import Node, read_manifest
from thoth_pipeline.importers.metricflow import collect_semantics
from thoth_pipeline.knowledge_store.imports import DbtNode
from thoth_pipeline.lineage.graph import reached
from thoth_pipeline.lineage.queries import Definitions
from thoth_pipeline.model.lineage import Derivation
from thoth_pipeline.model.name_resolution import Tables, name_key
from thoth_pipeline.model.structure import Table
from thoth_pipeline.project.folder import Project

RELATIONS = ("model", "seed", "snapshot", "source")


def import_dbt(project: Project, connection_name: str, path: Path) -> Report:
    """`path` is manifest.json, or a dbt project that has one in target/."""
    if path.is_dir():
        path = path / "manifest.json" if path.name == "target" else path / "target/manifest.json"
    manifest = read_manifest(path)
    found = Collector(project, connection_name, "dbt", cited_path(project, path))
    # A model that is also declared as a source has the last word.
    nodes = {key: n for key, n in (manifest.sources | manifest.nodes).items() if n.config.enabled}
    tables = _scanned_tables(found, nodes, project.connection(connection_name).url.database or "")
    for key, table in tables.items():
        node = nodes[key]
        _collect_descriptions(found, node, table)
        found.dbt_nodes[table.ref] = DbtNode(
            table=table.ref, call=node.call, asset_key=node.asset_key
        )
    Declarations(found, nodes, tables).collect()
    found.derivations += _derivations(found, nodes, tables)
    collect_semantics(found, manifest, tables)
    return found.store(manifest.metadata.project_name or "project")


def _derivations(
    found: Collector, nodes: Mapping[str, Node], tables: Mapping[str, Table]
) -> Iterator[Derivation]:
    """The tables that dbt says each model reads and, from its compiled SQL, the columns."""
    queries = {table.ref: nodes[key].compiled_code for key, table in tables.items()}
    definitions = Definitions(Tables(tables.values()), found.dialect, queries, {}, "dbt")
    traced = {each.table: each for each in definitions.derivations()}

    def unbuilt_parents(key: str) -> Sequence[str]:
        return nodes[key].depends_on.nodes if key in nodes and key not in tables else ()

    for key, table in tables.items():
        parents = nodes[key].depends_on.nodes
        # An ephemeral model is no table: what it reads feeds this one.
        reads = [*parents, *(each for p in parents for each in reached(p, unbuilt_parents))]
        refs = dict.fromkeys(tables[each].ref for each in reads if each in tables)
        refs.pop(table.ref, None)
        if refs:
            derivation = traced.get(table.ref) or Derivation(table=table.ref, known_from="dbt")
            update = {"reads": tuple(dict.fromkeys((*refs, *derivation.reads))), "basis": ""}
            yield derivation.model_copy(update=update | {"keys": ()})


def _scanned_tables(
    found: Collector, nodes: Mapping[str, Node], connected: str
) -> dict[str, Table]:
    """The scanned table of each node, leaving out the nodes of other databases.

    A scan may not record its database, so by name `landing.main.fees` would fit `main.fees` too.
    """
    built = {
        key: node
        for key, node in nodes.items()
        if node.resource_type in RELATIONS and node.config.materialized != "ephemeral"
    }
    unchecked = 3 - found.dialect.name_parts

    def database(node: Node) -> str:
        return name_key(node.database or "") if unchecked else ""

    # A manifest may come from another environment, where the database has another name.
    fitting = [node for node in built.values() if found.find(node.parts)]
    models = [node for node in fitting if node.source_name is None]
    named = {name_key(connected), name_key(Path(connected).stem)} & set(
        map(database, built.values())
    )
    own = min(named, default=None) or mode([*map(database, models or fitting)] or [""])

    def rank(node: Node) -> tuple[bool, bool]:
        return node.db == found.dialect.only_schema, node.source_name is None

    owners = {
        table.ref: node
        for node in sorted(fitting, key=rank)
        if database(node) in (own, "") and (table := found.find(node.parts))
    }
    tables = {}
    for key, node in built.items():
        table = found.table(node.parts, node.description)
        owner = owners.get(table.ref) if table else None
        is_same_schema = owner and (
            unchecked < 2 or name_key(owner.db or "") == name_key(node.db or "")
        )
        if table and is_same_schema and database(node) in (own, ""):
            tables[key] = table
        elif table:
            reason = "It is in another database or schema than the scanned table of its name."
            found.unmapped(".".join(node.parts), reason, node.description)
    return tables


def _collect_descriptions(found: Collector, node: Node, table: Table) -> None:
    if node.description:
        found.texts[table.ref][None] = node.description
    for column in node.columns.values():
        text = column.description
        if text and (name := found.described(table, column.name, text)):
            found.texts[table.ref][name] = text

"""A connection's sources: its own files, over what ktx's scan and the imports brought."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from thoth_pipeline.knowledge.entry import DATABASE, Entry, fingerprint
from thoth_pipeline.knowledge.files import YAML, Contents, ktx_schema_dir, read_folder
from thoth_pipeline.knowledge.imports import Import, read_imports
from thoth_pipeline.knowledge.source import Source
from thoth_pipeline.model.names import split_name
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.documents import parse_yaml, validate
from thoth_pipeline.project.errors import Refused, UnknownName, closest
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import Project


@dataclass(frozen=True, eq=False)
class Layer:
    """It is the same object for as long as no file changes."""

    by_name: dict[str, Source]
    """By name in lower case."""
    selections: dict[object, "Layer"] = field(default_factory=dict)
    """What is left of it, for each choice of tables that thoth.yaml has made."""


class _KtxSchema(Entry):
    tables: dict[str, dict[str, Any]] = Field(default_factory=dict)


def parse_source(text: str, path: Path) -> Source:
    fields = parse_yaml(text, str(path))
    if not isinstance(fields, dict):
        raise Refused(f"{path}: a source is a YAML mapping with keys such as `name` and `table`.")
    return validate(Source, fields, str(path)).model_copy(update={"path": path})


def _read_ktx_schema(path: Path) -> list[Source]:
    schema = validate(_KtxSchema, parse_yaml(read_text(path), str(path)) or {}, str(path))
    sources = []
    for name, fields in schema.tables.items():
        source = validate(Source, {**fields, "name": name}, f"{path}: {name}")
        key = tuple(str(c["name"]) for c in fields.get("columns") or () if c.get("pk"))
        update = {"grain": source.grain or key, "origin": DATABASE, "path": path}
        sources.append(source.model_copy(update=update))
    return sources


def read_own_sources(project: Project, connection_name: str) -> Contents[Source]:
    """The files in semantic-layer/<connection>/, each as it stands."""
    folder = project.semantic_layer_dir(connection_name)
    return read_folder(folder, YAML, lambda path: parse_source(read_text(path), path))


def read_ktx_schemas(project: Project, connection_name: str) -> Contents[list[Source]]:
    return read_folder(ktx_schema_dir(project, connection_name), YAML, _read_ktx_schema)


def read_layer(project: Project, connection_name: str) -> Layer:
    """Without the sources of tables that thoth.yaml leaves out: ktx writes one for every table."""
    layer = _layer(
        read_ktx_schemas(project, connection_name),
        read_imports(project, connection_name),
        read_own_sources(project, connection_name),
    )
    connection = project.connection(connection_name)
    key = connection.settings.schemas, connection.settings.include, connection.settings.exclude
    if key not in layer.selections:
        kept = {name: s for name, s in layer.by_name.items() if _selected(s, connection)}
        layer.selections[key] = Layer(kept)
    return layer.selections[key]


def _selected(source: Source, connection: Connection) -> bool:
    if source.table_name is None:
        return True
    parts = split_name(source.table_name)
    catalog, db, name = ["", "", *parts][-3:]
    # A name without its schema misses a pattern that its table may well match.
    too_short = any(pattern.count(".") >= len(parts) for pattern in connection.settings.include)
    return too_short or connection.selects(catalog, db, name)


def layer_with(project: Project, connection_name: str, source: Source) -> Layer:
    """The layer as it would be with `source` written."""
    own = read_own_sources(project, connection_name).items
    others = {file: each for file, each in own.items() if each.path != source.path}
    return _layer(
        read_ktx_schemas(project, connection_name),
        read_imports(project, connection_name),
        Contents({}, {**others, "": source}, {}),
    )


def list_sources(project: Project, connection_name: str) -> list[Source]:
    return list(read_layer(project, connection_name).by_name.values())


def read_source(project: Project, connection_name: str, name: str) -> Source:
    sources = read_layer(project, connection_name).by_name
    if source := sources.get(name.casefold()):
        return source
    known = [source.name for source in sources.values()]
    raise UnknownName("semantic-layer source", name, closest(name, known))


def own_source(project: Project, connection_name: str, name: str) -> Source | None:
    """What its own file says, without what was imported under its name."""
    sources = reversed(read_own_sources(project, connection_name).items.values())
    return next((source for source in sources if source.name.casefold() == name.casefold()), None)


def source_revision(project: Project, connection_name: str, name: str) -> str:
    own = own_source(project, connection_name, name)
    return fingerprint(read_text(own.path) if own and own.path else "")


@lru_cache(maxsize=16)
def _layer(ktx: Contents[list[Source]], imports: Contents[Import], own: Contents[Source]) -> Layer:
    sources: dict[str, Source] = {}
    layers = (*ktx.items.values(), *(i.sources for i in imports.items.values()), own.items.values())
    for layer in layers:
        for source in layer:
            name = source.name.casefold()
            sources[name] = source.over(sources[name]) if name in sources else source
    return Layer(dict(sorted(sources.items())))

"""A connection's sources: its own files, over what ktx's scan and the imports brought."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import Field

from thoth_pipeline.knowledge_store.entry import DATABASE, Entry, fingerprint
from thoth_pipeline.knowledge_store.files import YAML, Contents, ktx_schema_dir, read_folder
from thoth_pipeline.knowledge_store.imports import Import, read_imports
from thoth_pipeline.knowledge_store.scanned_names import scanned_names
from thoth_pipeline.knowledge_store.selection import selected_sources
from thoth_pipeline.knowledge_store.source import Source
from thoth_pipeline.project.documents import parse_yaml, validate
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import Project
from thoth_pipeline.text.spelling import closest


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


def read_layer(project: Project, connection_name: str, writing: Source | None = None) -> Layer:
    """With `writing`, as it would be once that source is written.

    Sources of the tables that thoth.yaml leaves out are absent: ktx writes one for every table.
    """
    own = read_own_sources(project, connection_name)
    if writing:
        others = {file: each for file, each in own.items.items() if each.path != writing.path}
        own = Contents({}, {**others, "": writing}, {})
    layer = _layer(
        read_ktx_schemas(project, connection_name), read_imports(project, connection_name), own
    )
    connection = project.connection(connection_name)
    settings = connection.settings
    if not (layer.by_name and (settings.schemas or settings.include or settings.exclude)):
        return layer
    scanned = scanned_names(project, connection_name)
    key = settings.schemas, settings.include, settings.exclude, scanned
    if key not in layer.selections:
        layer.selections[key] = Layer(selected_sources(layer.by_name, connection, scanned))
    return layer.selections[key]


def unreadable_sources(project: Project, connection_name: str) -> list[str]:
    """Why each file that would have added to the layer was left out."""
    readers = read_own_sources, read_ktx_schemas, read_imports
    return [why for read in readers for why in read(project, connection_name).errors.values()]


def list_sources(project: Project, connection_name: str) -> list[Source]:
    return list(read_layer(project, connection_name).by_name.values())


def read_source(project: Project, connection_name: str, name: str) -> Source:
    read_own_sources(project, connection_name).require_readable(name)
    sources = read_layer(project, connection_name).by_name
    if source := sources.get(name.casefold()):
        return source
    known = [source.name for source in sources.values()]
    raise UnknownName("semantic-layer source", name, closest(name, known))


def own_source(project: Project, connection_name: str, name: str) -> Source | None:
    """What its own file says, without what was imported under its name."""
    sources = reversed(read_own_sources(project, connection_name).items.values())
    return next((source for source in sources if source.name.casefold() == name.casefold()), None)


def require_certain(project: Project, connection_name: str, names: Collection[str]) -> None:
    """Before giving a number. With a source's file unreadable, an imported measure would count
    unchanged, and with two files, such as a conflicted copy, nobody knows which is meant."""
    own = read_own_sources(project, connection_name)
    for name in names:
        own.require_readable(name)
        if len(files := _files_by_name(own).get(name.casefold(), [])) > 1:
            raise Refused(f"Both {files[0]} and {files[1]} define the source {name!r}. Keep one.")


@lru_cache(maxsize=16)
def _files_by_name(own: Contents[Source]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for file, source in own.items.items():
        files.setdefault(source.name.casefold(), []).append(file)
    return files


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

"""A LookML project's files, put together as Looker does: includes, refinements and extends."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import lkml

from thoth_pipeline.importers.collector import files_in
from thoth_pipeline.importers.lookml_fields import Block
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text

Files = dict[str, Block]
NAMED_LISTS = ("dimensions", "dimension_groups", "measures", "joins")
ADDED_TO = ("extends__all", "filters__all", "filters")
COMPUTED_FROM = (
    "sql", "type", "filters", "filters__all", "percentile", "primary_key", "sql_distinct_key",
    "case_sensitive", "sql_table_name", "derived_table",
)  # fmt: skip
_GLOB = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*"}


def read_project(folder: Path) -> tuple[list[Files], list[str]]:
    """Each model's files in the order in which it includes them, and the names of the others.

    The order matters, because the last refinement wins. Without a model, every file is read.
    """
    paths = {path.relative_to(folder).as_posix(): path for path in files_in(folder, ".lkml")}
    read = cache(lambda name: _read(paths[name]))

    def included(names: Iterable[str], seen: set[str]) -> Iterator[tuple[str, Block]]:
        for name in (each for each in names if each not in seen):
            seen.add(name)
            for pattern in read(name).get("includes", ()):
                yield from included(filter(_included(pattern, name).fullmatch, paths), seen)
            yield name, read(name)

    starts = [[name] for name in paths if name.lower().endswith(".model.lkml")] or [list(paths)]
    manifest = paths.keys() & {"manifest.lkml"}
    models = [dict(included([*names, *manifest], set())) for names in starts]
    return models, [name for name in paths if not any(name in files for files in models)]


def _included(pattern: str, by: str) -> re.Pattern[str]:
    """`/views/**/*.view` is from the project's top, and `orders.view` is beside the file."""
    path = posixpath.normpath(posixpath.join("/", posixpath.dirname(by), pattern))[1:]
    pieces = re.split(r"(\*\*/|\*\*|\*)", path)
    return re.compile("".join(_GLOB.get(p) or re.escape(p) for p in pieces) + r"(\.\w+)?(\.lkml)?")


def _read(path: Path) -> Block:
    try:
        return dict(lkml.load(read_text(path)))
    except (SyntaxError, KeyError, IndexError, RecursionError) as error:
        raise Refused(f"{path} is not valid LookML: {error}") from None


def resolved(files: Files, kind: str) -> dict[str, Block]:
    """By name, each with what it extends and with its refinements, such as `view: +orders`."""
    blocks: dict[str, Block] = {}
    listed = [block for file in files.values() for block in file.get(kind, ())]
    for block in sorted(listed, key=lambda each: each["name"].startswith("+")):
        name = block["name"].removeprefix("+")
        if kind == "views" and name == block["name"] and name in blocks:
            raise Refused(f"The view {name} is defined twice. Import one project's folder.")
        blocks[name] = _merged(blocks.get(name, {}), block)
    extended: dict[str, Block] = {}

    def extend(name: str, below: tuple[str, ...]) -> Block:
        if name in below or name not in blocks:
            raise Refused(f"{below[-1]} extends {name}, which is missing or extends it in turn.")
        if name not in extended:
            block: Block = {}
            for base in (base for bases in blocks[name].get("extends__all", ()) for base in bases):
                block = _merged(block, extend(base, (*below, name)))
            block.pop("extension", None)
            extended[name] = _merged(block, blocks[name])
        return extended[name]

    return {name: extend(name, ()) for name in blocks}


def disputed_views(models: Iterable[Files]) -> set[str]:
    """Those whose rows, or one of whose fields, two models refine into different things."""
    first: dict[tuple[str, str], Block] = {}
    disputed = set()
    for name, view in (each for model in models for each in resolved(model, "views").items()):
        parts = {field["name"]: field for key in NAMED_LISTS for field in view.get(key, ())}
        for part, block in (*parts.items(), ("", view)):
            meaning = {key: block.get(key) for key in COMPUTED_FROM}
            if first.setdefault((name, part), meaning) != meaning:
                disputed.add(name)
    return disputed


def _merged(base: Block, over: Block) -> Block:
    merged = base | over
    if "derived_table" in over or "sql_table_name" in over:
        merged = {
            k: v
            for k, v in merged.items()
            if k in over or k not in ("derived_table", "sql_table_name")
        }
    if "derived_table" in base and "derived_table" in over:
        merged["derived_table"] = base["derived_table"] | over["derived_table"]
    for key in ADDED_TO & base.keys() & over.keys():
        merged[key] = [*base[key], *over[key]]
    for key in NAMED_LISTS & base.keys() & over.keys():
        named = {each["name"]: each for each in base[key]}
        named |= {each["name"]: _merged(named.get(each["name"], {}), each) for each in over[key]}
        merged[key] = list(named.values())
    return merged

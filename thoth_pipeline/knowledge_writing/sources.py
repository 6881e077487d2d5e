"""Writing and validating a semantic-layer source."""

from collections.abc import Collection, Mapping
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.knowledge_store.entry import DATABASE, fingerprint
from thoth_pipeline.knowledge_store.rewriting import Draft, typed_key
from thoth_pipeline.knowledge_store.semantic_layer import (
    own_source,
    parse_source,
    read_layer,
    read_own_sources,
    read_source,
)
from thoth_pipeline.knowledge_store.source import Source
from thoth_pipeline.knowledge_writing.outcome import Written, errors_in, write_unless_wrong
from thoth_pipeline.knowledge_writing.source_check import SourceChecker
from thoth_pipeline.knowledge_writing.source_merge import Merge
from thoth_pipeline.knowledge_writing.source_trial import Trial
from thoth_pipeline.project.derived import Derived
from thoth_pipeline.project.documents import Document, read_json, validate, write_json
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import locked, read_text, safe_name, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.findings import Finding


def write_source(
    project: Project, connection_name: str, text: str, *, replace: bool = False
) -> Written:
    """Check a person's file, and store it as they typed it."""
    name = parse_source(text, Path("The source")).name
    with _lock(project, connection_name):
        path, _ = _own_file(project, connection_name, name)
        if path.exists() and not replace and read_text(path) != text:
            raise Refused(f"The source {name!r} exists. To change it, pass --replace.")
        return _store(project, connection_name, path, text, "tht")


def add_to_source(
    project: Project,
    connection_name: str,
    name: str,
    fields: Mapping[str, Any],
    *,
    remove: Collection[str] = (),
    revision: str | None = None,
    caller: str,
) -> Written:
    """An assistant's write. What `fields` does not mention stays."""
    given = validate(Source, {typed_key(fields, Source, "name"): name, **fields}, "The source")
    if given.name.casefold() != name.casefold():
        raise Refused(f"The source is called {given.name!r}, but sourceName is {name!r}.")
    with _lock(project, connection_name):
        path, own = _own_file(project, connection_name, name)
        before = read_text(path) if path.exists() else ""
        draft = Draft(before)
        merge = Merge(draft, own, read_layer(project, connection_name).by_name.get(name.casefold()))
        merge.add(given, fields)
        merge.remove(remove)
        if revision not in (None, fingerprint(before)):
            raise Refused(f"The source {name!r} changed after you read it. Read it again.")
        if merge.replaces and revision is None:
            raise Refused(f"This changes what {name!r} says. Read it, then pass its `revision`.")
        written = _store(project, connection_name, path, draft.text(), caller)
        if draft.text() != before:
            undo = _Undo(caller=caller, before=before, revision=written.revision)
            write_json(_undo_path(project, connection_name, path), undo)
        return written


class _Undo(Document):
    caller: str
    before: str
    """Empty if the write created the file."""
    revision: str


def roll_back_source(project: Project, connection_name: str, name: str, caller: str) -> None:
    """Undo that caller's last write, unless anyone has changed the file since."""
    with _lock(project, connection_name):
        path, _ = _own_file(project, connection_name, name)
        record = _undo_path(project, connection_name, path)
        undo = read_json(record, _Undo) if record.exists() and path.exists() else None
        if undo is None or undo.caller != caller:
            raise Refused(f"The last write to {name!r} is not yours, or was undone already.")
        if undo.revision != fingerprint(read_text(path)):
            raise Refused(f"The source {name!r} was edited after your write, so that stays.")
        if undo.before:
            write_atomically(path, undo.before)
        else:
            path.unlink()
        record.unlink()


def _undo_path(project: Project, connection_name: str, source: Path) -> Path:
    return Derived.SOURCE_UNDO.path(project, connection_name) / f"{source.stem}.json"


def validate_source(
    project: Project, connection_name: str, name: str, caller: str = "tht"
) -> list[Finding]:
    """Check a stored source against the catalog and the data."""
    source = own_source(project, connection_name, name) or read_source(
        project, connection_name, name
    )
    sources = read_layer(project, connection_name).by_name
    return _verify(project, connection_name, source, sources, caller, computes_measures=True)


def validate_sources(
    project: Project, connection_name: str, only: str | None = None
) -> dict[str, list[Finding]]:
    """Findings by source, or by file if unreadable. ktx's copy of its scan is passed over."""
    if only:
        return {only: validate_source(project, connection_name, only)}
    own = read_own_sources(project, connection_name)
    written = {source.name for source in own.items.values()}
    sources = read_layer(project, connection_name).by_name.values()
    names = sorted(written.union(s.name for s in sources if s.origin != DATABASE))
    broken = {file: [Finding("invalid_file", "error", why)] for file, why in own.errors.items()}
    return broken | {name: validate_source(project, connection_name, name) for name in names}


def source_checker(
    project: Project, connection_name: str, sources: Mapping[str, Source]
) -> SourceChecker:
    allowed = project.connection(connection_name).settings.probe.allowed_functions
    return SourceChecker(open_catalog(project, connection_name), sources, allowed)


def _lock(project: Project, connection_name: str) -> AbstractContextManager[None]:
    return locked(project.lock_path(f"sources-{connection_name}"))


def _own_file(project: Project, connection_name: str, name: str) -> tuple[Path, Source | None]:
    files = read_own_sources(project, connection_name)
    files.require_readable(name)
    own = own_source(project, connection_name, name)
    if own and own.path:
        return own.path, own
    path = project.semantic_layer_dir(connection_name) / f"{safe_name(name, 'source name')}.yaml"
    if path.is_symlink() or path.name in files.items:
        raise Refused(f"{path.name} is a link, or holds another source. Choose another name.")
    return path, None


def _store(project: Project, connection_name: str, path: Path, text: str, caller: str) -> Written:
    source = parse_source(text, path)
    sources = read_layer(project, connection_name, writing=source).by_name
    check = partial(_verify, project, connection_name, source, sources, caller)
    return write_unless_wrong(path, text, check, f"The source {source.name!r}")


def _verify(
    project: Project,
    connection_name: str,
    own: Source,
    sources: Mapping[str, Source],
    caller: str,
    *,
    computes_measures: bool = False,
) -> list[Finding]:
    checker = source_checker(project, connection_name, sources)
    findings = checker.findings(own)
    # What is marked as unverified cannot run, and the rest still has to.
    if errors_in(findings) or any(f.message.startswith("table:") for f in findings):
        return findings
    return findings + Trial(project, checker, own, caller).findings(computes_measures)

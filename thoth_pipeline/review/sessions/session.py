"""Sessions on disk: sessions/<id>/."""

import os
import re
import secrets
import unicodedata
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from thoth_pipeline.project.documents import Version1, read_yaml, write_yaml
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import SAFE_NAME, locked, staged, write_atomically
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.decision_names import spelled
from thoth_pipeline.review.sessions.drafts import (
    CTES,
    FINAL_SQL,
    PLAN,
    QUESTION,
    SCHEMA_LINKING,
    Drafts,
    clean_question,
)
from thoth_pipeline.review.sessions.history import History
from thoth_pipeline.review.sessions.ledger import LEDGER, Ledger, Stored, read_ledger
from thoth_pipeline.review.sessions.state import State, digest
from thoth_pipeline.review.sessions.workflow import Workflow, load_workflow
from thoth_pipeline.text.spelling import closest

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog

MANIFEST = "session_manifest.yaml"
GATES = "gates"
WATCHED = (LEDGER, QUESTION, SCHEMA_LINKING, PLAN, FINAL_SQL, GATES)


class Manifest(Stored):
    version: Version1 = 1
    question: str
    connection: str
    created_by: str
    created_at: datetime


@dataclass(frozen=True)
class Session:
    project: Project
    id: str

    @cached_property
    def folder(self) -> Path:
        return self.project.session_dir(self.id)

    @cached_property
    def manifest(self) -> Manifest:
        return read_yaml(self.folder / MANIFEST, Manifest)

    @property
    def connection(self) -> str:
        return self.manifest.connection

    @cached_property
    def workflow(self) -> Workflow:
        return load_workflow(self.project)

    def catalog(self) -> "Catalog":
        from thoth_pipeline.catalog.catalog import open_catalog  # most decisions need none

        return open_catalog(self.project, self.connection)

    def catalog_if_scanned(self) -> "Catalog | None":
        from thoth_pipeline.scan_store.store import NoScan

        with suppress(NoScan):
            return self.catalog()
        return None

    def ledger(self) -> Ledger:
        return read_ledger(self.folder / LEDGER)

    def state(self, ledger: Ledger | None = None) -> State:
        history = History((ledger or self.ledger()).decisions)
        drafts, catalog = Drafts(self.folder), cache(self.catalog_if_scanned)

        @cache
        def spell(kind: str, name: str) -> str:
            with suppress(Refused):  # F5 reports it
                return spelled(catalog(), name, kind)
            return name

        return State(self.connection, self.manifest.question, history, drafts, spell)

    def lock(self) -> AbstractContextManager[None]:
        """Held by every writer, from reading the state until its write is on disk."""
        return locked(self.project.lock_path(f"session-{self.id}"))


def create_session(
    project: Project, question: str, connection_name: str | None, who: str
) -> Session:
    manifest = Manifest(
        question=clean_question(question),
        connection=project.connection(connection_name).name,
        created_by=who,
        created_at=datetime.now(UTC),
    )
    load_workflow(project)  # a broken one is reported before there is a session to be stuck in it
    session = Session(project, _new_id(manifest))
    with staged(session.folder) as draft:
        write_yaml(draft / MANIFEST, manifest)
        write_atomically(draft / LEDGER, "")
        (draft / CTES).mkdir()
    return session


def open_session(project: Project, session_id: str) -> Session:
    session = Session(project, session_id)
    if not (session.folder / MANIFEST).is_file():
        raise UnknownName("session", session_id, closest(session_id, session_ids(project)))
    return session


def list_sessions(project: Project) -> list[Session]:
    """Oldest first. Nothing is read until a session is used."""
    return [Session(project, session_id) for session_id in session_ids(project)]


def session_ids(project: Project) -> list[str]:
    found = project.sessions_dir.glob(f"*/{MANIFEST}")
    return sorted(filter(SAFE_NAME.fullmatch, (path.parent.name for path in found)))


def fingerprints(project: Project) -> dict[str, str]:
    """By session id, a text that changes when its ledger, its gates or a bound file do.

    No file is read, and paths are plain strings: this runs on every tick and page view.
    """
    found, home = {}, str(project.sessions_dir)
    for name in filter(SAFE_NAME.fullmatch, _names_in(home)):
        folder = f"{home}/{name}/"
        if manifest := _stamp(folder + MANIFEST):
            ctes = [f"{CTES}/{each}" for each in _names_in(folder + CTES)]
            stamps = [_stamp(folder + each) for each in (*WATCHED, *ctes)]
            found[name] = digest(manifest, ctes, stamps)[:12]
    return found


def ledger_stamps(project: Project) -> dict[str, tuple[int, ...]]:
    """By session id, what changes with its ledger alone. A tenth of the work of `fingerprints`."""
    home = str(project.sessions_dir)
    names = filter(SAFE_NAME.fullmatch, _names_in(home))
    return {name: stamp for name in names if (stamp := _stamp(f"{home}/{name}/{LEDGER}"))}


def _names_in(folder: str) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except (FileNotFoundError, NotADirectoryError):
        return []


def _stamp(path: str) -> tuple[int, ...]:
    try:
        stat = os.stat(path)  # noqa: PTH116
    except (FileNotFoundError, NotADirectoryError):
        return ()
    return stat.st_size, stat.st_ctime_ns, stat.st_ino


def _new_id(manifest: Manifest) -> str:
    """Sorts by time, and hints at the question."""
    plain = unicodedata.normalize("NFKD", manifest.question).encode("ascii", "ignore").decode()
    hint = "-".join(re.findall(r"[a-z0-9]+", plain.lower())[:4])[:30].strip("-")
    stamp = f"{manifest.created_at:%Y%m%d-%H%M%S}"
    return "-".join(filter(None, [stamp, hint, secrets.token_hex(3)]))

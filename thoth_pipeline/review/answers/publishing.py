"""Writing a named answer to its destinations."""

import re
import tempfile
from collections.abc import Container, Sequence
from pathlib import Path

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused, ThothError, UnknownName
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import Destination, Publication
from thoth_pipeline.review.answers.named import name_of, session_named
from thoth_pipeline.review.answers.release import (
    Unreleased,
    deliverable,
    personal_columns,
    releases,
)
from thoth_pipeline.review.answers.versions import AnswerState, Datamart, list_versions
from thoth_pipeline.review.sessions.session import Session

MISTYPED_URL = re.compile(r"^$|[:?]|=.*[\s;].*=|\.(duckdb|db|parquet)$", re.I)
"""Taken for a folder, `postgresql:/me:secret@host` would put a password in a file's name."""


class Published(Record):
    answer: str
    destination: str
    location: str
    version: str
    state: AnswerState
    row_count: int


def publish(project: Project, name: str, to: Sequence[str] = ()) -> list[Published]:
    """Publish to `to`, or else to the answer's own destinations. A failure stops no other."""
    session = session_named(project, name)
    wanted = dict.fromkeys(to or project.config.answers[name].publish)
    if not wanted:
        raise Refused(
            f"{name} has no destination. Give --to, or set answers.{name}.publish in thoth.yaml."
        )
    destinations = [_open(project, each) for each in wanted]
    published: list[Published] = []
    failures: dict[str, Exception] = {}
    with locked(project.lock_path(f"publish-{name}")):  # or older rows could land last
        try:
            datamart = deliverable(session, session.state())
        except Unreleased as error:  # perhaps by a mark that was typed, or came with a merge
            error.args = ("\n".join([str(error), *_emptied(session, name)]),)
            raise
        provenance = datamart.provenance
        for destination in destinations:
            try:
                location = destination.replace(Publication(name, datamart))
            except (ThothError, OSError) as error:
                failures[destination.name] = error
                continue
            published.append(
                Published(
                    answer=name,
                    destination=destination.name,
                    location=location,
                    version=provenance.id,
                    state=provenance.state,
                    row_count=provenance.row_count,
                )
            )
    if failures:
        refused = not published and all(isinstance(each, Refused) for each in failures.values())
        lines = [f"Not published to {where}: {error}" for where, error in failures.items()]
        lines += [f"Published to {each.location}." for each in published]
        raise (Refused if refused else ThothError)("\n".join(lines))
    return published


def take_back(session: Session) -> list[str]:
    """Empty the answer's published tables and files, if they show a column that is now personal.

    A sentence for each. A reviewer who releases the column can publish the rows again.
    """
    if not (name := name_of(session.project, session.id)):
        return []
    with locked(session.project.lock_path(f"publish-{name}")):
        return _emptied(session, name)


def _emptied(session: Session, name: str) -> list[str]:
    state = session.state()
    versions = (
        v for v in list_versions(session, state)[::-1] if v.state in ("signed", "refreshed")
    )
    datamart = next(versions, None)
    if not (datamart and _shows_personal(session, datamart, releases(state))):
        return []
    said = []
    with tempfile.TemporaryDirectory() as scratch:
        publication = Publication(name, _without_rows(datamart, Path(scratch)))
        for each in session.project.config.destinations:
            try:
                if (destination := _open(session.project, each)).has(name):
                    location = destination.replace(publication)
                    said.append(f"{location} was emptied, since it showed a personal column.")
            except (ThothError, OSError) as error:
                said.append(f"The rows of {name} may still be in {each}: {error}")
    return said


def _shows_personal(session: Session, datamart: Datamart, released: Container[str]) -> bool:
    """Not for a stray value or an unscanned column, which only keep new rows from going out."""
    catalog, masked = session.catalog(), personal_columns(session, datamart)
    for column in datamart.provenance.columns:
        for source in (
            column.sources if column.name in masked and column.name not in released else ()
        ):
            table = catalog.find_table(split_name(source.table))
            found = table.find_column(source.column) if table else None
            if found and (found.personal or found.personal_fields):
                return True
    return False


def _without_rows(datamart: Datamart, folder: Path) -> Datamart:
    import pyarrow.parquet as pq

    empty = Datamart(folder, datamart.provenance.model_copy(update={"row_count": 0}))
    pq.write_table(pq.read_schema(datamart.parquet).empty_table(), empty.parquet)
    return empty


def _open(project: Project, name: str) -> Destination:
    from thoth_pipeline.review.answers.destinations.schemes import BY_SCHEME  # loads the drivers

    if name not in project.config.destinations:
        raise UnknownName("destination", name, list(project.config.destinations))
    settings = project.config.destinations[name]
    url = expand(settings.url.get_secret_value(), project.root).strip()
    scheme, is_url, _ = url.partition("://")
    if not is_url:
        scheme = "" if MISTYPED_URL.search(url) else "file"
    if kind := BY_SCHEME.get(scheme.partition("+")[0].lower()):
        return kind(project, name, settings)
    raise Refused(
        f"The url of destination {name!r} must be postgresql://..., duckdb:///file, "
        "s3://bucket/prefix, or the path of a folder (file:///path, if it could be misread)."
    )

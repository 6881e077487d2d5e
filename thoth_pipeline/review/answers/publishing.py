"""Writing a named answer to its destinations."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.record import Record
from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused, ThothError, UnknownName
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import (
    Destination,
    Origin,
    Publication,
    origin_of,
)
from thoth_pipeline.review.answers.named import name_of, session_named
from thoth_pipeline.review.answers.release import (
    Unreleased,
    deliverable,
    personal_columns,
    releases,
    taken_back,
)
from thoth_pipeline.review.answers.versions import AnswerState, Datamart, list_versions
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

MISTYPED_URL = re.compile(r"^$|[:?]|=.*[\s;].*=|\.(duckdb|db|parquet)$", re.I)
"""Taken for a folder, `postgresql:/me:secret@host` would put a password in a file's name."""
EMPTIED = "Emptied, since it showed personal data that no reviewer has released."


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
            error.args = ("\n".join([str(error), *_emptied(session, name, _exposing(session))]),)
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
    """Empty the tables and files that show this session's rows, if those may no longer be shown.

    A sentence for each. A reviewer who releases the column can publish the rows again.
    """
    project, said = Project.load(session.project.config_path), []  # with the names of today
    session = Session(project, session.id)
    # Every name, since one that has moved to a newer answer may still show this one's rows.
    if project.config.destinations and (exposing := _exposing(session)):
        for name in project.config.answers:
            with locked(project.lock_path(f"publish-{name}")):
                said += _emptied(session, name, exposing)
    return said


def _exposing(session: Session) -> dict[Origin, Datamart]:
    """Of each SQL that was ever signed, the newest rows, if they may no longer be shown."""
    state = session.state()
    signed = {
        Origin(session.id, each.provenance.binds): each
        for each in list_versions(session, state)
        if each.state in ("signed", "refreshed")
    }
    return {origin: each for origin, each in signed.items() if _exposes(session, state, each)}


def _exposes(session: Session, state: State, datamart: Datamart) -> bool:
    """A stray value or an unscanned column only stops new rows, unless a reviewer withheld it."""
    unreleased = personal_columns(session, datamart).keys() - releases(state).keys()
    if unreleased & taken_back(state):
        return True
    catalog = session.catalog()
    for column in datamart.provenance.columns:
        for source in column.sources if column.name in unreleased else ():
            table = catalog.find_table(split_name(source.table))
            found = table.find_column(source.column) if table else None
            if found and (found.personal or found.personal_fields):
                return True
    return False


def _emptied(session: Session, name: str, exposing: Mapping[Origin, Datamart]) -> list[str]:
    project, said = session.project, []
    for each in project.config.destinations if exposing else ():
        try:
            comment = (destination := _open(project, each)).comment_at(name)
            if (origin := origin_of(name, comment)) and origin in exposing:
                with tempfile.TemporaryDirectory() as scratch:
                    empty = _without_rows(exposing[origin], Path(scratch))
                    location = destination.replace(Publication(name, empty))
                said.append(f"{location} was emptied, since it showed personal data.")
            elif comment is not None and not origin and name == name_of(project, session.id):
                said.append(f"{name} in {each} was left as it is, since Thoth did not write it.")
        except (ThothError, OSError) as error:
            said.append(f"Personal data may still be in {name}, in {each}: {error}")
    return said


def _without_rows(datamart: Datamart, folder: Path) -> Datamart:
    """Nobody signed the empty rows, and the question may be what is personal."""
    import pyarrow.parquet as pq

    note = {"question": EMPTIED, "state": "unsigned", "binds": "none", "row_count": 0}
    unsaid = dict.fromkeys(("assumptions", "overruled", "failures"), ())
    empty = Datamart(folder, datamart.provenance.model_copy(update={**note, **unsaid}))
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

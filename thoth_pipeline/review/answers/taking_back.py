"""Emptying published tables and files whose rows have turned out to be personal.

They are found by their stamps, since thoth.yaml may no longer name them. A reviewer who releases
the column can publish the rows again.
"""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.exported import last_placed
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import (
    Destination,
    Origin,
    Publication,
    stamp_in,
)
from thoth_pipeline.review.answers.destinations.schemes import open_destination
from thoth_pipeline.review.answers.release import personal_columns, releases, taken_back
from thoth_pipeline.review.answers.versions import AnswerColumn, Datamart, list_versions
from thoth_pipeline.review.sessions.session import Session, session_ids
from thoth_pipeline.review.sessions.state import State

EMPTIED = "Emptied, since it showed personal data that no reviewer has released."
Exposing = Mapping[Origin, Datamart]


def take_back(project: Project, sessions: Iterable[str]) -> list[str]:
    """Empty whatever shows these sessions' rows, if those may no longer be shown.

    Returns a sentence for each table or file that was emptied, left alone or out of reach.
    """
    project = Project.load(project.config_path)  # with today's destinations
    said: list[str] = []
    exposing: dict[Origin, Datamart] = {}
    placed, reached = last_placed(project.root), set()
    for each in sorted(sessions) if project.config.destinations or placed else ():
        try:
            exposing |= _exposing(Session(project, each))
        except ThothError as error:
            said.append(f"What was published from session {each} could not be checked: {error}")
    for each in project.config.destinations if exposing else ():
        try:
            reached.add((destination := open_destination(project, each)).place)
            said += _empty_in(destination, exposing)
        except (ThothError, OSError) as error:
            said.append(f"Personal data may still be in {each}: {error}")
    # Thoth writes nowhere that thoth.yaml does not name.
    return said + [
        f"Personal data may still be in {each.location}, published on {each.at:%Y-%m-%d} to "
        f"{each.destination} ({each.place}). No destination leads there now. Drop it, or add the "
        "destination again and repeat this command."
        for each in placed
        if each.place not in reached and Origin(each.session, each.binds) in exposing
    ]


def sessions_shown_in(destinations: Iterable[Destination]) -> set[str]:
    """The project's own sessions whose rows stand there."""
    found = set()
    for each in destinations:
        with suppress(ThothError, OSError):  # publishing there has already said what is wrong
            stamps = filter(None, map(stamp_in, each.comments().values()))
            found |= {stamp.origin.session for stamp in stamps} & set(session_ids(each.project))
    return found


def _exposing(session: Session) -> Exposing:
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
    catalog = session.catalog()
    made = {
        each.name for each in datamart.provenance.columns if _has_personal_source(each, catalog)
    }
    suspects = (made | taken_back(state)) - releases(state).keys()
    return bool(suspects) and not suspects.isdisjoint(personal_columns(session, datamart))


def _has_personal_source(column: AnswerColumn, catalog: Catalog) -> bool:
    for source in column.sources:
        table = catalog.find_table(split_name(source.table))
        found = table.find_column(source.column) if table else None
        if found and (found.personal or found.personal_fields):
            return True
    return False


def _empty_in(destination: Destination, exposing: Exposing) -> Iterator[str]:
    project, place = destination.project, destination.name
    stamps = {name: stamp_in(comment) for name, comment in destination.comments().items()}
    shown = {name: each.answer for name, each in stamps.items() if each and each.origin in exposing}
    copies = sorted(name for name, answer in shown.items() if name != answer)
    yield from (_not_ours(name, place) for name in copies)
    # A name of today is looked at even if nothing stands there, since it may be on its way.
    sessions = {origin.session for origin in exposing}
    named = {name for name, answer in project.config.answers.items() if answer.session in sessions}
    for name in sorted({*shown, *named}.difference(copies)):
        try:
            with locked(project.lock_path(f"publish-{name}")):
                comment = destination.comment_at(name)
                if (stamp := stamp_in(comment)) and stamp.origin in exposing:
                    with tempfile.TemporaryDirectory() as scratch:
                        empty = _without_rows(exposing[stamp.origin], Path(scratch))
                        location = destination.put(Publication(name, empty))
                    yield f"{location} was emptied, since it showed personal data."
                elif comment is not None and not stamp:
                    yield _not_ours(name, place)
        except (ThothError, OSError) as error:
            yield f"Personal data may still be in {name}, in {place}: {error}"


def _not_ours(name: str, place: str) -> str:
    return f"{name} in {place} was left as it is, since Thoth did not write it."


def _without_rows(datamart: Datamart, folder: Path) -> Datamart:
    """Nobody signed the empty rows, and the question may be what is personal."""
    import pyarrow.parquet as pq

    note = {"question": EMPTIED, "state": "unsigned", "binds": "none", "row_count": 0}
    unsaid = dict.fromkeys(("assumptions", "overruled", "failures"), ())
    empty = Datamart(folder, datamart.provenance.model_copy(update={**note, **unsaid}))
    pq.write_table(pq.read_schema(datamart.parquet).empty_table(), empty.parquet)
    return empty

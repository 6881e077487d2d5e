"""Writing a named answer to its destinations."""

import logging
from collections.abc import Sequence

from thoth_pipeline.model.record import Record
from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import Destination, Publication
from thoth_pipeline.review.answers.destinations.schemes import open_destination
from thoth_pipeline.review.answers.named import session_named
from thoth_pipeline.review.answers.release import Unreleased, deliverable
from thoth_pipeline.review.answers.taking_back import sessions_shown_in, take_back
from thoth_pipeline.review.answers.versions import AnswerState, Datamart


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
    destinations = [open_destination(project, each) for each in wanted]
    try:
        with locked(project.lock_path(f"publish-{name}")):  # or older rows could land last
            published = _replace_all(destinations, name, deliverable(session, session.state()))
    except Unreleased as error:
        error.args = ("\n".join([str(error), *take_back(project, [session.id])]),)
        raise
    # A mark that was typed, or came with a merge, may concern an answer that nobody publishes now.
    for sentence in take_back(project, sessions_shown_in(destinations) - {session.id}):
        logging.getLogger(__name__).warning(sentence)
    return published


def _replace_all(
    destinations: Sequence[Destination], name: str, datamart: Datamart
) -> list[Published]:
    published: list[Published] = []
    failures: dict[str, Exception] = {}
    provenance = datamart.provenance
    for destination in destinations:
        try:
            location = destination.put(Publication(name, datamart))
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

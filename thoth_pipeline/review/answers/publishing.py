"""Writing a named answer to its destinations."""

import re
from collections.abc import Sequence

from thoth_pipeline.model.record import Record
from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused, ThothError, UnknownName
from thoth_pipeline.project.files import locked
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import Destination, Publication
from thoth_pipeline.review.answers.named import session_named
from thoth_pipeline.review.answers.release import deliverable
from thoth_pipeline.review.answers.versions import AnswerState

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
        datamart = deliverable(session, session.state())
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

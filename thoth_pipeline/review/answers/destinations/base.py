"""What every destination keeps to: it replaces only Thoth's own, and nothing that is scanned."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from thoth_pipeline.project.config import ConnectionSettings
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.exported import PUBLICATIONS, Placed, appending
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.settings.delivery import DestinationSettings
from thoth_pipeline.review.answers.versions import Datamart
from thoth_pipeline.review.sessions.session import session_ids

STAMP = "Published by Thoth (format 1) as {name}, from session {session}, with SQL {binds}."
"""The last line of a table's comment, and a key of a file's metadata."""
CHECKSUM = ". Checksum: "


class Origin(NamedTuple):
    session: str
    binds: str
    """The hash that the approval of the SQL holds."""


class Stamp(NamedTuple):
    answer: str
    """A table or a file of any other name is a copy that somebody made."""
    origin: Origin


def stamp_in(comment: str | None) -> Stamp | None:
    """None unless the comment ends with one."""
    stamp = re.escape(STAMP.format(name="<word>", session="<word>", binds="<word>"))
    found = re.search("^" + stamp.replace("<word>", r"(\S+)") + r"\Z", comment or "", re.M)
    return Stamp(found[1], Origin(found[2], found[3])) if found else None


@dataclass(frozen=True)
class Publication:
    name: str
    datamart: Datamart

    @property
    def stamp(self) -> str:
        provenance = self.datamart.provenance
        return STAMP.format(name=self.name, session=provenance.session, binds=provenance.binds)

    def comment(self, checksum: object) -> str:
        """For its table. The `checksum` of the rows shows later whether somebody changed them."""
        provenance = self.datamart.provenance
        columns = json.dumps([column.name for column in provenance.columns])
        return f"{provenance.about}\nColumns: {columns}{CHECKSUM}{checksum}\n{self.stamp}"


@dataclass(frozen=True)
class Destination(ABC):
    project: Project
    name: str
    settings: DestinationSettings

    def put(self, publication: Publication) -> str:
        """`replace`, and note where the rows are. Nothing is written if that cannot be noted."""
        provenance = publication.datamart.provenance
        with appending(self.project.root / PUBLICATIONS) as append:
            location = self.replace(publication)
            append(
                Placed(
                    session=provenance.session,
                    binds=provenance.binds,
                    answer=publication.name,
                    destination=self.name,
                    place=self.place,
                    location=location,
                )
            )
        return location

    @property
    @abstractmethod
    def place(self) -> str:
        """Its address without credentials, which a new name or password leaves the same."""

    @abstractmethod
    def replace(self, publication: Publication) -> str:
        """Put the rows in place all at once or not at all, and say where they are."""

    @abstractmethod
    def comments(self) -> dict[str, str]:
        """Of each table in its schema, or each Parquet file in its folder, by name."""

    def comment_at(self, name: str) -> str | None:
        """None if nothing stands where that answer would."""
        return self.comments().get(name)

    @cached_property
    def connection(self) -> Connection:
        """A destination's URL is read, and its errors are redacted, just as a warehouse's are."""
        return Connection(self.name, ConnectionSettings(url=self.settings.url), self.project.root)

    def require_writable(self, path: Path) -> None:
        for own in ("sessions", "raw-sources", "annotations", ".thoth"):
            if path.resolve().is_relative_to((self.project.root / own).resolve()):
                raise Refused(f"{own}/ holds Thoth's own files. Publish somewhere else.")
        require_unscanned(self.project, path)

    def require_own(self, location: str, comment: str | None, publication: Publication) -> None:
        """Refuse to replace a table or a file unless a session of this project published it."""
        if not (stamp := stamp_in(comment)) or stamp.answer != publication.name:
            raise Refused(
                f"{location} exists, and Thoth did not write it. Give the answer another name, "
                "or remove what is there."
            )
        if (session := stamp.origin.session) not in session_ids(self.project):
            raise Refused(
                f"{location} holds the answer of session {session}, which is not in this project."
            )

    def require_untouched(
        self, location: str, comment: str, columns: Iterable[str], checksum: object
    ) -> None:
        """Refuse to wipe what somebody added to a table of Thoth's, or edited in it.

        The `checksum` of an empty table is None.
        """
        listed, _, published = comment.splitlines()[-2:][0].rpartition(CHECKSUM)
        if added := [name for name in columns if json.dumps(name) not in listed]:
            raise Refused(
                f"{location} has the column {added[0]!r}, which Thoth did not write. Move it to a "
                "table of your own, and drop it here."
            )
        if checksum is not None and str(checksum) != published:
            raise Refused(
                f"Somebody has changed the rows of {location} since they were published. Copy "
                "what you need of them, empty the table, and publish again."
            )

    def indexes_in_the_way(self, location: str) -> Refused:
        return Refused(
            f"The answer's columns have changed, so {location} would lose an index or a "
            "constraint that Thoth did not make. Drop it, publish, and make it again."
        )


def require_unscanned(project: Project, target: Path) -> None:
    """Refuse to write to a file that a connection scans, or into a folder that it scans."""
    target = target.resolve()
    for connection in connections_to(project, "sqlite", "duckdb"):
        path = connection.path.resolve()
        if not path.exists():
            is_read = path == target
        elif path.is_dir() and target.is_relative_to(path):  # a scan passes over `_published`
            is_read = not any(p.startswith((".", "_")) for p in target.relative_to(path).parts)
        else:
            is_read = target.exists() and target.samefile(path)
        if is_read:
            raise Refused(
                f"The connection {connection.name} scans {path}, and Thoth changes nothing "
                "that it scans. Write somewhere else."
            )


def connections_to(project: Project, *engines: str) -> list[Connection]:
    return [each for each in project.connections.values() if each.dialect.name in engines]

"""Which kind of destination a URL means."""

import re

from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.destinations.base import Destination

MISTYPED_URL = re.compile(r"^$|[:?]|=.*[\s;].*=|\.(duckdb|db|parquet)$", re.I)
"""Taken for a folder, `postgresql:/me:secret@host` would put a password in a file's name."""


def open_destination(project: Project, name: str) -> Destination:
    from thoth_pipeline.review.answers.destinations import duckdb, parquet, postgres  # slow

    by_scheme: dict[str, type[Destination]] = {
        "postgresql": postgres.PostgresTable,
        "postgres": postgres.PostgresTable,
        "duckdb": duckdb.DuckdbTable,
        "s3": parquet.S3Object,
        "file": parquet.FolderFile,
    }
    if name not in project.config.destinations:
        raise UnknownName("destination", name, list(project.config.destinations))
    settings = project.config.destinations[name]
    url = expand(settings.url.get_secret_value(), project.root).strip()
    scheme, is_url, _ = url.partition("://")
    if not is_url:
        scheme = "" if MISTYPED_URL.search(url) else "file"
    if kind := by_scheme.get(scheme.partition("+")[0].lower()):
        return kind(project, name, settings)
    raise Refused(
        f"The url of destination {name!r} must be postgresql://..., duckdb:///file, "
        "s3://bucket/prefix, or the path of a folder (file:///path, if it could be misread)."
    )

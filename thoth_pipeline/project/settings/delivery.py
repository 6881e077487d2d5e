"""`answers` and `destinations`: what signed answers are called, and where they are published."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field, SecretStr

from thoth_pipeline.project.documents import Document, Names
from thoth_pipeline.project.settings.schedule import Cron, TimeZone
from thoth_pipeline.project.settings.web import Credential


def _check_name(name: str) -> str:
    """It also names a table, a file and an asset, so no engine may change its case or cut it."""
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,62}", name):
        raise ValueError(
            "an answer's name has up to 63 small letters, digits and '_', and starts with a letter"
        )
    return name


AnswerName = Annotated[str, AfterValidator(_check_name)]


class AnswerSettings(Document):
    session: str
    """The id of the session in which it was signed."""
    publish: Names = ()
    """The destinations that it is written to."""
    schedule: Cron | None = None
    """When Dagster refreshes and publishes it, as a cron line."""
    timezone: TimeZone = "UTC"
    """The time zone of `schedule`."""
    on_change: bool = False
    """Refresh it after its upstream assets ran, and after a scan that cannot show its tables to
    be unchanged."""
    after: Names = ()
    """The keys of its upstream assets, as `marts/orders`. By default, one for each table that it
    reads, named as dagster-dbt would."""


class DestinationSettings(Document):
    url: SecretStr
    """`postgresql://...`, `duckdb:///file`, `s3://bucket/prefix`, or the path of a folder.
    `${NAME}` is read as in a connection's."""
    in_schema: str = Field("answers", alias="schema", min_length=1)
    """Of a database: the schema of the tables. It is created if it is missing."""
    access_key: str | None = None
    """Of S3: the key's id, or `${A_VARIABLE}`. The machine's own credentials are never used."""
    secret_key: Credential | None = None
    """Of S3: its secret, written as `${A_VARIABLE}`."""
    region: str = "us-east-1"
    """Of S3: the bucket's region."""
    endpoint: str | None = None
    """Of S3: the address of a server other than Amazon's, such as `https://s3.example.com`."""

"""One configured warehouse. The only place that sees its password."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from thoth_pipeline.project.config import ConnectionSettings
from thoth_pipeline.project.environment import expand_url
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.sql.dialects import Dialect, dialect_named

if TYPE_CHECKING:
    from sqlalchemy import URL

SECRET_PARAMETER_WORDS = ("password", "passphrase", "pwd", "secret", "token")
QUOTED_PART = re.compile(r'(?<![^.])["`\[](.+?)["`\]](?![^.])')


def is_secret(parameter: str) -> bool:
    name = parameter.lower()
    return name in ("passcode", "private_key") or any(w in name for w in SECRET_PARAMETER_WORDS)


@dataclass(frozen=True)
class Connection:
    name: str
    settings: ConnectionSettings
    root: Path
    """The project folder, which relative paths start from."""

    @cached_property
    def url(self) -> "URL":
        from sqlalchemy import exc, make_url  # commands that never connect skip this import

        text = expand_url(self.settings.url.get_secret_value(), self.root).strip()
        try:
            scheme = re.match(r"(\w+)[+\w]*://", text)
            url = make_url(dialect_named(scheme[1]).standard_url(text) if scheme else text)
        except (exc.ArgumentError, ValueError):
            raise Refused(
                f"The url of connection {self.name!r} is not a URL such as "
                "postgresql://user:password@host/database or sqlite:///file.sqlite."
            ) from None
        # The rest of the password would show up in errors, as a host's or a database's name.
        if "@" in (url.host or "") or (url.password and "@" in (url.database or "")):
            raise Refused(f"In the url of connection {self.name!r}, write a password's @ as %40.")
        return url

    @property
    def dialect(self) -> Dialect:
        return dialect_named(self.url.get_backend_name())

    @property
    def path(self) -> Path:
        """The file or folder that the URL names, for an engine that has no server."""
        return self.root / Path(self.url.database or "").expanduser()

    def redact(self, text: str) -> str:
        """`text` without this connection's secrets. Every driver error passes through here."""
        secrets = [self.url.password] + [
            value
            for key, values in self.url.normalized_query.items()
            for value in values
            if is_secret(key)
        ]
        for secret in filter(None, secrets):
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret)):
                text = text.replace(spelling, "***")
        return text

    def selects(self, catalog: str | None, schema: str | None, table: str) -> bool:
        """Whether `schemas`, `include` and `exclude` let a table in, whatever its letter case."""
        settings = self.settings
        if schema and settings.schemas and schema.casefold() not in _readings(settings.schemas):
            return False
        if schema and schema.casefold() in _readings(settings.exclude):
            return False
        parts = [part.casefold() for part in (catalog, schema, table) if part]
        spellings = [".".join(parts[start:]) for start in range(len(parts))]

        def matches(patterns: tuple[str, ...]) -> bool:
            return any(
                name == pattern or fnmatchcase(name, pattern)
                for pattern in _readings(patterns)
                for name in spellings
            )

        return (not settings.include or matches(settings.include)) and not matches(settings.exclude)


@cache
def _readings(patterns: tuple[str, ...]) -> frozenset[str]:
    """Each as typed and without SQL's quotes, which people copy with a name."""
    unquoted = (QUOTED_PART.sub(r"\1", pattern) for pattern in patterns)
    return frozenset(map(str.casefold, (*patterns, *unquoted)))

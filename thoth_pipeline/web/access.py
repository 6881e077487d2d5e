"""Who may use the page. Tokens and sign-ins live in memory only, and end with the process."""

import secrets
import socket
import time
from collections import deque
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

from thoth_pipeline.project.credentials import read_credentials, same_secret
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

FAILURES_PER_MINUTE = 10
TICKET_SECONDS = 60


class Denied(Refused):
    """The caller is not known to be a reviewer."""


class Download(NamedTuple):
    session: str
    kind: str
    version: str


class Tickets:
    """A browser's own download carries no key, so its address holds a ticket, good for one use."""

    def __init__(self) -> None:
        self._issued: dict[str, tuple[float, Download]] = {}

    def issue(self, download: Download) -> str:
        ticket = secrets.token_urlsafe()
        self._issued[ticket] = time.monotonic() + TICKET_SECONDS, download
        return ticket

    def redeem(self, ticket: str) -> Download | None:
        until, download = self._issued.pop(ticket, (0, None))
        return download if time.monotonic() < until else None


class Access:
    """Either one person on loopback, with a token, or named reviewers and viewers."""

    def __init__(self, project: Project, host: str, local_user: str) -> None:
        settings = project.config.web
        self.url = str(settings.url).rstrip("/") if settings.url else None
        self._exposed = not is_loopback(host)
        if (self._exposed or self.url or settings.viewers) and not settings.reviewers:
            raise Refused(
                f"Serving the page at {self.url or host} needs named reviewers. In thoth.yaml, "
                "list each under web.reviewers, as `name: ${THEIR_CREDENTIAL}`."
            )
        for name in (name for client in settings.clients.values() for name in client.connections):
            project.connection(name)  # a misspelled one is an error now, and not at the first call
        self.token = None if settings.reviewers else secrets.token_urlsafe()
        known = read_credentials(project)
        self.viewers = frozenset(known.viewers)
        named = known.reviewers | known.viewers
        self._credentials = {local_user: self.token} if self.token else named
        self._names = {host.lower(), socket.gethostname().lower()} if self._exposed else set()
        self._names |= {settings.url.host or ""} if settings.url else set()
        self.tickets = Tickets()
        self._name_by_key: dict[str, str] = {}
        self._failures: deque[tuple[float, str, str | None]] = deque(maxlen=10_000)

    def answers_to(self, hostname: str) -> bool:
        """Whether to serve this host name. Any other may be a stranger's, as in DNS rebinding."""
        by_address = self._exposed and _address(hostname) is not None
        return by_address or is_loopback(hostname) or hostname in self._names

    def sign_in(self, name: str, credential: str, client: str) -> str:
        """A new key, which the browser sends with each request.

        Failures count by address and by name, since behind a proxy all may share one address.
        """
        now, typed = time.monotonic(), name.strip().casefold()
        meant = typed if typed in map(str.casefold, self._credentials) and not self.token else None
        recent = sum(now - at < 60 for at, *by in list(self._failures) if by == [client, meant])
        if recent >= FAILURES_PER_MINUTE:
            raise Denied("Too many failed attempts. Try again in a minute.")
        for who, expected in self._credentials.items():
            named = self.token or who.casefold() == typed
            if same_secret(credential.strip(), expected) and named:
                key = secrets.token_urlsafe()
                self._name_by_key[key] = who
                return key
        self._failures.append((now, client, meant))
        if self.token:
            raise Denied("That token is not this server's. Each `tht up` prints a new link.")
        raise Denied("That name and credential do not match.")

    def signed_in(self, key: str) -> str | None:
        return self._name_by_key.get(key)

    def sign_out(self, key: str) -> None:
        self._name_by_key.pop(key, None)


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None

"""Who may use the page. Tokens and sign-ins live in memory only, and end with the process."""

import secrets
import socket
import time
from collections import deque
from dataclasses import dataclass, field
from hashlib import sha256
from ipaddress import IPv4Address, IPv6Address, ip_address

from thoth_pipeline.project.environment import expand
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.folder import Project

MIN_CREDENTIAL_LENGTH = 16
FAILURES_PER_MINUTE = 10


class Denied(Refused):
    """The caller is not known to be a reviewer."""


@dataclass(frozen=True)
class SignIn:
    """A browser sends a host's cookies to all of its ports, so the cookie only lets it read.

    A change also takes the key, which no page holds and only this origin's storage keeps.
    """

    who: str
    cookie: str = field(default_factory=secrets.token_urlsafe, repr=False)
    key: str = field(default_factory=secrets.token_urlsafe, repr=False)


class Access:
    """Either one person on loopback, with a token, or named reviewers, with their credentials."""

    def __init__(self, project: Project, host: str, local_user: str) -> None:
        settings = project.config.web
        self.url = str(settings.url).rstrip("/") if settings.url else None
        self._exposed = not is_loopback(host)
        if (self._exposed or self.url) and not settings.reviewers:
            raise Refused(
                f"Serving the page at {self.url or host} needs named reviewers. In thoth.yaml, "
                "list each under web.reviewers, as `name: ${THEIR_CREDENTIAL}`."
            )
        self.token = None if settings.reviewers else secrets.token_urlsafe()
        self._credentials = {local_user: self.token} if self.token else _credentials(project)
        self._names = {host.lower(), socket.gethostname().lower()} if self._exposed else set()
        self._names |= {settings.url.host or ""} if settings.url else set()
        self._signed_in: dict[str, SignIn] = {}
        self._failures: deque[tuple[float, str]] = deque(maxlen=10_000)

    def answers_to(self, hostname: str) -> bool:
        """Any other name may be a stranger's, pointed at this machine to get around the browser."""
        by_address = self._exposed and _address(hostname) is not None
        return by_address or is_loopback(hostname) or hostname in self._names

    def sign_in(self, name: str, credential: str, client: str) -> SignIn:
        now = time.monotonic()
        recent = sum(who == client and now - at < 60 for at, who in list(self._failures))
        if recent >= FAILURES_PER_MINUTE:
            raise Denied("Too many failed attempts. Try again in a minute.")
        for who, expected in self._credentials.items():
            named = self.token or who.casefold() == name.strip().casefold()
            if same_secret(credential.strip(), expected) and named:
                signed_in = SignIn(who)
                self._signed_in[signed_in.cookie] = signed_in
                return signed_in
        self._failures.append((now, client))
        if self.token:
            raise Denied("That token is not this server's. Each `tht up` prints a new link.")
        raise Denied("That name and credential do not match.")

    def signed_in(self, cookie: str) -> SignIn | None:
        return self._signed_in.get(cookie)

    def sign_out(self, cookie: str) -> None:
        self._signed_in.pop(cookie, None)


def same_secret(given: str, expected: str) -> bool:
    return secrets.compare_digest(*(sha256(ascii(s).encode()).digest() for s in (given, expected)))


def is_loopback(host: str) -> bool:
    address = _address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def _address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None


def _credentials(project: Project) -> dict[str, str]:
    credentials = {
        name: expand(variable.get_secret_value(), project.root).strip()
        for name, variable in project.config.web.reviewers.items()
    }
    for name, credential in credentials.items():
        if len(credential) < MIN_CREDENTIAL_LENGTH:
            raise Refused(
                f"The credential of {name} is shorter than {MIN_CREDENTIAL_LENGTH} characters."
            )
    if len(set(credentials.values())) < len(credentials):
        raise Refused("Two reviewers share a credential, so the ledger could not tell them apart.")
    return credentials

"""Wiki pages: wiki/global/<key>.md, Markdown under a YAML header."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from pydantic import Field

from thoth_pipeline.knowledge_store.audience import Audience, limited_audience
from thoth_pipeline.knowledge_store.entry import USER, Entry, fingerprint
from thoth_pipeline.knowledge_store.files import MARKDOWN, Contents, read_folder
from thoth_pipeline.knowledge_store.mentions import possible_names, unmarked
from thoth_pipeline.project.documents import Names, Version1, parse_yaml, validate
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.files import read_text
from thoth_pipeline.project.folder import Project
from thoth_pipeline.text.spelling import closest

MAX_PAGE_BYTES = 1 << 20
_OPENING = re.compile(r"\s*---[ \t]*\n")
_MISPLACED = re.compile(r"(?:\A|^---[ \t]*\n)(?:[\w ]+:.*\n)*?(?:summary|connections?):", re.M)
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.MULTILINE)


class Header(Entry):
    format_version: Version1 = 1
    summary: str = ""
    tags: Names = ()
    refs: Names = ()
    """Keys of other pages."""
    sl_refs: Names = ()
    """Semantic-layer sources, or `source.measure`."""
    tables: Names = ()
    connections: Names = ()
    """Whose page this is. With none, the tables that it names decide."""
    origin: str = USER
    """`user`, `ai`, or `markdown` for an imported page."""
    imported_from: str | None = None
    checksum: str | None = None
    """Of the text as an assistant or an import wrote it. It shows that a person edited it."""
    header_checksum: str | None = None
    """Likewise of the header, with its comments and other tools' keys."""


class WikiPage(Header):
    key: str
    content: str
    revision: str
    """Changes with the file. A writer names the revision that it read."""
    path: Path = Field(exclude=True)
    header_text: str = Field("", exclude=True)

    @property
    def edited_by_hand(self) -> bool:
        return self.checksum != page_checksum(self.summary, self.content)

    @property
    def header_is_intact(self) -> bool:
        """False also where nobody can tell, since it has no checksum."""
        own = self.header_checksum
        return own is not None and own == header_checksum(self.header_text, own)

    def shown(self, allowed: Collection[str], wanted: Collection[str]) -> bool:
        """A caller must be allowed all of the page's connections, and want one of them."""
        own = set(self.connections)
        return not own or (own.issubset(allowed) and not own.isdisjoint(wanted))


def page_checksum(summary: str, content: str) -> str:
    return fingerprint(f"{summary.strip()}\n{content.strip()}")


def header_checksum(header_text: str, own: str) -> str:
    """Of all but its `own` place in the header. The letter keeps YAML from reading a number."""
    return f"h{fingerprint(header_text.replace(own, ''))}"


def split_page(text: str, origin: str) -> tuple[str, str]:
    """A page's header, as YAML, and its body."""
    opening = _OPENING.match(text)
    if not opening:
        # Read as prose, its `connections` would be lost and every caller would see the page.
        if _MISPLACED.search(text, 0, 2000):
            raise Refused(f"{origin}: the header must come first, between two --- lines.")
        return "", text
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        raise Refused(f"{origin}: the header has no closing --- line.")
    return text[opening.end() : closing.start()], text[closing.end() :]


def parse_page(text: str, path: Path) -> WikiPage:
    header_text, body = split_page(text, str(path))
    # The opening line is put back so that an error's line number is the file's.
    fields = parse_yaml(f"\n{header_text}", str(path))
    header = validate(Header, {} if fields is None else fields, str(path))
    content = body.strip("\n").rstrip()
    summary = header.summary.strip() or first_line(content)
    return WikiPage.model_construct(
        **{**dict(header), "summary": summary},
        key=path.stem,
        content=content,
        revision=fingerprint(text),
        path=path,
        header_text=header_text,
    )


def first_line(content: str) -> str:
    return content.strip().partition("\n")[0].lstrip("# ").strip()[:200]


def read_wiki(project: Project) -> Contents[WikiPage]:
    """Every page, less those without `connections` that are about what the caller may not use.

    For the pages that have `connections`, ask `shown`.
    """
    wiki = read_folder(
        project.wiki_dir, MARKDOWN, lambda path: parse_page(read_text(path, MAX_PAGE_BYTES), path)
    )
    if not wiki.errors and all(page.connections for page in wiki.items.values()):
        return wiki
    audience = limited_audience(project)
    return _seen_by(wiki, audience) if audience else wiki


@lru_cache(maxsize=16)
def _seen_by(wiki: Contents[WikiPage], audience: Audience) -> Contents[WikiPage]:
    def seen(page: WikiPage) -> bool:
        tables = [entry.text for entry in map(unmarked, page.tables) if not entry.unverified]
        text = "\n\n".join((page.content, page.summary, *page.tables))
        return audience.may_see([*tables, *page.sl_refs], possible_names(text))

    pages = {name: page for name, page in wiki.items.items() if page.connections or seen(page)}
    # Nobody knows whose an unreadable page is, so this caller learns only how many there are.
    count = f"{len(wiki.errors):,} of the wiki's files. `tht knowledge check` says why."
    return replace(wiki, items=pages, errors={"": count} if wiki.errors else {})


def list_pages(project: Project, connections: Collection[str] | None = None) -> list[WikiPage]:
    """The pages of those connections, by default the project's, and the pages of none."""
    allowed = project.connections
    wanted = allowed if connections is None else connections
    return [page for page in read_wiki(project).items.values() if page.shown(allowed, wanted)]


def unreadable_pages(project: Project) -> list[str]:
    return list(read_wiki(project).errors.values())


def read_page(project: Project, key: str) -> WikiPage:
    """Another connection's page is as unknown as one that does not exist."""
    pages = {page.key: page for page in list_pages(project)}
    alike = (page for name, page in pages.items() if name.casefold() == key.casefold())
    if page := pages.get(key) or next(alike, None):
        return page
    read_wiki(project).require_readable(key)
    raise UnknownName("wiki page", key, closest(key, pages))

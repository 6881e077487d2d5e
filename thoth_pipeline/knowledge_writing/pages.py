"""Writing a wiki page: checked against the catalog, and never over someone else's edit."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Any

from thoth_pipeline.knowledge_store.entry import ASSISTANT, USER
from thoth_pipeline.knowledge_store.rewriting import Draft, update
from thoth_pipeline.knowledge_store.wiki import (
    MAX_PAGE_BYTES,
    Header,
    WikiPage,
    header_checksum,
    page_checksum,
    parse_page,
    read_page,
    read_wiki,
    split_page,
)
from thoth_pipeline.knowledge_writing.outcome import Written, write_unless_wrong
from thoth_pipeline.knowledge_writing.page_check import PageChecker
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import decode, locked, safe_name
from thoth_pipeline.project.folder import Project

ADVICE = (
    "Correct each name, or follow it with [unverified - from <path of its source>]. "
    "Put a value in 'quotes'."
)


def wiki_lock(project: Project) -> AbstractContextManager[None]:
    return locked(project.lock_path("wiki"))


def write_page(
    project: Project,
    key: str,
    content: str,
    header: Mapping[str, Any],
    *,
    origin: str = USER,
    revision: str | None = None,
    header_text: str = "",
) -> Written:
    """Set the body and the given header keys, in `header_text` or else in the page's own header.

    Changing a page takes the `revision` that the writer read.
    """
    with wiki_lock(project):
        existing = _existing(project, safe_name(key, "wiki key"))
        path = existing.path if existing else project.wiki_dir / f"{key}.md"
        if existing and not header_text:
            header_text = existing.header_text
        draft = Draft(header_text)
        update(draft.fields, Header, header)
        checker = PageChecker(project)
        page = parse_page(render_page(draft, content), path)
        if not page.connections:
            # A page stays with the connections it had. A person's shared page stays shared.
            owners = existing.connections if existing else _owners(project, checker, page, origin)
            update(draft.fields, Header, {"connections": list(owners) or None})
        page = parse_page(text := signed_page(draft, content, path, origin), path)
        for name in page.connections:
            project.connection(name)
        if existing and existing.revision != page.revision:
            _allow_change(existing, origin, revision)
        check = partial(checker.findings, page)
        return write_unless_wrong(path, text, check, f"The page {key!r}", ADVICE)


def remove_assistants_page(project: Project, key: str) -> None:
    with wiki_lock(project):
        page = read_page(project, key)
        if _holds_a_persons_text(page):
            raise Refused(f"The page {key!r} holds a person's text. Only a person removes it.")
        if not project.connections.keys() >= set(page.connections):
            raise Refused(f"The page {key!r} also belongs to a connection that is not yours.")
        page.path.unlink()


def _holds_a_persons_text(page: WikiPage) -> bool:
    has_new_header = page.header_checksum is not None and not page.header_is_intact
    return page.origin != ASSISTANT or page.edited_by_hand or has_new_header


def render_page(draft: Draft, content: str) -> str:
    body = content.strip("\r\n").rstrip()
    text = f"---\n{draft.text() if draft.fields else ''}---\n\n{body}\n"
    return decode(text.encode(errors="replace"), "The page", MAX_PAGE_BYTES)


def signed_page(
    draft: Draft, content: str, path: Path, origin: str, *, own_header: bool = True
) -> str:
    """The file's text, saying who wrote it. Without `own_header`, the header is a person's."""
    page = parse_page(render_page(draft, content), path)
    if origin == USER:
        update(draft.fields, Header, dict.fromkeys(("origin", "checksum", "header_checksum")))
        return render_page(draft, content)
    checksum = page_checksum(page.summary, page.content)
    pending = f"h{checksum}" if own_header else None
    update(
        draft.fields, Header, {"origin": origin, "checksum": checksum, "header_checksum": pending}
    )
    text = render_page(draft, content)
    header_text, _ = split_page(text, str(path))
    return text.replace(pending, header_checksum(header_text, pending), 1) if pending else text


def _existing(project: Project, key: str) -> WikiPage | None:
    """Whatever its letter case, which some file systems ignore."""
    wiki, name = read_wiki(project), f"{key}.md"
    alike = sorted((n for n in wiki.stamps if n.casefold() == name.casefold()), key=name.__ne__)
    if not alike and not (project.wiki_dir / name).is_symlink():
        return None
    page = wiki.items.get(alike[0]) if alike else None
    wiki.require_readable(key)
    if page is None or not page.shown(project.connections, project.connections):
        raise Refused(
            f"The key {key!r} is taken by a file that cannot be read here. Choose another."
        )
    return page


def _owners(project: Project, checker: PageChecker, page: WikiPage, origin: str) -> list[str]:
    """A new page's connections. A person's page that names no table gets none, and is shared."""
    named = checker.connections_named(page)
    return named or ([] if origin == USER else list(project.connections))


def _allow_change(existing: WikiPage, origin: str, revision: str | None) -> None:
    key = existing.key
    if origin == ASSISTANT and _holds_a_persons_text(existing):
        raise Refused(
            f"The page {key!r} holds a person's text, which an assistant never replaces. "
            f"Write your addition under another key, with {key!r} in `refs`."
        )
    if revision is None:
        how = "read it, then pass its `revision`" if origin == ASSISTANT else "pass --replace"
        raise Refused(f"The page {key!r} exists. To change it, {how}.")
    if revision != existing.revision:
        raise Refused(f"The page {key!r} changed after you read it. Read it again and merge.")

"""A folder of Markdown, such as a Notion export, as wiki pages.

A name that the catalog lacks is marked as unverified, and a page that a person has edited since
the last import is left as it is. If they edited only its header, its text still follows the file.
"""

import re
from collections import Counter
from collections.abc import Mapping
from functools import partial
from os.path import normpath
from pathlib import Path
from urllib.parse import unquote

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.importers.collector import Report, cited_path, files_in
from thoth_pipeline.knowledge_store.entry import fingerprint
from thoth_pipeline.knowledge_store.mentions import Span, unmarked
from thoth_pipeline.knowledge_store.rewriting import Draft, slug, update
from thoth_pipeline.knowledge_store.wiki import (
    MAX_PAGE_BYTES,
    Header,
    WikiPage,
    parse_page,
    read_wiki,
)
from thoth_pipeline.knowledge_writing.outcome import errors_in
from thoth_pipeline.knowledge_writing.page_check import PageChecker
from thoth_pipeline.knowledge_writing.pages import render_page, signed_page, wiki_lock
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.project.folder import Project

ORIGIN = "markdown"
_NOTION_ID = re.compile(r" [0-9a-f]{32}$")
_LINK = re.compile(r"(?<=\]\()([^()\s:]{1,1000}\.md)(?=[)#])")
_CONTAINER = re.compile(r"[\s>]*")


def import_markdown(project: Project, connection_name: str, folder: Path) -> Report:
    folder = folder.resolve()
    if project.wiki_dir.is_relative_to(folder) or folder.is_relative_to(project.wiki_dir):
        raise Refused(f"{folder} holds the wiki itself. Name the folder of the export.")
    files = list(files_in(folder, ".md"))
    if not files:
        raise Refused(f"{folder} holds no .md file. If the export is a zip file, unpack it.")
    with wiki_lock(project):
        return _Import(project, connection_name, folder).run(files)


class _Import:
    def __init__(self, project: Project, connection_name: str, folder: Path) -> None:
        self._project, self._connection = project, connection_name
        self._catalog = open_catalog(project, connection_name)
        self._checker = PageChecker(project)
        self._counts: Counter[str] = Counter()
        self._notes: list[str] = []
        prefix = f"{cited_path(project, folder)}/"
        self._earlier = {
            page.imported_from: page
            for page in read_wiki(project).items.values()
            if page.imported_from
            and page.imported_from.startswith(prefix)
            and connection_name in page.connections
        }

    def run(self, files: list[Path]) -> Report:
        keys = self._keys(files)
        for file in files:
            earlier = self._earlier.pop(cited_path(self._project, file), None)
            try:
                self._import(file, keys, earlier)
            except Refused as error:
                self._counts["skipped"] += 1
                self._notes.append(str(error))
        for page in self._earlier.values():
            if _untouched(page) and page.header_is_intact:
                page.path.unlink()
                self._counts["removed"] += 1
            else:
                self._notes.append(
                    f"{page.path.name} stays though its file is gone, since it may hold an edit. "
                    "Delete it, or its `imported_from` to keep it."
                )
        return Report(dict(self._counts), self._notes)

    def _keys(self, files: list[Path]) -> dict[Path, str]:
        """A file keeps the key that it had, and a new one takes nobody else's."""
        taken = {Path(name).stem.casefold() for name in read_wiki(self._project).stamps}
        keys = {}
        for file in files:
            source = cited_path(self._project, file)
            key = slug(_NOTION_ID.sub("", file.stem)) or "page"
            if earlier := self._earlier.get(source):
                key = earlier.key
            elif key in taken:
                key = f"{key}-{fingerprint(self._connection + source)[:6]}"
            taken.add(key)
            keys[file] = key
        return keys

    def _import(self, file: Path, keys: Mapping[Path, str], earlier: WikiPage | None) -> None:
        path = self._project.wiki_dir / f"{keys[file]}.md"
        if (earlier and not _untouched(earlier)) or (not earlier and path.exists()):
            raise Refused(f"{path.name} was edited by hand, so {file.name} was not imported.")
        text = self._convert(file, keys, path, earlier)
        if earlier and earlier.revision == fingerprint(text):
            self._counts["unchanged"] += 1
        else:
            write_atomically(path, text)
            self._counts["pages"] += 1

    def _convert(
        self, file: Path, keys: Mapping[Path, str], path: Path, earlier: WikiPage | None
    ) -> str:
        text, source = read_text(file, MAX_PAGE_BYTES), cited_path(self._project, file)
        original, refs = parse_page(text, file), []
        mark = f"[unverified - from {source.replace(']', ')')}]"

        def relink(match: re.Match[str]) -> str:
            key = keys.get(Path(normpath(file.parent / unquote(match[1]))))
            refs.append(key)
            return f"{key}.md" if key else match[1]

        content = _LINK.sub(relink, original.content)
        draft = Draft(original.header_text)
        owners = earlier.connections if earlier and earlier.header_is_intact else [self._connection]
        header = {
            "summary": original.summary or file.stem,
            "refs": list(dict.fromkeys(filter(None, (*original.refs, *refs)))),
            "tables": [t if self._is_table(t) else f"{t} {mark}" for t in original.tables],
            "connections": list(dict.fromkeys((*owners, *original.connections))),
            "imported_from": source,
        }
        update(draft.fields, Header, {key: value for key, value in header.items() if value})
        content = self._marked(parse_page(render_page(draft, content), path), mark)
        sign = partial(signed_page, content=content, path=path, origin=ORIGIN)
        if earlier and not earlier.header_is_intact:
            linked = (key for key in refs if key and f"]({key}.md" not in earlier.content)
            following = {
                "summary": header["summary"],
                "refs": list(dict.fromkeys((*earlier.refs, *linked))),
                "connections": list(dict.fromkeys((*earlier.connections, *original.connections))),
            }
            theirs = Draft(earlier.header_text)
            update(theirs.fields, Header, {key: value for key, value in following.items() if value})
            # The header is a person's, unless it is just what the file gives.
            if (kept := sign(theirs, own_header=False)) != sign(draft, own_header=False):
                return kept
        return sign(draft)

    def _is_table(self, entry: str) -> bool:
        return unmarked(entry).unverified or bool(self._catalog.find_table(split_name(entry)))

    def _marked(self, page: WikiPage, mark: str) -> str:
        lines = page.content.split("\n")
        unknown: dict[str, Span] = {}
        for span, findings in self._checker.by_span(page):
            if errors_in(findings):
                unknown.setdefault(span.text, span)
        for span in unknown.values():
            start, end = span.lines
            if span.block:
                indent = _CONTAINER.match(lines[start])
                inside = indent[0] if indent and lines[start].lstrip("> \t")[:1] in "`~" else ""
                lines[end - 1] += f"\n{inside}{mark}\n{inside}".rstrip(" \t")
            else:
                code = re.compile(
                    r"`\s*" + r"\s+".join(map(re.escape, span.text.split())) + r"\s*`+"
                )
                if found := code.search(paragraph := "\n".join(lines[start:end])):
                    marked = f"{paragraph[: found.end()]} {mark}{paragraph[found.end() :]}"
                    lines[start:end] = marked.split("\n")
            self._counts["unverified names"] += 1
        return "\n".join(lines)


def _untouched(page: WikiPage) -> bool:
    return page.origin == ORIGIN and not page.edited_by_hand

"""A wiki page against the catalogs of its connections."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from thoth_pipeline.knowledge_store.mentions import Span, code_spans, unmarked
from thoth_pipeline.knowledge_store.semantic_layer import read_layer
from thoth_pipeline.knowledge_store.wiki import WikiPage, list_pages
from thoth_pipeline.knowledge_writing.known_names import Vocabulary
from thoth_pipeline.knowledge_writing.outcome import errors_in
from thoth_pipeline.knowledge_writing.spans import SpanChecker
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scan_store.store import NoScan
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.text.spelling import closest

MAX_SPANS = 5_000


class PageChecker:
    """Checks any number of pages. A catalog is opened when a page first needs it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._vocabularies: dict[str, Vocabulary] = {}

    def findings(self, page: WikiPage) -> list[Finding]:
        in_body = (finding for _, found in self.by_span(_with_summary(page)) for finding in found)
        return list(dict.fromkeys([*self._tables(page), *self._refs(page), *in_body]))

    def by_span(self, page: WikiPage) -> Iterator[tuple[Span, list[Finding]]]:
        """Each span with its findings. One that is marked unverified anywhere is passed over."""
        spans = code_spans(page.content)
        if len(spans) > MAX_SPANS:
            raise Refused(f"A page is limited to {MAX_SPANS:,} code spans. Split {page.key}.")
        skipped = {span.text for span in (*spans, *map(unmarked, page.tables)) if span.unverified}
        checkers = list(self._checkers(page).values()) if spans else []
        seen = set()
        for span in spans:
            if span.text not in skipped and (span.text, span.called_a_name) not in seen:
                seen.add((span.text, span.called_a_name))
                yield span, _best(span, checkers)

    def connections_named(self, page: WikiPage) -> list[str]:
        """The connections whose tables the page names."""
        page = _with_summary(page)
        if not (page.tables or code_spans(page.content)):
            return []
        return [name for name, checker in self._checkers(page).items() if checker.tables]

    def _checkers(self, page: WikiPage) -> dict[str, SpanChecker]:
        spans = list(
            {s.text: s for s in (*map(unmarked, page.tables), *code_spans(page.content))}.values()
        )
        return {
            name: SpanChecker(names, spans, self._keys)
            for name, names in self._scanned(page).items()
        }

    def _scanned(self, page: WikiPage) -> dict[str, Vocabulary]:
        wanted = page.connections or tuple(self._project.connections)
        for name in set(wanted) - self._vocabularies.keys():
            with suppress(NoScan):
                self._vocabularies[name] = Vocabulary(self._project, name)
        scanned = {name: self._vocabularies[name] for name in wanted if name in self._vocabularies}
        if not scanned:
            raise NoScan(self._project.connection(wanted[0] if wanted else None).name)
        return scanned

    def _tables(self, page: WikiPage) -> Iterator[Finding]:
        for entry in map(unmarked, page.tables):
            if not entry.unverified:
                catalogs = [names.catalog for names in self._scanned(page).values()]
                if not any(catalog.find_table(split_name(entry.text)) for catalog in catalogs):
                    near = [n for catalog in catalogs for n in catalog.closest_tables(entry.text)]
                    yield _unknown("tables", "table", entry.text, near)

    def _refs(self, page: WikiPage) -> Iterator[Finding]:
        for key in page.refs:
            if key.casefold() not in self._keys:
                message = f"refs: {UnknownName('page', key, closest(key, self._keys))}"
                yield Finding("unknown_page", "warning", message)  # it may be written next
        connections = page.connections or self._project.connections
        for ref in page.sl_refs:
            layers = [read_layer(self._project, name).by_name for name in connections]
            name, _, member = ref.casefold().partition(".")
            sources = [layer[name] for layer in layers if name in layer]
            members = {each.name.casefold() for s in sources for each in s.named_items}
            if not sources:
                known = (source for layer in layers for source in layer)
                if not self._is_table(page, ref):
                    yield _unknown("sl_refs", "source", ref, closest(name, known))
            elif member and member not in members:
                yield _unknown("sl_refs", "measure", ref, closest(member, members))

    def _is_table(self, page: WikiPage, name: str) -> bool:
        """For ktx, every scanned table is a source."""
        return any(n.catalog.find_table(split_name(name)) for n in self._scanned(page).values())

    @cached_property
    def _keys(self) -> set[str]:
        return {page.key.casefold() for page in list_pages(self._project)}


def _with_summary(page: WikiPage) -> WikiPage:
    """With the summary put first, unless it is a line of the body, perhaps cut short."""
    if "`" not in page.summary or page.summary in page.content:
        return page
    return page.model_copy(update={"content": f"{page.summary}\n\n{page.content}"})


def _best(span: Span, checkers: Sequence[SpanChecker]) -> list[Finding]:
    """On a page of several connections, a name needs to exist in only one."""
    results = [(checker, checker.findings(span)) for checker in checkers]
    if not any(found for _, found in results):
        return []
    telling = (found for checker, found in results if found or checker.recognizes(span))
    return min(telling, key=lambda found: (len(errors_in(found)), len(found)))


def _unknown(key: str, what: str, name: str, candidates: Sequence[str]) -> Finding:
    return Finding("unknown_name", "error", f"{key}: {UnknownName(what, name, candidates)}")

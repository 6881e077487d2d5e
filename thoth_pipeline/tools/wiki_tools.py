"""The wiki. Writing imports its checks when called, because every tool module loads at start."""

from collections import Counter

from pydantic import Field

from thoth_pipeline.knowledge_store.entry import ASSISTANT, byline
from thoth_pipeline.knowledge_store.search import search_knowledge
from thoth_pipeline.knowledge_store.wiki import WikiPage, list_pages, read_page
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import bullets, code, escape, paragraphs
from thoth_pipeline.tools.reading import part_of, with_unreadable
from thoth_pipeline.tools.registry import Arguments, ToolResult, tool

MAX_LINE = 1_000
MAX_TAGS = 200


class WikiWrite(Arguments):
    key: str
    """Letters, digits, `-` and `_`. It becomes the file's name."""
    summary: str = Field(min_length=1, max_length=500)
    """One sentence that states the fact."""
    content: str = Field(min_length=1)
    """Markdown. Put tables, columns and SQL in backticks, so that they are checked."""
    connection_name: str | None = None
    """Whose page it is. By default, that of the connections whose tables it names."""
    tables: list[str] | None = None
    """The tables that it is about."""
    tags: list[str] | None = None
    """Words to find it by."""
    refs: list[str] | None = None
    """Keys of related pages."""
    sl_refs: list[str] | None = None
    """Related semantic-layer sources, or `source.measure`."""
    revision: str | None = None
    """From `wiki_read`. Needed to change a page that exists."""


class WikiSearch(Arguments):
    query: str = Field(max_length=2000)
    """Words for what you need."""
    connection_name: str | None = None
    """By default, all of your connections."""
    limit: int = Field(default=10, ge=1, le=50)
    """The most pages to return."""


class OnePage(Arguments):
    block_key: str
    """A page's key, from `wiki_search` or `discover_data`."""


class WikiRead(OnePage):
    offset: int = Field(default=0, ge=0)
    """The `nextOffset` of the previous call."""


@tool(writes=True, empty=lambda _: {"written": False})
def wiki_write(context: Context, arguments: WikiWrite) -> ToolResult:
    """Write a page of business knowledge, labelled as an assistant's. Put names and SQL in
    backticks, so that they are checked. To change a page, pass the `revision` that you read.

    A table or column that the catalog lacks is refused with suggestions, unless
    `[unverified - from <path of its source>]` follows it. A person's page is never replaced.
    """
    from thoth_pipeline.knowledge_writing.pages import write_page

    header = arguments.model_dump(
        include={"summary", "tables", "tags", "refs", "sl_refs"}, exclude_none=True, by_alias=False
    )
    if arguments.connection_name:
        header["connections"] = [arguments.connection_name]
    written = write_page(
        context.project,
        arguments.key,
        arguments.content,
        header,
        origin=ASSISTANT,
        revision=arguments.revision,
    )
    return written_result(written.path.stem, written.revision, written.warnings)


@tool(empty=lambda _: {"hits": []})
def wiki_search(context: Context, arguments: WikiSearch) -> ToolResult:
    """Find wiki pages by their words, best first."""
    connections = [arguments.connection_name] if arguments.connection_name else None
    known = search_knowledge(context.project, arguments.query, connections, arguments.limit)
    hits = known.pages
    lines = bullets(f"{code(page.key)}: {_summary(page)}" for page in hits)
    found = [page.model_dump(include={"key", "summary", "tags", "origin"}) for page in hits]
    markdown = paragraphs(lines, "Read one with `wiki_read`.") if hits else "No page matches."
    return with_unreadable(ToolResult(markdown, {"hits": found}), known.unreadable_pages)


@tool()
def wiki_read(context: Context, arguments: WikiRead) -> ToolResult:
    """Read one wiki page, with who wrote it and the revision that changing it takes.

    A long page comes a part at a time.
    """
    page = read_page(context.project, arguments.block_key)
    facts = {key: getattr(page, key) for key in ("tags", "tables", "refs", "sl_refs")}
    listed = [
        f"{key}: {escape(', '.join(names), MAX_LINE)}" for key, names in facts.items() if names
    ]
    part = part_of(page.content, arguments.offset)
    markdown = paragraphs(
        f"{code(page.key)}: {_summary(page)}",
        bullets([*listed, f"revision: {page.revision}"]),
        part.markdown("markdown"),
    )
    shown = page.model_dump(exclude={"checksum", "header_checksum", "format_version"})
    return ToolResult(markdown, shown | {"content": part.text, "nextOffset": part.next_offset})


@tool(empty=lambda _: {"tags": []})
def wiki_list_tags(context: Context, _: Arguments) -> ToolResult:
    """List the wiki's tags, to use one of them again."""
    counts = Counter(tag for page in list_pages(context.project) for tag in page.tags)
    listed = ", ".join(f"{code(tag)} ({count})" for tag, count in counts.most_common(MAX_TAGS))
    return ToolResult(listed or "No page has a tag.", {"tags": sorted(counts)})


@tool(writes=True, empty=lambda _: {"removed": False})
def wiki_remove(context: Context, arguments: OnePage) -> ToolResult:
    """Remove a page that only an assistant has written."""
    from thoth_pipeline.knowledge_writing.pages import remove_assistants_page

    remove_assistants_page(context.project, arguments.block_key)
    return ToolResult(f"Removed {code(arguments.block_key)}.", {"removed": True})


def written_result(name: str, revision: str, warnings: list[str]) -> ToolResult:
    notes = bullets(f"Warning: {escape(warning)}" for warning in warnings)
    markdown = paragraphs(f"Wrote {code(name)}, revision {revision}.", notes)
    return ToolResult(markdown, {"written": True, "revision": revision, "warnings": warnings})


def _summary(page: WikiPage) -> str:
    return f"{escape(page.summary, MAX_LINE)} {escape(byline(page.origin), MAX_LINE)}".strip()

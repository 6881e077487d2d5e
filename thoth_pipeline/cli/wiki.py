"""`tht wiki`."""

from contextlib import suppress
from typing import Annotated

import typer

from thoth_pipeline.cli.options import (
    ConfigOption,
    FileOption,
    JsonOption,
    ScopeOption,
    read_input,
)
from thoth_pipeline.cli.output import note, print_json, print_table, say, warn
from thoth_pipeline.knowledge_store.entry import byline
from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.knowledge_store.search import search_knowledge
from thoth_pipeline.knowledge_store.wiki import (
    WikiPage,
    list_pages,
    parse_page,
    read_page,
    split_page,
    unreadable_pages,
)
from thoth_pipeline.project.errors import UnknownName
from thoth_pipeline.project.folder import Project

command = typer.Typer()
Key = Annotated[str, typer.Argument(help="The page's key, which is its file's name.")]


@command.command()
def write(
    key: Key,
    file: FileOption,
    summary: Annotated[str | None, typer.Option(help="Default: the file's own.")] = None,
    connection: Annotated[
        str | None,
        typer.Option(help="Whose page it is. Default: the connections whose tables it names."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Change an existing page.")] = False,
    config: ConfigOption = None,
) -> None:
    """Write a page from Markdown, with or without a header. An unknown name is refused."""
    from thoth_pipeline.knowledge_writing.pages import write_page

    project, text = Project.load(config), read_input(file)
    given, revision = parse_page(text, file), None
    with suppress(UnknownName):
        revision = read_page(project, key).revision if replace else None
    header = {"summary": summary, "connections": connection and [connection]}
    written = write_page(
        project,
        key,
        given.content,
        {name: value for name, value in header.items() if value},
        revision=revision,
        header_text=split_page(text, str(file))[0],
    )
    warn(written.warnings)
    say(f"Wrote {written.path.relative_to(project.root)}.")


@command.command()
def read(key: Key, as_json: JsonOption = False, config: ConfigOption = None) -> None:
    """Print a page."""
    page = read_page(Project.load(config), key)
    if as_json:
        print_json(page)
    else:
        say(f"{_summary(page)}\n\n{page.content}")


@command.command()
def search(
    query: Annotated[str, typer.Argument(help="Words to look for.")],
    limit: Annotated[int, typer.Option(min=1, help="How many pages to show.")] = 10,
    connections: ScopeOption = None,
    as_json: JsonOption = False,
    config: ConfigOption = None,
) -> None:
    """Find pages by their words, best first."""
    project = Project.load(config)
    hits = search_knowledge(project, query, _known(project, connections), limit)
    _show(project, hits.pages, as_json)


@command.command("list")
def list_all(
    connections: ScopeOption = None, as_json: JsonOption = False, config: ConfigOption = None
) -> None:
    """List the pages."""
    project = Project.load(config)
    _show(project, list_pages(project, _known(project, connections)), as_json)


def _known(project: Project, names: list[str] | None) -> list[str] | None:
    return [project.connection(name).name for name in names] if names else None


def _show(project: Project, pages: list[WikiPage], as_json: bool) -> None:
    warn(left_out(unreadable_pages(project)))
    if as_json:
        print_json([page.model_dump(exclude={"content"}) for page in pages])
    elif pages:
        rows = ((page.key, ", ".join(page.connections), _summary(page)) for page in pages)
        print_table(("Key", "Connections", "Summary"), rows)
    else:
        note("No pages.")


def _summary(page: WikiPage) -> str:
    return f"{page.summary} {byline(page.origin)}".strip()

"""Everything written about a connection, against its latest scan. It never connects."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.joins.verdicts import load_verdicts, verdicts_path
from thoth_pipeline.knowledge_store.descriptions import read_notes
from thoth_pipeline.knowledge_store.files import descriptions_dir, imports_dir, ktx_schema_dir
from thoth_pipeline.knowledge_store.habit_verdicts import habits_path, load_entries
from thoth_pipeline.knowledge_store.imports import read_imports
from thoth_pipeline.knowledge_store.semantic_layer import (
    read_ktx_schemas,
    read_layer,
    read_own_sources,
)
from thoth_pipeline.knowledge_store.wiki import parse_page, read_wiki
from thoth_pipeline.knowledge_writing.outcome import errors_in, placed
from thoth_pipeline.knowledge_writing.page_check import PageChecker
from thoth_pipeline.knowledge_writing.sources import source_checker
from thoth_pipeline.knowledge_writing.unmapped import read_recorded, unmapped_dir
from thoth_pipeline.project.documents import dump_yaml
from thoth_pipeline.project.errors import Refused, UnknownName
from thoth_pipeline.project.folder import Project
from thoth_pipeline.sql.findings import Finding
from thoth_pipeline.text.spelling import closest

STALE_DESCRIPTION = "stale_description"

Located = Iterator[tuple[Path, Iterable[Finding]]]


@dataclass(frozen=True, order=True)
class Problem:
    file: str
    """From the project's folder."""
    severity: str
    """`error` or `warning`."""
    message: str
    code: str

    @property
    def unresolved(self) -> bool:
        """A name does not resolve, or a file that may hold names cannot be read."""
        return self.severity == "error" or self.code == STALE_DESCRIPTION


def check_knowledge(project: Project, connection_name: str) -> list[Problem]:
    """The files that cannot be read, and those that name what the warehouse does not have."""
    problems = {
        Problem(
            path.relative_to(project.root).as_posix(),
            finding.severity,
            finding.message.removeprefix(str(path)).lstrip(":, "),
            finding.code,
        )
        for check in (_unreadable, _pages, _sources, _descriptions, _verdicts)
        for path, findings in check(project, connection_name)
        for finding in findings
    }
    return sorted(problems)


def _unreadable(project: Project, name: str) -> Located:
    errors = {
        project.wiki_dir: read_wiki(project).errors,
        project.semantic_layer_dir(name): read_own_sources(project, name).errors,
        ktx_schema_dir(project, name): read_ktx_schemas(project, name).errors,
        descriptions_dir(project, name): read_notes(project, name).errors,
        imports_dir(project, name): read_imports(project, name).errors,
        unmapped_dir(project, name): read_recorded(project, name).errors,
    }
    for folder, by_file in errors.items():
        yield from ((folder / file, [_error(message)]) for file, message in by_file.items())
        for path in filter(Path.is_symlink, folder.glob("*")):
            yield path, [_warning("It is a link, so it is not read.")]
    for path in project.wiki_dir.glob("[!.]*/**/*.md"):
        yield path, [_warning("It is not read. Pages go directly in wiki/global/.")]


def _pages(project: Project, name: str) -> Located:
    checker = PageChecker(project)
    for page in read_wiki(project).items.values():
        if unknown := [each for each in page.connections if each not in project.connections]:
            near = closest(unknown[0], project.connections)
            yield page.path, [_error(f"connections: {UnknownName('connection', unknown[0], near)}")]
        elif page.shown(project.connections, [name]):
            try:
                yield page.path, checker.findings(page)
            except Refused as error:
                yield page.path, [_error(error)]


def _sources(project: Project, name: str) -> Located:
    checker = source_checker(project, name, read_layer(project, name).by_name)
    imported: dict[str, str] = {}
    for file, each in read_imports(project, name).items.items():
        for source in each.sources:
            imported[source.name.casefold()] = each.origin
            yield imports_dir(project, name) / file, placed(source.name, checker.findings(source))
    seen: dict[str, str] = {}
    for file, source in read_own_sources(project, name).items.items():
        path, key = project.semantic_layer_dir(name) / file, source.name.casefold()
        if seen.setdefault(key, file) != file:
            yield path, [_error(f"{seen[key]} also defines {source.name!r}. Keep one.")]
        if key in imported and (source.table or source.sql):
            yield path, [_warning(f"It hides the source of this name from {imported[key]}.")]
        yield path, checker.findings(source)


def _descriptions(project: Project, name: str) -> Located:
    """A description of something that is gone changes no figure, so it is only a warning."""
    catalog, checker = open_catalog(project, name), PageChecker(project)

    def unknown(table_name: str, columns: Iterable[str], texts: Iterable[str]) -> Iterator[object]:
        try:
            table = catalog.table(table_name)
        except UnknownName as error:
            yield error
            return
        for column in columns:
            if not (table.find_column(column) or table.find_field(column)):
                near = catalog.closest_columns(table, column)
                yield UnknownName("column", f"{table.display}.{column}", near)
        if content := "\n\n".join(text for text in texts if "`" in text):
            about = {"tables": [table.display], "connections": [name], "summary": ""}
            page = parse_page(f"---\n{dump_yaml(about)}---\n{content}", Path("description.md"))
            yield from errors_in(checker.findings(page))

    def stale(causes: Iterable[object]) -> list[Finding]:
        return [Finding(STALE_DESCRIPTION, "warning", str(cause)) for cause in causes]

    for file, notes in read_notes(project, name).items.items():
        texts = [t for each in (notes.descriptions, *notes.columns.values()) for t in each.values()]
        yield (
            descriptions_dir(project, name) / file,
            stale(unknown(notes.table, notes.columns, texts)),
        )
    for file, imported in read_imports(project, name).items.items():
        for entry in imported.tables:
            display = entry.table.display(catalog.dialect)
            yield imports_dir(project, name) / file, stale(unknown(display, entry.columns, ()))


def _verdicts(project: Project, name: str) -> Located:
    """With a name mistyped, a join that somebody rejected is still used."""
    catalog = open_catalog(project, name)

    def unknown(table: str, columns: Iterable[str] = ()) -> Iterator[Finding]:
        try:
            catalog.table(table)
            for column in columns:
                catalog.column(f"{table}.{catalog.dialect.quote(column)}")
        except UnknownName as error:
            yield _warning(f"This verdict has no effect. {error}")

    for join in load_verdicts(project, name):
        yield verdicts_path(project, name), unknown(join.from_table, join.from_columns)
        yield verdicts_path(project, name), unknown(join.to_table, join.to_columns)
    for habit in load_entries(project, name):
        yield habits_path(project, name), unknown(habit.table)


def _error(message: object) -> Finding:
    return Finding("invalid_file", "error", str(message))


def _warning(message: object) -> Finding:
    return Finding("stale_file", "warning", str(message))

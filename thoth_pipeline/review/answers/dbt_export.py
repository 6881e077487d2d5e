"""An answer's SQL as a dbt model: with `ref()` and `source()`, descriptions and a test."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from sqlglot import exp

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.knowledge_store.hints import load_hints
from thoth_pipeline.model.details import SEVERAL
from thoth_pipeline.model.display_names import TableRef, split_name
from thoth_pipeline.project.documents import dump_yaml
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import read_text, write_atomically
from thoth_pipeline.review.answers.exports import sql_comments
from thoth_pipeline.review.answers.named import name_of
from thoth_pipeline.review.answers.versions import Datamart, Provenance
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import digest
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.checks.grain import Grains
from thoth_pipeline.sql.dialects import Dialect
from thoth_pipeline.sql.lineage import Lineage, trace
from thoth_pipeline.sql.syntax.functions import builtins
from thoth_pipeline.sql.syntax.parsing import parse_statement

JINJA = re.compile(r"\{[{%#]")


def dbt_model(session: Session, datamart: Datamart, name: str | None = None) -> dict[str, str]:
    """The model's `.sql` and `.yml` files, by name. In the SQL, only the tables' names change."""
    provenance, catalog = datamart.provenance, session.catalog()
    name = name or name_of(session.project, session.id) or f"answer_{session.id}"
    name = re.sub(r"\W", "_", name, flags=re.ASCII)
    lineage = trace(parse_statement(provenance.sql, catalog.dialect).tree, catalog)
    places = dict(_table_places(provenance.sql, lineage))
    nodes = load_hints(session.project, session.connection).dbt_nodes
    calls = {table: node.call for table, node in nodes.items()}
    if any(calls.get(table) == f"ref({name!r})" for table in places.values()):
        raise Refused(f"The answer reads the dbt model {name}. Choose another --name.")
    sources = _declare([t for t in dict.fromkeys(places.values()) if t not in calls], name, calls)
    sql = f"{_literal(sql_comments(provenance))}{_templated(provenance.sql, places, calls)}\n"
    descriptions = column_descriptions(provenance, catalog, lineage)
    model = {
        "name": name,
        "description": _literal(provenance.about.replace("\n", "\n\n")),
        "config": {"meta": {"thoth_session": provenance.session, "thoth_hash": provenance.binds}},
        "data_tests": _grain_tests(name, provenance, lineage, catalog.dialect),
        "columns": [{"name": n, "description": _literal(d)} for n, d in descriptions.items()],
    }
    properties = dump_yaml(
        {"version": 2, "models": [model]} | ({"sources": sources} if sources else {})
    )
    return {f"{name}.sql": sql, f"{name}.yml": _stamp(provenance, sql, properties) + properties}


def export_dbt(
    session: Session, datamart: Datamart, folder: Path, name: str | None = None
) -> list[Path]:
    """It replaces only an earlier export of this session that nobody has edited."""
    files = {folder / file: text for file, text in dbt_model(session, datamart, name).items()}
    found = {path: read_text(path) for path in files if path.exists()}
    sql_path, yml_path = files
    stamp, _, properties = found.get(yml_path, "").partition("\n")
    is_own = f"{stamp}\n" == _stamp(datamart.provenance, found.get(sql_path, ""), properties)
    if not is_own and (foreign := [path for path, text in found.items() if text != files[path]]):
        raise Refused(
            f"Nothing was written: it would replace {' and '.join(map(str, foreign))}, which "
            "this session did not export, or which somebody has edited since. Choose another "
            "--name, or delete what is there."
        )
    for path, text in files.items():
        write_atomically(path, text)
    return list(files)


def column_descriptions(
    provenance: Provenance, catalog: Catalog, lineage: Lineage | None = None
) -> dict[str, str]:
    """A stored column keeps its description. A computed one names what it is made from."""
    lineage = lineage or trace(parse_statement(provenance.sql, catalog.dialect).tree, catalog)
    origins = [field.value.origin for field in lineage.fields]
    lines_up, described = len(origins) == len(provenance.columns), {}
    for at, column in enumerate(provenance.columns):
        texts = {}
        for source in column.sources:
            table = catalog.find_table(split_name(source.table))
            stored = table.find_column(source.column) if table else None
            texts[f"{source.table}.{source.column}"] = (stored and stored.description) or ""
        if lines_up and origins[at] and len(texts) == 1:
            [(display, text)] = texts.items()
            described[column.name] = f"{text.rstrip('.')}. From {display}.".removeprefix(". ")
        else:
            made_from = (f"{d} ({t.rstrip('.')})" if t else d for d, t in texts.items())
            described[column.name] = f"Computed from {', '.join(made_from) or 'the rows'}."
    return described


def _table_places(sql: str, lineage: Lineage) -> Iterator[tuple[tuple[int, int], TableRef]]:
    """Where the text names each table, leaving out CTEs that have a table's name."""
    for binding in (binding for scope in lineage.scopes for binding in scope.bindings):
        node, table = binding.node, binding.relation.table
        if isinstance(node, exp.Table) and table and table.kind != SEVERAL:
            spans = [part.meta for part in node.parts if "start" in part.meta]
            start = min((span["start"] for span in spans), default=0)
            end = max((span["end"] + 1 for span in spans), default=0)
            if table.name.casefold() in sql[start:end].casefold():
                yield (start, end), table.ref


def _templated(
    sql: str, places: Mapping[tuple[int, int], TableRef], calls: Mapping[TableRef, str]
) -> str:
    pieces, copied = [], 0
    for start, end in sorted(places):
        pieces += [_literal(sql[copied:start]), f"{{{{ {calls[places[start, end]]} }}}}"]
        copied = end
    return "".join([*pieces, _literal(sql[copied:])])


def _declare(
    tables: Sequence[TableRef], model: str, calls: dict[TableRef, str]
) -> list[dict[str, Any]]:
    """Sources for the tables that dbt does not know, whose calls are added to `calls`.

    They are named after the model, since dbt refuses a source that two files declare.
    """
    sources: dict[tuple[str | None, str | None], dict[str, Any]] = {}
    for table in tables:
        schema = table.db or "main"
        name = re.sub(r"\W", "_", "_".join(filter(None, [model, table.catalog, schema])))
        place = {"database": _literal(table.catalog)} if table.catalog else {}
        quoting = dict.fromkeys(("database", "schema", "identifier"), True)
        new = {"name": name, **place, "schema": _literal(schema), "quoting": quoting, "tables": []}
        source = sources.setdefault((table.catalog, table.db), new)
        source["tables"].append({"name": _literal(table.name)})
        calls[table] = f"source({name!r}, {table.name!r})"
    return list(sources.values())


def _grain_tests(
    model: str, provenance: Provenance, lineage: Lineage, dialect: Dialect
) -> list[dict[str, Any]]:
    """A `unique` test on the columns that must identify a row, such as those of GROUP BY.

    Columns that merely happen to be unique today would fail a build for nothing tomorrow.
    """
    names = [column.name for column in provenance.columns]
    grain, key = Grains(lineage, builtins(dialect)).of(lineage.result), set(range(len(names)))
    if len(lineage.fields) != len(names) or ROW not in grain.determined(key):
        return []
    for at in reversed(range(len(names))):
        if ROW in grain.determined(key - {at}):
            key.remove(at)
    columns = [names[at] for at in sorted(key)]
    if len(columns) > 1:  # dbt's own test takes one expression, and needs no package
        parts: list[exp.Expr] = []
        for column in columns:
            text = exp.cast(exp.column(column, quoted=True), "text")
            parts += [
                exp.Coalesce(this=text, expressions=[exp.convert("(null)")]),
                exp.convert("~|~"),
            ]
        tested = exp.Concat(expressions=parts[:-1], coalesce=False).sql(dialect.sqlglot_name)
    elif columns:
        tested = dialect.quote(columns[0])
    else:  # one row in all, and GROUP BY takes no constant
        tested = f"CASE WHEN {dialect.quote(names[0])} IS NULL THEN 1 ELSE 1 END"
    return [{"unique": {"name": f"{model}_keeps_its_grain", "column_name": _literal(tested)}}]


def _stamp(provenance: Provenance, sql: str, properties: str) -> str:
    """A hash of both files, by which a later export knows that nobody has edited them."""
    return f"# Exported by Thoth: {digest(provenance.session, sql, properties)}\n"


def _literal(text: str) -> str:
    """dbt would run `{{ ... }}` in a string or a description as a template."""
    return JINJA.sub(lambda match: f"{{{{ '{match[0]}' }}}}", text)

"""The keys and joins that a dbt project declares, in its tests and in its constraints."""

import re
from collections.abc import Mapping, Sequence

from thoth_pipeline.importers.collector import Collector
from thoth_pipeline.importers.manifest import Constraint, Node
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.model.name_resolution import name_key
from thoth_pipeline.model.structure import Table

KEY_TESTS = {
    *("unique", "unique_combination_of_columns", "primary_key", "unique_key"),
    *("expect_column_values_to_be_unique", "expect_compound_columns_to_be_unique"),
}
"""The tests that declare a key, in dbt, dbt_utils, dbt_constraints and dbt_expectations."""
JOIN_TESTS = {"relationships", "relationships_where", "foreign_key"}
_OWN_COLUMNS = (
    *("combination_of_columns", "column_list", "column_names"),
    *("fk_column_names", "fk_column_name", "column_name"),
)
_CONDITIONS = ("where", "row_condition", "from_condition", "to_condition", "ignore_row_if")
_QUOTED = re.compile(r"""['"]([^'"]+)['"]""")
_VERSION = re.compile(r"""\bv(?:ersion)?\s*=\s*['"]?([\w.]+)""")


class Declarations:
    def __init__(
        self, found: Collector, nodes: Mapping[str, Node], tables: Mapping[str, Table]
    ) -> None:
        self._found, self._nodes, self._tables = found, nodes, tables
        self._constraints = {key: _constraints(nodes[key]) for key in tables}

    def collect(self) -> None:
        for key, constraints in self._constraints.items():
            for each in constraints:
                if each.type in ("primary_key", "unique"):
                    self._key(self._tables[key], each.columns)
                elif each.type == "foreign_key":
                    self._foreign_key(key, each)
        for node in self._nodes.values():
            self._test(node)

    def _key(self, table: Table, columns: Sequence[str]) -> None:
        if key := self._found.side(table, columns):
            self._found.keys[table.ref].add(key[1])

    def _join(self, child: Table, own: Sequence[str], parent: Table, theirs: Sequence[str]) -> None:
        near, far = self._found.side(child, own), self._found.side(parent, theirs)
        if near and far and len(own) == len(theirs):
            self._found.joins[near, far] = 0

    def _foreign_key(self, key: str, constraint: Constraint) -> None:
        to, columns = constraint.to, constraint.to_columns
        if not to:  # before dbt 1.9: `expression: "sales.customers (id)"`
            match = re.fullmatch(
                r"(?s)(.*?)\s*(?:\(([^(){}']*)\)[\w\s]*)?", (constraint.expression or "").strip()
            )
            to, listed = (match[1], match[2] or "") if match else ("", "")
            columns = tuple(filter(None, map(str.strip, listed.split(","))))
        parent = self._target(to, self._nodes[key])
        if parent:
            primary = (c.columns for c in self._constraints[parent] if c.type == "primary_key")
            columns = columns or next(primary, self._tables[parent].primary_key)
        if parent and len(columns) == len(constraint.columns):
            self._join(self._tables[key], constraint.columns, self._tables[parent], columns)
        else:
            name = f"foreign key {self._nodes[key].name}.{'+'.join(constraint.columns)}"
            self._found.unmapped(name, "It leads to no key of a scanned table.", to)

    def _target(self, text: str, child: Node) -> str | None:
        """The node that `ref('customers')` means, also once `dbt compile` has put a name there."""
        if re.search(r"\b(ref|source)\s*\(", text):
            return self._called(text, (*child.depends_on.nodes, *self._tables))
        text = re.sub(r"\{\{\s*(target|this)\.schema\s*\}\}", lambda _: child.db or "", text)
        parts = list(map(name_key, split_name(text.strip())))
        wanted = [*map(name_key, child.parts[: max(0, len(child.parts) - len(parts))]), *parts]
        fitting = (k for k in self._tables if [*map(name_key, self._nodes[k].parts)] == wanted)
        return next(fitting, None)

    def _called(self, call: str, candidates: Sequence[str]) -> str | None:
        """Which node `ref('x')`, `ref('package', 'x', v=2)` or `source('s', 'x')` means."""
        version = _VERSION.search(call)
        named = _QUOTED.findall(_VERSION.sub("", call))

        def fits(node: Node) -> bool:
            if re.search(r"\bsource\s*\(", call):
                return named == [node.source_name, node.name]
            is_version = node.version == (version[1] if version else node.latest_version)
            return node.source_name is None and named[-1:] == [node.name] and is_version

        return next((k for k in candidates if k in self._tables and fits(self._nodes[k])), None)

    def _test(self, test: Node) -> None:
        if not test.test_metadata or test.test_metadata.name not in KEY_TESTS | JOIN_TESTS:
            return
        kind, arguments = test.test_metadata.name, test.test_metadata.arguments

        def given(*names: str) -> list[str]:
            value: object = next(filter(None, map(arguments.get, names)), [])
            return list(map(str, value if isinstance(value, list) else [value]))

        def table_in(*names: str) -> Table | None:
            return self._tables.get(
                self._called("".join(given(*names)), test.depends_on.nodes) or ""
            )

        own = self._tables.get(test.attached_node) if test.attached_node else table_in("model")
        if own is None:
            return
        is_partial = test.config.where or given(*_CONDITIONS)
        if kind in KEY_TESTS:
            # Unique among some rows only is not a key, and taking it for one would hide a fan-out.
            if not is_partial and test.config.fails_on_any_row:
                self._key(own, given(*_OWN_COLUMNS))
        elif target := table_in("to", "pk_table_name"):
            if is_partial:
                self._found.unmapped(test.name, "The relationship holds only for some rows.")
            else:
                theirs = given("field", "pk_column_names", "pk_column_name")
                self._join(own, given(*_OWN_COLUMNS), target, theirs)


def _constraints(node: Node) -> list[Constraint]:
    """Several columns that are each marked as the primary key make one key together."""
    listed = [
        each.model_copy(update={"columns": (column.name,)})
        for column in node.columns.values()
        for each in column.constraints
    ]
    primary = tuple(each.columns[0] for each in listed if each.type == "primary_key")
    together = [Constraint(type="primary_key", columns=primary)] if primary else []
    return [*together, *(each for each in listed if each.type != "primary_key"), *node.constraints]

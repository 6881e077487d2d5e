"""Which of a result's columns may be shown, by where their values come from.

What cannot be followed to a column that a scan examined is treated as personal.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from sqlglot import exp

from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.display_names import TableRef
from thoth_pipeline.privacy.catalog_protocol import Catalog
from thoth_pipeline.privacy.detection import markup
from thoth_pipeline.privacy.detection.columns import is_document
from thoth_pipeline.privacy.detection.documents import Path, is_within, leads_to, personal_paths
from thoth_pipeline.privacy.detection.value_shapes import strays
from thoth_pipeline.privacy.masking.documents import Place
from thoth_pipeline.privacy.masking.new_columns import LiveSchema, reads_unnamed_columns
from thoth_pipeline.privacy.masking.system_tables import STRUCTURE_FUNCTIONS, describes_structure
from thoth_pipeline.privacy.verdicts import field_paths
from thoth_pipeline.project.connection import Connection
from thoth_pipeline.sql.guard import ReadOnlyQuery
from thoth_pipeline.sql.lineage import Lineage, OutputColumn, Part, trace

VIEWS = ("view", "materialized_view")


@dataclass(frozen=True)
class Rule:
    """How one column is shown."""

    masked_because: str | None = None
    screened: bool = False
    """It holds text, in which the odd e-mail address or phone number is masked."""
    places: tuple[Place, ...] = (Place(),)
    """Where that text comes from, for masking the fields of any documents in it."""


SHOWN = Rule()
UNTRACED = Rule("it could not be traced to scanned columns")
NO_SCAN = Rule("there is no scan to tell which columns are personal; run `tht scan`")


def _strictest(rules: Iterable[Rule]) -> Rule:
    screened: dict[Place, None] = {}
    for rule in rules:
        if rule.masked_because:
            return rule
        screened |= dict.fromkeys(rule.places if rule.screened else ())
    return Rule(screened=True, places=tuple(screened)) if screened else SHOWN


class Masking:
    """For one query."""

    def __init__(
        self,
        connection: Connection,
        catalog: Catalog | None,
        query: ReadOnlyQuery,
        view_query: Callable[[TableRef], exp.Expr | None],
        column_names: Callable[[TableDetails], Sequence[str]],
    ) -> None:
        self._connection, self._catalog = connection, catalog
        self._query, self._view_query = query, view_query
        self._column_names = column_names
        self.pivots = bool(self._found(exp.Pivot))
        self._views: dict[TableRef, Sequence[OutputColumn]] = {}

    def rules(self, headers: Sequence[str]) -> list[Rule]:
        """One for each header."""
        if self._reads_no_values:
            return [SHOWN] * len(headers)
        if self._lineage is None:
            return [NO_SCAN] * len(headers)
        columns = self._lineage.for_headers(headers)
        return [_strictest([self._output_rule(each), self._naming_rule]) for each in columns]

    @cached_property
    def _naming_rule(self) -> Rule:
        """For names that a PIVOT makes out of values. DESCRIBE or UNPIVOT puts them in any cell."""
        if not self.pivots:
            return SHOWN
        if self._lineage is None or self._lineage.findings:
            return UNTRACED
        return self._output_rule(self._lineage.naming) if self._lineage.naming else SHOWN

    def may_be_personal(self, error: str) -> bool:
        """By the whole query, since a filter can fail on a value as well as an output can."""
        if self._reads_no_values:
            return False
        lineage = self._lineage
        if lineage is None or lineage.findings or strays([error]):
            return True
        assert self._catalog
        if any(self._catalog.details(ref).kind in VIEWS for ref in lineage.tables):
            return True  # its own filters can fail on columns that it does not show
        return any(
            self._part_rule(Part(*each[:2], intact=False)).masked_because for each in lineage.read
        )

    @cached_property
    def _reads_no_values(self) -> bool:
        query, connection = self._query, self._connection
        if not connection.settings.probe.mask_personal:
            return True
        if self.pivots or self._found(exp.Summarize):
            return False
        if isinstance(query.tree, exp.Describe) and not query.tree.args.get("style"):
            return True
        sources = [each.this for each in self._found(exp.Table, exp.Lateral)]
        functions = [each.name.lower() for each in sources if isinstance(each, exp.Func)]
        return (
            all(describes_structure(parts, connection.dialect) for parts in query.tables)
            and STRUCTURE_FUNCTIONS.issuperset(functions)
            and not self._calls_own_function()
        )

    def _calls_own_function(self) -> bool:
        """One that thoth.yaml allows has no side effects, but may read any table."""
        allowed = self._connection.settings.probe.allowed_functions
        names = {name.rpartition(".")[2].lower() for name in allowed}
        return any(call.name.lower() in names for call in self._found(exp.Anonymous))

    def _found(self, *kinds: type[exp.Expr]) -> list[exp.Expr]:
        return [node for node in self._query.nodes if isinstance(node, kinds)]

    @cached_property
    def _lineage(self) -> Lineage | None:
        return self._trace(self._query.tree, self._query.nodes) if self._catalog else None

    def _trace(self, tree: exp.Expr, nodes: Sequence[exp.Expr]) -> Lineage:
        assert self._catalog
        if reads_unnamed_columns(nodes):
            return trace(tree, LiveSchema(self._catalog, self._column_names))
        return trace(tree, self._catalog)

    def _output_rule(self, column: OutputColumn) -> Rule:
        if not column.traced:
            return UNTRACED
        return _strictest(map(self._part_rule, sorted(column.revealed, key=str)))

    def _part_rule(self, part: Part) -> Rule:
        assert self._catalog
        table = self._catalog.details(part.table)
        column = table.find_column(part.column)
        if column is None:
            return UNTRACED
        display = table.ref.display(self._catalog.dialect, column.name)
        if column.personal:
            return Rule(f"{display} is personal ({column.personal})")
        hidden = self._marked_fields(table.ref, column.name, personal=True)
        if self._catalog.overrides.get((table.ref, column.name)) is False:
            return SHOWN
        if table.kind in VIEWS and any(leads_to(part.path, each) for each in hidden):
            return Rule(f"{display} has a field that is marked personal")
        if table.kind in VIEWS and (behind := self._rule_behind(table, column, part)):
            return behind
        textual = column.dimension_type == "string"
        # A number that is newer than the profile may be a personal one under a new name.
        is_newer = self._catalog.profiled_at not in (None, self._catalog.scanned_at)
        is_doubted = textual or table.kind in VIEWS or is_newer
        if column.row_count is None and not column.examined_in and is_doubted:
            return Rule(f"no scan has examined the values of {display}")
        if not textual:
            return SHOWN
        cleared = self._marked_fields(table.ref, column.name, personal=False)
        return _text_rule(table, column, part, display, tuple(cleared))

    def _marked_fields(self, table: TableRef, column: str, *, personal: bool) -> list[Path]:
        assert self._catalog
        marks = self._catalog.overrides.items()
        return field_paths(column, (n for (t, n), mark in marks if (t, mark) == (table, personal)))

    def _rule_behind(self, view: TableDetails, column: ColumnDetails, part: Part) -> Rule | None:
        """That of the columns which the view reads, if they can be found."""
        assert self._catalog
        if view.ref not in self._views:
            tree = self._view_query(view.ref)
            self._views[view.ref] = self._trace(tree, list(tree.walk())).columns if tree else ()
        behind = self._views[view.ref]
        if len(behind) != len(view.columns):
            return None
        self._views[view.ref] = ()  # views that were redefined into a circle
        # By position as scanned, and by name in case the view was redefined since.
        alike = [each for each in behind if each.name.casefold() == column.name.casefold()]
        outputs = (_narrowed(each, part) for each in [behind[view.columns.index(column)], *alike])
        rule = _strictest(map(self._output_rule, outputs))
        self._views[view.ref] = behind
        return None if rule is UNTRACED else rule


def _narrowed(output: OutputColumn, part: Part) -> OutputColumn:
    """A view's column, as far as a query over the view reads it."""
    inner = (each.at(part.path) for each in output.revealed)
    parts = (each._replace(intact=each.intact and part.intact) for each in inner)
    return replace(output, revealed=frozenset(parts))


def _text_rule(
    table: TableDetails, column: ColumnDetails, part: Part, display: str, cleared: tuple[Path, ...]
) -> Rule:
    """Fields are masked one by one while they keep their keys, and otherwise all together."""
    personal = (p for p in column.personal_fields or () if not is_within(p, cleared))
    is_markup = column.normalized_type in markup.TYPES
    place = Place(table.name, column.name, part.path, tuple(personal), cleared, is_markup)
    if is_within(part.path, cleared):
        return SHOWN
    name = ".".join((display, *part.path))
    if is_within(part.path, place.personal):
        return Rule(f"{name} is personal")
    if part.intact:
        return Rule(screened=True, places=(place,))
    if part.path and personal_paths(
        table, column.name, [(part.path, "some text")], by_spread=False
    ):
        return Rule(f"{name} is personal")
    is_unexamined = column.personal_fields is None and is_document(column) and not part.path
    if place.holds_personal() or is_unexamined:
        return Rule(f"{name} may hold personal fields; select it whole, or its fields by name")
    return Rule(screened=True)

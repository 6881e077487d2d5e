"""Two customers of one name, taken for one."""

from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import (
    Query,
    argument,
    is_distinct,
)
from thoth_pipeline.checking.repairs import (
    Change,
    grouping,
    replacing,
    selecting,
    setting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.habits import name_words
from thoth_pipeline.sql.checks.dependencies import ROW
from thoth_pipeline.sql.checks.keys import table_keys
from thoth_pipeline.sql.tracing.relations import Origin, Scope, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import NAMES
from thoth_pipeline.text.word_lists import IDENTIFIERS, PEOPLE
from thoth_pipeline.text.words import words

_NAME_PARTS = {"full", "first", "last", "display", "given", "family", "completo", "sociale"}


def repeated_name(query: Query) -> Iterator[Suspicion]:
    """Two customers of one name become one row."""
    is_meant = query.question.says(cues.ABOUT_NAMES)
    for scope in query.scopes:
        parts = [each for key in query.keys(scope) for each in query.read(key, scope)]
        for slot in parts:
            origin = slot.value.origin
            if not (origin and _names_a_row(origin)):
                continue
            if (slot.binding, ROW) in query.grains.joined(scope, parts).determined(parts):
                continue
            below = query.definition(slot)
            inner = query.scope(below.binding) if isinstance(below, Slot) else None
            is_joined = inner and len(inner.bindings) + len(scope.bindings) > 2
            phrases = query.question.after(cues.GROUPED_BY)
            is_each = any(cues.share_a_word(p[-1:], words(origin.table.name)) for p in phrases)
            if (is_joined or is_each) and (repair := _by_key(query, scope, slot, origin)):
                message = (
                    f"{query.name(origin)} repeats: {origin.column.row_count:,} rows have "
                    f"{origin.column.distinct_count:,} values. Namesakes fall into one group."
                )
                yield Suspicion("repeated_name", message, repair, intended=is_meant)


def namesakes_in_a_window(query: Query) -> Iterator[Suspicion]:
    for window in query.find(exp.Window):
        scope, keys = query.scope(window), window.args.get("partition_by") or []
        slots = [each for each in map(query.slot, keys) if each and each.binding.relation.table]
        for slot in slots if scope and len(scope.bindings) > 1 and not query.keys(scope) else ():
            origin = slot.value.origin
            key = table_keys(origin.table)[:1] if origin and _names_a_row(origin) else []
            if origin and key and key[0]:
                added = [exp.var(query.column(slot.binding, name)) for name in key[0]]
                yield Suspicion(
                    "repeated_name",
                    f"{query.name(origin)} repeats, so namesakes share a window.",
                    setting(window, "partition_by", [*(each.copy() for each in keys), *added]),
                    intended=query.question.says(cues.ABOUT_NAMES),
                )


def _names_a_row(origin: Origin) -> bool:
    """Whether it is the name of what a row stands for, and some rows share one."""
    table, column = origin
    own = name_words(column.name)
    # A film's `director` is a name, but not the film's.
    is_role = own & PEOPLE and not cues.share_a_word(own, name_words(table.name))
    is_name = own & NAMES or (column.personal == "name" and not is_role)
    if not is_name or not column.distinct_count or not column.row_count:
        return False
    repeats = column.distinct_count + (column.null_count or 0) < column.row_count
    is_its_own = own <= NAMES | _NAME_PARTS or cues.share_a_word(own, name_words(table.name))
    return repeats and (is_its_own or column.distinct_count > column.row_count / 2)


def _by_key(query: Query, scope: Scope, name: Slot, origin: Origin) -> Change | None:
    """Grouping by the table's key as well, which a CTE in between has to hand on."""
    key = next(iter(table_keys(origin.table)), ())
    trail = [each for each in query.trail(name) if isinstance(each, Slot)]
    if len(key) != 1 or any(
        query.grains.groups(s) is not None for each in trail if (s := each.binding.relation.scope)
    ):
        return None
    column, changes = query.column(trail[-1].binding, key[0]), []
    for slot in reversed(trail[:-1]):
        if inner := slot.binding.relation.scope:
            changes.append(selecting(inner, "{0} AS row_key", column))
            column = query.column(slot.binding, "row_key")
    return together(*changes, grouping(scope, column))


def repeated_label(query: Query) -> Iterator[Suspicion]:
    """The same within one table, which has both `customer_id` and `customer_name`."""
    for scope in query.scopes:
        slots = [each for each in query.keys(scope) if isinstance(each, Slot)]
        origins = [(s, o) for s in slots if s.binding.relation.table and (o := s.value.origin)]
        grouped = {origin.column.name for _, origin in origins}
        for slot, (table, label) in origins:
            thing = name_words(label.name) - NAMES
            for key in table.columns if thing and name_words(label.name) & NAMES else ():
                is_its_id = key is not label and name_words(key.name) - IDENTIFIERS == thing
                is_finer = (key.distinct_count or 0) > (label.distinct_count or 0)
                if (
                    is_its_id
                    and is_finer
                    and key.name not in grouped
                    and (key.uniqueness_ratio or 0) < 1
                ):
                    yield Suspicion(
                        "repeated_name",
                        f"Several values of {key.name} share a {label.name}, and so a group.",
                        grouping(scope, query.column(slot.binding, key.name)),
                        intended=query.question.says(cues.ABOUT_NAMES),
                    )


def counted_names(query: Query) -> Iterator[Suspicion]:
    is_meant = query.question.says(cues.ABOUT_NAMES)
    for call in query.calls("count"):
        slot, origin = query.slot(argument(call)), query.origin(argument(call))
        if (
            slot
            and origin
            and is_distinct(call)
            and _names_a_row(origin)
            and slot.binding.relation.table
        ):
            for key in [each for each in table_keys(origin.table) if len(each) == 1][:1]:
                yield Suspicion(
                    "repeated_name",
                    f"{query.text(call)} counts namesakes as one.",
                    replacing(call, "COUNT(DISTINCT {0})", query.column(slot.binding, key[0])),
                    intended=is_meant or not query.question.counts(origin.table.name),
                )

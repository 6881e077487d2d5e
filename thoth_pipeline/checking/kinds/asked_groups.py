"""The question asks for one grouping, and the SQL has another."""

from collections.abc import Iterator
from itertools import chain, islice

from sqlglot import exp

from thoth_pipeline.checking.query import AVERAGES, Part, Query
from thoth_pipeline.checking.repairs import (
    Change,
    grouping,
    replacing,
    selecting,
    setting,
    together,
)
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import ColumnDetails, parent_joins
from thoth_pipeline.model.habits import is_dated, is_identifier, name_words
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Binding, Origin, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import NAMES
from thoth_pipeline.text.question_cues import share_a_word, telling_words
from thoth_pipeline.text.words import words

_FORMATS = {"%y": "year", "%m": "month", "%d": "day", "%w": "week", "yyyy": "year", "mm": "month"}
_MONTH_BY_MONTH = r"monthly|(?:per|each|by|every|ogni) (?:month|mese)|mensil[ei]"
_SEASONS = r"calendar|season\w*|stagion\w*|of the year|years|anni|regardless"


def other_grouping(query: Query) -> Iterator[Suspicion]:
    if query.aggregates and not query.find(exp.Window, exp.Pivot):
        yield from islice(chain(_other_key(query), _missing_key(query)), 1)


def _other_key(query: Query) -> Iterator[Suspicion]:
    question = query.question
    keys = [key for scope in query.scopes for key in query.keys(scope)]
    origins = [each for key in keys for each in query.origins(key)]
    # "The average per customer" is one figure.
    cue = (
        cues.GROUPED_BY
        if keys
        else "for each|in each"
        if question.says(cues.AVERAGE)
        else cues.FOR_EACH
    )
    if not keys and (not _is_one_row(query) or query.find(exp.Case, exp.Filter, exp.Div)):
        return
    for phrase in (each for each in question.after(cue) if each[0] not in cues.TALLIES):
        asked = f"The question asks for each {' '.join(phrase)}"
        label = _unread_label(query, phrase)
        if not keys:
            repair = _regrouped(query, *label, None) if label else None
            yield _suspicion(f"{asked}, but the SQL gives one row.", repair)
        elif units := _other_units(query, phrase[0], keys):
            yield _suspicion(f"{asked}, but the SQL groups by {' and '.join(units)}.", None)
        elif label and len(origins) == 1 and not _is_asked(query, origins[0], phrase):
            message = f"{asked}, but the SQL groups by {origins[0].column.name}."
            yield _suspicion(message, _regrouped(query, *label, origins[0]))


def _missing_key(query: Query) -> Iterator[Suspicion]:
    """The question asks for each of something that the query could group by, and does not."""
    scope, question = query.final, query.question
    if not scope or not query.keys(scope) or query.find(exp.Case, exp.Filter, exp.Limit):
        return
    fixed = [slot for key in query.keys(scope) for slot in query.read(key, scope)]
    known = query.grains.joined(scope, fixed).determined(fixed)
    grouped = [o for each in query.scopes for key in query.keys(each) for o in query.origins(key)]
    for phrase in (*question.after(cues.EACH_OF), *question.after(cues.AND_EACH_OF)):
        noun = question.head(phrase)
        slots = [
            slot
            for binding in scope.bindings
            for slot in (Slot(binding, at) for at in range(len(binding.relation.fields)))
            if share_a_word([noun], _things(query, slot))
        ]
        is_grouped = any(share_a_word(phrase, _said_of(each)) for each in grouped)
        if slots and known.isdisjoint(slots) and not (is_grouped or _is_a_ratio(query)):
            names = " and ".join(dict.fromkeys(each.column.name for each in grouped))
            column = query.reference(slots[0])
            repair = together(selecting(scope, "{0}", column), grouping(scope, column))
            message = f"The question asks for each {noun}, but the SQL groups by {names}."
            yield _suspicion(message, repair)


def _is_a_ratio(query: Query) -> bool:
    """In "the average per order, by region", only the region is a group."""
    return bool(query.calls(*AVERAGES) or query.find(exp.Div)) and query.question.says("per")


def _things(query: Query, slot: Slot) -> list[str]:
    """What a column tells apart: `doctor` for `doctor_id`, and for the `id` of doctors."""
    if not slot.value.origin:
        return []
    table, column = slot.value.origin
    if table.primary_key == (column.name,):
        return [] if query.is_grain(slot.binding) else telling_words(table.name)[-1:]
    is_label = column.dimension_type == "string" or is_identifier(table, column)
    return telling_words(column.name)[-1:] if is_label and not is_dated(column) else []


def _said_of(origin: Origin) -> list[str]:
    """The words by which a question may call what a column groups."""
    table, column = origin
    joins = parent_joins(table).get(column.name, ())
    is_row = (column.uniqueness_ratio or 0) > 0.5 or name_words(column.name) & NAMES
    names = (column.name, table.name if is_row else "", *(each.parent.name for each in joins))
    return [word for name in names for word in words(name)]


def unasked_grouping(query: Query) -> Iterator[Suspicion]:
    """One lowest price is asked for, and the SQL gives that of every group."""
    scope, question = query.final, query.question
    if not scope or not question.says(cues.THE_EXTREME) or question.says(cues.SEVERAL):
        return
    is_picked = any(map(scope.node.args.get, ("limit", "having", "qualify", "order")))
    only_extremes = all(call_name(each) in ("min", "max") for each in query.aggregates)
    if query.keys(scope) and query.aggregates_of(scope) and only_extremes and not is_picked:
        message = "The question asks for one extreme, but the SQL gives one for every group."
        ungrouped = setting(scope.node, "group", None)
        repair = ungrouped if query.dialect.extreme_picks_row else None
        yield Suspicion("other_grouping", message, repair, unmeasured="warning")


def months_of_several_years(query: Query) -> Iterator[Suspicion]:
    """`GROUP BY month(day)` puts every January into one row."""
    scope, question = query.final, query.question
    if not scope or not question.says(_MONTH_BY_MONTH) or question.says(_SEASONS):
        return
    keys = query.keys(scope)
    for key in (
        each for each in keys if isinstance(each, exp.Expr) and _units([each]) == {"month"}
    ):
        times = [each for each in key.find_all(exp.Column) if query.origin(each)]
        if len(times) != 1 or "trunc" in query.sql(key).lower():
            continue
        time = query.dialect.time
        year = time.starts.get("year", time.start).format(time=query.sql(times[0]), grain="year")
        message = f"{query.text(key)} puts the same month of different years into one group."
        repair = together(selecting(scope, "{0} AS year_start", year), grouping(scope, year))
        yield Suspicion("other_grouping", message, repair, unmeasured=None)


def _suspicion(message: str, repair: Change | None) -> Suspicion:
    return Suspicion("other_grouping", message, repair, unmeasured="warning")


def _is_one_row(query: Query) -> bool:
    return query.final is not None and query.grains.groups(query.final) == []


def _unread_label(query: Query, phrase: list[str]) -> tuple[Binding, ColumnDetails] | None:
    """A text column that the phrase names and that the query does not read."""
    read = {id(origin.column) for _, origin in query.columns}
    for binding, table in query.tables():
        for column in table.columns:
            is_label = column.dimension_type == "string" and id(column) not in read
            own = telling_words(column.name)[-1:]
            if is_label and share_a_word(own, phrase[-2:]) and not is_dated(column):
                return binding, column
    return None


def _is_asked(query: Query, key: Origin, phrase: list[str]) -> bool:
    """Whether the question names what the query groups by."""
    table, column = key
    is_row = (column.uniqueness_ratio or 0) > 0.5 or name_words(column.name) & NAMES
    parents = [each.parent.name for each in parent_joins(table).get(column.name, ())]
    things = [word for name in (*parents, table.name if is_row else "") for word in words(name)]
    is_named = share_a_word(telling_words(column.name)[-1:], query.question.words)
    is_phrase = share_a_word(
        [phrase[-1], *cues.run_together(phrase)], [*things, *words(column.name)]
    )
    return is_phrase or (is_named and not (parents or is_row))


def _regrouped(
    query: Query, binding: Binding, column: ColumnDetails, old: Origin | None
) -> Change | None:
    scope, new = query.scope(binding), query.column(binding, column.name)
    if not scope or scope is not query.final:
        return None
    if not old:
        return together(selecting(scope, "{0}", new), grouping(scope, new))
    same = (node for node, origin in query.columns if origin.column is old.column)
    shown = (each for each in same if not each.find_ancestor(exp.Where, exp.Join))
    return together(*(replacing(each, "{0}", new, keep_name=False) for each in shown))


def _other_units(query: Query, word: str, keys: list[Part]) -> list[str]:
    """`month`, where the question says per quarter."""
    made = [each for each in map(query.definition, keys) if isinstance(each, exp.Expr)]
    if word not in cues.TIME_UNITS or any(k.find(exp.Div, exp.IntDiv, exp.Case) for k in made):
        return []
    units = _units(made)
    said = {cues.TIME_UNITS[each] for each in query.question.words if each in cues.TIME_UNITS}
    is_asked = cues.TIME_UNITS[word] in units or (units - {"year"}) & said
    return [] if is_asked or len(made) < len(keys) else sorted(units)


def _units(made: list[exp.Expr]) -> set[str]:
    """The units of time that the expressions name, in a call or in a format."""
    parts = (
        n for key in made for n in key.walk() if not isinstance(n, exp.Column | exp.Identifier)
    )
    texts = [call_name(each) or each.name.lower() for each in parts]
    units = {cues.TIME_UNITS[each] for each in texts if each in cues.TIME_UNITS}
    return units | {unit for each in texts for code, unit in _FORMATS.items() if code in each}

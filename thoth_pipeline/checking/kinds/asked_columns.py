"""The question names one column or table, and the SQL reads another."""

import re
from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import AVERAGES, ORDERINGS, SUMS, Query, holder
from thoth_pipeline.checking.repairs import unjoining
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import TableDetails
from thoth_pipeline.model.habits import is_dated, is_identifier
from thoth_pipeline.sql.checks.conditions import sides
from thoth_pipeline.sql.syntax.fragments import call_name
from thoth_pipeline.sql.tracing.relations import Origin, Slot
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.question_cues import share_a_word, telling_words
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.word_lists import CONNECTORS
from thoth_pipeline.text.words import words

_AN_ID = re.compile(r"(?:id|no|num|number)$", re.IGNORECASE)


def missing_column(query: Query) -> Iterator[Suspicion]:
    """The question spells out the name of a column that the query never reads."""
    if any(each.is_star for scope in query.scopes for each in scope.node.expressions):
        return
    question = query.question
    known = [*query.words, *(word for each in query.literals for word in words(each.name))]
    read = {id(origin.column) for origin, _ in query.uses}
    unasked = [o for o, nodes in query.uses if _is_unasked(query, o, nodes)]
    tables = {id(table): table for _, table in query.tables()}
    near = [parent for table in tables.values() for _, parent in query.unread_parents(table)]
    for table in (*tables.values(), *near):
        for column in (c for c in table.columns if id(c) not in read):
            if id(table) not in tables and is_identifier(table, column):
                continue
            own = [each for each in words(column.name) if each not in CONNECTORS]
            if not question.names(column.name):
                continue
            if not (new := [each for each in own if not share_a_word([each], known)]):
                continue
            is_table = share_a_word(own[-1:], words(table.name))  # `loyalty_tier` of `tiers`
            is_spelled = len(own) > 1 and not is_table and question.says(_spelled(own))
            rivals = [each for each in unasked if _are_alike(each, Origin(table, column))]
            is_common = _is_everyday(new) and not _is_the_name(query, table, own)
            if is_spelled or (rivals and all(map(question.has, own)) and not is_common):
                name = f"{table.display}.{column.name}"
                message = f"The question names {name}, which the SQL does not read."
                message += f" It reads {rivals[0].column.name}." if rivals else ""
                yield Suspicion("missing_column", message, unmeasured="warning")
                return


def _spelled(own: list[str]) -> str:
    """`song_name` as "song names", or as "names of the songs"."""
    *thing, last = own
    turned = rf"|{last}s? (?:of|for) (?:the |all |each |an? )*{' '.join(thing)}s?"
    return " ".join(own) + "s?" + ("" if last in cues.TALLIES else turned)


def _is_the_name(query: Query, table: TableDetails, own: list[str]) -> bool:
    """Whether the question asks for "the names of" that table's rows."""
    named = [query.question.head(each) for each in query.question.after(r"names? of(?: all| the)*")]
    return own == ["name"] and share_a_word(named, words(table.name))


def _is_everyday(own: list[str]) -> bool:
    return all(among(each, cues.EVERYDAY | cues.TALLIES) or each in cues.TIME_UNITS for each in own)


def _is_unasked(query: Query, origin: Origin, mentions: list[exp.Column]) -> bool:
    """Whether the query takes a column as it is, though the question has no word for it."""
    question, own = query.question, words(origin.column.name)
    if is_identifier(*origin):
        return False
    if question.touches(origin.column.name):
        # In "the total balance where the score is over 100", `sum(score)` is still unasked.
        totals = [w for each in question.after(f"{cues.AVERAGE}|total|sum of") for w in each]
        is_added = any(call_name(holder(each)) in (*SUMS, *AVERAGES) for each in mentions)
        is_alone = is_added and len(query.aggregates) == 1
        return is_alone and bool(totals) and not share_a_word(own, totals)
    # A formula may work out what the question names, and a value explains its own column.
    explaining = (exp.Binary, exp.In)
    uses = map(holder, mentions)
    return any(isinstance(each, ORDERINGS) or not isinstance(each, explaining) for each in uses)


def _are_alike(one: Origin, other: Origin) -> bool:
    """Whether one could be taken for the other."""
    kinds = [(o.column.dimension_type, is_dated(o.column), is_identifier(*o)) for o in (one, other)]
    return kinds[0] == kinds[1]


def other_outputs(query: Query) -> Iterator[Suspicion]:
    """The question asks for names or for ids, and the result has none."""
    scopes, question = query.selects(query.tree), query.question
    outputs = scopes[0].outputs if scopes else []
    made = (query.definition(each.meaning) for each in outputs)
    shown = [origin for each in outputs if (origin := each.field.value.origin)]
    if not shown or not all(isinstance(m, Slot) or query.functions.aggregates(m) for m in made):
        return
    has_text = any(each.column.dimension_type != "number" for each in shown)
    has_id = any(is_identifier(*o) or _AN_ID.search(o.column.name) for o in shown)
    is_filtered = any(not each.is_number for each in query.literals)
    lacks_names = question.says(cues.NAMES_ASKED) and not (has_text or is_filtered)
    if lacks_names or (question.says(cues.IDS_ASKED) and not has_id):
        asked, has = "names" if lacks_names else "ids", ", ".join(o.column.name for o in shown)
        message = f"The question asks for {asked}, but the result has only {has}."
        yield Suspicion("missing_column", message, unmeasured="warning")


def missing_table(query: Query) -> Iterator[Suspicion]:
    """The question counts the rows of a table next to those that the query reads."""
    read = {table.ref for _, table in query.tables()}
    joins = [join for _, table in query.tables() for join in table.joins]
    # Enrolments are a fair way to count students.
    read |= {join.parent for join in joins if join.child in read}
    for ref in dict.fromkeys(each.child for each in joins if each.child not in read):
        own = telling_words(ref.name)
        is_asked = query.question.counts(ref.name) and query.question.names(ref.name)
        if is_asked and query.calls("count") and not share_a_word(own[-1:], query.words):
            message = (
                f"The question counts {ref.display(query.dialect)}, which the SQL does not read."
            )
            yield Suspicion("missing_table", message, unmeasured="warning")


def needless_join(query: Query) -> Iterator[Suspicion]:
    """A table that neither the question nor the rest of the query needs drops or repeats rows."""
    for binding, table in query.tables():
        join, scope = binding.join, query.scope(binding)
        if not (join and scope and join.args.get("on")) or query.question.touches(table.name):
            continue
        inside = {id(each) for each in join.walk()}
        named = (n for n, _ in query.columns if (s := query.slot(n)) and s.binding is binding)
        is_counted = any(each.find(exp.Star) for each in scope.node.iter_expressions())
        # A join to two tables at once ties those two together.
        tied = {each.binding for each in query.read(join.args["on"], scope)} - {binding}
        if (
            not is_counted
            and len(tied) < 2
            and all(id(each) in inside for each in named)
            and not join.find(exp.Literal)
        ):
            message = (
                f"Nothing is read from {binding.label}, but the join to it changes the result."
            )
            yield Suspicion("needless_join", message, unjoining(join), unmeasured=None)


def answers_with_its_filter(query: Query) -> Iterator[Suspicion]:
    """`SELECT name ... WHERE name = 'Kyle'` can only say Kyle."""
    if not (scope := query.final):
        return
    pairs = (pair for test in query.filters(scope) for pair in sides(test))
    pinned = {query.slot(column) for column, value in pairs if query.constant(value) is not None}
    if all((slot := query.slot(each.meaning)) and slot in pinned for each in scope.outputs):
        message = "The result can only repeat the value that the query filters by."
        yield Suspicion("answers_with_its_filter", message, unmeasured="warning")

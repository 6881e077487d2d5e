"""The question sets one condition, and the SQL has another or none."""

import re
from collections.abc import Iterator

from sqlglot import exp

from thoth_pipeline.checking.query import ORDERINGS, Query
from thoth_pipeline.checking.repairs import Change, narrowing, removing, replacing, together
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.model.details import ColumnDetails, TableDetails
from thoth_pipeline.model.habits import is_identifier
from thoth_pipeline.sql.tracing.relations import Binding
from thoth_pipeline.text import question_cues as cues
from thoth_pipeline.text.habit_words import CURRENCY_CODES, CURRENCY_NAMES
from thoth_pipeline.text.question_cues import Question, share_a_word, telling_words
from thoth_pipeline.text.question_figures import MONTHS
from thoth_pipeline.text.words import words

_MOST_VALUES = 60


def missing_value(query: Query) -> Iterator[Suspicion]:
    yield from list(_listed_value(query)) or _missing_name(query)


def _listed_value(query: Query) -> Iterator[Suspicion]:
    """The question names a value of a column, and the SQL filters by another or by none."""
    taken = [*query.words, *(word for each in query.literals for word in words(each.name))]
    for binding, table in query.tables():
        own = [word for each in table.columns for word in words(each.name)]
        for column in table.columns:
            values = column.sample_values if column.dimension_type == "string" else ()
            named = [
                each
                for each in (values if 1 < len(values) <= _MOST_VALUES else ())
                if _is_named(query.question, each) and not share_a_word(words(each), taken + own)
            ]
            if len({each.casefold().strip() for each in named}) == 1:
                yield from _unfiltered(query, binding, table, column, named[0])


def _unfiltered(
    query: Query, binding: Binding, table: TableDetails, column: ColumnDetails, value: str
) -> Iterator[Suspicion]:
    question, literal = query.question, exp.Literal.string(value)
    says = f"The question says {value!r}, a value of {table.display}.{column.name}, but the SQL"

    def follows(cue: str) -> bool:
        return question.says(rf"(?:{cue}) (?:\w+ ){{0,3}}{' '.join(words(value))}")

    if not any(each.column is column for _, each in query.columns):
        test = "{0} <> {1}" if follows(cues.NEGATION) else "{0} = {1}"
        repair = narrowing(query, binding, test, query.column(binding, column.name), literal)
        message = f"{says} does not filter by it."
        yield Suspicion("missing_filter", message, repair, intended=follows(cues.INCLUSIVE))
    for mention in () if follows(cues.NEGATION) else query.mentions(binding, column.name):
        operand = mention.parent.expression if isinstance(mention.parent, exp.EQ) else None
        other = query.constant(operand)
        if operand and other in column.sample_values and not _is_named(question, other or ""):
            repair = replacing(operand, "{0}", literal)
            yield Suspicion("other_value", f"{says} has {other!r}.", repair)


def _is_named(question: Question, value: str) -> bool:
    own = words(value)
    if names := [name for name, code in CURRENCY_NAMES.items() if own == [code]]:
        # "In dollars" asks for a conversion, "paid in dollars" for a filter.
        return question.says(rf"(?:{cues.PAID_IN}) (?:\w+ )?(?:{'|'.join([*names, *own])})s?")
    is_plain = not telling_words(value) or len(value) < 3 or set(own) <= cues.EVERYDAY
    if is_plain or any(map(str.isdecimal, own)) or own[0] not in question.plain:
        return False
    return question.says(" ".join(own) + "s?")


def _missing_name(query: Query) -> Iterator[Suspicion]:
    """The question names a value, of a table that is read or of another, and the SQL lacks it."""
    question, texts = query.question, [each.name for each in query.literals if not each.is_number]
    if not all(question.says(" ".join(words(each))) for each in texts):
        return  # `code = 'IT'` may be what stands for "Italy"
    if any(_is_an_unsaid_id(query, each) for each in query.literals if each.is_number):
        return
    columns = [column for _, table in query.tables() for column in table.columns]
    names = [each.name for each in query.literals] + [each.name for each in columns]
    known = [*query.words, *words(" ".join(names))]
    # The scan keeps no names of people.
    may_be_someone = not texts and any(each.personal == "name" for each in columns)
    for name in (*question.quoted, *question.capitalized):
        own = telling_words(name)
        if not own or share_a_word(own, known) or _NOT_VALUES.intersection(own):
            continue
        is_value = name in question.quoted or (may_be_someone and len(own) == 2)
        if is_value or query.catalog.count_value(name):
            message = f"The question says {name!r}, but the SQL does not filter by it."
            yield Suspicion("missing_filter", message, unmeasured="warning")
            return


def _is_an_unsaid_id(query: Query, literal: exp.Expr) -> bool:
    """`language_id = 9` may be what stands for "English"."""
    test = literal.parent
    origin = query.origin(test.this) if isinstance(test, exp.EQ | exp.In) else None
    return bool(origin and is_identifier(*origin)) and literal.name not in query.question.words


_NOT_VALUES = {*MONTHS, *CURRENCY_CODES, "null", "q", "h"}


def missing_negation(query: Query) -> Iterator[Suspicion]:
    """The question asks for those without, and the SQL takes those with."""
    said = query.question.found(cues.HAS_NOT)
    keeps_all = any(each.side for each in query.find(exp.Join))
    if not said or keeps_all or query.question.says(f"{cues.WITH_NONE}|{cues.OR_NONE}"):
        return
    forms = (exp.Not, exp.NEQ, exp.NullSafeNEQ, exp.Except, exp.Is, exp.Sub, exp.Case)
    bounds = ORDERINGS if len(query.scopes) == 1 else (exp.LT, exp.LTE)
    is_negated = query.find(*forms, *bounds, exp.Boolean, exp.Null) or any(
        each.args.get("negate") or each.args.get("kind") == "ANTI"
        for each in query.find(exp.Like, exp.ILike, exp.In, exp.Between, exp.Join)
    )
    # `status = 'open'` may be what "not closed" means.
    values = [Question(each.name) for each in query.literals]
    is_said = all(query.question.says(v.plain) and not v.says(cues.NEGATION) for v in values)
    if is_said and not is_negated:
        message = f'The question says "{said[0][0]}", but the SQL excludes nothing.'
        yield Suspicion("missing_filter", message, unmeasured="warning")


def and_for_or(query: Query) -> Iterator[Suspicion]:
    """The question joins two values with "or", and the SQL demands both."""
    question = query.question
    if not question.says("or|oppure") or question.says(cues.NEGATION):
        return
    for both in query.find(exp.And, exp.Intersect):
        last = both.this.expression if isinstance(both.this, exp.And) else both.this
        ends = [_said_at(query, each) for each in (last, both.expression)]
        if ends[0] is None or ends[1] is None:
            continue
        between = question.plain[min(ends[0], ends[1]) : max(ends[0], ends[1])]
        if re.search(_OR, between) and not re.search(r"\b(?:and|but|who|that|which|e)\b", between):
            message = 'The question says "or", but the SQL demands both conditions.'
            if isinstance(both, exp.Intersect):
                repair = _as_operation(both, exp.Union)
            else:
                either = replacing(both.expression, "({0} OR {1})", last, both.expression)
                repair = together(either, removing(last))
            yield Suspicion("none_or_both", message, repair)


def or_for_and(query: Query) -> Iterator[Suspicion]:
    """The question has no "or", and the SQL takes either of two conditions on different things."""
    question = query.question
    if question.says(f"{cues.NEGATION}|{cues.INCLUSIVE}|either|any|together|plus|oppure|o"):
        return
    for either in query.find(exp.Or):
        parts = either.this, either.expression
        one, other = ({id(o.column) for o in query.origins(each)} for each in parts)
        is_said = all(_said_at(query, each) is not None for each in parts)
        if is_said and one and other and one.isdisjoint(other):
            message = f"The question demands both conditions of {query.text(either)}."
            yield Suspicion("none_or_both", message, replacing(either, "{0} AND {1}", *parts))
    for union in query.find(exp.Union) if question.says(cues.BOTH) else ():
        arms = query.selects(union)
        shown = [[query.origin(each.meaning) for each in arm.outputs] for arm in arms]
        if union is query.tree and len(arms) == 2 and all(shown[0]) and shown[0] == shown[1]:
            message = "UNION keeps whatever has either, but the question asks for both."
            yield Suspicion("none_or_both", message, _as_operation(union, exp.Intersect))


def _as_operation(node: exp.Expr, kind: type[exp.SetOperation]) -> Change:
    return lambda draft: draft.replace(node, kind(**{**draft[node].args, "distinct": True}))


_OR = r"\b(?:or|oppure) (?!more|less|above|below|equal|before|(?:few|lat|earli|high|low|aft)er)"


def _said_at(query: Query, part: exp.Expr) -> int | None:
    """Where the question has the one value that a condition holds."""
    values = [words(text) for each in part.walk() if (text := query.constant(each))]
    found = query.question.found(" ".join(values[0])) if len(values) == 1 and values[0] else []
    return found[0].start() if len(found) == 1 else None

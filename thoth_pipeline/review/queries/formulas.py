"""`other_formula`: `avg(price)` in the SQL, where the reviewer approved `sum(price)`."""

import re
from collections.abc import Iterator

from thoth_pipeline.checking.query import Query, is_distinct
from thoth_pipeline.checking.repairs import replacing
from thoth_pipeline.checking.suspicion import Suspicion
from thoth_pipeline.review.sessions.kinds import FormulaApproved
from thoth_pipeline.review.sessions.state import State
from thoth_pipeline.sql.syntax.fragments import call_name

# A formula is typed by a person, and may be a sentence with SQL in it.
_AGGREGATE = re.compile(r"\b(sum|avg|min|max|count)\s*\(((?:[^()]|\([^()]*\))*)\)", re.IGNORECASE)


def other_formula(state: State, query: Query) -> Iterator[Suspicion]:
    approved = [
        (choice.subject, match[0], match[1].lower(), match[2])
        for choice in state.history.standing(FormulaApproved)
        for match in _AGGREGATE.finditer(choice.detail or "")
    ]
    for concept, text, name, argument in approved:
        named = {each.casefold() for each in re.findall(r"(\w+)(?![\w.(]|[\"`\]]\.)", argument)}
        columns = {c.name.casefold() for _, table in query.tables() for c in table.columns} & named
        wants_distinct = "distinct" in named
        calls = [
            call
            for call in query.aggregates
            if columns and {each.column.name.casefold() for each in query.origins(call)} == columns
        ]
        if any(call_name(each) == name and is_distinct(each) == wants_distinct for each in calls):
            continue
        if name == "avg" and {"sum", "count"} <= set(map(call_name, query.aggregates)):
            continue
        for call in calls[:1]:
            value = next(call.iter_expressions())
            value = value.expressions[0] if is_distinct(call) else value
            template = f"{name.upper()}({'DISTINCT ' * wants_distinct}{{0}})"
            message = f"{concept} was approved as {text}, but the SQL has {query.text(call)}."
            repair = replacing(call, template, value)
            yield Suspicion("other_formula", message, repair, unmeasured="warning")

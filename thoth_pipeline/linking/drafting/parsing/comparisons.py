"""What a number in a question does: it limits the rows, or bounds a figure."""

from thoth_pipeline.linking.drafting.parsing.cutting import AGGREGATES, GROUPING
from thoth_pipeline.linking.drafting.parsing.phrases import Phrase
from thoth_pipeline.linking.drafting.parsing.pieces import Number
from thoth_pipeline.linking.drafting.parsing.request import Bound, Figure, Request
from thoth_pipeline.text.numbers import COMPARATIVES

MAX_LIMIT = 10_000


def read_number(request: Request, number: Number) -> None:
    named = [each for each in request.left if each.names]
    after = next((p for p in named if p.names[0].first == number.last + 1), None)
    earlier = [p for p in named if p.pieces[-1].last < number.first]
    before = earlier[-1] if earlier else None
    if not number.operator:
        is_whole = number.value.is_integer() and 0 < number.value <= MAX_LIMIT
        touches = before and before.pieces[-1].last == number.first - 1
        if request.ranks and is_whole and not request.limit:
            request.limit = int(number.value)
        elif before and touches and not after:
            _compare(request, number, before)
        elif after and after.head.kind == "column":
            _compare(request, number, after)
        else:
            request.unused.append(number)
    elif after and (after.head.is_figure or after.head.kind == "table"):
        _compare(request, number, after, counts=after.head.kind == "table")
    elif before:
        _compare(request, number, before)
        # A cue beside the number may be what it bounds: "whose rank is over 10", "over 5 in total".
        cues = (c for p in request.left for r, c in p.cues.items() if r in (*AGGREGATES, "sort"))
        beside = (*cues, *filter(None, [request.loose.get("sort")]))
        if any(before.pieces[-1].last < cue.first <= number.last + 1 for cue in beside):
            request.unused.append(number)
    else:
        request.unused.append(number)


def _compare(request: Request, number: Number, phrase: Phrase, counts: bool = False) -> None:
    head = phrase.head
    function = next((role for role in AGGREGATES if role in phrase.cues), None)
    asks_for_things = not any(
        each.cue(*GROUPING, *AGGREGATES, "much") for each in request.left if each is not phrase
    )
    # "Employees who earn over 100" have a salary each, where customers spend in many orders.
    things = [p.head.meanings[0].table for p in request.left if p.names and p.head.kind == "table"]
    own = [
        m for m in head.meaning("column") if m.table in things and m.column and m.column.is_figure
    ]
    if head.kind == "takings" and head.is_verb and own and not any(t and t.is_sale for t in things):
        head.meanings = own
    is_total = head.kind == "measure" or (
        head.kind in ("takings", "units") and (head.is_verb or asks_for_things)
    )
    if head.text in COMPARATIVES:
        request.ranks = [rank for rank in request.ranks if rank[1] is not head]
    is_later = asks_for_things and phrase is not request.left[0]
    if counts or is_total or (function and head.is_figure and is_later):
        request.figures.append(
            Figure("count" if counts else function, head, phrase.context, bound=number)
        )
        request.left.remove(phrase)
        return
    request.bounds.append(Bound(number, head, phrase.context))
    if (head.kind != "table" and not (function and phrase is request.left[0])) or (
        not number.operator and not function
    ):
        request.left.remove(phrase)

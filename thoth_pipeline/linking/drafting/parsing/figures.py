"""The figures that a question asks for."""

from thoth_pipeline.linking.drafting.parsing.cutting import AGGREGATES, GROUPING
from thoth_pipeline.linking.drafting.parsing.phrases import RANKING, Phrase
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name
from thoth_pipeline.linking.drafting.parsing.request import Figure, Request
from thoth_pipeline.linking.drafting.wording import WORDS
from thoth_pipeline.text.stemming import among
from thoth_pipeline.text.word_lists import PEOPLE


def read_figures(request: Request) -> None:
    named = [each for each in request.left if each.names and not each.cue("negation")]
    for phrase in sorted(named, key=lambda each: each.head.is_verb):
        head = phrase.head
        is_first = phrase is named[0] and not any(p.every for p in request.left)
        is_counted = phrase.cue(*GROUPING, "sort") and not is_first
        is_counted = is_counted or (phrase.cue(*RANKING) and not is_first and head.kind == "table")
        beside = [p for p in named if p.joined_to is phrase] + [
            p for p in named if p is phrase.joined_to
        ]
        is_listed = head.kind == "table" and any(
            p.cue(*AGGREGATES) or p.head.is_figure for p in beside
        )
        if head.is_verb and request.figures and not phrase.joined_to:
            continue
        is_amount = phrase.cue("much") or ("much" in request.loose and not request.figures)
        if head.is_verb and not (head.is_figure or is_amount or phrase.cue(*RANKING)):
            continue
        # "Paying customers" are customers, and "get a commission" asks for no commission.
        describes = (
            head.is_verb
            and not phrase.cues
            and any(p.names[0].first == head.last + 1 and p.head.kind == "table" for p in named)
        )
        is_aside = request.figures and not (phrase.cues or phrase.joined_to or phrase.is_listed)
        if describes or is_aside:
            continue
        # "List the majors and the number of students" adds up no majors.
        is_bare = not phrase.cue(*AGGREGATES, "worth", "much", *RANKING)
        leads_to_a_figure = any(p.joined_to is phrase and p.cue(*AGGREGATES) for p in named)
        if head.kind in ("table", "column") and is_bare and leads_to_a_figure:
            request.unused.append(head)
        if (
            phrase.cue(*AGGREGATES, "worth", "distinct")
            or (is_amount and head.kind == "table")
            or head.is_figure
            or is_counted
            or is_listed
            or (head.kind == "table" and head.text in WORDS["counts"])  # "our headcount"
        ):
            add_figure(request, phrase)


def add_figure(request: Request, phrase: Phrase) -> None:
    head, cues = phrase.head, phrase.cues
    functions: list[str | None] = [role for role in AGGREGATES if role in cues]
    if not functions and phrase.joined_to and request.figures:
        last = request.figures[-1].function
        functions = [last] if last != "count" and head.kind == "column" else []
    if not functions:
        functions = [role for role in AGGREGATES if request.loose.pop(role, None)]
    of_counts = "count" in functions and "avg" in functions
    if "count" in functions and (head.is_figure or of_counts):
        functions.remove("count")
        functions = functions or ["count"]
    if "both" in cues:  # "the lowest and highest"
        functions += [
            extreme for role, extreme in (("least", "min"), ("most", "max")) if role in cues
        ]
        request.ranks = [rank for rank in request.ranks if rank[1] not in cues.values()]
    elif "sum" in functions and len(functions) > 1:
        functions.remove("sum")
        if request.groups:  # "the average total per customer" is an average of sums
            request.unused.append(cues.get("sum", head))
    if (
        not functions
        and head.is_figure
        and (phrase.cue("much", "worth") or "much" in request.loose)
    ):
        functions = ["sum"]
    context = phrase.context
    if head.kind == "table" and (
        worth := phrase.cue("worth", "much") or request.loose.pop("much", None)
    ):
        head, context = (
            Name(worth.first, worth.last, "", [Meaning("worth", 1)]),
            [head, *context],
        )
    for function in functions or [None]:
        request.figures.append(Figure(function, head, context, "distinct" in cues, of_counts))
    if phrase.cue(*RANKING, "sort", "by") and "both" not in cues:
        request.ranked_by = request.figures[-1]
    request.left.remove(phrase)


def read_units(request: Request) -> None:
    """ "Sales in units" and "order size in pieces" are no money."""
    units = next((p for p in request.left if p.names and p.head.kind == "units"), None)
    for figure in request.figures[:1] if units else ():
        if units and figure.head and figure.head.kind in ("takings", "worth"):
            figure.head = units.head
            request.left.remove(units)


def read_averages(request: Request) -> None:
    """ "Average spend per customer" is one figure, and "average price per brand" many."""
    per = next((each for each in request.groups if each.cue("per")), None)
    things = [each for each in request.groups if each is not request.subject]
    is_inner = (
        len(things) > 1
        and not things[1].joined_to
        and bool(things[0].names)
        and things[0].head.kind == "table"
    )
    is_inner = is_inner and (per is things[0] or things[0].head_is_first)  # "per order, by year"
    per = things[0] if is_inner else per
    for figure in request.figures if per else ():
        kind = figure.head.kind if figure.head else None
        is_total = kind in ("takings", "units", "table") and not figure.context
        if per and figure.function == "avg" and (figure.of_counts or is_total or is_inner):
            figure.per = per
    if per and any(each.per for each in request.figures):
        request.groups.remove(per)


def read_things_sold(request: Request) -> None:
    """ "How many books did we sell" counts copies, although it may mean titles."""
    sold = next(
        (
            p.head
            for p in request.left
            if p.names and p.head.text in WORDS["sold"] and not p.cue("negation")
        ),
        None,
    )
    for figure in request.figures if sold else ():
        head = figure.head
        if (
            sold
            and head
            and head.kind == "table"
            and figure.function == "count"
            and not (figure.distinct or among(head.text, PEOPLE))
        ):
            figure.sold = sold

"""What a question groups by, which group it asks for, and in what order."""

from thoth_pipeline.linking.drafting.parsing.cutting import AGGREGATES, GROUPING
from thoth_pipeline.linking.drafting.parsing.figures import add_figure
from thoth_pipeline.linking.drafting.parsing.phrases import RANKING, Phrase
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name, Piece
from thoth_pipeline.linking.drafting.parsing.request import Figure, Request
from thoth_pipeline.linking.drafting.wording import WORDS


def read_groups(request: Request) -> None:
    for phrase in list(request.left):
        goes_on = phrase.joined_to in request.groups and not phrase.cues
        if (phrase.cue(*GROUPING) or goes_on) and not _is_figure_after_by(request, phrase):
            request.groups.append(phrase)
            request.left.remove(phrase)
            if _may_mean_all(request, phrase):
                request.unused.append(phrase.head)


def _may_mean_all(request: Request, phrase: Phrase) -> bool:
    """ "Across branches" and "paid by customers" may ask for one figure, or for one each."""
    cue, words = phrase.cue("by"), request.question.words
    if not (cue and phrase.names and phrase.head.kind == "table" and request.is_plural(phrase)):
        return False
    said = [word.text for word in words[max(cue.first - 1, 0) : cue.last + 2]]
    is_passive = cue.first == cue.last and (said[0].endswith("ed") or said[0] in WORDS["verbs"])
    return is_passive or not {"across", "all"}.isdisjoint(said)


def _is_figure_after_by(request: Request, phrase: Phrase) -> bool:
    """ "Customers by revenue", as against "revenue by customer"."""
    if not phrase.names or phrase.cue("each"):
        return False
    if phrase.cue(*AGGREGATES, "worth") or phrase.head.kind in (
        "takings",
        "units",
        "worth",
        "measure",
    ):
        return True
    others = [p for p in request.left if p is not phrase and p.names and not p.head.is_verb]
    has_figure = any(p.cue(*AGGREGATES) or p.head.is_figure for p in others)
    is_many = phrase.head.kind == "table" and (
        request.is_plural(phrase) or phrase.head.text in WORDS["counts"]
    )
    return (
        bool(request.ranks or request.sorts)
        and not has_figure
        and (phrase.head.is_figure or is_many)
    )


def read_subject(request: Request) -> None:
    things = [p for p in request.left if not p.cue("negation") and (p.every or not p.head.is_verb)]
    things.sort(key=lambda each: not each.cue("which", *RANKING))
    first = things[0] if things else None
    is_picked = (
        request.ranks or request.sorts or request.ranked_by or any(f.bound for f in request.figures)
    )
    is_asked = (
        first
        and first.cue("which")
        and not request.share
        and not (request.groups and request.figures)
    )
    is_owner = (
        first
        and request.figures
        and not (first.cue("which", *RANKING) or request.limit)
        and _is_late(request, first)
    )
    rank = first.cue(*RANKING) if first and first.names else None
    if (
        first
        and rank
        and request.groups
        and not (request.figures or request.limit or request.is_plural(first))
    ):
        first.cues["worth"] = rank  # "the biggest invoice in each country"
        add_figure(request, first)
        request.figures[0].function = None
    elif first and first.names and _is_best_of_each(request, first):
        request.unused.append(first.head)  # its figure is given, but not which one it is
    elif first and (is_picked or is_asked) and not is_owner:
        request.subject = first
        request.groups.insert(0, first)
        request.left.remove(first)
    elif first and first.names and not request.figures:
        add_figure(request, first)
    counts_a_kind = request.tests and "count" in request.loose
    if request.figures or not (request.groups or counts_a_kind):
        return
    thing = request.subject.head if request.subject and request.subject.names else None
    said = (
        request.question.written(request.ranks[0][1].first, request.ranks[0][1].last)
        if request.ranks
        else ""
    )
    if request.ranks and " " not in said and (not thing or thing.kind == "table"):
        cue = request.ranks[0][1]  # "our top customers"
        request.figures.append(
            Figure(None, Name(cue.first, cue.last, "", [Meaning("takings", 0.6)]))
        )
    else:
        request.loose.pop("count", None)
        request.figures.append(Figure("count", None))


def _is_best_of_each(request: Request, phrase: Phrase) -> bool:
    """ "The cheapest flight for each origin"."""
    figure = request.ranked_by
    is_adjective = figure and figure.head and figure.head.text in WORDS["high"] | WORDS["low"]
    return bool(
        is_adjective and request.groups and not (request.limit or request.is_plural(phrase))
    )


def _is_late(request: Request, phrase: Phrase) -> bool:
    """ "The highest salary among employees" asks for no employee."""
    heads = [each.head for each in request.figures if each.head]
    is_adjective = any(h.is_verb or h.text in WORDS["high"] | WORDS["low"] for h in heads)
    return not is_adjective and any(head.last < phrase.pieces[0].first for head in heads)


def read_order(request: Request) -> None:
    if request.sorts or request.ranked_by:
        request.direction = "asc" if "ascending" in request.loose else "desc"
    if not (request.ranks and request.figures):
        return
    is_least = any(role == "least" for role, _ in request.ranks)
    figure = request.ranked_by or request.figures[0]
    if request.subject or (request.limit and request.groups):
        request.direction = "asc" if is_least else "desc"
        if not request.limit and request.subject and not request.is_plural(request.subject):
            request.limit = 1
        if len(request.groups) > 1:  # the best of each group
            request.unused.append(request.ranks[0][1])
        request.unused += _other_rankings(request, figure)
    elif figure.function is None and not request.limit:
        if figure is not request.figures[0]:  # "the average age in the dorm with the most beds"
            request.unused.append(request.ranks[0][1])
        figure.function, request.direction = "min" if is_least else "max", None
    else:
        request.unused.append(request.ranks[0][1])
        request.limit = None


def _other_rankings(request: Request, figure: Figure) -> list[Piece]:
    """ "The most orders and the highest revenue", or "the revenue of the most common type"."""
    cues = [cue for _, cue in request.ranks]
    if len(request.figures) > 1 and len(cues) > 1:
        return cues
    last_words = ((cue, request.question.words[cue.last].text) for cue in cues)
    by_count = [cue for cue, word in last_words if word in WORDS["frequent"]]
    return by_count if figure.function not in (None, "count") else []

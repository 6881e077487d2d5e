"""Which date a period or a trend is about."""

from collections.abc import Iterator
from itertools import islice

from thoth_pipeline.linking.drafting.building.reading import Choice, Reading
from thoth_pipeline.linking.drafting.parsing.pieces import Meaning, Name, Piece
from thoth_pipeline.linking.drafting.tables import Column
from thoth_pipeline.linking.drafting.wording import GRAINS, WORDS
from thoth_pipeline.text.stemming import stems

NAMED, OWN, USUAL, OTHER, BOOKKEEPING = 1.6, 1.0, 0.92, 0.5, 0.2
OF_SOMETHING_ELSE = 0.45
"""An employee's hire date says nothing about when their customers did anything."""
EVENT = 0.7
"""How well "voided" names `date_voided`."""
TIE, ALIKE = 0.97, 0.85
MAX_TABLES = 20
HINT = 6
"""Words that share this many first letters are taken for kin."""


def choose_date(
    reading: Reading, asked: Piece, names: list[Name], said: list[str], *, years_do: bool
) -> Column | None:
    """`names` may say which: "shipped in June". With `years_do`, a column of years is enough.

    `said` are all the question's terms.
    """
    choices = sorted(_dates(reading, names, years_do), key=lambda each: -each.weight)
    if not choices or choices[0].weight < BOOKKEEPING / 2:
        reading.lose(asked)
        return None
    best = choices[0]
    is_unsure = best.weight < 0.55 or any(each.weight >= TIE * best.weight for each in choices[1:])
    # "Valid in 2013" names `valid_from` as well as `valid_to`.
    named = [each for each in choices[1:] if best.owner and each.owner is best.owner]
    is_unsure |= any(
        each.path == best.path and each.weight >= ALIKE * best.weight for each in named
    )
    hinted = [each for each in choices if not each.path and _is_hinted(each, said)]
    is_unsure |= bool(hinted) and not (best.owner or best in hinted)
    column = best.meaning.column
    if is_unsure or (column and not best.owner and _is_of_another_event(column)):
        reading.doubt(asked)
    reading.take(asked, best)
    return column


def _dates(reading: Reading, names: list[Name], years_do: bool) -> Iterator[Choice]:
    named = {m.column: (name, m.score) for name in names for m in name.meaning("column")}
    single = ((node, route) for node, route in reading.routes.items() if route.is_single)
    for node, route in islice(single, MAX_TABLES):
        table = reading.tables.at(node)
        is_event = not route.path or table.is_sale or table.is_called("calendars")
        for column in table.columns:
            if column.is_date or (years_do and column.is_year):
                events = ((n, EVENT) for n in names if n.is_verb and n.text in column.words)
                name, score = named.get(column) or next(events, (None, 0))
                weight = _usual(column) * (1 if is_event else OF_SOMETHING_ELSE)
                weight = max(weight, NAMED * score) * route.ease
                yield Choice(Meaning("column", 1, table, column), weight, route.path, True, name)


def _is_hinted(choice: Choice, said: list[str]) -> bool:
    """ "Registrati" mostly says nothing, but may mean `registration_date`."""
    column = choice.meaning.column
    own = set(column.words).difference(column.table.words) if column else ()
    starts = tuple(word[:HINT] for word in own if len(word) >= HINT)
    return any(term.startswith(starts) for term in said)


def _is_of_another_event(column: Column) -> bool:
    """ "Salaries by year" need not mean by the year of `hire_date`."""
    plain = WORDS["first_dates"] | WORDS["calendars"] | WORDS["unsaid"] | GRAINS.keys()
    spelled = "".join(column.words)
    is_its_tables = any(stems(word)[0] in spelled for word in column.table.words)
    return not (plain.issuperset(column.words) or is_its_tables or column.table.is_sale)


def _usual(column: Column) -> float:
    if column.has_word("bookkeeping") or not column.details.distinct_count:
        return BOOKKEEPING
    spelled = "".join(column.words)
    if any(len(stem := stems(word)[0]) > 3 and stem in spelled for word in column.table.words):
        return OWN if not column.has_word("other_dates") or len(column.words) < 3 else USUAL
    if column.has_word("other_dates"):
        return OTHER
    is_first = set(column.words) - {"at", "on", "time"} <= WORDS["first_dates"]
    return (0.96 if is_first else USUAL) * (0.9 if column.is_year else 1)

"""What a manager leaves unsaid: "revenue in June" names no table, no amount and no date."""

import numpy as np

from thoth_pipeline.linking.reading.language import is_listed
from thoth_pipeline.linking.scoring.ranking import (
    LIKELY_COLUMN,
    LIKELY_TABLE,
    POSSIBLE,
    Pointer,
    Ranking,
)

MEANT = 0.8
SALE_TABLES = 3
NAMED = 0.7
UNKNOWN_SHARE, GUESSES = 0.33, 8


def sales(ranking: Ranking, defined: set[int]) -> list[Pointer]:
    """Where sales are recorded, if the question may be about them. Some terms are `defined`."""
    matches = ranking.matches
    index, question = matches.index, matches.question
    own_column = (matches.column_names.whole * index.is_figure[matches.columns]).max(1, initial=0)
    free = [t for t in range(len(question.terms)) if t not in defined and not own_column[t]]
    terms = tuple(t for t in free if is_listed(question.terms[t], "takings"))
    unknown = (ranking.explained < NAMED) & (question.importance == 1)
    if not (terms or any(unknown[t] or is_listed(question.terms[t], "best") for t in free)):
        return []

    # By product, revenue comes from an order's lines. By customer, its total will do.
    nearness = np.zeros(len(index.tables), np.float32)
    nearness[matches.tables] = ranking.tables
    for _ in range(5):
        np.maximum.at(nearness, index.join_tables, 0.85 * nearness[index.join_tables[:, ::-1]])
    scores = (
        index.table_columns.max(index.takings)
        * (nearness + 0.1)
        * index.preference
        * ~index.superseded
    )
    pointers = []
    for rank, table in enumerate(np.argsort(-scores, kind="stable")[:SALE_TABLES].tolist()):
        columns = index.table_columns[table]
        takings = index.takings[columns]
        if scores[table] > scores.max() / 3:
            pointers.append(Pointer(POSSIBLE, (table,), tuple(columns[takings > 0].tolist())))
        if terms and not rank and takings.max(initial=0) > 0.5:
            best = tuple(columns[takings == takings.max()].tolist())
            counts = question.marks["counted"].any()
            pointers.append(Pointer(MEANT, (table,), () if counts else best, terms, best))
    return pointers


def choose_date(ranking: Ranking) -> list[int]:
    """The date that the question's period is about, unless the question names a column for it."""
    matches = ranking.matches
    index, question, columns = matches.index, matches.question, matches.columns
    is_date, names = index.trait("time", columns), matches.column_names
    holds_period = matches.column_strength[question.periods].max(0, initial=0) * (1 - is_date)
    if not question.periods or (ranking.columns[holds_period >= NAMED] >= LIKELY_COLUMN).any():
        return []

    # An order's lines have no date of their own.
    likely = ranking.tables * (ranking.tables >= min(LIKELY_TABLE, ranking.tables.max()))
    sells = matches.members.max(index.takings[columns])
    tables = likely * (1 + 2 * sells)
    np.maximum.at(tables, matches.join_ends[:, 1], 0.5 * tables[matches.join_ends[:, 0]])
    np.maximum.at(tables, matches.join_ends[:, 0], 0.1 * likely[matches.join_ends[:, 1]])
    # The "ship" of `ship_date`, but not its "date", nor the "order" of `orders.order_date`.
    said = names.by_term * (1 - matches.table_names.by_term[:, matches.owners])
    said[question.periods] = said[[is_listed(term, "dates") for term in question.terms]] = 0
    named = matches.strongest(said) >= NAMED
    usual = 1 - np.maximum(
        0.97 * index.has_word("bookkeeping"), 0.6 * index.has_word("other_dates")
    )
    scores = is_date * tables[matches.owners] * np.where(named, 4, usual[columns])
    if scores.max(initial=0) < 0.05:
        return []
    best = int(scores.argmax())
    rivals = (is_date > 0) & ~named
    ranking.columns[rivals] = np.minimum(ranking.columns[rivals], POSSIBLE)
    ranking.suggest(scores >= 0.3 * scores[best])
    ranking.suggest(np.arange(len(columns)) == best, MEANT)
    return [int(columns[best])]


def name_rows(ranking: Ranking) -> None:
    """ "Orders per customer" counts a key and shows a name, and mentions neither."""
    matches = ranking.matches
    index, question, columns = matches.index, matches.question, matches.columns
    key, foreign, label, first_label = (
        index.trait(name, columns) > 0 for name in ("key", "foreign", "label", "first_label")
    )
    likely = ranking.tables >= min(LIKELY_TABLE, ranking.tables.max())
    named = matches.table_names.strength * question.importance[:, None]
    named *= likely | (named >= named.max(1, keepdims=True))
    label = first_label | (label & (index.has_word("name_parts")[columns] > 0))
    ranking.suggest((named.max(0) >= 0.4)[matches.owners] & (key | label))

    grouped = np.maximum(question.marks["grouped"], question.marks["ranked"])[:, None]
    best = named >= named.max(1, keepdims=True)
    shown = (ranking.columns >= LIKELY_COLUMN) & ~(key | foreign)
    bare = (
        likely
        & ((named * best * grouped).max(0) >= NAMED)
        & (matches.members.max(shown.astype(np.float32)) == 0)
    )
    chosen = bare[matches.owners] & label
    ranking.suggest(chosen, MEANT)
    ranking.shown[chosen] = MEANT


def cover_terms(ranking: Ranking) -> None:
    """A term that nothing likely accounts for gets its best column, however far away that is."""
    matches = ranking.matches
    # A table is reached by way of its key.
    by_table = matches.table_names.strength[:, matches.owners]
    by_table *= np.maximum(*(matches.index.trait(k, matches.columns) for k in ("key", "key_part")))
    strength = np.maximum(matches.column_strength, by_table) * matches.question.importance[:, None]
    covered = np.maximum(
        (strength * (ranking.columns >= LIKELY_COLUMN)).max(1, initial=0),
        (matches.table_names.strength * (ranking.tables >= LIKELY_TABLE)).max(1),
    )
    for row in strength[strength.max(1, initial=0) >= np.maximum(covered + 0.2, 0.45)]:
        ranking.suggest(np.arange(len(row)) == (row**8 * ranking.columns**0.25).argmax())


def guess_figures(ranking: Ranking) -> None:
    """The "plays" of "top artists by plays" may be any figure nearby, or the rows of any child."""
    matches = ranking.matches
    index, question, columns = matches.index, matches.question, matches.columns
    unknown = (ranking.explained < NAMED) & (question.importance == 1)
    unknown[question.periods] = False
    if unknown.sum() < UNKNOWN_SHARE * (question.importance == 1).sum() or not unknown.any():
        return
    near = ranking.tables.copy()
    np.maximum.at(near, matches.join_ends[:, 0], 0.5 * ranking.tables[matches.join_ends[:, 1]])
    countable = np.maximum(index.is_figure[columns], 0.9 * index.trait("key", columns))
    chances = near[matches.owners] * countable * (1 + ranking.columns**0.25)
    ranking.suggest(
        np.isin(np.arange(len(columns)), np.argsort(-chances)[:GUESSES]) & (chances > 0.1)
    )

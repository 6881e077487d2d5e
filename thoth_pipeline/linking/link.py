"""Linking a question to a connection's catalog."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from thoth_pipeline.knowledge_store.files import left_out
from thoth_pipeline.knowledge_store.semantic_layer import unreadable_sources
from thoth_pipeline.knowledge_store.wiki import unreadable_pages
from thoth_pipeline.linking.arrays import Floats
from thoth_pipeline.linking.drafting.draft import write_draft
from thoth_pipeline.linking.indexes.embeddings import Searchable, open_searchable
from thoth_pipeline.linking.proposing.evidence import find_evidence
from thoth_pipeline.linking.proposing.grounding import Held, ground
from thoth_pipeline.linking.proposing.probing import Span, search, stray_literals
from thoth_pipeline.linking.proposing.proposal import Proposer, Read
from thoth_pipeline.linking.reading.question import MAX_WORDS, Question, check_question
from thoth_pipeline.linking.result import Linking, Proposal
from thoth_pipeline.linking.scoring.conventions import (
    choose_date,
    cover_terms,
    guess_figures,
    name_rows,
    sales,
)
from thoth_pipeline.linking.scoring.ranking import LIKELY_TABLE, Pointer, Ranking, best_first
from thoth_pipeline.linking.scoring.retrieval import match_values
from thoth_pipeline.project.folder import Project

RANKED_TABLES, RANKED_COLUMNS = 20, 50
KNOWN_TERM = 0.65
FITTING_TERM, FITTING_SHARE = 0.42, 0.2
REPEATED = 0.05
_DIGITS = re.compile(r"\d+")
NOTHING_FITS = "Nothing in the catalog fits this question."


def link(project: Project, connection_name: str | None, question: str) -> Linking:
    """Rank a connection's tables and columns for a question, and propose the few that it needs."""
    parsed = Question(check_question(question))
    searchable = open_searchable(project, connection_name)
    index = searchable.index
    if parsed.terms and index.columns:
        linking = _link(project, searchable, parsed)
    else:
        columns = map(index.column_display, range(min(len(index.columns), RANKED_COLUMNS)))
        linking = _nothing_fits(tuple(index.tables[:RANKED_TABLES]), tuple(columns))
    cut = f"Only the question's first {MAX_WORDS} words were read." if parsed.is_cut else None
    notes = *linking.notes, cut, *_left_out(project, searchable), searchable.embedding.warning
    return linking.model_copy(update={"notes": tuple(filter(None, notes))})


def _left_out(project: Project, searchable: Searchable) -> list[str]:
    """A definition in one of these files might have changed the proposal."""
    catalog = searchable.catalog
    sources = unreadable_sources(project, catalog.connection)
    return left_out([*dict.fromkeys([*catalog.unreadable, *sources]), *unreadable_pages(project)])


def _link(project: Project, searchable: Searchable, question: Question) -> Linking:
    catalog, index = searchable.catalog, searchable.index
    likeness = searchable.vocabulary.likeness(question)
    meanings = searchable.vocabulary.meanings(question)
    evidence = find_evidence(project, searchable, question, _unknown_terms(question, likeness))

    pointers = [pointer for _, pointer in evidence]
    values = match_values(index, question)
    ranking = Ranking(index, question, likeness, meanings, values, pointers)
    literals = stray_literals(ranking)
    found = search(project, catalog, ranking, literals)
    implied = sales(ranking, {term for each in pointers if each.columns for term in each.terms})
    if found.held or implied:
        values = found.added_to(values, question)
        ranking = Ranking(index, question, likeness, meanings, values, pointers + implied)
    name_rows(ranking)
    cover_terms(ranking)
    guess_figures(ranking)
    dates = choose_date(ranking)

    columns = _ranked_columns(ranking)
    held = ground(catalog, ranking, found.held)
    draft, read = write_draft(project, catalog.connection, ranking, held, evidence) or (
        None,
        Read(),
    )
    is_pointed_to = any(pointer.tables for _, pointer in evidence)
    if not (read.is_sure or is_pointed_to or _fits(ranking, implied)):
        return _nothing_fits(_ranked_tables(ranking), columns)
    proposer = Proposer(catalog, ranking, evidence, held, dates, read)
    tables = _ranked_tables(ranking, proposer.likely_tables)
    notes = (*proposer.notes(), *found.notes, *_not_found(question, literals, held))
    return Linking(
        tables=tables, columns=columns, proposal=proposer.propose(), draft=draft, notes=notes
    )


def _nothing_fits(tables: tuple[str, ...], columns: tuple[str, ...]) -> Linking:
    return Linking(tables=tables, columns=columns, proposal=Proposal(), notes=(NOTHING_FITS,))


def _unknown_terms(question: Question, likeness: Floats) -> Floats:
    unknown = (likeness.max(1, initial=0) < KNOWN_TERM) & (question.importance == 1)
    return np.asarray(unknown, np.float32)


def _fits(ranking: Ranking, implied: list[Pointer]) -> bool:
    """Whether some term clearly matches, and the matches are more than a scrap of the question."""
    question, strengths = ranking.matches.question, ranking.explained
    weights = question.weights * (1 - question.marks["literal"] * (1 - strengths))
    share = weights @ strengths / max(weights.sum(), 1e-6)
    # "What did we make in March?" names nothing, but there is little else that it can mean.
    about_sales = bool(implied and question.periods)
    return about_sales or bool(strengths.max() >= FITTING_TERM and share >= FITTING_SHARE)


def _ranked_tables(ranking: Ranking, likely: Sequence[int] = ()) -> tuple[str, ...]:
    """A table may be `likely` whatever its chance, because it holds a literal or is on a path."""
    names = ranking.matches.index.tables
    chances = best_first(ranking.matches.tables.tolist(), ranking.table_ranks.tolist())
    chances |= {table: max(chances.get(table, 0), LIKELY_TABLE) for table in likely}
    # After `survey_v3`, the list has more use for another table than for an unlikely `survey_v2`.
    seen = set()
    for table in best_first(chances, chances.values()):
        name = _DIGITS.sub("", names[table])
        chances[table] *= REPEATED if name in seen else 1
        seen.add(name)
    more = ranking.retrieval.order[:RANKED_TABLES].tolist()
    tables = dict.fromkeys([*best_first(chances, chances.values()), *more])
    return tuple(names[table] for table in islice(tables, RANKED_TABLES))


def _ranked_columns(ranking: Ranking) -> tuple[str, ...]:
    index = ranking.matches.index
    best = np.argsort(-ranking.column_ranks, kind="stable")[:RANKED_COLUMNS]
    columns = ranking.matches.columns[best].tolist()
    if len(columns) < RANKED_COLUMNS:
        more = index.table_columns.take(ranking.retrieval.order[: 10 * RANKED_COLUMNS]).items
        columns = list(islice(dict.fromkeys(columns + more.tolist()), RANKED_COLUMNS))
    return tuple(map(index.column_display, columns))


def _not_found(question: Question, literals: list[Span], held: list[Held]) -> Iterator[str]:
    found = {at for each in held for at in range(each.first, each.last + 1)}
    for first, last in literals:
        hits = [at in found for at in range(first, last + 1)]
        # A quotation is meant whole: "York" is not "New York". Capitals may run on into a name.
        is_found = all(hits) if question.words[first].quoted else any(hits)
        if not is_found and question.words[first].literal:
            yield f"No column is known to hold {question.written(first, last)!r}."

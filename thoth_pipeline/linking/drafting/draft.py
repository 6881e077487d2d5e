"""The best reading of a question that compiles, and the words that it does not account for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache, partial

from thoth_pipeline.linking.drafting.building.query import QueryWriter
from thoth_pipeline.linking.drafting.building.reading import Reading
from thoth_pipeline.linking.drafting.building.roots import find_roots
from thoth_pipeline.linking.drafting.building.routes import find_routes
from thoth_pipeline.linking.drafting.parsing.cutting import cut
from thoth_pipeline.linking.drafting.parsing.phrases import Phrases
from thoth_pipeline.linking.drafting.parsing.pieces import Piece
from thoth_pipeline.linking.drafting.parsing.reading import read_request
from thoth_pipeline.linking.drafting.parsing.request import Request
from thoth_pipeline.linking.drafting.tables import Table, Tables
from thoth_pipeline.linking.proposing.evidence import Found
from thoth_pipeline.linking.proposing.grounding import Held
from thoth_pipeline.linking.proposing.proposal import Read
from thoth_pipeline.linking.reading.question import Question
from thoth_pipeline.linking.result import Draft
from thoth_pipeline.linking.scoring.ranking import Ranking
from thoth_pipeline.measures.compiler import compile_with, open_links
from thoth_pipeline.measures.families import is_cut_by_time, standing_for_all
from thoth_pipeline.measures.query import Dimension, Query
from thoth_pipeline.measures.result import CompetingPaths, Compiled
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project

MAX_WORDS = 60
"""A longer question says more than one such query can."""
MAX_TRIES, MAX_PATH_CHOICES = 3, 5
LIKELY = 0.04
"""What linking's own opinion of a table adds to a reading's score."""
TIE = 0.03
UNITS = ("currency", "unit")
DEFINING = 0.5
"""From this strength, a wiki page defines a term rather than giving background."""


def write_draft(
    project: Project, connection: str, ranking: Ranking, held: list[Held], evidence: list[Found]
) -> tuple[Draft, Read] | None:
    question, index = ranking.matches.question, ranking.matches.index
    if len(question.words) > MAX_WORDS:
        return None
    pages = [pointer for found, pointer in evidence if found.kind == "wiki"]
    defining = [each for each in pages if each.strength >= DEFINING]
    tables = Tables(
        index,
        open_links(project, connection),
        advised={column for each in defining for column in each.columns},
        avoided={column for each in pages for column in each.avoided},
    )
    pieces = cut(ranking, tables, held, evidence, datetime.now().astimezone().date())
    request = read_request(question, Phrases(question, pieces))
    if not request.figures or _names_a_person(held, request):
        return None
    readings = _readings(request, ranking, tables)
    for at, (reading, query) in enumerate(readings[:MAX_TRIES]):
        try:
            query, compiled = _compile(reading, query)
            if apart := _keep_units_apart(query, compiled):
                query, compiled = _compile(reading, apart)
        except ThothError:
            continue
        head = request.figures[0].head or next((g.pieces[0] for g in request.groups), None)
        mixing = _mixing(query, compiled)
        is_guess = at or any(_is_rival(reading, query, *other) for other in readings[1:])
        if head and (is_guess or mixing):
            reading.doubt(head)
        # The salary "of those who teach" compiles to that of all, since no figure is in `teaches`.
        read = {tables.links.relations.catalog.table(name).ref for name in compiled.tables}
        reading.unused += [name for name, node in reading.implied.items() if node not in read]
        # A page's definition is prose: only a person can say whether the query follows it.
        for term in (term for each in defining for term in each.terms):
            reading.doubt(Piece(question.positions[term], question.positions[term]))
        unused = _as_written(question, [*request.unused, *reading.unused])
        sentence = " ".join([compiled.sentence, *mixing, *_parts_read(compiled, tables)])
        draft = Draft(query=query, sql=compiled.sql, unused=unused, sentence=sentence)
        shown = [column for output in compiled.outputs for column in output.columns]
        return draft, Read(tables.numbers(compiled.columns), tables.numbers(shown), not unused)
    return None


def _names_a_person(held: list[Held], request: Request) -> bool:
    """A draft would repeat the personal value, in its SQL or among its unused words."""
    known = {at for each in request.tests for at in range(each.name.first, each.name.last + 1)}
    return any(not each.spellings and each.first not in known for each in held)


def _readings(request: Request, ranking: Ranking, tables: Tables) -> list[tuple[Reading, Query]]:
    """The best first."""
    routes = cache(partial(find_routes, tables.links))
    found = []
    for root, probability in find_roots(request, ranking, tables).items():
        _widen_to_family(root, ranking.matches.question)
        reading = Reading(root, routes)
        if query := QueryWriter(request, reading).write():
            reading.score += LIKELY * probability
            reading.weigh(1 if root.number is None else tables.index.preference[root.number] ** 0.5)
            found.append((reading, query))
    return sorted(found, key=lambda pair: -pair[0].score)


def _widen_to_family(root: Table, question: Question) -> None:
    """Linking names a family by one member, but "all visits" are those of every day."""
    catalog = root.tables.links.relations.catalog
    table = None if isinstance(root.node, str) else catalog.details(root.node)
    if not (table and table.family) or table.name.casefold() in question.text.casefold():
        return
    whole = catalog.details(table.family.ref)
    if whole.family and is_cut_by_time(table.family, catalog):
        name = root.tables.links.relations.at(whole.ref).name
        root.sql = ".".join(map(root.tables.quoted, split_name(name)))
        root.relation = replace(root.relation, read_table=partial(standing_for_all, table))


def _keep_units_apart(query: Query, compiled: Compiled) -> Query | None:
    """Euros and yen each get a row. None if the query needs no such change."""
    fields = (a.field for a in compiled.assumptions if a.habit and a.habit.kind in UNITS)
    wanted = dict.fromkeys((*query.dimensions, *(Dimension(field=each) for each in fields)))
    if len(wanted) == len(query.dimensions):
        return None
    return query.model_copy(update={"dimensions": tuple(wanted)})


def _mixing(query: Query, compiled: Compiled) -> list[str]:
    """Why its figures may mislead. Only a run can tell whether they do, and a draft is not run."""
    habits = (each.habit for each in compiled.assumptions if each.habit)
    is_ranked = bool(query.order_by)  # 900 yen would come before 7 euros
    return list(dict.fromkeys(h.sentence for h in habits if is_ranked or h.kind not in UNITS))


def _parts_read(compiled: Compiled, tables: Tables) -> Iterator[str]:
    for table in map(tables.links.relations.catalog.table, compiled.tables):
        if table.family and table.family.ref != table.ref:
            yield f"It reads only {table.name}, one of {table.family.in_words()}."


def _is_rival(best: Reading, query: Query, other: Reading, its_query: Query) -> bool:
    """An order's total and the sum of its lines are one reading."""
    routes = best.routes.get(other.root.node), other.routes.get(best.root.node)
    is_one_sale = (
        best.root.is_sale
        and other.root.is_sale
        and any(route and len(route.path) == 1 for route in routes)
    )
    return best.score - other.score < TIE and query != its_query and not is_one_sale


def _compile(reading: Reading, query: Query) -> tuple[Query, Compiled]:
    """Where paths compete, it takes the one that the reading went by."""
    links = reading.tables.links
    taken = {links.name(link) for link in reading.links}
    for _ in range(MAX_PATH_CHOICES):
        try:
            return query, compile_with(links, query)
        except CompetingPaths as error:
            own = [
                c
                for c in error.choices
                if all(name.partition(" to ")[0] in taken for name in c.via)
            ]
            choice = (own or error.choices)[0]
            goal = links.relations.named(error.goal).node
            is_close = any(
                c is not choice and c.length <= choice.length + (choice.length > 1)
                for c in error.choices
            )
            is_said = len(own) == 1 and goal in reading.settled
            if is_close and not is_said and goal in reading.spoken_for:
                reading.doubt(reading.spoken_for[goal])
            query = query.model_copy(update={"via": (*query.via, *choice.via)})
    return query, compile_with(links, query)


def _as_written(question: Question, pieces: Iterable[Piece]) -> tuple[str, ...]:
    """Neighbours make one phrase."""
    runs: list[list[int]] = []
    for at in sorted({at for each in pieces for at in range(each.first, each.last + 1)}):
        if runs and runs[-1][1] == at - 1:
            runs[-1][1] = at
        else:
            runs.append([at, at])
    return tuple(dict.fromkeys(question.written(first, last) for first, last in runs))

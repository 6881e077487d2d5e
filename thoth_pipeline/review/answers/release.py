"""Which rows may leave the review, for a destination or a viewer.

Only those of a signed answer, or of a refresh that passed its tests, and only once a reviewer has
released each personal column among them.
"""

import re
import sys
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import dropwhile
from pathlib import Path
from typing import TYPE_CHECKING

from thoth_pipeline.privacy.masking.always import always_masked
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.answers.datamart import require_datamart
from thoth_pipeline.review.answers.ledger_check import require_sound_ledger
from thoth_pipeline.review.answers.versions import Datamart, datamart_dir
from thoth_pipeline.review.phases import DONE
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.ledger import Decision
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog
    from thoth_pipeline.privacy.masking.rules import Rule

SCREENED_AT_ONCE = 1024
DEFINITION = "(definition)"
"""The question, the assumptions and the SQL go with the rows, and are released as a column is."""


class Unreleased(Refused):
    def __init__(self, session: Session, reasons: dict[str, str]) -> None:
        listed = "; ".join(f"{column}, since {why}" for column, why in reasons.items())
        super().__init__(
            f"No reviewer has released these columns: {listed}. A reviewer can, on the answer's "
            f"page or with `tht datamart release --session {session.id} COLUMN --rationale WHY`."
        )


def signed_datamart(session: Session, state: State) -> Datamart:
    if state.phase != DONE:
        raise Refused(f"The answer of {session.id} is not signed: it is in {state.phase}.")
    require_sound_ledger(session, state)
    datamart = require_datamart(session, state)
    if datamart.state not in ("signed", "refreshed"):
        raise Refused(f"These rows cannot be delivered. {datamart.provenance.label}.")
    # A refresh may turn the link `current` to other rows while these are being read.
    own = datamart_dir(session) / datamart.provenance.id
    return Datamart(own, datamart.provenance) if own.is_dir() else datamart


def deliverable(session: Session, state: State) -> Datamart:
    datamart, allowed = signed_datamart(session, state), releases(state)
    personal = personal_columns(session, datamart)
    if withheld := {column: why for column, why in personal.items() if column not in allowed}:
        raise Unreleased(session, withheld)
    return datamart


def releases(state: State) -> dict[str, Decision]:
    """The releases since the last signature. Other SQL may fill a column with other values."""
    last = _last_words(state)
    return {name: each for name, each in last.items() if each.type == kinds.ColumnReleased.type}


def taken_back(state: State) -> set[str]:
    """The columns whose release a reviewer took back."""
    return _last_words(state).keys() - releases(state).keys()


def _last_words(state: State) -> dict[str, Decision]:
    signature = state.history.closing("F8")
    return {
        each.subject: each
        for each in dropwhile(lambda each: each is not signature, state.history.decisions)
        if kinds.kind_of(each) in (kinds.ColumnReleased, kinds.ColumnWithheld)
    }


def personal_columns(session: Session, datamart: Datamart) -> dict[str, str]:
    """The columns that a probe would mask today, whole or in any cell, each with the reason."""
    from thoth_pipeline.privacy.masking.rules import Masking
    from thoth_pipeline.probe.kept_warehouses import kept_warehouse
    from thoth_pipeline.probe.views import traceable_query
    from thoth_pipeline.sql.guard import check_read_only

    # `mask_personal: false` trusts assistants. It says nothing of those who read a destination.
    connection = always_masked(session.project).connection(session.connection)
    catalog, provenance = session.catalog(), datamart.provenance
    allowed = connection.settings.probe.allowed_functions
    query = check_read_only(provenance.sql, catalog.dialect, allowed)
    names = [column.name for column in provenance.columns]
    with kept_warehouse(connection) as warehouse:
        views = partial(traceable_query, warehouse, catalog)
        masking = Masking(connection, catalog, query, views, lambda t: [c.name for c in t.columns])
        rules = masking.rules(names)
    reasons = {}
    for name, rule in zip(names, rules, strict=True):
        if rule.masked_because or any(place.holds_personal() for place in rule.places):
            reasons[name] = rule.masked_because or "it holds personal fields"
        elif rule.screened and _masks_a_cell(
            datamart.parquet, provenance.parquet_sha256, name, rule
        ):
            reasons[name] = "some of its values look personal, as a name or an e-mail address does"
    wording = [provenance.question, *provenance.assumptions]
    if why := _quoted_in_definition(provenance.sql, wording, catalog):
        reasons[DEFINITION] = why
    return reasons


def may_list(session: Session, catalog: "Catalog") -> bool:
    """Whether viewers may read a signed answer's question: "What did Ana Rossi buy?" names her."""
    state = session.state()
    if DEFINITION in releases(state):
        return True
    approval, question = state.sql_approval, state.question
    sql = (approval and approval.statement) or state.drafts.final_sql
    return not _quoted_in_definition(sql, [question.text, *question.assumptions], catalog)


def _quoted_in_definition(sql: str, wording: Sequence[str], catalog: "Catalog") -> str | None:
    """Why the question, its assumptions or the SQL may hold a personal value, if they may."""
    from sqlglot import exp

    from thoth_pipeline.privacy.detection.value_shapes import strays
    from thoth_pipeline.sql.lineage import trace
    from thoth_pipeline.sql.syntax.parsing import parse_statement
    from thoth_pipeline.sql.tracing.relations import Slot

    tree = parse_statement(sql, catalog.dialect).tree
    literals = tree.find_all(exp.Literal, exp.National, exp.RawString, exp.ByteString)
    texts = [each for each in literals if not each.is_number and each.name.strip()]
    comments = re.findall(r"--[^\n]*|/\*.*?(?:\*/|\Z)", sql, re.DOTALL)
    if strays([*wording, *comments, *(t.name for t in texts)]):
        return "the question, an assumption or the SQL holds a value that looks personal"
    tests = {id(test): test for text in texts if (test := text.find_ancestor(exp.Predicate))}
    meanings = trace(tree, catalog).meanings if tests else {}
    for column in (each for test in tests.values() for each in test.find_all(exp.Column)):
        slot = meanings.get(id(column))
        if isinstance(slot, Slot) and (at := slot.value.origin) and at.column.personal:
            name = at.table.ref.display(catalog.dialect, at.column.name)
            return f"the SQL compares {name}, which is personal, with a text"
    return None


@lru_cache(maxsize=1024)  # a viewer's every page asks
def _masks_a_cell(parquet: Path, _checksum: str, name: str, rule: "Rule") -> bool:
    import pyarrow as pa

    from thoth_pipeline.probe.cells import shown_cells, to_cell
    from thoth_pipeline.review.answers.answer_files import read_batches
    from thoth_pipeline.warehouse.arrow_text import as_values

    for batch in read_batches(parquet, [name]):
        column = batch.column(name)
        column = column.unique() if pa.types.is_string(column.type) else column
        for start in range(0, len(column), SCREENED_AT_ONCE):
            values = as_values(column.slice(start, SCREENED_AT_ONCE))
            if shown_cells(values, rule, longest=sys.maxsize) != list(map(to_cell, values)):
                return True
    return False

"""Linking's proposal and a session's memories, as the options and tables of gates."""

from collections.abc import Iterator
from contextlib import suppress

from thoth_pipeline.catalog.catalog import Catalog
from thoth_pipeline.linking.result import Evidence, PathChoice, Proposal
from thoth_pipeline.model.display_names import split_name
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.deciding.memory import applied_memories
from thoth_pipeline.review.deciding.overruling import THEN
from thoth_pipeline.review.gating.widgets import Option, TableProposal
from thoth_pipeline.review.sessions import kinds
from thoth_pipeline.review.sessions.decision_names import Name, parse_join, resolve, write_join
from thoth_pipeline.review.sessions.definitions import read_definitions, redefined
from thoth_pipeline.review.sessions.kinds import KindType, kind_of
from thoth_pipeline.review.sessions.ledger import Choice, Decision
from thoth_pipeline.review.sessions.memories import Memory
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.state import State


def path_options(choice: PathChoice) -> tuple[Option, ...]:
    paths = [THEN.join(join.condition for join in path) for path in choice.paths]
    return tuple(
        Option(
            id=str(number),
            label=path,
            recommended=number == 1,
            decisions=(kinds.ConceptClarified.on(choice.question, path),),
        )
        for number, path in enumerate(paths, 1)
    )


def memory_options(memories: list[Memory], state: State) -> list[Option]:
    """None is recommended unless it was applied before: a similar question is not the same one."""
    applied = {memory.id for memory in applied_memories(state)}
    return [
        Option(
            id=memory.id,
            label=memory.summary,
            description=memory.origin,
            sql=memory.detail if memory.kind == "sql" else "",
            recommended=memory.id in applied,
            decisions=(kinds.MemoryApplied.on(memory.id),),
            otherwise=(kinds.MemoryRejected.on(memory.id),),
        )
        for memory in memories
    ]


def table_proposals(catalog: Catalog, state: State, proposal: Proposal) -> list[TableProposal]:
    """What the reviewer decided before going back comes first, and outweighs any proposal."""
    curation = state.curation
    found: dict[str, TableProposal] = {}

    def offer(name: str, why: str, **fields: object) -> None:
        given = {"id": name, "name": name, "kind": "promote", "rationale": why} | fields
        found.setdefault(name, TableProposal.model_validate(given))

    for table in _resolving(catalog, curation.tables, "table"):
        offer(table.display, "Promoted earlier in this session.")
    for table in _resolving(catalog, curation.excluded_tables, "table"):
        offer(table.display, "Excluded earlier in this session.", kind="exclude")
    on_path = {side.table.display for join in _chosen_joins(catalog, state) for side in join}
    for each in proposal.details:
        likely = (each.likely or each.display in on_path) and not curation.tables
        offer(each.display, each.reason, suggested_columns=each.outputs, recommended=likely)
    for name in sorted(on_path):
        offer(name, "On the path of joins that was chosen in F1.")
    return list(found.values())


def meaning_options(session: Session, state: State, proposal: Proposal) -> list[Option]:
    """Each distinct join, value, piece of evidence and formula on the promoted tables."""
    catalog = session.catalog()
    history, opposites = state.history, kinds.withdrawable()
    found = {
        (kind, choice.subject): _redefined(session, choice) or _kept(choice, opposite)
        for kind, opposite in opposites.items()
        for choice in history.standing(kind)
    }
    for option in (
        *_gone(catalog, state),
        *_joins(catalog, state, proposal),
        *_values(catalog, state, proposal),
        *_remembered_formulas(state),
        *(_evidence(each) for each in proposal.evidence if each.kind != "session"),
    ):
        kind, subject = kind_of(option.decisions[0]), option.decisions[0].subject
        withdrawn = kind in opposites and subject in history.latest(opposites[kind])
        unchecked = option.model_copy(update={"recommended": False})
        found.setdefault((kind, subject), unchecked if withdrawn else option)
    return [each.model_copy(update={"id": str(n)}) for n, each in enumerate(found.values(), 1)]


def _kept(choice: Choice, opposite: KindType) -> Option:
    """Keeping it records nothing, and unchecking it takes it back."""
    return Option(
        id="",
        label=f"{kind_of(choice).noun} {choice.words}",
        description="Chosen earlier in this session.",
        recommended=True,
        otherwise=(opposite.on(choice.subject),),
    )


def _redefined(session: Session, chosen: Decision) -> Option | None:
    """If an accepted definition has changed, an option to accept what it says now."""
    for name, why in redefined(session.project, session.connection, chosen.relies_on).items():
        now, kind = read_definitions(session.project, session.connection).get(name), kind_of(chosen)
        choice = kind.on(chosen.subject, (now.formula or now.summary) if now else chosen.detail)
        return _option(f"{kind.noun} {choice.words}", why, choice, False)
    return None


def _option(label: str, why: str, choice: Choice, recommended: bool) -> Option:
    """Passing it over records a rejection, if its kind has one. Only a choice can be withdrawn."""
    opposite = kind_of(choice).superseded_by
    otherwise: tuple[Choice, ...] = ()
    if opposite and not issubclass(opposite, kinds.Withdrawal):
        otherwise = (opposite.on(choice.subject, choice.detail),)
    return Option(
        id="",
        label=label,
        description=why,
        recommended=recommended,
        decisions=(choice,),
        otherwise=otherwise,
    )


def _gone(catalog: Catalog, state: State) -> Iterator[Option]:
    curation = state.curation
    for kind, names in (
        (kinds.TableExcluded, curation.tables),
        (kinds.ColumnExcluded, curation.columns),
    ):
        for name in (name for name in names if not _resolving(catalog, [name], kind.names)):
            why = "It is no longer in the warehouse."
            yield _option(f"Exclude {name}", why, kind.on(name), True)


def _joins(catalog: Catalog, state: State, proposal: Proposal) -> Iterator[Option]:
    """The joins that need a decision: those chosen in F1, and those that nobody has accepted."""
    offered = [
        (write_join(zip(sides[::2], sides[1::2], strict=True)), "Chosen in F1.", True)
        for sides in ([side.display for side in join] for join in _chosen_joins(catalog, state))
    ]
    offered += [(j.condition, j.reason, False) for j in proposal.joins if j.status != "accepted"]
    for condition, why, recommended in offered:
        if all(_on_promoted(side, state) for pair in parse_join(condition) for side in pair):
            yield _option(f"Join {condition}", why, kinds.ChangedJoin.on(condition), recommended)


def _values(catalog: Catalog, state: State, proposal: Proposal) -> Iterator[Option]:
    offered = [
        (kinds.GroundedValue(v.column, v.value, v.literal), v.reason) for v in proposal.values
    ]
    offered += [
        (kinds.GroundedValue.from_choice(memory.choice), "Applied in F2.")
        for memory in applied_memories(state)
        if memory.kind == kinds.GroundedValue.remembered_as
    ]
    for grounded, why in offered:
        for name in _resolving(catalog, [grounded.column], "column"):
            if name.column and not name.column.personal and _on_promoted(grounded.column, state):
                choice = grounded.as_choice()
                yield _option(f"Value {choice.subject}", why, choice, True)


def _remembered_formulas(state: State) -> Iterator[Option]:
    for memory in (each for each in applied_memories(state) if each.kind == "formula"):
        yield _formula(memory.subject, memory.detail, "Applied in F2.", True)


def _evidence(evidence: Evidence) -> Option:
    if evidence.formula:
        return _formula(evidence.name, evidence.formula, evidence.summary, False)
    choice = kinds.EvidenceAccepted.on(evidence.name, evidence.summary)
    return _option(f"Wiki page {evidence.name}", evidence.summary, choice, False)


def _formula(name: str, formula: str, why: str, recommended: bool) -> Option:
    choice = kinds.FormulaApproved.on(name, formula)
    return _option(f"Formula {name} = {formula}", why, choice, recommended)


def _chosen_joins(catalog: Catalog, state: State) -> Iterator[list[Name]]:
    """The columns of each join that a clarification names, pair after pair."""
    answers = [choice.detail for choice in state.history.standing(kinds.ConceptClarified)]
    answers += [each.detail for each in applied_memories(state) if each.kind == "clarification"]
    for condition in (part for answer in answers for part in answer.split(THEN)):
        sides = [side for pair in parse_join(condition) for side in pair]
        if sides and len(names := _resolving(catalog, sides, "column")) == len(sides):
            yield names


def _on_promoted(column: str, state: State) -> bool:
    return split_name(column)[:-1] in map(split_name, state.curation.tables)


def _resolving(catalog: Catalog, names: list[str], kind: str) -> list[Name]:
    found = []
    for name in names:
        with suppress(Refused):
            found.append(resolve(catalog, name, kind))
    return found

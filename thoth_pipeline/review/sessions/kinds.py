"""Every kind of decision, each defined once.

To add one, define it here and list its type under a phase's `emits` in workflow.yaml. The ledger
stores only text, so a kind whose subject has parts is also the value that holds them:

    GroundedValue("orders.status", "shipped").as_choice()    # the subject `orders.status = shipped`
    GroundedValue.from_choice(choice).value                  # "shipped"
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Protocol, Self

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.phases import DONE, PHASE_BY_SUBJECT, subject_of
from thoth_pipeline.review.sessions.decision_names import parse_join, resolve, spelled, write_join
from thoth_pipeline.review.sessions.definitions import Definitions, digest_of, named_by
from thoth_pipeline.review.sessions.drafts import QUESTION, Question, clean_question
from thoth_pipeline.review.sessions.ledger import Choice, Reliance
from thoth_pipeline.review.sessions.memories import Memory, MemoryKind
from thoth_pipeline.text.spelling import closest, did_you_mean

if TYPE_CHECKING:
    from thoth_pipeline.catalog.catalog import Catalog
    from thoth_pipeline.review.sessions.state import State

UNCHECKED = "unchecked_name: There is no scan yet, so this name is not checked until F5."

Fields = dict[str, Any]
"""What a check corrects in a choice, or adds to it, on its way into the ledger."""

KINDS: dict[str, "type[Kind]"] = {}
"""By the type that the ledger stores."""


class Context(Protocol):
    """What a check may ask of the session."""

    state: "State"

    @property
    def scanned(self) -> "Catalog | None": ...
    @property
    def definitions(self) -> Definitions: ...
    @property
    def memories_offered(self) -> Sequence[Memory]: ...
    @property
    def memories_left(self) -> Sequence[Memory]: ...


class Kind:
    """The base of all kinds. A type that a project's own workflow adds is just this: unchecked."""

    type: ClassVar[str]
    label: ClassVar[str] = ""
    """What happened, for people: "Join changed"."""
    noun: ClassVar[str] = ""
    """What one is called where a reviewer keeps it or takes it back: "Join"."""
    heading: ClassVar[str] = ""
    """What a gate's summary lists them under: "Joins"."""
    supersedes: ClassVar["KindType | None"] = None
    """The opposite kind. Of the two, the later choice on a subject stands."""
    superseded_by: ClassVar["KindType | None"] = None
    """Set from the other's `supersedes`."""
    remembered_as: ClassVar[MemoryKind | None] = None
    only_in: ClassVar[str | None] = None
    """If set, no workflow may accept it in another phase."""
    needed_to_close: ClassVar[str | None] = None
    """A phase whose `emits` must list it, or that phase could never close."""
    unlisted: ClassVar[bool] = False
    """Accepted even if `emits` leaves it out: in `only_in`, or else in every phase."""

    def __init_subclass__(cls) -> None:
        if "type" in vars(cls):
            KINDS[cls.type] = cls
        if cls.supersedes:
            cls.supersedes.superseded_by = cls

    @classmethod
    def on(cls, subject: str, detail: str = "", rationale: str = "") -> Choice:
        return Choice(type=cls.type, subject=subject, detail=detail, rationale=rationale)

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        """Refuse the choice, or say how it is to be recorded."""
        return {}

    @classmethod
    def words(cls, choice: Choice) -> str:
        """What was decided, to follow the label."""
        return choice.words


KindType = type[Kind]


def kind_of(choice: Choice) -> KindType:
    return KINDS.get(choice.type, Kind)


def label_of(choice: Choice) -> str:
    return kind_of(choice).label or choice.type.replace("_", " ").capitalize()


def words_of(choice: Choice) -> str:
    return kind_of(choice).words(choice)


def _named(at: Context, subject: str) -> Fields:
    return {"subject": subject, "warnings": None if at.scanned else (UNCHECKED,)}


class Remark(Kind):
    """Kept in the ledger, without changing where the session stands."""


class NoteAdded(Remark):
    type, label = "note_added", "Note added"
    unlisted = True


class SessionClosed(Remark):
    """Nobody means to finish it. Any later gate or decision opens it again."""

    type, label = "session_closed", "Closed without an answer"
    unlisted = True

    @classmethod
    def words(cls, choice: Choice) -> str:
        return choice.detail


class ConceptClarified(Kind):
    type, label = "concept_clarified", "Concept clarified"
    remembered_as = "clarification"


class OfMemory(Kind):
    """The subject is a memory's id, and the detail its summary."""

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        memory = cls.pick(at.memories_offered, choice.subject, "is not offered for this question")
        return {"detail": choice.detail or memory.summary, "content": memory.model_dump_json()}

    @classmethod
    def words(cls, choice: Choice) -> str:
        return choice.detail or choice.subject

    @staticmethod
    def pick(memories: Iterable[Memory], wanted: str, otherwise: str) -> Memory:
        by_id = {memory.id: memory for memory in memories}
        if wanted not in by_id:
            hint = did_you_mean(closest(wanted, by_id))
            raise Refused(f"The memory {wanted!r} {otherwise}.{hint}")
        return by_id[wanted]


class MemoryApplied(OfMemory):
    type, label = "memory_applied", "Memory applied"


class MemoryRejected(OfMemory):
    type, label = "memory_rejected", "Memory rejected"
    supersedes = MemoryApplied


class MemoryRetired(OfMemory, Remark):
    type, label = "memory_retired", "Memory retired"
    only_in = DONE

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        otherwise = "does not exist, or is retired already"
        return {"detail": cls.pick(at.memories_left, choice.subject, otherwise).summary}


class QuestionRewritten(Kind):
    type, label = "question_rewritten", "Question rewritten"
    only_in = "F3"

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        if not choice.detail:
            raise Refused(f"{cls.type} takes the new question as its detail.")
        given, before = Question.parse(clean_question(choice.detail)), at.state.drafts.question
        text = clean_question(given.text)
        assumptions = given.assumptions or (before.assumptions if before else ())
        if before != Question(text, assumptions):
            at.state.drafts.suppose(QUESTION, Question(text, assumptions).markdown())
        return {"detail": text}


class Curating(Kind):
    """The subject is a display name."""

    names: ClassVar[str]
    """`table` or `column`. The name alone cannot say: a table's may hold a dot."""


class Promotion(Curating):
    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        if at.scanned is None:
            return _named(at, choice.subject)
        name = resolve(at.scanned, choice.subject, cls.names)
        return {"subject": name.display, "relies_on": name.reliance}


class Exclusion(Curating):
    supersedes: ClassVar[KindType]

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        try:
            return _named(at, spelled(at.scanned, choice.subject, cls.names))
        except Refused:
            # What the warehouse has dropped, or never had, must still be able to go.
            if choice.subject in at.state.history.latest(cls.supersedes, cls):
                return {}
            raise


class TablePromoted(Promotion):
    type, label, names = "table_promoted", "Table promoted", "table"
    needed_to_close = "F4"


class TableExcluded(Exclusion):
    type, label, names = "table_excluded", "Table excluded", "table"
    supersedes = TablePromoted


class ColumnPromoted(Promotion):
    type, label, names = "column_promoted", "Column promoted", "column"


class ColumnExcluded(Exclusion):
    type, label, names = "column_excluded", "Column excluded", "column"
    supersedes = ColumnPromoted


@dataclass(frozen=True)
class ChangedJoin(Kind):
    type, label, noun, heading = "join_modified", "Join changed", "Join", "Joins"

    pairs: Sequence[tuple[str, str]]
    """The display names of the columns that are equal."""

    @classmethod
    def from_choice(cls, choice: Choice) -> Self:
        return cls(parse_join(choice.subject))

    def as_choice(self) -> Choice:
        return self.on(write_join(self.pairs))

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        """The condition is the subject, or the detail under a label, or one side is in each."""
        pairs = parse_join(choice.subject) or parse_join(choice.detail)
        if not pairs and "." in choice.subject and "." in choice.detail:
            pairs = [(choice.subject, choice.detail)]
        if not pairs:
            raise Refused(
                "Write a join as `table.column = table.column`, with AND between its pairs."
            )
        join = cls([(spelled(at.scanned, a), spelled(at.scanned, b)) for a, b in pairs])
        return _named(at, join.as_choice().subject)


@dataclass(frozen=True)
class GroundedValue(Kind):
    """Both parts are in the subject, so that a column can have several values."""

    type, label, noun, heading = "value_grounded", "Value chosen", "Value", "Values"
    remembered_as = "value"

    column: str
    value: str
    said_as: str = ""
    """The question's words for it."""

    @classmethod
    def from_choice(cls, choice: Choice) -> Self:
        column, _, value = choice.subject.partition("=")
        return cls(column.strip(), value.strip(), choice.detail)

    def as_choice(self) -> Choice:
        return self.on(f"{self.column} = {self.value}".removesuffix(" = "), self.said_as)

    @property
    def stored(self) -> str:
        """The catalog's pages show a text in SQL's quotes, so that is how it gets pasted."""
        text = self.value
        return text[1:-1].replace("''", "'") if text[:1] == "'" == text[1:][-1:] else text

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        """The subject may instead be the question's word, with the condition as its detail."""
        refusals = []
        for given in map(cls.from_choice, (choice, cls.on(choice.detail, choice.subject))):
            try:
                if "." in given.column:
                    column = spelled(at.scanned, given.column, "column")
                    found = replace(given, column=column, value=given.value or given.said_as)
                    return _named(at, found.as_choice().subject) | {"detail": found.said_as}
            except Refused as error:
                refusals.append(error)
        raise (refusals or [Refused("Write a grounded value as `table.column = value`.")])[0]


class Withdrawal(Kind):
    """Takes a choice back. Its subject may be the recorded one, or any way of typing that."""

    supersedes: ClassVar[KindType]

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        standing = [each.subject for each in at.state.history.standing(cls.supersedes)]
        subject = choice.subject
        if subject not in standing:
            subject = cls.supersedes.check(at, choice)["subject"]
        if subject not in standing:
            hint = did_you_mean(closest(subject, standing))
            raise Refused(
                f"There is no {cls.supersedes.noun.lower()} {subject!r} to withdraw.{hint}"
            )
        return {"subject": subject}


class JoinWithdrawn(Withdrawal):
    type, label = "join_withdrawn", "Join taken back"
    supersedes = ChangedJoin


class ValueWithdrawn(Withdrawal):
    type, label = "value_withdrawn", "Value taken back"
    supersedes = GroundedValue


class Defined(Kind):
    """If its subject is a measure, a segment or a wiki page, it rests on what that says now."""

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        digests = {each.name: digest_of(each) for each in named_by(at.definitions, choice)}
        return {"relies_on": Reliance(definitions=digests)} if digests else {}


class FormulaApproved(Defined):
    """The subject is the concept, and the detail its formula."""

    type, label = "concept_formula_approved", "Formula approved"
    noun, heading = "Formula", "Formulas"
    remembered_as = "formula"


class FormulaRejected(Kind):
    type, label = "concept_formula_rejected", "Formula rejected"
    supersedes = FormulaApproved


class EvidenceAccepted(Defined):
    """The subject is a wiki page's key."""

    type, label, noun, heading = "evidence_accepted", "Evidence accepted", "Evidence", "Evidence"


class EvidenceRejected(Kind):
    type, label = "evidence_rejected", "Evidence rejected"
    supersedes = EvidenceAccepted


class ColumnCorrected(Kind):
    type, label, heading = "column_corrected", "Column corrected", "Corrections"

    @classmethod
    def check(cls, at: Context, choice: Choice) -> Fields:
        return _named(at, spelled(at.scanned, choice.subject, "column"))


class OfPhase(Kind):
    """The subject is `phase:N`."""

    @classmethod
    def of(cls, phase: str, rationale: str = "") -> Choice:
        return cls.on(subject_of(phase), rationale=rationale)

    @staticmethod
    def phase_in(choice: Choice) -> str | None:
        return PHASE_BY_SUBJECT.get(choice.subject)


class Approval(Kind):
    """Holds only while what it approved is unchanged. Approving runs SQL and reads the answer, so
    what each one requires and binds is in `deciding/approvals.py`."""


class Closing(OfPhase, Approval):
    unlisted = True


class PhaseApproved(Closing):
    type, label = "phase_approved", "Phase approved"


class PhaseSkipped(Closing):
    type, label = "phase_skipped", "Phase skipped"
    only_in = "F6"


class PhaseReopened(OfPhase):
    type, label = "phase_reopened", "Phase reopened"
    unlisted = True


class PlanApproved(OfPhase, Approval):
    type, label = "cte_plan_approved", "CTE plan approved"
    only_in, unlisted = "F6", True


class CteApproved(Approval):
    """The subject is the CTE's name."""

    type, label = "cte_approved", "CTE approved"
    only_in = needed_to_close = "F6"


class SqlApproved(OfPhase, Approval):
    type, label = "sql_approved", "SQL approved"
    only_in = needed_to_close = "F7"


class OfRefresh(Remark):
    """The subject is a version of the answer. Thoth itself records those that it ran."""

    @classmethod
    def words(cls, choice: Choice) -> str:
        return choice.detail or f"Version {choice.subject}"


class AnswerRefreshed(OfRefresh):
    type, label = "answer_refreshed", "Refreshed from the signed SQL"


class RefreshHeldBack(OfRefresh):
    type, label = "refresh_held_back", "Refresh held back"


class RefreshAccepted(OfRefresh):
    type, label = "refresh_accepted", "Refresh accepted"
    only_in = DONE


class ColumnReleased(Remark):
    """The subject is a personal column of the signed answer, which may now be delivered."""

    type, label = "personal_column_released", "Personal column released"
    only_in = DONE


class ColumnWithheld(Remark):
    type, label = "personal_column_withheld", "Personal column withheld"
    only_in = DONE


def withdrawable() -> dict[KindType, KindType]:
    """Each kind that a reviewer keeps or takes back in F4, with the kind that takes it back."""
    return {kind: kind.superseded_by for kind in KINDS.values() if kind.noun and kind.superseded_by}

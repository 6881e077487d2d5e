"""What a gate shows and what answers it, as every front end exchanges them."""

from typing import Annotated, Any, Literal, cast

from pydantic import Field

from thoth_pipeline.measures.builder.parts import Parts
from thoth_pipeline.project.documents import Document, Version1, validate
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.review.queries.cte_results import CteResult
from thoth_pipeline.review.sessions.ledger import Choice, SeenRows, Stored
from thoth_pipeline.sql.findings import Finding, has_errors

ConfirmKind = Literal["phase", "cte_plan", "cte_result", "sql"]
TableKind = Literal["promote", "exclude"]


class BaseRequest(Stored):
    type: Literal["ui_request"] = "ui_request"
    id: str = ""
    """Set when the gate is opened, as is `phase`."""
    phase: str = ""
    schema_version: Version1 = 1
    title: str
    reserved: tuple[str, ...] = ("back", "exit", "other")


class Option(Stored):
    id: str
    label: str
    description: str = ""
    sql: str = ""
    """A remembered query's SQL, to be shown whole."""
    recommended: bool = False
    decisions: tuple[Choice, ...] = ()
    """Recorded if it is chosen. Show them: a label can say anything."""
    otherwise: tuple[Choice, ...] = ()
    """Recorded if it is not."""


class SelectRequest(BaseRequest):
    """Exactly one of the options."""

    widget: Literal["select"] = "select"
    options: tuple[Option, ...]


class DecideRequest(BaseRequest):
    """Any number of the options."""

    widget: Literal["decide"] = "decide"
    options: tuple[Option, ...]
    advance: bool = False
    """The answer also closes F2 or F6, if nothing was recorded there."""


class Section(Stored):
    title: str
    items: tuple[str, ...]


class Proposed(Stored):
    """A whole answer, as the short review puts it to the reviewer."""

    parts: Parts = Field(default_factory=Parts)
    sql: str = ""
    """If there is any, it counts in place of `parts`."""
    repairs: tuple[str, ...] = ()
    """The findings whose repairs made `sql` out of `parts`."""
    assumptions: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    """Words of the question that the draft did not use. Each must become one of the next two."""
    covered: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    """The tables whose columns the builder offers first."""

    def with_sql(self, sql: str) -> "Proposed":
        return self.model_copy(update={"sql": sql, "repairs": ()})


class PathOption(Stored):
    via: tuple[str, ...]
    description: str


class ConfirmRequest(BaseRequest):
    widget: Literal["confirm"] = "confirm"
    kind: ConfirmKind | Literal["answer"]
    """`answer` is the short review."""
    cte: str | None = None
    sections: tuple[Section, ...] = ()
    text: str | None = None
    """What can be edited here: question.md, the plan a name a line, or SQL. Empty if unwritten."""
    last_approved: str | None = None
    """That text as it was last approved, if it ever was."""
    starter: str | None = None
    """Something to start from, while `text` is empty."""
    result: CteResult | None = None
    rows: SeenRows | None = None
    """In F7 and F8, the rows to show. `require_datamart` gives them by their version."""
    findings: tuple[Finding, ...] = ()
    statement: str = ""
    """The SQL as it was measured, with the CTEs that it reads. A repair replaces it."""
    checked: tuple[str, ...] = ()
    unchecked: tuple[str, ...] = ()
    decisions: tuple[Choice, ...]
    """What approving records."""
    proposed: Proposed | None = None
    """This field and those below are set only in a short review."""
    sentence: str = ""
    paths: tuple[PathOption, ...] = ()
    """The join paths to choose from, where several lead from one table to another."""
    files: dict[str, str] = Field(default_factory=dict)
    """The drafts that are written with `decisions`, by name."""

    @property
    def obstacle(self) -> str | None:
        """Why it cannot be approved as it is."""
        if self.paths:
            return "Choose how the tables are connected first."
        if has_errors(self.findings):
            return "It cannot be approved until the errors are fixed."
        if not self.decisions:
            return "Choose what the answer shows first."
        if self.proposed and self.proposed.unused:
            listed = ", ".join(f"“{each}”" for each in self.proposed.unused)
            return f"First deal with what the draft did not use: {listed}."
        return None

    @property
    def blocked(self) -> bool:
        return self.obstacle is not None

    @property
    def repairable(self) -> list[int]:
        return [at for at, each in enumerate(self.findings) if each.repair]

    @property
    def needs_rationale(self) -> bool:
        return any(each.severity == "warning" for each in self.findings) and not self.blocked


class GateColumn(Stored):
    name: str
    description: str
    type: str
    pk: bool
    suggested: bool


class GateTable(Stored):
    id: str
    name: str
    kind: TableKind
    recommended: bool
    description: str
    rationale: str
    columns: tuple[GateColumn, ...]


class SchemaLinkingRequest(BaseRequest):
    widget: Literal["schema-linking"] = "schema-linking"
    tables: tuple[GateTable, ...]


Request = Annotated[
    SelectRequest | DecideRequest | ConfirmRequest | SchemaLinkingRequest,
    Field(discriminator="widget"),
]


class TableProposal(Document):
    id: str
    name: str
    kind: TableKind
    rationale: str = ""
    suggested_columns: tuple[str, ...] = ()
    """Those that the answer shows. Join keys and filters need not be among them."""
    recommended: bool = True


class SelectResponse(Document):
    id: str
    kind: Literal["select"] = "select"
    option: str


class DecideResponse(Document):
    id: str
    kind: Literal["decide"] = "decide"
    selected: tuple[str, ...]


class ConfirmResponse(Document):
    id: str
    kind: Literal["confirm"] = "confirm"
    approved: bool
    rationale: str = ""


class TableAnswer(Document):
    id: str
    enacted: bool
    columns: tuple[str, ...] | None = None
    """By default, the suggested ones."""
    kind: TableKind | None = None
    """To do the opposite of what was proposed."""


class AddedTable(Document):
    name: str
    kind: TableKind = "promote"
    columns: tuple[str, ...] = ()


class SchemaLinkingResponse(Document):
    id: str
    kind: Literal["schema-linking"] = "schema-linking"
    tables: tuple[TableAnswer, ...]
    added: tuple[AddedTable, ...] = ()
    """Tables that were not proposed."""


class ControlResponse(Document):
    id: str
    control: Literal["back", "exit", "freetext", "step"]
    """`step` leaves a short review for the full path."""
    text: str = ""
    phase: str | None = None
    """For `back`, by default the phase before. For `step`, by default the current one."""


Response = (
    ControlResponse | SelectResponse | DecideResponse | ConfirmResponse | SchemaLinkingResponse
)
_KINDS: dict[str, type[Document]] = {
    "select": SelectResponse,
    "decide": DecideResponse,
    "confirm": ConfirmResponse,
    "schema-linking": SchemaLinkingResponse,
}


def parse_response(given: dict[str, Any]) -> Response:
    model = ControlResponse if "control" in given else _KINDS.get(str(given.get("kind")))
    if model is None:
        raise Refused(f"A response has a control, or one of the kinds {', '.join(_KINDS)}.")
    return cast(Response, validate(model, given, "The response"))

"""Tools that read a session and write its drafts. None of them records a decision."""

from contextlib import suppress
from typing import Any

from pydantic import Field

from thoth_pipeline.project.errors import Refused, ThothError
from thoth_pipeline.project.serving import addresses
from thoth_pipeline.review.deciding.edits import set_cte, set_final_sql, set_plan, set_question
from thoth_pipeline.review.deciding.memory import recall
from thoth_pipeline.review.gating.gates import pending_gate
from thoth_pipeline.review.overview import overview
from thoth_pipeline.review.phases import number_of
from thoth_pipeline.review.projection import set_schema_linking
from thoth_pipeline.review.queries.cte_tests import run_cte_test
from thoth_pipeline.review.queries.measured import findings_of_test
from thoth_pipeline.review.sessions.consistency import check_consistency
from thoth_pipeline.review.sessions.drafts import SchemaLinking
from thoth_pipeline.review.sessions.session import (
    Session,
    create_session,
    list_sessions,
    open_session,
)
from thoth_pipeline.sql.findings import Finding, has_errors
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import code, code_block, escape, paragraphs, section, table
from thoth_pipeline.tools.registry import Arguments, SessionArguments, ToolResult, tool
from thoth_pipeline.tools.session_markdown import (
    cte_test_markdown,
    state_markdown,
    where_to_answer,
)
from thoth_pipeline.tools.sql_tools import findings_markdown

QUESTION_LENGTH_LISTED = 200


class StartArguments(Arguments):
    question: str
    """In the words of whoever asks."""
    connection_name: str | None = None
    """May be left out if you have only one."""


@tool(writes=True)
def session_start(context: Context, arguments: StartArguments) -> ToolResult:
    """Start a review session, which takes a question to a SQL answer that a reviewer signs."""
    project = context.project
    return _shown(
        create_session(project, arguments.question, arguments.connection_name, context.caller)
    )


class ListArguments(Arguments):
    limit: int = Field(default=20, ge=1, le=200)
    """The most sessions to return."""


@tool()
def session_list(context: Context, arguments: ListArguments) -> ToolResult:
    """List the newest review sessions on your connections, to resume one."""
    listed: list[dict[str, str]] = []
    for session in reversed(list_sessions(context.project)):
        if len(listed) == arguments.limit:
            break
        with suppress(ThothError):  # `tht session list` reports a damaged one
            if session.connection in context.connections:
                state = session.state()
                names = {"id": session.id, "connection": session.connection}
                listed.append(names | {"phase": state.phase, "question": state.question.text})
    rows = [list(each.values()) for each in listed]
    markdown = table(["Session", "Connection", "Phase", "Question"], rows, QUESTION_LENGTH_LISTED)
    return ToolResult(markdown if listed else "There are no sessions.", {"sessions": listed})


@tool()
def session_show(context: Context, arguments: SessionArguments) -> ToolResult:
    """Show where a session stands: its phase, what was decided, its SQL, and any open gate."""
    return _shown(open_session(context.project, arguments.session))


def _shown(session: Session) -> ToolResult:
    state, summary = session.state(), overview(session)
    phase, gate = session.workflow.phase(state.phase), pending_gate(session, state)
    memories = recall(session) if state.phase == "F2" else []
    catalog = session.catalog_if_scanned()
    # Already in F4, where a missing table can be added without the reviewer going back.
    linking = state.phase in ("F4", "F5") and state.curation.tables
    findings = check_consistency(catalog, state) if catalog and linking else []
    engine = f" ({catalog.dialect.name})" if catalog else ""
    link = addresses(session.project).session_page(session.id)
    markdown = paragraphs(
        f"Session {code(session.id)} on {code(session.connection)}{engine}.",
        where_to_answer(session),
        f"Question: {escape(state.question.text)}",
        f"Phase: {phase.title}. {escape(phase.goal)}".strip(),
        f"It accepts: {', '.join(phase.emits)}." if phase.emits else None,
        f"Gate {code(gate.id)} is pending: {escape(gate.request.title)}" if gate else None,
        section("The warehouse has changed", map(escape, summary.stale)),
        section(
            "Memories", (f"{code(m.id)}: {escape(m.summary)} {escape(m.origin)}" for m in memories)
        ),
        *(
            f"The SQL of {code(m.id)}:\n\n{code_block(m.detail, 'sql')}"
            for m in memories
            if m.kind == "sql"
        ),
        findings_markdown(findings),
        state_markdown(state),
    )
    more = {"link": link, "gate": gate and gate.id, "memories": memories, "findings": findings}
    return ToolResult(markdown, summary.model_dump() | more)


def _editable(context: Context, arguments: SessionArguments, until: str) -> Session:
    """An edit would withdraw the approvals of a closed phase, and only a reviewer may do that."""
    session = open_session(context.project, arguments.session)
    if number_of(session.state().phase) > number_of(until):
        raise Refused(f"The reviewer has approved {until}. To change this, ask them to go back.")
    return session


def _written(what: str, findings: list[Finding] | None = None) -> ToolResult:
    markdown = paragraphs(f"Wrote {what}.", findings_markdown(findings or []))
    return ToolResult(markdown, {"written": True, "findings": findings or []})


def _not_written(_: object) -> dict[str, Any]:
    return {"written": False}


class QuestionArguments(SessionArguments):
    question: str
    """Reworded so that it has one reading."""
    assumptions: tuple[str, ...] = ()
    """What it takes for granted, a sentence each."""


@tool(writes=True, empty=_not_written)
def rewrite_question(context: Context, arguments: QuestionArguments) -> ToolResult:
    """For F3, write the question in full, with its assumptions. It replaces the last wording."""
    set_question(_editable(context, arguments, "F3"), arguments.question, arguments.assumptions)
    return _written("the question")


class LinkingArguments(SessionArguments):
    schema_linking: SchemaLinking = Field(alias="schema_linking")
    """Each side of a join is a column's display name."""


@tool(writes=True, empty=_not_written)
def write_schema_linking(context: Context, arguments: LinkingArguments) -> ToolResult:
    """For F4 and F5, write the candidates, joins, formulas and open questions.

    It replaces what you wrote before. It cannot promote anything or undo a reviewer's decision.
    """
    content = arguments.schema_linking.model_dump(by_alias=True, exclude_unset=True)
    set_schema_linking(_editable(context, arguments, "F5"), content)
    return _written("the schema linking")


class PlanArguments(SessionArguments):
    names: tuple[str, ...]
    """In order: a CTE may read only those before it."""


@tool(writes=True, empty=_not_written)
def write_cte_plan(context: Context, arguments: PlanArguments) -> ToolResult:
    """For F6, name the CTEs that the answer is built from."""
    set_plan(_editable(context, arguments, "F6"), arguments.names)
    return _written("the plan")


class CteArguments(SessionArguments):
    name: str
    """A name in the plan."""
    sql: str
    """The CTE's body: a query, without `WITH name AS`."""
    grain: tuple[str, ...] = ()
    """Its columns that identify a row. The test checks that they do."""


@tool(writes=True, empty=_not_written)
def write_cte(context: Context, arguments: CteArguments) -> ToolResult:
    """For F6, write one CTE of the plan, and test it if those before it are approved.

    Changing an approved CTE withdraws its approval and those of the CTEs after it.
    """
    session = _editable(context, arguments, "F6")
    findings = set_cte(session, arguments.name, arguments.sql, arguments.grain)
    is_sound = not has_errors(findings)
    if not (is_sound and session.state().next_cte == arguments.name):
        return _written(f"the CTE {arguments.name}", findings)
    markdown, tested = _tested(session, arguments.name)
    return ToolResult(f"Wrote the CTE {arguments.name}. {markdown}", {"written": True} | tested)


class CteTestArguments(SessionArguments):
    name: str | None = None
    """By default, the first CTE that is not approved."""


@tool(writes=True)
def test_cte(context: Context, arguments: CteTestArguments) -> ToolResult:
    """Run a CTE: its row count, nulls, grain, rows before and after each join, and a preview."""
    return ToolResult(*_tested(_editable(context, arguments, "F6"), arguments.name))


def _tested(session: Session, name: str | None) -> tuple[str, dict[str, Any]]:
    result = run_cte_test(session, name)
    findings = findings_of_test(session, result)
    markdown = paragraphs(cte_test_markdown(result), findings_markdown(findings))
    return markdown, result.model_dump(mode="json") | {"findings": findings}


class SessionSqlArguments(SessionArguments):
    sql: str
    """It may read the session's CTEs by name."""


@tool(writes=True, empty=_not_written)
def write_final_sql(context: Context, arguments: SessionSqlArguments) -> ToolResult:
    """For F7, write the final SQL and check it. A finding that is an error blocks its approval."""
    findings = set_final_sql(_editable(context, arguments, "F7"), arguments.sql)
    return _written("the final SQL", findings)

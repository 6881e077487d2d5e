"""Validated writes of a session's drafts. An edit withdraws the approvals that bound the file."""

import json
from collections.abc import Sequence

from thoth_pipeline.project.errors import Refused
from thoth_pipeline.project.files import write_atomically
from thoth_pipeline.review.sessions.drafts import (
    FINAL_SQL,
    PLAN,
    QUESTION,
    Question,
    check_plan,
    clean_question,
    clean_sql,
    cte_file,
    one_line,
)
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.sql.findings import Finding


def set_question(session: Session, text: str, assumptions: Sequence[str] = ()) -> Question:
    given = Question.parse(text.replace("\r\n", "\n").strip() + "\n")
    listed = (*given.assumptions, *filter(None, map(str.strip, assumptions)))
    question = Question(clean_question(given.text), listed)
    clean_question(question.markdown())  # the limit holds for the assumptions too
    _write(session, QUESTION, question.markdown())
    return question


def set_plan(session: Session, names: Sequence[str]) -> None:
    plan = check_plan([name.strip() for name in names], "The plan")
    _write(session, PLAN, json.dumps(plan, indent=2, ensure_ascii=False) + "\n")


def set_cte(session: Session, name: str, sql: str, grain: Sequence[str] = ()) -> list[Finding]:
    """Refused unless it is a read-only query. Other findings are returned, and block approval."""
    from thoth_pipeline.review.queries.findings import check_cte  # sqlglot
    from thoth_pipeline.review.queries.statements import GRAIN

    state = session.state()
    state.require_planned(name)
    body = _required(sql)
    if grain:
        body = f"-- grain: {', '.join(map(one_line, grain))}\n{GRAIN.sub('', body)}"
    state.drafts.suppose(cte_file(name), body)
    findings = check_cte(session, state, name).findings
    _write(session, cte_file(name), body + "\n")
    return list(findings)


def set_final_sql(session: Session, sql: str) -> list[Finding]:
    """Refused unless it is a read-only query. Other findings are returned, and block approval."""
    from thoth_pipeline.review.queries.findings import check_final_sql  # sqlglot

    state = session.state()
    state.drafts.suppose(FINAL_SQL, _required(sql))
    findings = check_final_sql(session, state).findings
    _write(session, FINAL_SQL, state.drafts.final_sql + "\n")
    return list(findings)


def _required(sql: str) -> str:
    if text := clean_sql(sql):
        return text
    raise Refused("The SQL is empty.")


def _write(session: Session, name: str, text: str) -> None:
    with session.lock():
        write_atomically(session.folder / name, text)

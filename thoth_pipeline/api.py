"""The verbs for a notebook or a script. Import them from `thoth_pipeline`.

`connection` may be left out where the project has only one.
"""

import pyarrow as pa
import pyarrow.parquet as pq

from thoth_pipeline.catalog.catalog import open_catalog as open_catalog
from thoth_pipeline.checking.check import Report, check_query
from thoth_pipeline.linking import link as linking
from thoth_pipeline.linking.result import Linking
from thoth_pipeline.measures import compiler
from thoth_pipeline.measures.query import Query as Query
from thoth_pipeline.measures.result import Compiled
from thoth_pipeline.measures.run import Answer, run_query
from thoth_pipeline.probe.run import ProbeResult, run_probe
from thoth_pipeline.project.errors import ThothError as ThothError
from thoth_pipeline.project.folder import Project as Project
from thoth_pipeline.project.garbage_collection import collecting_rarely
from thoth_pipeline.review.answers.datamart import require_datamart
from thoth_pipeline.review.sessions.session import Session
from thoth_pipeline.review.sessions.session import list_sessions as list_sessions
from thoth_pipeline.review.sessions.session import open_session as open_session
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.scanning.summary import Summary, summarize


@collecting_rarely()
def scan(project: Project, connection: str | None = None, *, exact: bool = False) -> Summary:
    """Read a warehouse's structure, profile it, find its joins and build its catalog."""
    return summarize(scan_connection(project, project.connection(connection), exact=exact))


@collecting_rarely()
def link(project: Project, question: str, *, connection: str | None = None) -> Linking:
    """Rank tables and columns for a question, and propose the few that it needs."""
    return linking.link(project, connection, question)


@collecting_rarely()
def check_sql(
    project: Project,
    sql: str,
    *,
    connection: str | None = None,
    question: str | None = None,
    run: bool = False,
) -> Report:
    """What a query reads, and what is wrong or doubtful in it. `run` measures that on the data."""
    return check_query(project, connection, sql, question, run=run)


@collecting_rarely()
def query(
    project: Project, sql: str, *, connection: str | None = None, limit: int = 1000
) -> ProbeResult:
    """The first rows of one read-only query. Personal values are masked, and it is audited."""
    return run_probe(project, connection, sql, row_limit=limit)


@collecting_rarely()
def measure(project: Project, query: Query, *, connection: str | None = None) -> Answer:
    """The numbers that a query of measures and dimensions asks for, masked and audited."""
    return run_query(project, connection, query)


@collecting_rarely()
def compile_query(project: Project, query: Query, *, connection: str | None = None) -> Compiled:
    """Its SQL, what that reads, and a sentence that says what it computes. It is not run."""
    return compiler.compile_query(project, connection, query)


def read_answer(session: Session) -> pa.Table:
    """Every row of a session's stored answer, unmasked. The warehouse is not asked."""
    return pq.read_table(require_datamart(session, session.state()).parquet)

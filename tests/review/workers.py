"""What tests run in processes of their own: writers side by side, and writers that die."""

import multiprocessing
import os
import resource
import signal
from itertools import count

from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers import answer_files, exports  # noqa: F401 (loaded once, here)
from thoth_pipeline.review.answers.datamart import write_datamart
from thoth_pipeline.review.deciding.decisions import record
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.projection import project_schema_linking
from thoth_pipeline.review.queries import findings  # noqa: F401 (loaded once, here)
from thoth_pipeline.review.sessions.ledger import Choice
from thoth_pipeline.review.sessions.session import open_session

KILLED = -signal.SIGKILL
IMPORTED_LATE = ("filelock", "sqlalchemy", "sqlglot.dialects.sqlite", "thoth_pipeline.probe.run")


def start(worker, session, *arguments):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, *IMPORTED_LATE])
    process = context.Process(
        target=_run, args=(worker, session.project.root, session.id, arguments)
    )
    process.start()
    return process


def run(worker, session, *arguments):
    process = start(worker, session, *arguments)
    process.join()
    return process.exitcode


def _run(worker, root, session_id, arguments):
    worker(open_session(Project.load(root), session_id), *arguments)


def write_pairs(session, writer, pairs):
    for pair in range(pairs):
        subjects = (f"{writer}-{pair}-{half}" for half in "ab")
        record(session, [Choice(type="concept_clarified", subject=s) for s in subjects], writer)


def on_a_full_disk(session, limit, action, *arguments):
    """Exit code 3 if the action reported that it could not write."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
    try:
        ACTIONS[action](session, *arguments)
    except (OSError, ThothError):
        os._exit(3)


def killed_at(session, step, action, *arguments):
    """Die just before or just after the nth call that makes something durable or visible."""
    steps = count(1)

    def fatal(call):
        def die_if_due():
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        def guarded(*given, **named):
            die_if_due()
            call(*given, **named)
            die_if_due()

        return guarded

    os.fsync, os.replace = fatal(os.fsync), fatal(os.replace)
    ACTIONS[action](session, *arguments)


ACTIONS = {
    "respond": respond,
    "project": project_schema_linking,
    "datamart": write_datamart,
    "pairs": write_pairs,
}

"""`tht` without the cost of a new interpreter."""

import gc
import io
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

from thoth_pipeline.cli.main import main
from thoth_pipeline.project.folder import Project


@dataclass
class Ended:
    code: int
    stdout: str
    stderr: str


def call(folder, *arguments, stdin="", code=0):
    """Checks the exit code, unless `code` is None. What would be a traceback is raised."""
    stdout, stderr, thresholds = io.StringIO(), io.StringIO(), gc.get_threshold()
    given = io.TextIOWrapper(io.BytesIO(stdin.encode()))
    with (
        chdir(folder.root if isinstance(folder, Project) else folder),
        patch.multiple(sys, argv=["tht", *map(str, arguments)], stdin=given),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
    ):
        try:
            main()
        except SystemExit as end:
            ended = Ended(end.code or 0, stdout.getvalue(), stderr.getvalue())
        finally:  # `tht scan` tunes the collector for a process that is about to end
            gc.unfreeze()
            gc.set_threshold(*thresholds)
    assert code in (None, ended.code), ended
    return ended

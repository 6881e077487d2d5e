import signal
import subprocess
from unittest.mock import patch

import pytest

from tests.support.projects import write_project
from thoth_pipeline.assets.direct import materialize
from thoth_pipeline.project.errors import ThothError
from thoth_pipeline.project.folder import Project


def test_a_foreseen_failure_is_one_line(tmp_path):
    project = write_project(tmp_path, {"shop": "sqlite:///gone.sqlite"})
    with pytest.raises(ThothError, match=r"^\w+ failed: Unknown connection 'shpo'\..* shop\?\Z"):
        materialize(project, "scan_connection", "shpo")


def test_ctrl_c_in_a_step_is_no_failure(tmp_path, monkeypatch):
    project = write_project(tmp_path, {"shop": "sqlite:///gone.sqlite"})
    monkeypatch.setattr(Project, "connection", lambda *_: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        materialize(project, "scan_connection", "shop")


def test_no_process_is_started_that_ctrl_c_would_also_reach(make_project):
    project = make_project()
    with patch("subprocess.Popen", wraps=subprocess.Popen) as started:
        materialize(project, "scan_connection", project.connection().name)
    assert "watch_orphans" not in str(started.call_args_list)

"""Every write on a file system that is really full, with more room each time until it fits."""

import os
import shutil
import subprocess
from contextlib import suppress
from itertools import count

import pytest

from tests.dependability.actions import ACTIONS, NEW_ROWS
from tests.support.projects import run_script
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.project.folder import Project

PAGE = 4096


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("mounting a small file system takes root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)  # catalogs stay open


def fill(disk, spare):
    with (disk / "filler").open("ab", buffering=0) as filler:
        with suppress(OSError):
            while filler.write(bytes(64 * PAGE)):
                pass
        filler.truncate(os.fstat(filler.fileno()).st_size - spare)


@pytest.mark.parametrize("name", ACTIONS)
def test_a_full_disk_is_named_and_changes_nothing(project, disk, name):
    action = ACTIONS[name]
    run_script(f"sqlite:///{project.root}/shop.sqlite", NEW_ROWS)
    root = shutil.copytree(project.root, disk / "project", symlinks=True)
    before = action.look(root)
    action.run(project.root)
    after = action.look(project.root)
    for attempt in count():
        open_catalog(Project.load(root))
        fill(disk, spare=attempt**2 * PAGE)
        ended = action.run(root, code=None)
        (disk / "filler").unlink()
        if ended.code == 0:
            break
        assert ended.code == 1 and ("No space left" in ended.stderr or "is full" in ended.stderr)
        assert action.look(root) in (before, after)
        assert list(root.rglob(".*.tmp")) == []
    assert attempt > 0 and action.look(root) == after

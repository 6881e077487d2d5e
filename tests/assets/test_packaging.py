"""Installed outside the checkout, Thoth runs the same job."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.projects import require

CHECKOUT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the working tree, so that what is not committed yet is tested too."""
    require(shutil.which("git") and (CHECKOUT / ".git").exists(), "git, with a clone,")
    copy = tmp_path_factory.mktemp("source")
    listed = run("git", "ls-files", "-z", "-co", "--exclude-standard", cwd=CHECKOUT)
    for name in filter(None, listed.split("\0")):
        if (CHECKOUT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name, follow_symlinks=False)
    run("git", "init", "-q", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "-qm", "Test", cwd=copy)
    return copy


def wheel(source):
    run(UV, "build", "--quiet", "--python", sys.executable, cwd=source)  # through an sdist
    return next((source / "dist").glob("*.whl"))


def git_url(source):
    return f"git+{source.as_uri()}"


@pytest.mark.timeout(600)
@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_runs_the_demo(source, package, tmp_path):
    lock = CHECKOUT / "requirements/dev.lock"
    run(UV, "venv", "--quiet", "--python", sys.executable, "env", cwd=tmp_path)
    run(UV, "pip", "install", "-q", "--python", "env", "-c", lock, package(source), cwd=tmp_path)
    printed = run(tmp_path / "env/bin/tht", "demo", cwd=tmp_path)
    assert "orders.customer_id = customers.customer_id" in printed
    assert list(tmp_path.glob("demo/sessions/*/datamart/current/answer.parquet"))

    (installed,) = tmp_path.glob("env/lib/python*/site-packages")
    assert not (installed / "assets").exists()
    ours = run("git", "ls-files", "thoth_pipeline", ":!thoth_pipeline/assets", cwd=source).split()
    assert [name for name in ours if not (installed / name).exists()] == []

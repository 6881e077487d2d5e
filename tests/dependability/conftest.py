import shutil

import pytest

from tests.releases.save import build
from thoth_pipeline.project.folder import Project


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """A project that holds every stored format. Tests change only copies of it."""
    return build(tmp_path_factory.mktemp("saved"))


@pytest.fixture
def project(saved, tmp_path):
    return Project.load(shutil.copytree(saved.root, tmp_path / "project", symlinks=True))

import shutil

import pytest

from tests.support.projects import write_project
from thoth_pipeline.demo.warehouse import create_warehouse
from thoth_pipeline.linking.indexes.embeddings import embed_catalog
from thoth_pipeline.linking.reading.embedder import MODEL_VARIABLE
from thoth_pipeline.project.folder import Project
from thoth_pipeline.scanning.pipeline import scan_connection


@pytest.fixture(autouse=True)
def real_model(monkeypatch):
    monkeypatch.delenv(MODEL_VARIABLE, raising=False)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The demo warehouse, scanned and embedded. A test that writes takes `own_demo`."""
    folder = tmp_path_factory.mktemp("linking")
    create_warehouse(folder / "demo.sqlite")
    project = write_project(folder, {"db": "sqlite:///demo.sqlite"})
    scan_connection(project, project.connection())
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv(MODEL_VARIABLE, raising=False)
        assert embed_catalog(project).warning is None
    return project


@pytest.fixture
def own_demo(demo, tmp_path):
    return Project.load(shutil.copytree(demo.root, tmp_path / "project"))

import pytest
from starlette.testclient import TestClient

from tests.support.browser import chromium
from tests.support.serving import sign_in
from tests.support.sessions import rescan
from thoth_pipeline.web.access import Access
from thoth_pipeline.web.app import create_app

ADDRESS = "http://127.0.0.1:3001"


@pytest.fixture
def shop(make_project):
    project = make_project()
    rescan(project)
    return project


@pytest.fixture(scope="session")
def visit():
    """`visit(project)` gives a client in this process, signed in as ada unless told not to be."""

    def make(project, signed_in=True, host="127.0.0.1", dagster=None):
        access = Access(project, host, "ada")
        client = TestClient(
            create_app(project, access, dagster), ADDRESS, headers={"Origin": ADDRESS}
        )
        if signed_in:
            sign_in(client, access.token)
        return client

    return make


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened

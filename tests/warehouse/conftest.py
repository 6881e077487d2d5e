import pytest

from tests.support.projects import ENGINES, SHOP
from thoth_pipeline.warehouse.registry import open_warehouse


@pytest.fixture(scope="module", params=ENGINES)
def engine(request):
    return request.param


@pytest.fixture(scope="module")
def project(make_project, engine):
    return make_project(SHOP, engine)


@pytest.fixture
def warehouse(project):
    with open_warehouse(project.connection()) as opened:
        yield opened

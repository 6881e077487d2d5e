import pytest

from tests.support.projects import ENGINES
from tests.support.sessions import rescan


@pytest.fixture(scope="session")
def scanned(make_project):
    """`scanned(script, engine, **settings)` gives a new, scanned project."""

    def make(*arguments, **settings):
        project = make_project(*arguments, **settings)
        rescan(project)
        return project

    return make


@pytest.fixture(scope="module")
def shop(scanned):
    """Shared by a module's tests, which must not change its warehouse."""
    return scanned()


@pytest.fixture(scope="module", params=ENGINES)
def any_shop(request, scanned):
    return scanned(engine=request.param)

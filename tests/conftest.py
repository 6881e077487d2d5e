import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import create_database, postgres_programs, postgres_server
from tests.support.projects import SHOP, require, run_script, write_project
from tests.support.sessions import rescan
from thoth_pipeline.project.garbage_collection import collect_rarely

os.environ.setdefault("THOTH_LINKING_MODEL", "none")  # the tests of linking turn it back on
os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"  # which asks cloud metadata servers
collect_rarely()  # each search for cycles would walk every library and thousands of tests

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def postgres():
    require(postgres_programs(), "PostgreSQL")
    with postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def make_database(request, tmp_path_factory):
    """`make_database(script, engine)` gives the URL of a new database on which the script ran."""

    def make(script=SHOP, engine="sqlite"):
        if engine == "postgres":
            url = create_database(request.getfixturevalue("postgres"))
        else:
            url = f"{engine}:///{tmp_path_factory.mktemp('warehouse')}/warehouse.{engine}"
        run_script(url, script)
        return url

    return make


@pytest.fixture(scope="session")
def make_project(make_database, tmp_path_factory):
    """`make_project(script, engine, **settings)` gives an unscanned project, connection `db`."""

    def make(script=SHOP, engine="sqlite", **settings):
        connection = {"url": make_database(script, engine), **settings}
        return write_project(tmp_path_factory.mktemp("project"), {"db": connection})

    return make


@pytest.fixture(scope="session")
def scanned(make_project):
    """`scanned(script, engine, **settings)` gives a new, scanned project."""

    def make(*arguments, **settings):
        project = make_project(*arguments, **settings)
        rescan(project)
        return project

    return make

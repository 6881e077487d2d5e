from tests.support.projects import tht
from thoth_pipeline.project.folder import Project
from thoth_pipeline.project.scaffold import create_project, new_connection


def test_init_names_the_connection_after_its_database(tmp_path, make_database):
    assert "connection warehouse, 5 tables" in tht(tmp_path, "init", make_database()).stdout
    assert ".thoth/" in (tmp_path / ".gitignore").read_text().split()
    assert "already exists" in tht(tmp_path, "init", code=5).stderr


def test_a_second_init_is_refused_before_it_connects(tmp_path):
    tht(tmp_path, "init")
    assert "already exists" in tht(tmp_path, "init", "sqlite:///gone.sqlite", code=5).stderr


def test_an_unset_variable_is_named_with_the_file_to_write_it_in(tmp_path):
    said = tht(tmp_path, "init", "sqlite:///${NEVER_SET}", code=5).stderr
    assert said == f"error: ${{NEVER_SET}} is not set in the environment or in {tmp_path}/.env.\n"


def test_init_without_a_url_writes_a_config_that_loads(tmp_path):
    tht(tmp_path, "init")
    assert Project.load(tmp_path).connections == {}


def test_a_mistyped_path_creates_nothing(tmp_path):
    assert "no database file" in tht(tmp_path, "init", "sqlite:///shpo.sqlite", code=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_init_stores_no_password(tmp_path, make_database):
    url = make_database(engine="postgres").replace("postgres@", "postgres:hunter2@")
    assert "MY_DWH_PASSWORD=... in .env" in tht(tmp_path, "init", url, "--name", "my-dwh").stdout
    assert not any("hunter2" in path.read_text() for path in tmp_path.iterdir())


def test_secret_parameters_become_variables(tmp_path):
    url = "postgresql://me:${MINE}@host:5432/db?sslpassword=hunter2&sslmode=require"
    project = create_project(tmp_path, new_connection(tmp_path, url, "db"))
    assert project.connection().settings.url.get_secret_value() == url.replace(
        "hunter2", "${DB_SSLPASSWORD}"
    )


def test_a_password_variable_never_starts_with_a_digit(tmp_path):
    project = create_project(tmp_path, new_connection(tmp_path, "postgresql://me:pw@host/2024"))
    assert "${_2024_PASSWORD}" in project.connection().settings.url.get_secret_value()

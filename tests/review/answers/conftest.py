"""Each kind of destination, as fixtures that can also read it."""

import duckdb
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.support import s3
from tests.support.postgres import create_database
from tests.support.projects import require, run_script


@pytest.fixture(scope="module")
def lake():
    require(s3.WEED, "SeaweedFS")
    with s3.s3_server() as server:
        yield server


class Database:
    def __init__(self, url, connect, comment):
        self.settings, self.connect, self.comment = url, connect, comment

    def ask(self, sql):
        with self.connect() as db:
            return db.execute(sql).fetchall()

    def rows(self):
        return self.ask("SELECT * FROM answers.revenue ORDER BY 1")

    def about(self):
        return self.ask(self.comment)[0][0]

    def occupy(self):
        run_script(self.settings, "CREATE SCHEMA answers; CREATE TABLE answers.revenue AS SELECT 1")


class Files:
    def __init__(self, settings, folder, files):
        self.settings, self.folder, self.files = settings, folder, files
        self.path = f"{folder}/revenue.parquet"

    def rows(self):
        listed = self.files.get_file_info(pa.fs.FileSelector(self.folder))
        assert [each.base_name for each in listed] == ["revenue.parquet"]
        table = pq.read_table(self.path, filesystem=self.files)
        return [tuple(row.values()) for row in table.to_pylist()]

    def about(self):
        return pq.read_metadata(self.path, filesystem=self.files).metadata[b"thoth.about"].decode()

    def occupy(self):
        pq.write_table(pa.table({"mine": [1]}), self.path, filesystem=self.files)


@pytest.fixture
def database(postgres):
    url = create_database(postgres)
    comment = "SELECT obj_description('answers.revenue'::regclass)"
    return Database(url, lambda: psycopg.connect(url), comment)


@pytest.fixture(params=["postgres", "duckdb", "folder", "s3"])
def place(request, tmp_path, monkeypatch):
    if request.param == "postgres":
        return request.getfixturevalue("database")
    if request.param == "duckdb":
        path, comment = tmp_path / "out.duckdb", "SELECT comment FROM duckdb_tables()"
        return Database(f"duckdb:///{path}", lambda: duckdb.connect(path), comment)
    if request.param == "folder":
        return Files(str(tmp_path), str(tmp_path), pa.fs.LocalFileSystem())
    client, settings = request.getfixturevalue("lake")
    monkeypatch.setenv("LAKE_SECRET", s3.SECRET)
    folder = f"{s3.BUCKET}/{tmp_path.name}"
    own = {"url": f"s3://{folder}", "secret_key": "${LAKE_SECRET}"}
    return Files(settings | own, folder, client)

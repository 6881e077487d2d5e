import os
from pathlib import Path

from tests.support.projects import SHOP, alter
from thoth_pipeline.warehouse.registry import open_warehouse


def test_a_change_token_holds_until_a_row_changes(make_project, engine):
    project = make_project(SHOP + "CREATE VIEW everyone AS SELECT * FROM customers;", engine)

    def tokens():
        if engine != "postgres":  # a file that was written just now proves nothing
            file = project.connection().url.database
            if Path(file).stat().st_mtime > 1:
                os.utime(file, (1, 1))
        with open_warehouse(project.connection()) as warehouse:
            found = warehouse.change_tokens(warehouse.introspect())
        return {ref.name: token for ref, token in found.items()}

    assert any(tokens() == tokens() for _ in range(3))  # autovacuum may commit in between
    before = tokens()
    assert "everyone" not in before
    alter(project, "UPDATE payments SET amount = amount + 1")
    assert tokens()["payments"] != before["payments"]

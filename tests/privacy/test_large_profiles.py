import json

import pytest

from tests.support.sessions import rescan
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.privacy.marking import mark_column
from thoth_pipeline.project.files import MAX_INPUT_BYTES
from thoth_pipeline.scan_store.profile_file import ProfileFile
from thoth_pipeline.scan_store.store import latest_scan


@pytest.mark.parametrize("in_lines", [True, False])
def test_a_mark_changes_one_column_of_a_profile_of_any_size(make_project, in_lines):
    project = make_project()
    rescan(project)
    path = latest_scan(project, "db").profile_path
    text = path.read_text() if in_lines else json.dumps(json.loads(path.read_text()))
    path.write_text(text.replace("{", "{" + " " * MAX_INPUT_BYTES, 1))
    before = latest_scan(project, "db").profile.columns

    marked = mark_column(project, open_catalog(project), "orders.status", personal=True, who="ada")

    after = latest_scan(project, "db").profile.columns
    assert marked.warnings == []
    assert [name for name in before if after[name] != before[name]] == ["orders.status"]
    assert "shipped" not in path.read_text()
    assert bool(ProfileFile.read_lines(path)) == in_lines  # which a rescan needs to skip tables

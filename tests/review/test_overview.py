import shutil

from tests.support.projects import alter
from tests.support.sessions import decide, rescan, shop_session
from thoth_pipeline.review import overview as listing
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.overview import overview, overviews
from thoth_pipeline.review.sessions.session import list_sessions


def test_a_listing_follows_every_change_and_reads_only_what_changed(scanned, monkeypatch):
    project = scanned()
    finished, session = shop_session(project), shop_session(project, "F1")
    workflow, read = project.root / "workflow.yaml", []
    read_one = listing._read
    monkeypatch.setattr(listing, "_read", lambda *given: read.append(given[0]) or read_one(*given))

    def restart(damage=""):
        listing._listings.clear()
        with (project.derived_dir / "overviews.json").open("a") as file:
            file.write(damage)

    for change, changed in [
        (lambda: None, [finished, session]),
        (restart, []),
        (lambda: decide(session, "note_added", "hello"), [session]),
        (lambda: open_confirm(session, "phase", "ada"), [session]),
        (lambda: respond(session, {"id": "g000001", "control": "exit"}, "ada"), [session]),
        (lambda: alter(project, "ALTER TABLE orders DROP status") or rescan(project), []),
        (lambda: (finished.folder / "ctes/shipped.sql").write_text("SELECT 1"), [finished]),
        (lambda: restart("damaged"), [finished, session]),
        (lambda: workflow.write_text("phases: [{id: F1, name: ask}]"), [finished, session]),
    ]:
        change()
        read.clear()
        listed = overviews(project)
        assert sorted(each.id for each in read) == sorted(each.id for each in changed)
        assert listed == [overview(each) for each in list_sessions(project)]
    shutil.rmtree(finished.folder)
    assert [each.id for each in overviews(project)] == [session.id]

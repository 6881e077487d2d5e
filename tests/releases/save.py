"""Saves a small project that holds every stored format: `python -m tests.releases.save`.

Run it once for each release, and commit the folder with `git add --force`, since its own
.gitignore leaves out the values. Later releases must open it as it is.
"""

import os
import shutil
from importlib.metadata import version
from pathlib import Path

from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, UserPromptPart

from tests.support.in_process import call
from tests.support.projects import SHOP, run_script
from tests.support.sessions import decide, shop_session
from thoth_pipeline.assistant.events import EventLog, assistant_dir
from thoth_pipeline.assistant.transcript import Transcript
from thoth_pipeline.knowledge_store.imports import Unmapped
from thoth_pipeline.knowledge_writing.unmapped import record_unmapped
from thoth_pipeline.project.documents import write_json
from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.answers.datamart import ensure_datamart, write_datamart
from thoth_pipeline.review.answers.named import name_answer
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.gates import respond
from thoth_pipeline.review.projection import project_schema_linking

DATABASE = "shop.sqlite"
SOFT_DELETES = """
ALTER TABLE products ADD is_deleted INTEGER DEFAULT 0;
UPDATE products SET is_deleted = 1 WHERE product_id = (SELECT max(product_id) FROM products);
"""
TYPED = {
    "warehouse.sql": SHOP + SOFT_DELETES,
    "thoth.yaml": f"version: 1\nconnections:\n  db:\n    url: sqlite:///{DATABASE}\n",
    "workflow.yaml": "version: 1\nphases:\n  - id: F1\n    name: ask\n",
    "schedules.yaml": "version: 1\nrunning:\n  scan_db: true\n",
    "raw-sources/db/dictionary.csv": "table,column,description\nproducts,sku,The stock code.\n",
}
SOURCE = "name: orders\nmeasures:\n  - name: revenue\n    expr: sum(total)\n"


def create_warehouse(folder):
    run_script(f"sqlite:///{folder / DATABASE}", (folder / "warehouse.sql").read_text())


def build(folder):
    for name, text in TYPED.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    create_warehouse(folder)
    call(folder, "scan")
    project = Project.load(folder)
    _annotate(project)
    finished = shop_session(project)
    project_schema_linking(finished)
    ensure_datamart(finished)
    write_datamart(finished)
    name_answer(finished, "revenue")
    _wait_at_a_gate(shop_session(project, "F1", "Which products never sold?"))
    return project


def _annotate(project):
    def tht(line, *more, **options):
        call(project.root, *line.split(), *more, **options)

    tht("privacy set products.title personal")
    tht("joins reject customers.referred_by customers.customer_id --who ada")
    tht("habits settle products soft_delete confirmed --who ada")
    tht("schema mark orders certified --who ada")
    tht("knowledge describe orders.total", "Without shipping.")
    tht("knowledge import dictionary raw-sources/db/dictionary.csv")
    tht("wiki write revenue --summary Revenue --file -", stdin="The sum of `orders.total`.")
    tht("sl write --file -", stdin=SOURCE)
    missing = Unmapped(name="budget", source="plan.md", reason="no such table", origin="ai")
    record_unmapped(project, "db", missing)


def _wait_at_a_gate(session):
    decide(session, "concept_clarified", "sold", "In any order.")
    gate = open_confirm(session, "phase", "assistant")
    respond(session, {"id": gate.id, "control": "freetext", "text": "Cancelled too."}, "ada")
    open_confirm(session, "phase", "assistant")
    EventLog(session.project, session.id).add("paused", "Waiting for the reviewer.")
    messages = [ModelRequest([UserPromptPart("Begin.")]), ModelResponse([TextPart("Waiting.")])]
    path = assistant_dir(session.project, session.id) / "transcript.json"
    write_json(path, Transcript(messages=messages))


def main():
    os.environ.update(THOTH_LINKING_MODEL="none", THOTH_REVIEWER="ada")
    folder = Path(__file__).with_name(version("thoth-pipeline"))
    folder.mkdir()  # a release that was saved is never saved again
    project = build(folder)
    shutil.rmtree(project.derived_dir)
    (folder / DATABASE).unlink()


if __name__ == "__main__":
    main()

"""The review page over HTTP, on 10,000 tables and 1,000 sessions, and its dialog in Chromium."""

import shutil
import statistics
import tempfile
from itertools import cycle
from pathlib import Path

import httpx2

from benchmarks.harness import p95, report, seconds, timings
from benchmarks.large import CONNECTION, build_large_project
from tests.support.browser import chromium, signed_in
from tests.support.projects import SHOP, run_script, write_project
from tests.support.serving import sign_in, tht_up
from tests.support.sessions import shop_session
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.review.deciding.edits import set_final_sql
from thoth_pipeline.review.gating.confirmations import open_confirm
from thoth_pipeline.review.gating.proposals import open_schema_linking
from thoth_pipeline.review.gating.widgets import TableProposal
from thoth_pipeline.scan_store.history import events
from thoth_pipeline.scan_store.store import latest_scan
from thoth_pipeline.scanning.pipeline import scan_connection
from thoth_pipeline.web.rendering import STATIC

SESSIONS = 1_000
COLUMNS = 1_500
REPEATS = 40
WIDE = f"CREATE TABLE wide ({', '.join(f'reading_{n} INTEGER' for n in range(COLUMNS))});"
# From an event to the frame after the one that shows its effect.
TIMED = """async ([selector, typed, shown]) => {
  const target = document.querySelector(selector), started = performance.now();
  if (typed === null) target.click();
  else { target.value = typed; target.dispatchEvent(new Event("input", { bubbles: true })); }
  do await new Promise(requestAnimationFrame); while (!document.querySelector(shown));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - started;
}"""


def large_project(folder):
    """With a second connection that has a database, since an answer needs one."""
    large = build_large_project(folder).connection().settings.url.get_secret_value()
    run_script(shop := f"sqlite:///{folder}/shop.sqlite", SHOP + WIDE)
    project = write_project(folder, {CONNECTION: large, "shop": shop})
    scan_connection(project, project.connection("shop"))
    first = latest_scan(project, CONNECTION).folder
    shutil.copytree(first, first.with_name(f"{first.name}9"))
    for path in sorted(first.glob("tables/*.json"))[:200]:
        path.write_text(path.read_text().replace('"nativeType": "int"', '"nativeType": "text"'))
    events(project, project.connection(CONNECTION))  # a real scan would have stored its history
    return project


def at_the_tables_gate(project, connection, tables):
    session = shop_session(project, "F4", connection=connection)
    proposed = [TableProposal(id=name, name=name, kind="promote") for name in tables]
    open_schema_linking(session, "Tables", proposed, "mcp")
    return session


def pages_of(project):
    """By name, the addresses that are asked for in turn."""
    catalog = open_catalog(project, CONNECTION)
    hubs = catalog.most_joined_tables(REPEATS)
    tables = at_the_tables_gate(project, CONNECTION, hubs[:8])
    wide = at_the_tables_gate(project, "shop", ["wide"])
    done, sql = (shop_session(project, phase, connection="shop") for phase in ("done", "F7"))
    set_final_sql(sql, done.state().drafts.final_sql)
    open_confirm(sql, "sql", "mcp")
    for number in range(SESSIONS - 4):
        copied = (done, done, sql, tables)[number % 4].folder
        without_answer = shutil.ignore_patterns("datamart")
        shutil.copytree(copied, project.session_dir(f"s{number}"), ignore=without_answer)
    words = [name.replace(".", " ").replace("_", " ") for name in hubs]
    columns = [f"{name}.{catalog.table(name).columns[-1].name}" for name in hubs]
    return {
        f"{SESSIONS:,} sessions": ["/", "/?show=done&page=3", "/?q=shipped"],
        "F4 gate": [f"/sessions/{tables.id}"],
        "SQL gate": [f"/sessions/{sql.id}"],
        "answer": [f"/sessions/{done.id}"],
        "finding a table to add": [f"/sessions/{tables.id}/tables?q={each}" for each in words],
        f"F4 gate, {COLUMNS:,} columns": [f"/sessions/{wide.id}"],
        f"dialog, {COLUMNS:,} columns": [f"/sessions/{wide.id}/columns?table=wide"],
        "catalog": [f"/catalog?page={page}" for page in range(1, 334, 8)],
        "search": [f"/catalog?q={each}" for each in words],
        "table": [f"/catalog/table?name={name}" for name in hubs],
        f"table, {COLUMNS:,} columns": ["/catalog/table?connection=shop&name=wide"],
        "column": [f"/catalog/column?name={name}" for name in columns],
        "joins to review": [f"/joins?page={page}" for page in range(1, REPEATS)],
        "drift": ["/drift"],
    }


def time_pages(up, pages):
    with httpx2.Client(base_url=up.page, trust_env=False, timeout=300) as client:
        sign_in(client, up.token)
        for name, paths in {**pages, "a static file (the floor)": [f"{STATIC}/mark.svg"]}.items():
            turns = cycle(paths)

            def get(turns=turns):
                client.get(next(turns)).raise_for_status()

            report(f"{name}: first after a start", 1000 * seconds(get), "ms")
            report(f"{name}: p95", 1000 * p95(timings(get, REPEATS)), "ms", at_most=100)


def time_dialog(up, path):
    steps = {
        "opens": (".count-button", None, "#columns .list input"),
        "filters to a few": ("#columns [type=search]", "ing_149", "#columns .list > label[hidden]"),
        "shows all again": ("#columns [type=search]", "", "#columns .list > p[hidden]"),
        "counts a tick": ("#columns .list input", None, "#columns"),
    }
    measured, loads = {name: [] for name in steps}, []
    with chromium() as browser, signed_in(browser, up) as tab:
        tab.add_init_script('document.addEventListener("opened", () => at = performance.now())')
        for _ in range(7):
            tab.goto(path)
            loads.append(tab.wait_for_function("() => window.at").json_value())
            for name, step in steps.items():
                measured[name].append(tab.evaluate(TIMED, list(step)))
            tab.keyboard.press("Escape")
    report("in Chromium, a session from its address: median", statistics.median(loads), "ms")
    for name, durations in measured.items():
        what = f"in Chromium, the dialog of {COLUMNS:,} columns {name}: median"
        report(what, statistics.median(durations), "ms")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        project = large_project(Path(scratch) / "project")
        pages = pages_of(project)
        with tht_up(project, "--no-dagster") as up:
            time_pages(up, pages)
            time_dialog(up, pages[f"F4 gate, {COLUMNS:,} columns"][0])


if __name__ == "__main__":
    main()

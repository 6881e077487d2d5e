"""A use of every command, on a project from interface_projects.py."""

import json
import shlex
import sys
import tempfile
from functools import partial

import typer

from benchmarks.harness import run
from benchmarks.interface_projects import ANSWER, SOURCE, Given
from benchmarks.knowledge import node
from tests.support.projects import THT
from tests.support.serving import tht_up
from tests.support.sessions import CTES, FINAL_SQL, QUESTION
from thoth_pipeline.catalog.catalog import open_catalog
from thoth_pipeline.cli.main import COMMANDS, build_app

JOINED = (
    "SELECT c.country, SUM(o.total) AS total FROM orders o "
    "JOIN customers c ON c.customer_id = o.customer_id GROUP BY c.country"
)
ORDERS = node("model", "orders", "", [], schema="public", description="As dbt has it.")
FILES = {
    "joined.sql": JOINED,
    "queries/joined.sql": JOINED,
    "shipped.sql": CTES["shipped"],
    "final.sql": FINAL_SQL,
    "question.txt": QUESTION,
    "linking.json": json.dumps({"question": QUESTION, "open_questions": []}),
    "pages/margin.md": "# Margin\n\nWhat is left of `orders.total`.",
    "orders.yaml": SOURCE,
    "looker/payments.view.lkml": "view: payments {\n sql_table_name: public.payments ;;\n"
    " measure: paid { type: sum sql: ${TABLE}.amount ;; }\n}\n",
    "dictionary.csv": "table,column,description\norders,total,With tax.\n",
    "manifest.json": json.dumps({"metadata": {}, "nodes": {ORDERS["unique_id"]: ORDERS}}),
    "arguments.json": json.dumps({"connectionName": "dwh", "targets": [{"display": "orders"}]}),
}
STDIN = {"assistant hook": json.dumps({"tool_name": "Bash", "tool_input": {"command": "ls"}})}
IN_A_NEW_FOLDER = ("init", "demo")
# What follows a comma names a second case of one command.
ARGUMENTS = {
    "init": "{url}",
    "demo": "",
    "doctor": "",
    "schema columns": "orders",
    "schema render": "",
    "schema diff": "",
    "search": "customer country",
    "describe": "orders",
    "link": "'{question}'",
    "lineage": "orders",
    "habits list": "",
    "habits settle": "customers soft_delete confirmed",
    "schema mark": "orders certified",
    "sl query": "-m 'sum(orders.total)' --by customers.country",
    "sl query, of a family": """-m 'sum("events_*".clicks)' --by '"events_*".kind' """,
    "sql check": "--file joined.sql",
    "sql check, with --run": "--run --file joined.sql",
    "sql run": "--file joined.sql",
    "tool": "entity_details --file arguments.json",
    "mcp": "",
    "joins list": "",
    "privacy list": "",
    "session new": "'{question}'",
    "session list": "",
    "session show": "{done}",
    "session set-question": "{F3} --file question.txt",
    "decision add": "--session {F4} --type table_promoted --subject orders",
    "decision list": "--session {done}",
    "session set-schema-linking": "{F4} --file linking.json",
    "session sync-schema-linking": "{F4}",
    "session check": "{F5}",
    "session back": "{F5} F4",
    "session close": "{F2}",
    "cte plan": "--session {F6} shipped",
    "cte write": "shipped --session {with_a_cte} --file shipped.sql",
    "cte test": "--session {with_a_cte}",
    "cte list": "--session {with_a_cte}",
    "cte next": "--session {with_a_cte}",
    "session set-sql": "{F7} --file final.sql",
    "review": "{F2}",
    "review, of a new question": "'{question}'",
    "datamart write": "--session {done}",
    "datamart show": "--session {done}",
    "datamart write, of every visit": "--session {every_visit}",
    "datamart list": "--session {done}",
    "datamart accept": "--session {held_back} --version {version} --rationale Expected.",
    "datamart export": "--session {done} --csv answer.csv",
    "datamart export, as HTML and dbt": "--session {done} --html answer.html --dbt {new_name}",
    "datamart name": "{new_name} --session {signed}",
    "datamart publish": ANSWER,
    "datamart release": "contact --session {personal} --rationale Agreed.",
    "memory list": "",
    "memory retire": "{memory}",
    "assistant setup": "",
    "assistant hook": "--config thoth.yaml",
    "assistant run": "'{question}'",
    "assistant stop": "--session {F2}",
    "wiki write": "{new_name} --file pages/margin.md --summary Margin",
    "wiki read": "rule-0",
    "wiki search": "margin",
    "wiki list": "",
    "sl write": "--file orders.yaml --replace",
    "sl read": "orders",
    "sl list": "",
    "sl validate": "",
    "knowledge describe": "orders 'One row per order.'",
    "knowledge import dbt": "manifest.json",
    "knowledge import lookml": "looker",
    "knowledge import history": "queries",
    "knowledge import dictionary": "dictionary.csv",
    "knowledge import markdown": "pages",
    "knowledge unmapped": "",
    "knowledge check": "",
    "joins add": "returns.return_id payments.payment_id",
    "joins accept": "orders.customer_id",
    "joins reject": "customers.referred_by",
    "privacy set": "products.title personal",
}
SCANNING = {"schema introspect": "", "scan": ""}
"""They replace the invented scan, so they run after the other commands."""


def every_command():
    def leaves(command, path):
        if not hasattr(command, "commands"):
            return [" ".join(path)]
        return [
            leaf for name, sub in command.commands.items() for leaf in leaves(sub, [*path, name])
        ]

    groups = [name for panel in COMMANDS.values() for name in panel]
    return leaves(typer.main.get_command(build_app(groups)), [])


def importing(_):
    return partial(run, sys.executable, "-c", "import typer, pydantic.main")


def serving(project):
    def start_and_stop():
        with tht_up(project, "--no-dagster"):
            pass

    return start_and_stop


def use(name, arguments, project):
    for file, text in FILES.items():
        (project.root / file).parent.mkdir(exist_ok=True)
        (project.root / file).write_text(text)
    command = name.partition(",")[0]
    words = shlex.split(f"{command} {arguments.format_map(Given(project))}")

    def action():
        with tempfile.TemporaryDirectory() as new:
            folder = new if command in IN_A_NEW_FOLDER else project.root
            run(THT, *words, cwd=folder, stdin=STDIN.get(command, ""))
        open_catalog(project)

    return action


def cases(arguments):
    return {name: partial(use, name, rest) for name, rest in arguments.items()}

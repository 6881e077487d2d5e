"""A use of every command that succeeds on a project from interface_projects.py."""

import json
import shlex

import typer

from benchmarks.knowledge import node
from tests.support.sessions import CTES, FINAL_SQL, QUESTION, shop_session
from thoth_pipeline.cli.main import COMMANDS, build_app
from thoth_pipeline.review.deciding.memory import list_memories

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
    "orders.yaml": "name: orders\nmeasures:\n  - {name: n, expr: count(*)}\n",
    "dictionary.csv": "table,column,description\norders,total,With tax.\n",
    "manifest.json": json.dumps({"metadata": {}, "nodes": {ORDERS["unique_id"]: ORDERS}}),
    "arguments.json": json.dumps({"connectionName": "dwh", "targets": [{"display": "orders"}]}),
}
STDIN = {"assistant hook": json.dumps({"tool_name": "Bash", "tool_input": {"command": "ls"}})}
IN_A_NEW_FOLDER = ("init", "demo")
# In the order that they run. {F4} is a session in that phase.
ARGUMENTS = {
    "init": "{url}",
    "demo": "",
    "doctor": "",
    "schema columns": "orders",
    "schema render": "",
    "schema diff": "",
    "search": "customer country",
    "describe": "orders",
    "link": "{question}",
    "sql check": "--file joined.sql",
    "sql run": "--file joined.sql",
    "tool": "entity_details --file arguments.json",
    "mcp": "",
    "joins list": "",
    "privacy list": "",
    "session new": "{question}",
    "session list": "",
    "session show": "{done}",
    "session set-question": "{F3} --file question.txt",
    "decision add": "--session {F4} --type table_promoted --subject orders",
    "decision list": "--session {done}",
    "session set-schema-linking": "{F4} --file linking.json",
    "session sync-schema-linking": "{F4}",
    "session check": "{F5}",
    "session back": "{F5} F4",
    "cte plan": "--session {F6} shipped",
    "cte write": "shipped --session {F6} --file shipped.sql",
    "cte test": "--session {F6}",
    "cte list": "--session {F6}",
    "cte next": "--session {F6}",
    "session set-sql": "{F7} --file final.sql",
    "review": "{F2}",
    "datamart write": "--session {done}",
    "datamart show": "--session {done}",
    "datamart export": "--session {done} --csv answer.csv",
    "memory list": "",
    "memory retire": "{memory}",
    "assistant setup": "",
    "assistant hook": "--config thoth.yaml",
    "assistant run": "{question}",
    "assistant stop": "--session {F2}",
    "wiki write": "margins --file pages/margin.md --summary Margin",
    "wiki read": "margins",
    "wiki search": "margin",
    "wiki list": "",
    "sl write": "--file orders.yaml --replace",
    "sl read": "orders",
    "sl list": "",
    "sl validate": "",
    "knowledge describe": "orders 'One row per order.'",
    "knowledge import dbt": "manifest.json",
    "knowledge import history": "queries",
    "knowledge import dictionary": "dictionary.csv",
    "knowledge import markdown": "pages",
    "knowledge unmapped": "",
    "knowledge check": "",
    "joins add": "orders.order_id customers.customer_id",
    "joins accept": "orders.order_id customers.customer_id",
    "joins reject": "orders.order_id customers.customer_id",
    "privacy set": "orders.status personal",
}
SCANNING = ("scan", "schema introspect")
"""They replace the invented scan, so they run last."""


def every_command():
    def leaves(command, path):
        if not hasattr(command, "commands"):
            return [" ".join(path)]
        return [
            leaf for name, sub in command.commands.items() for leaf in leaves(sub, [*path, name])
        ]

    groups = [name for panel in COMMANDS.values() for name in panel]
    return leaves(typer.main.get_command(build_app(groups)), [])


def command_lines(project, done):
    """By command, the words after `tht`. The files and sessions that they name are made here."""
    for name, text in FILES.items():
        (project.root / name).parent.mkdir(exist_ok=True)
        (project.root / name).write_text(text)
    given = {
        "url": project.connection().settings.url.get_secret_value(),
        "question": shlex.quote(QUESTION),
        "done": done.id,
        "memory": list_memories(project, project.connection().name)[0].id,
        **{f"F{n}": shop_session(project, f"F{n}").id for n in range(2, 8)},
    }
    return {name: shlex.split(f"{name} {rest.format(**given)}") for name, rest in ARGUMENTS.items()}

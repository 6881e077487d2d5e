"""Writes docs/reference/ from the code's help texts and docstrings. Run it with `make docs`."""

import json
from enum import Enum
from pathlib import Path
from typing import get_args

import typer

from thoth_pipeline.cli.main import COMMANDS, build_app
from thoth_pipeline.project.config import Config
from thoth_pipeline.tools.registry import all_tools

FOLDER = Path(__file__).parent / "reference"
NOTICE = "<!-- Written by `make docs`. Edit the help text or docstring in the code instead. -->"
COMMANDS_INTRO = """\
Results go to stdout; progress, notes and warnings go to stderr. Every command takes `--help`.

| Exit code | Meaning |
|---|---|
| 0 | Done |
| 1 | Something was not found, or failed |
| 2 | The command was called wrongly |
| 5 | The input is invalid, or the decision is not allowed |"""
COMMON = [
    ("`--config`, `-c`", "The project's thoth.yaml. Default: the nearest upward."),
    ("`--connection`", "May be left out when there is only one."),
    ("`--json`", "Print JSON and nothing else."),
    ("`--who`", "Your name. Default: your login name."),
]
"""Rows that many commands share, listed once."""
TOOLS_INTRO = """\
An [assistant](../assistants.md) calls these over MCP, and `tht tool NAME` calls one from a shell.
Each text is what a model reads. In an argument's name, `[]` stands for an item of a list."""
SETTINGS_INTRO = """\
These are the keys of `thoth.yaml`. Letter case does not matter in a key, and an unknown one is an
error. A dot stands for one level of indentation."""
VARIABLES = {
    "THOTH_CONFIG": "The `thoth.yaml` that [Dagster](../dagster.md#without-tht-up) serves.",
    "THOTH_REVIEWER": "The name in the ledger, unless `--who` gives one.",
    "THOTH_LINKING_MODEL": "Overrides `linking.model`.",
    "THOTH_CELERY_BROKER": "Moves scans to [workers](../workers.md).",
    "THOTH_CELERY_REDELIVER_SECONDS": "When a dead worker's step goes to another.",
}


def described(what, text):
    if not text:
        raise ValueError(f"{what} has no description.")
    return text.strip()


def table(headers, rows):
    lines = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in rows]
    rule = ["---"] * len(headers)
    return "\n".join(f"| {' | '.join(line)} |" for line in [headers, rule, *lines]) if lines else ""


def page(title, *parts):
    return "\n\n".join(filter(None, [f"# {title}", NOTICE, *parts])) + "\n"


def command_line():
    """`tht` with every command loaded."""
    return typer.main.get_command(build_app([name for each in COMMANDS.values() for name in each]))


def parameter_row(path, parameter):
    kind, default = parameter.type_descriptor.annotation, parameter.default
    text = described(f"{path} {parameter.opts[0]}", parameter.help)
    if values := choices(kind):
        text += f" One of {', '.join(f'`{each}`' for each in values)}."
    if parameter.required:
        text += " Required."
    elif default:
        text += f" Default: `{getattr(default, 'value', default)}`."
    return ", ".join(f"`{name}`" for name in spellings(parameter)), text


def choices(kind):
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [each.value for each in kind]
    return [kind] if isinstance(kind, str) else [c for k in get_args(kind) for c in choices(k)]


def spellings(parameter):
    if parameter.param_type_name == "argument":
        return [
            parameter.metavar or parameter.name.upper() + ("..." if parameter.nargs == -1 else "")
        ]
    return [*parameter.opts, *parameter.secondary_opts]


def command_sections(path, command):
    yield f"{'#' * (path.count(' ') + 1)} {path}"
    yield described(path, command.help)
    rows = [parameter_row(path, each) for each in command.params]
    yield table(["Takes", "Meaning"], [row for row in rows if row not in COMMON])
    if common := [row[0].partition(",")[0] for row in COMMON if row in rows]:
        yield f"Common options: {', '.join(common)}."
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from command_sections(f"{path} {name}", subcommand)


def commands():
    root = command_line()
    names = [name for each in COMMANDS.values() for name in each]
    index = [
        (group, ", ".join(f"[{name}](#tht-{name})" for name in members))
        for group, members in COMMANDS.items()
    ]
    sections = (part for n in names for part in command_sections(f"tht {n}", root.commands[n]))
    common = table(["Common option", "Meaning"], COMMON)
    return page("Commands", table(["For", "Commands"], index), COMMANDS_INTRO, common, *sections)


def shape(schema, definitions):
    """A JSON schema's type in words, the object that it leads to, and the steps to that object."""
    if "$ref" in schema:
        return shape(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        options = [shape(s, definitions) for s in schema["anyOf"] if s.get("type") != "null"]
        return " or ".join(words for words, _, _ in options), *options[0][1:]
    if "enum" in schema:
        return " or ".join(f"`{value}`" for value in schema["enum"]), {}, ""
    for key, words, step in (("items", "list", "[]"), ("additionalProperties", "map", ".<name>")):
        if isinstance(schema.get(key), dict):
            inner, found, steps = shape(schema[key], definitions)
            return f"{words} of {inner}", found, step + steps
    return schema.get("type", "any"), schema, ""


def field_rows(schema, definitions, prefix=""):
    for key, field in schema.get("properties", {}).items():
        words, inner, steps = shape(field, definitions)
        default = "required" if key in schema.get("required", ()) else ""
        if field.get("default") not in (None, "", []):
            default = f"`{json.dumps(field['default'])}`"
        if "maximum" in field:
            words += f", up to {field['maximum']}"
        yield f"`{prefix}{key}`", words, default, described(prefix + key, field.get("description"))
        yield from field_rows(inner, definitions, f"{prefix}{key}{steps}.")


def fields(heading, schema):
    rows = field_rows(schema, schema.get("$defs", {}))
    return table([heading, "Type", "Default", "Meaning"], rows)


def tools():
    named = sorted(all_tools().items())
    parts = [", ".join(f"[{name}](#{name})" for name, _ in named)]
    for name, tool in named:
        effect = "It writes files in the project." if tool.writes else ""
        arguments = fields("Argument", tool.input_schema)
        parts += [f"## {name}", described(name, tool.description), effect, arguments]
    return page("Tools", TOOLS_INTRO, *parts)


def settings():
    variables = table(["Variable", "Meaning"], [(f"`{k}`", v) for k, v in VARIABLES.items()])
    keys = fields("Key", Config.model_json_schema())
    return page("Settings", SETTINGS_INTRO, keys, "## Environment variables", variables)


PAGES = (commands, tools, settings)

if __name__ == "__main__":
    for write in PAGES:
        (FOLDER / f"{write.__name__}.md").write_text(write())

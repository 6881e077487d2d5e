'''Declaring and calling tools. Every module here named `*_tools` declares some:

    class CountArguments(ConnectionArguments):
        kind: str
        """For the reference, and for a model whose call went wrong."""

    @tool()
    def count_tables(context: Context, arguments: CountArguments) -> ToolResult:
        """Count a connection's tables of one kind. A model gets only this first paragraph."""
        catalog = open_catalog(context.project, arguments.connection_name)
        count = sum(table.kind == arguments.kind for table in catalog.tables())
        return ToolResult(f"{count} tables.", {"count": count})

A tool never checks scope. `call_tool` does, for the arguments named `connection_name` and
`session`, and `context.project` holds the caller's connections only. A tool fails by raising a
ThothError, which reaches the caller as a result with an `error`.
'''

import inspect
import pkgutil
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Self, get_args, get_origin, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationInfo, field_validator, model_validator
from pydantic_core import from_json, to_jsonable_python

from thoth_pipeline.model.record import Record
from thoth_pipeline.project.documents import validate
from thoth_pipeline.project.errors import ThothError, UnknownName
from thoth_pipeline.text.spelling import closest, did_you_mean
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import bullets
from thoth_pipeline.tools.schemas import compact, explanations
from thoth_pipeline.tools.scope import OutOfScope, within_scope

# An error names the command that fixes it, which an assistant's shell may not run.
TOOL_FOR_COMMAND = {
    "`tht session set-question`": "`rewrite_question`",
    "`tht cte plan`": "`write_cte_plan`",
    "`tht cte write`": "`write_cte`",
    "`tht cte test`": "`test_cte`",
    "`tht session set-sql`": "`write_final_sql`",
}


class Arguments(Record):
    """What a tool takes, or an object within that. An unknown key is an error."""

    model_config = ConfigDict(
        extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _match_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = cls.model_fields
        known = {key: f for name, f in fields.items() for key in (name, f.alias or name)}
        for key in given.keys() - known.keys():
            hint = did_you_mean(closest(key, [f.alias or name for name, f in fields.items()], 1))
            raise ValueError(f"unknown argument {key!r}.{hint}")
        # Models send null for what they mean to leave out.
        return {k: v for k, v in given.items() if v is not None or known[k].is_required()}

    @field_validator("*", mode="before")
    @classmethod
    def _parse_json_text(cls, given: Any, info: ValidationInfo) -> Any:
        """Some clients send a list or an object as a JSON string."""
        if not (isinstance(given, str) and given.lstrip().startswith(("[", "{"))):
            return given
        if not _is_nested(cls.model_fields[info.field_name or ""].annotation):
            return given
        return from_json(given)


class ConnectionArguments(Arguments):
    connection_name: str = ""
    """A name from `list_connections`. May be left out if you have only one."""


class SessionArguments(Arguments):
    session: str
    """The session's id."""


def _is_nested(annotation: Any) -> bool:
    kind = get_origin(annotation) or annotation
    if isinstance(kind, type) and issubclass(kind, list | tuple | set | dict | BaseModel):
        return True
    return any(map(_is_nested, get_args(annotation)))


@dataclass(frozen=True)
class ToolResult:
    markdown: str
    """For a model to read."""
    structured: Any
    """A Record or a dict. `call_tool` turns it into plain JSON values."""
    exit_code: int = 0
    """Not 0 if the tool failed."""

    @classmethod
    def failure(cls, error: ThothError | OSError, **fields: Any) -> Self:
        message = str(error)
        for command, name in TOOL_FOR_COMMAND.items():
            message = message.replace(command, name)
        said = error.code if isinstance(error, OutOfScope) else message
        return cls(f"Error: {message}", {**fields, "error": said}, getattr(error, "exit_code", 1))


Handler = Callable[[Context, Any], ToolResult]
EmptyResult = Callable[[Mapping[str, Any]], dict[str, Any]]


@dataclass(frozen=True)
class Tool:
    """Run it through `call_tool`."""

    name: str
    description: str
    arguments: type[Arguments]
    writes: bool
    empty: EmptyResult
    _handler: Handler

    @property
    def input_schema(self) -> dict[str, Any]:
        return self.arguments.model_json_schema(by_alias=True)

    @property
    def compact_schema(self) -> dict[str, Any]:
        return compact(self.input_schema)

    @property
    def summary(self) -> str:
        return " ".join(self.description.partition("\n\n")[0].split())

    @property
    def explores(self) -> bool:
        return not (self.writes or issubclass(self.arguments, SessionArguments))


_imported: dict[str, Tool] = {}
"""So that `tht search` can call its one tool without importing all the others."""


def tool(*, writes: bool = False, empty: EmptyResult = lambda _: {}) -> Callable[[Handler], Tool]:
    """Declare a tool, named and described by its function.

    `writes` says that it changes files in the project. `empty` gives, from the raw arguments,
    the fields that stand beside `error` when it fails: `lambda _: {"written": False}`.
    """

    def declare(handler: Handler) -> Tool:
        _, parameter = inspect.signature(handler).parameters
        arguments = get_type_hints(handler)[parameter]
        description = inspect.getdoc(handler) or ""
        declared = Tool(handler.__name__, description, arguments, writes, empty, handler)
        _imported[declared.name] = declared
        return declared

    return declare


def _declared() -> Iterator[Tool]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.endswith("_tools"):
            members = vars(import_module(f"{__package__}.{module.name}")).values()
            yield from (member for member in members if isinstance(member, Tool))


@cache
def all_tools() -> dict[str, Tool]:
    return {each.name: each for each in _declared()}


def tools_for(context: Context) -> dict[str, Tool]:
    return {name: t for name, t in all_tools().items() if t.explores or not context.only_explores}


def call_tool(name: str, arguments: Any, context: Context) -> ToolResult:
    """Validate, check scope and run. Only an unknown tool raises; other failures are results."""
    tools = _imported if name in _imported and not context.only_explores else tools_for(context)
    if name not in tools:
        raise UnknownName("tool", name, closest(name, tools))
    called, given = tools[name], None
    try:
        given = validate(called.arguments, arguments, f"Invalid arguments for {name}")
        result = called._handler(context, within_scope(context, given))
    except (ThothError, OSError) as error:
        raw = arguments if isinstance(arguments, dict) else {}
        failure = ToolResult.failure(error, **called.empty(raw))
        advice = "" if given else f"\n\n{bullets(explanations(called.input_schema))}"
        return replace(failure, markdown=failure.markdown + advice)
    structured = to_jsonable_python(result.structured, by_alias=True)
    return ToolResult(result.markdown, structured, result.exit_code)

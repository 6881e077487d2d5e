"""Describing tables, reading exports, and keeping what could not be mapped."""

from typing import Literal

from pydantic import Field

from thoth_pipeline.knowledge_store.entry import ASSISTANT
from thoth_pipeline.knowledge_store.imports import Unmapped
from thoth_pipeline.knowledge_writing.raw_sources import read_export
from thoth_pipeline.project.errors import Refused
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import code, paragraphs, shorten
from thoth_pipeline.tools.reading import part_of
from thoth_pipeline.tools.registry import ConnectionArguments, ToolResult, tool


class DescriptionWrite(ConnectionArguments):
    table: str
    """The table's display name."""
    description: str | None = None
    """What one row of the table is."""
    columns: dict[str, str] = Field(default_factory=dict)
    """Column name to description."""


class ReadRawSource(ConnectionArguments):
    path: str = Field(default="", max_length=1000)
    """A file or a folder within raw-sources/<connection>/. Without it, every file is listed."""
    offset: int = Field(default=0, ge=0)
    """The `nextOffset` of the previous call."""


class EmitUnmapped(ConnectionArguments):
    reason: Literal["no_physical_table", "no_physical_column", "templated", "unsupported"]
    """Why it cannot be mapped."""
    table_ref: str = Field(default="", max_length=500)
    """The table that the source names."""
    clarification: str = Field(default="", max_length=5000)
    """The probe's error, word for word."""
    name: str = Field(default="", max_length=500)
    """What the source calls it. By default, `tableRef`, or else `clarification`."""
    source: str = Field(default="a conversation", min_length=1, max_length=1000)
    """The path of the file that speaks of it."""
    definition: str | None = Field(default=None, max_length=50_000)
    """What the source says about it."""


@tool(writes=True, empty=lambda _: {"written": False})
def description_write(context: Context, arguments: DescriptionWrite) -> ToolResult:
    """Describe a table and its columns. Your text is labelled as an assistant's, and shows only
    where no person has written one. An empty text removes yours."""
    from thoth_pipeline.knowledge_writing.descriptions import describe

    texts = [(None, arguments.description), *arguments.columns.items()]
    given = {name: text for name, text in texts if text is not None}
    if not given:
        raise Refused("Give a `description`, `columns`, or both.")
    describe(
        context.project,
        arguments.connection_name,
        arguments.table,
        given,
        ASSISTANT,
        who=context.caller,
    )
    return ToolResult(f"Described {code(arguments.table)}.", {"written": True})


@tool()
def read_raw_source(context: Context, arguments: ReadRawSource) -> ToolResult:
    """List or read the exports that people put in raw-sources/<connection>/, a part at a time."""
    from thoth_pipeline.privacy.masking.texts import masked_text

    path, text = read_export(context.project, arguments.connection_name, arguments.path)
    if context.project.connection(arguments.connection_name).settings.probe.mask_personal:
        text = masked_text(path, text)
    part = part_of(text, arguments.offset)
    structured = {"path": path, "text": part.text, "nextOffset": part.next_offset}
    return ToolResult(paragraphs(f"{code(path)}:", part.markdown()), structured)


@tool(writes=True, empty=lambda _: {"written": False})
def emit_unmapped_fallback(context: Context, arguments: EmitUnmapped) -> ToolResult:
    """Record something from a source that has no physical table, for a person to see."""
    from thoth_pipeline.knowledge_writing.unmapped import record_unmapped

    name = arguments.name or arguments.table_ref or shorten(arguments.clarification, 120)
    if not name:
        raise Refused("Say what it is: give its `name`, its `tableRef` or a `clarification`.")
    why = arguments.reason.replace("_", " "), arguments.table_ref, arguments.clarification
    item = Unmapped(
        name=name,
        source=arguments.source,
        reason=": ".join(filter(None, why)),
        definition=arguments.definition,
        origin=ASSISTANT,
    )
    record_unmapped(context.project, arguments.connection_name, item)
    markdown = f"Recorded {code(item.name)}. `tht knowledge unmapped` shows it to a person."
    return ToolResult(markdown, {"written": True})

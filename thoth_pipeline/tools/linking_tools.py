"""The tool that hands an assistant a small schema for its question."""

from thoth_pipeline.linking.result import Draft, Linking, ProposedTable
from thoth_pipeline.tools.context import Context
from thoth_pipeline.tools.markdown import code, code_block, escape, paragraphs, section, table
from thoth_pipeline.tools.registry import ConnectionArguments, ToolResult, tool


class LinkArguments(ConnectionArguments):
    question: str
    """The whole question, in the user's own words."""


@tool()
def link_question(context: Context, arguments: LinkArguments) -> ToolResult:
    """Propose the tables, columns, joins and stored values that a question needs, with reasons.

    Start here, in place of reading a whole schema. It is a proposal: confirm it with
    `entity_details`, and ask the reviewer about anything under "To decide".
    """
    from thoth_pipeline.linking.link import link  # numpy, which most tools do without

    linking = link(context.project, arguments.connection_name, arguments.question)
    return ToolResult(_markdown(linking), linking)


def _markdown(linking: Linking) -> str:
    proposal = linking.proposal
    sections = {
        "Joins": [f"{code(j.condition)}, {j.cardinality}. {j.reason}" for j in proposal.joins],
        "Values": [
            f"{code(v.literal)} is {code(v.value)} in {code(v.column)}. {v.reason}"
            for v in proposal.values
        ],
        "Evidence": [
            f"{e.kind} {code(e.name)}: {escape(e.summary, 300)}"
            + (f" (formula: {code(e.formula)})" if e.formula else "")
            for e in proposal.evidence
        ],
        "To decide": [escape(choice.question) for choice in proposal.choices],
        "Less likely": list(map(code, proposal.spares)),
        "Notes": list(map(escape, linking.notes)),
    }
    return paragraphs(
        *(_table(each) for each in proposal.details if each.likely),
        *(section(title, lines) for title, lines in sections.items()),
        _draft(linking.draft) if linking.draft else None,
        None if proposal.tables else "Try `discover_data` with other words.",
    )


def _draft(draft: Draft) -> str:
    unused = ", ".join(map(code, draft.unused))
    return paragraphs(
        "## Draft",
        escape(draft.sentence),
        f"It leaves out or guesses at {unused}. Settle that before you use it." if unused else None,
        "As arguments of `sl_query`:",
        code_block(draft.query.model_dump_json(exclude_defaults=True), "json"),
    )


def _table(proposed: ProposedTable) -> str:
    rows = [(c.name, c.role, c.reason) for c in proposed.columns if c.likely]
    return paragraphs(
        f"## {code(proposed.display)}",
        escape(proposed.reason),
        table(("Column", "Role", "Why"), rows) if rows else None,
    )

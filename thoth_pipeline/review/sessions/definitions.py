"""The measures, segments and wiki pages that a session can rest on, and whether they changed."""

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING

from thoth_pipeline.project.folder import Project
from thoth_pipeline.review.sessions.drafts import one_line
from thoth_pipeline.review.sessions.ledger import Choice, Reliance

if TYPE_CHECKING:
    from thoth_pipeline.linking.proposing.definitions import Definition

Definitions = Mapping[str, "Definition"]


def read_definitions(project: Project, connection: str) -> Definitions:
    """The connection's measures, segments and wiki pages, by name."""
    from thoth_pipeline.linking.proposing.definitions import list_definitions  # few need them

    return {each.name: each for each in reversed(list_definitions(project, connection))}


def named_by(definitions: Definitions, choice: Choice) -> list["Definition"]:
    """The definitions that a choice names: as `orders.revenue`, or as `revenue` and its formula."""
    subject, formula = choice.subject.casefold(), one_line(choice.detail).casefold()
    return [
        each
        for each in definitions.values()
        if each.name.casefold() == subject
        or (each.formula and (each.term.casefold(), each.formula.casefold()) == (subject, formula))
    ]


def digest_of(definition: "Definition") -> str:
    """A hash of its meaning. A measure's description, a page's tags and line breaks don't count."""
    meaning = definition.formula or f"{definition.summary} {definition.text}"
    return hashlib.sha256(one_line(meaning).encode()).hexdigest()[:12]


def redefined(project: Project, connection: str, reliance: Reliance | None) -> dict[str, str]:
    """For each definition that has changed or gone, a sentence that says so."""
    if not (reliance and reliance.definitions):
        return {}
    now, found = read_definitions(project, connection), {}
    for name, digest in reliance.definitions.items():
        if name not in now:
            found[name] = f"The definition of {name} was removed, or cannot be read."
        elif digest_of(now[name]) != digest:
            what = "wiki page" if now[name].kind == "wiki" else now[name].kind
            found[name] = f"The {what} {name} was redefined."
    return found

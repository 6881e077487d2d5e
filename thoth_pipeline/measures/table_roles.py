"""What a table is to its parents: the lines of one, or a link between two."""

import re

from thoth_pipeline.measures.links import Link, Links
from thoth_pipeline.measures.relations import Node
from thoth_pipeline.model.habits import is_identifier, name_words
from thoth_pipeline.text.habit_words import DOCUMENTS, HEADERS, LAYERS, LINES
from thoth_pipeline.text.stemming import forms
from thoth_pipeline.text.words import words

MOST_OWN_COLUMNS = 2
"""Beside its keys, a linking table may say when a pair was made, or which is the main one."""


def is_linking(node: Node, links: Links) -> bool:
    """Whether it only pairs the rows of other tables, as `film_category` does.

    `order_lines` has amounts of its own, and those are the ones to split by product.
    """
    if isinstance(node, str) or len(links.parents.get(node, ())) < 2 or links.children.get(node):
        return False
    table = links.relations.catalog.details(node)
    own = [each for each in table.columns if not is_identifier(table, each)]
    return len(own) <= MOST_OWN_COLUMNS and all(
        each.dimension_type != "number" or each.maximum in ("0", "1") for each in own
    )


def is_part(link: Link) -> bool:
    """Whether the child's rows are the lines of the parent, as `order_items` are of `orders`."""
    if LINES.isdisjoint(name_words(_name(link.child))):
        return False
    child = words(_name(link.child))
    parent = [each for each in words(_name(link.parent)) if each not in HEADERS | LAYERS]
    own = [each for each in child if each not in LINES | LAYERS]
    starts_alike = len(own) >= len(parent) and all(
        forms(a) & forms(b) for a, b in zip(own, parent, strict=False)
    )
    return bool(parent) and (parent[-1] in DOCUMENTS or starts_alike)


def is_named_after_parent(link: Link) -> bool:
    """`customer_id` is, and `approved_by` or `ship_country_id` names a role."""
    if link.alias or not link.pairs:
        return False
    own = link.pairs[0][0]
    named = re.sub(r"^id_|_?id$", "", own.casefold())
    is_its_name = _name(link.parent).casefold() in (named, f"{named}s", f"{named}es")
    return (bool(named) and is_its_name) or all(a == b for a, b in link.pairs)


def _name(node: Node) -> str:
    return node if isinstance(node, str) else node.name

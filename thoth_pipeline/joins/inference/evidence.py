"""A candidate's features in words, for the person who judges it."""

import math

from thoth_pipeline.joins.inference.choice import ACCEPT, Choice
from thoth_pipeline.joins.names.fit import NAMED


def evidence(choice: Choice) -> tuple[str, ...]:
    """The reasons, then the doubts."""
    reasons = [sentence for sentence, holds in _reasons(choice).items() if holds]
    doubts = [sentence for sentence, holds in _doubts(choice).items() if holds]
    if choice.held_back:
        doubts.insert(0, choice.held_back)
    if choice.confidence < ACCEPT and not doubts:
        doubts = ["Such a match often arises by chance."]
    return *reasons, *(f"Against: {doubt[0].lower()}{doubt[1:]}" for doubt in doubts)


def _reasons(choice: Choice) -> dict[str, bool]:
    f, compared = choice.features, choice.candidate.overlap is not None
    single, unnamed = f["column_count"] == 1, f["table_fit"] < NAMED
    return {
        "Past queries join these columns.": choice.candidate.past_queries > 0,
        "The column is named after the parent table.": single and not unnamed,
        "The column has a name like that of the parent table.": single
        and 0.3 < f["table_fit"] < NAMED,
        "The column is named like the parent's key.": single and f["key_fit"] >= NAMED,
        "The columns are named like those of the parent's key.": not single and f["key_fit"] > 0.5,
        "The name says who changed a row, and the parent holds users.": f["audit_and_users"] > 0,
        "The name suggests a role, and the parent holds people.": (
            f["role_and_people"] >= 0.5 and unnamed and not f["audit_and_users"]
        ),
        "The name suggests a hierarchy.": f["hierarchy_and_same_table"] > 0,
        "The child holds one kind of the people in the parent.": f["is_kind_of_party"] > 0,
        "The child table is named after the parent.": f["child_named_after_parent"] > 0,
        "Such values would seldom match by chance.": compared and f["surprise"] > math.log(8),
        "Its values range over the whole key.": compared and f["range_fit"] > 1 > f["counts_rows"],
        "Such columns in other tables refer to the same parent.": f["namesakes_agree"] > 0.6,
        "Many tables refer to the parent.": unnamed and f["key_references"] > math.log(5),
        "It refers to the parent's main key.": f["key_is_primary"] > 0,
    }


def _doubts(choice: Choice) -> dict[str, bool]:
    f, compared = choice.features, choice.candidate.overlap is not None
    unsure = choice.confidence < 0.9
    role = f["name_or_role_fit"] > f["name_fit"]
    return {
        "Another table could be the parent.": unsure and f["chance_of_rivals"] > 0.2,
        "The column is named after another table.": f["better_named_table"] > 0.5
        and not f["is_kind_of_party"],
        "Nothing in the name points to the parent.": f["name_fit"] < 0.3 and not role,
        "The name suggests a quantity.": f["names_quantity"] > 0,
        "A column beside it may say which table it refers to.": (
            f["has_type_column"] > 0 and f["name_fit"] < NAMED
        ),
        "The column numbers its rows, as any id does.": unsure and f["counts_rows"] > 0,
        "Its values keep to a small part of the key.": compared and f["range_fit"] < 0 and not role,
        "It has too few values to tell.": (
            compared and f["values_found"] < math.log(4 if unsure else 2.5)
        ),
        "The parent column is not the primary key.": not f["key_is_primary"],
        "The parent's key itself refers to another table.": unsure and f["key_refers_on"] > 0.5,
        "Another column joins these tables already.": unsure and f["joined_already"] > 0.5,
        "The parent only links other tables.": f["parent_only_links"] > 0.5,
        "The tables may only be about the same things.": unsure and f["same_grain"] > 0,
        "One side stores its numbers as text, so the join needs a cast.": f["needs_cast"] > 0,
    }

"""What names, types and shapes say of a column, of a key, and of the two together."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from thoth_pipeline.joins.features.table import Features, Row, tabulate
from thoth_pipeline.joins.names import role_words
from thoth_pipeline.joins.names.fit import NAMED
from thoth_pipeline.joins.names.matching import Words, common_start, is_one_of, is_plural, match
from thoth_pipeline.joins.samples.candidate import Candidate
from thoth_pipeline.joins.samples.related_names import (
    holds_people,
    holds_users,
    is_named_after,
    names_own_table,
    table_label,
    type_column,
)
from thoth_pipeline.joins.samples.sketch import ColumnSketch, KeySketch, TableSketch


def name_features(
    candidates: Sequence[Candidate], tables: Sequence[TableSketch], values: Features
) -> Features:
    """`values` are the candidates' value features."""
    key_names = Counter(key.names for table in tables for key in table.keys)
    features = tabulate(_referrer, [(each.child, each.columns) for each in candidates])
    features |= tabulate(lambda key: _key(key, key_names), [each.key for each in candidates])
    features |= tabulate(_tables, [(each.child, each.parent) for each in candidates])
    features |= tabulate(_pair, candidates) | _among_text_keys(candidates)
    features["schema_size"] = np.full(len(candidates), math.log(len(tables)))
    features["keys_of_this_name"] *= 1 - features["table_fit"]  # else the table's name settles it
    features |= _roles(features, values, most_users=max(map(holds_users, tables)) or 1)
    return features | _ownership(features)


def _roles(f: Features, values: Features, most_users: float) -> Features:
    """Ways in which a name fits a table without naming it."""
    people = f["parent_holds_people"] * f["key_is_primary"]
    users = f["parent_holds_users"] / most_users * f["key_is_primary"]
    # A department's `manager_id` is no other department.
    may_nest = (f["names_role"] < 1) | (f["child_holds_people"] > 0)
    # `patients` has no names because `people` has them, and its ids skip the other people's.
    subtype = f["child_is_nameless_person"] * values["has_values"] * (1 - values["counts_rows"])
    roles = {
        "role_and_people": f["names_role"] * people,
        "audit_and_users": f["names_audit"] * users,
        "hierarchy_and_same_table": f["names_hierarchy"] * f["same_table"] * may_nest,
        "type_and_table_of_types": f["names_type"] * f["parent_lists_tables"],
        "end_of_link": f["names_link_end"] * f["child_named_after_parent"],
        "is_kind_of_party": subtype * f["parent_holds_parties"],
    }
    return roles | {
        "name_or_role_fit": np.max([f["name_fit"], *roles.values()], axis=0),
        "both_hold_people": f["child_holds_people"] * f["column_is_primary"] * people,
        # `order_owner_id` is no order.
        "role_of_a_thing": (f["names_role"] == 1) * (f["same_ending"] + people == 0),
    }


def _ownership(f: Features) -> Features:
    """Whether the column is its table's own id, or one that it takes from the parent."""
    unnamed = (f["name_fit"] < NAMED) * (f["column_mark"] > 0)
    is_second_id = unnamed * (f["column_is_primary"] + f["same_table"] == 0)
    no_subtype = 1 - f["is_kind_of_party"]
    return {
        # `order_id` in `drug_order` is not its own.
        "column_is_own_id": f["column_is_own_id"] * (f["table_fit"] < 0.9) * no_subtype,
        "rather_own_id": f["rather_own_id"] * no_subtype,
        "borrows_its_key": (1 - f["names_own_table"]) * f["column_is_primary"] * f["table_fit"],
        # `item.item_code` is the item's own, whatever else has the same codes.
        "is_second_own_id": (f["names_own_table"] > 0.9) * is_second_id,
        # Of two tables that share a key, the one with the names owns it.
        "key_goes_with_names": f["column_is_primary"] * f["key_fit"] * f["only_parent_has_names"],
    }


def _among_text_keys(candidates: Sequence[Candidate]) -> Features:
    """Keys that hold the same texts are related, and how tells which of them is meant."""
    widest: dict[tuple[ColumnSketch, ...], int] = defaultdict(int)
    owned = set()
    holding = [
        (at, each)
        for at, each in enumerate(candidates)
        if each.columns[0].kind == "text" == each.key.columns[0].kind
        if each.overlap and each.overlap.share > 0.9
    ]
    for each in (each for _, each in holding if each.key.primary):
        widest[each.columns] = max(widest[each.columns], each.key.size)
        if not each.key.columns[0].words.stem:
            owned.add(each.columns)
    tighter, copied = np.zeros((2, len(candidates)))
    for at, each in holding:
        if each.child.is_keyed_by(*each.columns) and not each.naming:
            continue  # with no name to say so, an id is not taken from some of a table's rows
        if each.key.primary:  # if all teachers are people, what keeps to the teachers means them
            ratio = widest[each.columns] / each.key.size
            tighter[at] = math.log1p(min(30, each.columns[0].distinct * math.log(ratio)))
        else:  # `shops.logo_id` may be unique, but its values are those of `images.id`
            copied[at] = each.columns in owned
    return {"tighter_than_rivals": tighter, "key_copies_an_id": copied}


def _referrer(side: tuple[TableSketch, tuple[ColumnSketch, ...]]) -> Row:
    table, columns = side
    column, name = columns[0], columns[0].words
    primary = set(table.keys[0].columns) if table.keys else set()
    return {
        "column_count": len(columns),
        "column_mark": min(each.words.mark for each in columns),
        "column_words": len(name.stem),
        "column_is_first": column.position == 0,
        "column_is_text": column.kind == "text",
        "column_is_primary": primary == set(columns),
        "column_in_primary": primary > set(columns),
        "child_holds_people": holds_people(table),
        "child_is_nameless_person": primary == {column} and _holds_nameless_people(table),
        "column_is_own_id": primary == {column} and _ends_table_name(column, table),
        "names_own_table": names_own_table(column, table),
        "names_quantity": name.measure,
        "names_plural": not (name.mark or name.hierarchy) and is_plural(name.stem),
        "names_role": name.role or _may_be_someone(name.stem) / 2,
        "names_audit": name.audit,
        "names_link_end": bool(name.stem) and name.relative,
        "names_type": bool(name.mark) and _names_type(table, name.stem),
        "names_hierarchy": name.hierarchy,
        "names_elsewhere": not role_words.ELSEWHERE.isdisjoint(name.stem),
        "has_type_column": len(columns) == 1 and type_column(table, column) is not None,
    }


def _holds_nameless_people(table: TableSketch) -> bool:
    """With no column such as `person_id` that would lead to their names either."""
    name = table.readings[-1]
    people = is_one_of(name, role_words.KINDS_OF_PEOPLE) or _may_be_someone(name)
    if len(name) != 1 or not people or table.has_names:
        return False
    others = (each.words for each in table.all_columns if not table.is_keyed_by(each))
    return not any(each.mark and is_one_of(each.stem, role_words.PARTIES) for each in others)


def _names_type(table: TableSketch, stem: Words) -> bool:
    """`owner_type_id` does beside `owner_id`, and `object_type_id` anywhere."""
    if not (found := re.fullmatch("(.+)type?", "".join(stem))):
        return False
    others = ("".join(each.words.stem) for each in table.all_columns)
    return found[1] in role_words.ANYTHING or found[1] in others


def _may_be_someone(stem: Words) -> bool:
    """As a `payee` or a `pilot` is, and a `tree` is not."""
    text = "".join(stem)
    agent = len(text) > 4 and text.endswith(role_words.AGENT_ENDINGS)
    return agent or is_one_of(stem[-1:], role_words.PEOPLE)


def _key(key: KeySketch, key_names: Counter[tuple[str, ...]]) -> Row:
    target, parent = key.columns[0], key.table
    return {
        "key_is_primary": key.primary,
        "key_is_own_id": _is_own_id(target, parent),
        "key_ends_table_name": _ends_table_name(target, parent),
        "keys_of_this_name": math.log(max(1, key_names[key.names])) * bool(target.words.stem),
        "key_comes_first": max(each.position for each in key.columns) < len(key.columns),
        "parent_attributes": math.log1p(min(8, len(parent.table.columns) - len(key.columns))),
        "parent_lists_tables": key.primary and table_label(parent) is not None,
        "parent_holds_people": holds_people(parent),
        "parent_holds_users": holds_users(parent),
        "parent_holds_parties": key.primary and _holds_parties(parent),
        "parent_figures": _share_of_figures(key),
    }


def _holds_parties(table: TableSketch) -> bool:
    return any(len(name) == 1 and is_one_of(name, role_words.PARTIES) for name in table.readings)


def _share_of_figures(key: KeySketch) -> float:
    """Of the other columns of its table, those that are numbers and identify nothing."""
    others = [each for each in key.table.table.columns if each.name not in key.names]
    ids = {each.name for each in key.table.all_columns if each.words.mark}
    figures = sum(each.dimension_type == "number" and each.name not in ids for each in others)
    return figures / (len(others) + 1)


def _is_own_id(column: ColumnSketch, table: TableSketch) -> float:
    return names_own_table(column, table) if column.words.stem else 1


def _ends_table_name(column: ColumnSketch, table: TableSketch) -> float:
    """As `group_id` does that of `store_group`. A bare `id` belongs to any table."""
    stem = column.words.stem
    return match(stem[-1:], table.readings[0][-1:]).quality if stem else 1


def _tables(pair: tuple[TableSketch, TableSketch]) -> Row:
    child, parent = pair
    other = child is not parent
    return {
        "same_table": not other,
        "more_texts_than_child": math.asinh(parent.text_count - child.text_count),
        "only_parent_has_names": parent.has_names - child.has_names,
        "same_module": child.module == parent.module,
        "shared_prefix": other * common_start(child.readings[0], parent.readings[0]),
        "child_named_after_parent": other and is_named_after(child, parent),
        "parent_named_after_child": other and is_named_after(parent, child),
    }


def _is_main(key: KeySketch) -> bool:
    """The primary key, or the place and hour that a table of readings has beside its id."""
    if key.primary or len(key.columns) == 1:
        return key.primary
    timed = any(column.is_period for column in key.columns)
    return timed and len(key.table.keys[0].columns) == 1


def _pair(candidate: Candidate) -> Row:
    child, fit = candidate.child, candidate.table_fit
    column, target = candidate.columns[0], candidate.key.columns[0]
    name, declared = column.words, (column.declared, target.declared)
    cast = column.kind == "integer" and column.stored_as_text != target.stored_as_text
    several, places = len(candidate.columns) > 1, [each.position for each in candidate.columns]
    return {
        "side_by_side": several and max(places) - min(places) < len(places),
        "same_grain": several and any(set(k.columns) <= set(candidate.columns) for k in child.keys),
        "key_has_period": several and any(each.is_period for each in candidate.key.columns),
        "period_to_other_thing": name.period and not (target.words.period or candidate.naming),
        "name_fit": candidate.naming,
        "table_fit": fit.score,
        "table_spelling": fit.spelling,
        "extra_words": fit.extra_words,
        "unsaid_words": fit.unsaid_words,
        "same_ending": fit.same_ending,
        "completed_by_child": fit.completed,
        "named_in_other_module": fit.other_module,
        "key_fit": candidate.key_fit,
        "same_marker": bool(name.marker) and name.marker == target.words.marker,
        "better_named_table": max(0, candidate.best_fit - candidate.naming),
        "better_table_fit": max(0, candidate.best_fit - fit.score),
        "same_names_as_primary": candidate.key_fit == 1 and _is_main(candidate.key),
        "rather_own_id": _is_own_id(column, child) - names_own_table(column, candidate.parent),
        "word_in_parent_name": match(name.stem, candidate.parent.readings[0]).quality,
        # Declared keys never differ in type, but a load into a warehouse often makes ids text.
        "same_type": declared[0].native_type == declared[1].native_type
        or (cast and candidate.naming == 1),
        "needs_cast": cast,
    }

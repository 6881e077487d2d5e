import numpy as np
import pytest

from thoth_pipeline.linking.indexes.references import (
    MAX_PARENTS,
    NamedTable,
    find_references,
    identified_by,
)
from thoth_pipeline.text.words import search_words


def references(**columns):
    """A table's name may start with its area and two underscores."""
    tables = [
        NamedTable(
            name.rpartition("__")[0],
            tuple(search_words(name.rpartition("__")[2])),
            [identified_by(tuple(search_words(column))) for column in listed.split()],
        )
        for name, listed in columns.items()
    ]
    pairs, trust = find_references(tables, np.arange(len(tables)))
    names = list(columns)
    return {
        (names[c], names[p]): round(float(t), 2) for (c, p), t in zip(pairs, trust, strict=True)
    }


@pytest.mark.parametrize("column", ["staff_id", "staffkey", "approving_staff_id", "owner_badge_no"])
def test_a_column_leads_to_a_table_by_its_name_or_its_first_column(column):
    found = references(hr_staff="badge_no surname", claims=f"id {column} staff_count")
    assert found == {("claims", "hr_staff"): 1}


def test_copies_share_the_trust():
    found = references(crm_client="id", web_client="id", orders="id client_id")
    assert found == {("orders", "crm_client"): 0.71, ("orders", "web_client"): 0.71}


def test_the_longest_ending_wins():
    found = references(types="id", order_types="id", orders="id order_type_id")
    assert found == {("orders", "order_types"): 1}


def test_a_column_that_starts_every_table_leads_nowhere():
    assert not references(
        **{f"t_{letter}": "tenant_id" for letter in "abcdefghijk"[: MAX_PARENTS + 1]}
    )


def test_a_table_of_that_name_outranks_those_that_start_with_its_key():
    notes = {f"t_{letter}": "customer_id" for letter in "abcdefghijk"}
    found = references(customers="id", orders="id customer_id", **notes)
    assert found == {(child, "customers"): 1 for child in ("orders", *notes)}


def test_names_do_not_lead_into_another_area():
    assert not references(shop__orders="id user_id", blog__users="id")

"""A threshold is repaired in its column's unit, or not at all."""

import pytest

from thoth_pipeline.checking.check import check_query

ROWS = ", ".join(
    f"({n}, {n * 250}, {n * 250}, {n / 100}, {n}, {n * 5}, {n * 5}, {n * 100})"
    for n in range(1, 41)
)
RIDES = f"""
CREATE TABLE rides (
    id INTEGER PRIMARY KEY, fare_cents INTEGER, tip INTEGER, discount REAL, tax REAL,
    wait_minutes INTEGER, duration INTEGER, bag_g INTEGER
);
INSERT INTO rides VALUES {ROWS};
"""
NO_REPAIR = "no repair"


@pytest.fixture(scope="module")
def rides(scanned):
    return scanned(RIDES)


@pytest.mark.parametrize(
    ("asked", "written", "wanted"),
    [
        ("a fare over 50 euros", "fare_cents > 4000", "fare_cents > 5000"),
        ("a fare over $50", "fare_cents > 50", "fare_cents > 5000"),
        ("a fare of at least 50 euros", "fare_cents > 5000", "fare_cents >= 5000"),
        ("a fare of at least 50 euros", "fare_cents > 4999", None),
        ("a fare over 50 euros", "fare_cents / 100.0 > 50", None),
        ("a fare over 500 cents", "fare_cents > 900", "fare_cents > 500"),
        ("a fare over 50", "fare_cents > 400", NO_REPAIR),
        ("a tip over 50 euros", "tip > 4000", NO_REPAIR),
        ("a tip over 50 euros", "tip > 5000", None),
        ("a tip over 500 euros", "tip > 900", "tip > 500"),
        ("a discount above 20%", "discount > 0.3", "discount > 0.2"),
        ("a discount above 20%", "discount > 20", "discount > 0.2"),
        ("a discount above 20%", "discount > 0.2", None),
        ("a tax above 20%", "tax > 30", "tax > 20"),
        ("a wait over 2 hours", "wait_minutes > 90", "wait_minutes > 120"),
        ("a wait over 2 hours", "wait_minutes > 2", "wait_minutes > 120"),
        ("a duration over 2 hours", "duration > 15", NO_REPAIR),
        ("a duration over 2 hours", "duration > 120", None),
        ("a bag over 2 kg", "bag_g > 1500", "bag_g > 2000"),
    ],
)
def test_a_threshold(rides, asked, written, wanted):
    select, question = "SELECT count(*) FROM rides WHERE ", f"How many rides have {asked}?"
    findings = check_query(rides, None, select + written, question, run=True).findings
    found = [each for each in findings if (each.code, each.severity) == ("other_number", "warning")]
    repairs = [(each.repair or NO_REPAIR).removeprefix(select) for each in found]
    assert repairs == ([wanted] if wanted else [])

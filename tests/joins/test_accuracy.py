"""Whole schemas with their keys removed, in many conventions and languages."""

import pytest

from benchmarks.joins import discover, strip, strip_all
from tests.joins.hard_cases import COINCIDENCES, EXACT
from tests.joins.invented import SCHEMAS, build

DESCRIPTIONS = {path.stem: path.read_text() for path in sorted(SCHEMAS.glob("*.txt"))}


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invented")
    return {name: build(text, folder / name) for name, text in DESCRIPTIONS.items()}


def outcome(source, folder, worn=False):
    truth, unused = strip(source, folder / "bare", worn)
    accepted, review = discover(folder / "bare")
    return truth, accepted - unused - (implied(truth) - truth), review


def implied(truth):
    """If a refund refers to a bill's line and that to an item, the refund refers to the item."""
    found = set(truth)
    for _ in range(2):
        found |= {
            (child, owner, frozenset((own, key) for own, to in pairs for by, key in on if to == by))
            for child, parent, pairs in truth
            for between, owner, on in found
            if between == parent and {by for by, _ in on} < {to for _, to in pairs}
        }
    return found


@pytest.mark.parametrize("worn", [False, True], ids=["plain", "worn"])
def test_nearly_every_key_is_found_and_hardly_a_wrong_one(worn, databases, tmp_path_factory):
    declared, missed, wrong, to_review = 0, set(), set(), 0
    for name, source in databases.items():
        truth, accepted, review = outcome(source, tmp_path_factory.mktemp(name), worn)
        assert len(truth & accepted) >= 0.8 * len(truth), (name, truth - accepted)
        declared += len(truth)
        missed |= truth - accepted
        wrong |= accepted - truth
        to_review += len(review)
    assert len(missed) <= 0.05 * declared, missed
    assert len(wrong) <= 0.02 * declared, wrong
    assert to_review <= 0.1 * declared


@pytest.mark.parametrize("description", COINCIDENCES.values(), ids=COINCIDENCES)
def test_coincidences_are_not_accepted(description, tmp_path):
    assert outcome(build(description, tmp_path / "source"), tmp_path)[1] == set()


@pytest.mark.parametrize("description", EXACT.values(), ids=EXACT)
def test_just_the_declared_joins_are_accepted(description, tmp_path):
    truth, accepted, _ = outcome(build(description, tmp_path / "source"), tmp_path)
    assert accepted == truth


def test_applications_that_share_a_warehouse_keep_to_themselves(databases, tmp_path):
    sources = [databases[name] for name in ("bestiary", "records", "racing")]
    truth, unused = strip_all(sources, tmp_path / "bare", worn=False)
    accepted = discover(tmp_path / "bare")[0] - unused
    assert len(accepted - truth) <= 0.02 * len(truth), accepted - truth
    assert len(truth - accepted) <= 0.05 * len(truth), truth - accepted


def test_a_code_copied_from_a_template_is_no_second_join(tmp_path):
    description = (
        "account 80: id# code#5 template_id>account_template!\n"
        "account_template 80: id# name code>account.code^ x y z"
    )
    accepted = outcome(build(description, tmp_path / "source"), tmp_path)[1]
    assert accepted == {("account", "account_template", frozenset([("template_id", "id")]))}

"""Whole schemas with their keys removed, in many conventions and languages."""

import pytest

from benchmarks.joins import discover, strip, strip_all
from tests.joins.invented import SCHEMAS, build

DESCRIPTIONS = {path.stem: path.read_text() for path in sorted(SCHEMAS.glob("*.txt"))}


@pytest.fixture(scope="module")
def databases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("invented")
    return {name: build(text, folder / name) for name, text in DESCRIPTIONS.items()}


def outcome(source, folder, worn=False):
    truth, unused = strip(source, folder / "bare", worn)
    accepted, review = discover(folder / "bare")
    return truth, accepted - unused, review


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


@pytest.mark.parametrize(
    "description",
    [
        pytest.param(
            "colors 5: id# name\nsizes 9: id# name\nreviews 300: id# stars=1..5 misc=1..9 x=0..4",
            id="small integers fit inside every id",
        ),
        pytest.param("people 90: id# lastname\nshifts 300: id# issalesperson=0..1", id="a flag"),
        pytest.param("a 100: id# name\nb 100: id# name\nc 40: id# name", id="ids count alike"),
        pytest.param(
            "posts 60: id# title\nlikes 900: id# target_id=1..60 target_type=word",
            id="a polymorphic column",
        ),
        pytest.param(
            "orders 30: id# name\ncustomers 200: id# num_orders=1..30 order_count=1..30",
            id="a count of a table's rows",
        ),
        pytest.param(
            "tickets 400: id# name\ndays 365: id# tickets=1..9", id="a count named after its table"
        ),
        pytest.param(
            "".join(f"t{n} {n}: lfd# name\n" for n in (20, 30, 40, 50, 60)),
            id="every table has one name for its id",
        ),
        pytest.param(
            "invoices 149: entity_id# name\norders 150: entity_id# name",
            id="two tables have one vague name for their id",
        ),
        pytest.param(
            "shop_texts 130: value_id# name\nshop_sizes 150: value_id# name",
            id="two tables count to different ends under one name",
        ),
        pytest.param(
            "plugins 60: id#jump name\nforms 400: id#gaps name\nviews 400: id#jump name",
            id="ids whose sequence jumped",
        ),
        pytest.param(
            "results 900: id#leap name\nwines 3000: id# cases=skewed3000",
            id="amounts that crowd where a key is dense",
        ),
        pytest.param(
            "app_settings 1: id# name\napp_rules 80: id# misc_id=1..1",
            id="a constant fits a table of one row",
        ),
    ],
)
def test_coincidences_are_not_accepted(description, tmp_path):
    assert outcome(build(description, tmp_path / "source"), tmp_path)[1] == set()


@pytest.mark.parametrize(
    "description",
    [
        pytest.param(
            "units 40: registry=word code#9001 name\nscopes 40: registry=word code#9001 name\n"
            "blends 900: id# base_unit_registry,base_unit_code>units "
            "scope_registry,scope_code>scopes",
            id="a key whose last column is unique by itself so far",
        ),
        pytest.param(
            "bins 300/2: plant=1..9 bin=1..80 size=1..5\n"
            "moves 900: id# from_plant,from_bin>bins to_plant,to_bin>bins",
            id="the columns of one role stay together",
        ),
        pytest.param(
            "hops 120: id# name\nmalts 130: id# name\n"
            "hop_kin 60: id# parent_id>hops~ child_id>hops^",
            id="both ends of a link",
        ),
        pytest.param(
            "time_seasons 4: sequence# code#1001 note\nharvests 400: id# season>time_seasons.code",
            id="a sort order in front of the key",
        ),
        pytest.param(
            "".join(
                f"{app}_customers 30: id# name\n{app}_sales 90: id# customer_id>{app}_customers\n"
                for app in ("web_shop_north", "web_shop_south", "old_till")
            ),
            id="tables of one name in modules of several words",
        ),
        pytest.param(
            "store 9: id# name\nstore_group 4: group_id# store_id>store~\n"
            "client_group 5: id# name\nclient_note 9: id# text",
            id="an id named after the last word of its table",
        ),
        pytest.param(
            "product_lines 37: product_line_key# product_line_alternate_key# name\n"
            "products 600: product_key# product_line_key>product_lines",
            id="a second id of its own table",
        ),
        pytest.param(
            "clients 800: id# name\nclient_addresses 900: id# parent_id>clients",
            id="a hierarchy needs a top",
        ),
        pytest.param(
            "technology 19: tech#4 name\nlifetime_tech 19: region=word tech>technology^\n"
            "lifetime_process 9: id# name",
            id="a shared key belongs to the table that has it as its primary key",
        ),
        pytest.param(
            "order_order 150: id# name\norder_paymentevent 150: id# name\n"
            "order_orderline 150: id# name\npayment_source 150: id# order_id>order_order^",
            id="one word of a name stands for one word",
        ),
        pytest.param(
            "".join(
                f"shop_{kind}eventtype 2: id# name\n"
                f"shop_{kind}event 90: id# event_type_id>shop_{kind}eventtype\n"
                for kind in ("payment", "shipping")
            ),
            id="the child's name tells two parents apart",
        ),
        pytest.param(
            "".join(
                f"{app}_student 40: stuid#1001 name\n{app}_fees 90: id# stuid>{app}_student\n"
                for app in ("club", "canteen", "library")
            ),
            id="each module has its own copy of a table",
        ),
    ],
)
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


def test_a_key_that_many_tables_share_is_not_taken_for_a_habit(tmp_path):
    description = "staff 300: pers_nr# name\n" + "".join(
        f"{name} {rows}: pers_nr>staff! note\n"
        for name, rows in (("badges", 300), ("desks", 200), ("cars", 60), ("phones", 150))
    )
    truth, accepted, _ = outcome(build(description, tmp_path / "source"), tmp_path)
    assert accepted == truth

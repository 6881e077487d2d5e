"""Small schemas with one trap each, described as in invented.py. The model learns from them."""

COINCIDENCES = {
    "small integers fit inside every id": (
        "colors 5: id# name\nsizes 9: id# name\nreviews 300: id# stars=1..5 misc=1..9 x=0..4"
    ),
    "a flag": ("people 90: id# lastname\nshifts 300: id# issalesperson=0..1"),
    "ids count alike": ("a 100: id# name\nb 100: id# name\nc 40: id# name"),
    "a polymorphic column": (
        "posts 60: id# title\nlikes 900: id# target_id=1..60 target_type=word"
    ),
    "a count of a table's rows": (
        "orders 30: id# name\ncustomers 200: id# num_orders=1..30 order_count=1..30"
    ),
    "a count named after its table": ("tickets 400: id# name\ndays 365: id# tickets=1..9"),
    "every table has one name for its id": (
        "".join(f"t{n} {n}: lfd# name\n" for n in (20, 30, 40, 50, 60))
    ),
    "two tables have one vague name for their id": (
        "invoices 149: entity_id# name\norders 150: entity_id# name"
    ),
    "two tables count to different ends under one name": (
        "shop_texts 130: value_id# name\nshop_sizes 150: value_id# name"
    ),
    "ids whose sequence jumped": (
        "plugins 60: id#jump name\nforms 400: id#gaps name\nviews 400: id#jump name"
    ),
    "amounts that crowd where a key is dense": (
        "results 900: id#leap name\nwines 3000: id# cases=skewed3000"
    ),
    "people of two kinds, each with ids of their own": (
        "contacts 90: id# name\ncustomers 60: id# rating=word\nvisitors 40: visitor_id# seen=date"
    ),
    "years fit inside ids": ("people 2500: id# name\nawards 300: id# yearID=1950..2020"),
    "a constant fits a table of one row": (
        "app_settings 1: id# name\napp_rules 80: id# misc_id=1..1"
    ),
}
EXACT = {
    "a meter's readings by day": (
        "meters 30: meter#5 name\nreadings 6000/2: meter>meters day=date level=0..900\n"
        "alarms 9000: id# meter,day>readings code=1..9"
    ),
    "prices by market and day": (
        "markets 5: market_id# name\n"
        "quotes 3000/2: market_id>markets quote_date=date id# bid=1..900\n"
        "deals 8000: deal_id# units=1..50 market_id,quote_date>quotes"
    ),
    "refunds of what was billed": (
        "goods 400: goods_sk# name\n"
        "billed 7000/2: b_goods_sk>goods b_bill_no=1..1500 b_units=1..9\n"
        "refunded 700: r_goods_sk,r_bill_no>billed! r_units=1..9"
    ),
    "a small grid of rooms": (
        "wings 12/2: wing_floor=1..3 wing_code=1..3 name\n"
        "cells 40: cell_no#101 wing_floor,wing_code>wings"
    ),
    "a few people who report to each other": (
        "agents 12: agent_id# name reports_to>agents?~ region_id>regions\n"
        "regions 8: region_id# name\n"
        "topics 40: id# name parent>topics?~\nclients 300: client_id# name agent_id>agents"
    ),
    "a key whose last column is unique by itself so far": (
        "units 40: registry=word code#9001 name\nscopes 40: registry=word code#9001 name\n"
        "blends 900: id# base_unit_registry,base_unit_code>units "
        "scope_registry,scope_code>scopes"
    ),
    "the columns of one role stay together": (
        "bins 300/2: plant=1..9 bin=1..80 size=1..5\n"
        "moves 900: id# from_plant,from_bin>bins to_plant,to_bin>bins"
    ),
    "both ends of a link": (
        "hops 120: id# name\nmalts 130: id# name\nhop_kin 60: id# parent_id>hops~ child_id>hops^"
    ),
    "a sort order in front of the key": (
        "time_seasons 4: sequence# code#1001 note\nharvests 400: id# season>time_seasons.code"
    ),
    "tables of one name in modules of several words": (
        "".join(
            f"{app}_customers 30: id# name\n{app}_sales 90: id# customer_id>{app}_customers\n"
            for app in ("web_shop_north", "web_shop_south", "old_till")
        )
    ),
    "an id named after the last word of its table": (
        "store 9: id# name\nstore_group 4: group_id# store_id>store~\n"
        "client_group 5: id# name\nclient_note 9: id# text"
    ),
    "a second id of its own table": (
        "product_lines 37: product_line_key# product_line_alternate_key# name\n"
        "products 600: product_key# product_line_key>product_lines"
    ),
    "a hierarchy needs a top": (
        "clients 800: id# name\nclient_addresses 900: id# parent_id>clients"
    ),
    "a shared key belongs to the table that has it as its primary key": (
        "technology 19: tech#4 name\nlifetime_tech 19: region=word tech>technology^\n"
        "lifetime_process 9: id# name"
    ),
    "one word of a name stands for one word": (
        "order_order 150: id# name\norder_paymentevent 150: id# name\n"
        "order_orderline 150: id# name\npayment_source 150: id# order_id>order_order^"
    ),
    "the child's name tells two parents apart": (
        "".join(
            f"shop_{kind}eventtype 2: id# name\n"
            f"shop_{kind}event 90: id# event_type_id>shop_{kind}eventtype\n"
            for kind in ("payment", "shipping")
        )
    ),
    "each module has its own copy of a table": (
        "".join(
            f"{app}_student 40: stuid#1001 name\n{app}_fees 90: id# stuid>{app}_student\n"
            for app in ("club", "canteen", "library")
        )
    ),
    "a key that many tables share is no habit": "staff 300: pers_nr# name\n"
    + "".join(
        f"{name} {rows}: pers_nr>staff! note\n"
        for name, rows in (("badges", 300), ("desks", 200), ("cars", 60), ("phones", 150))
    ),
    "a vague id in a table that is named after its parent": "".join(
        f"{name} {rows}: id# code#4\n{name}_text {2 * rows}: id# locale=word baseId>{name} name\n"
        for name, rows in (("brand", 12), ("colour", 9), ("banner", 30))
    ),
    "one row in each table, and the child's name completes the column's": (
        "t_savings_plan 1: id# name\nt_savings_rate 1: id# name\nt_plan_lease 1: id# name\n"
        "t_lease 1: id# plan_id>t_plan_lease"
    ),
    "a price list with its own attributes, and the lines that buy from it": (
        "wares 900: ware_key# name\nfirms 80: firm_key# name\n"
        "offers 4000/2: o_ware_key>wares o_firm_key>firms o_stock=1..900 o_cost=1..90 o_note\n"
        "lines 12000: l_bill_no=1..4000 l_ware_key,l_firm_key>offers l_units=1..50"
    ),
    "attendance of those who enrolled": (
        "pupils 12: pupil_id#101 surname\nclasses 7: class_id# name\n"
        "enrolments 14/2: pupil_id>pupils class_id>classes enrolled=date\n"
        "attendance 30: pupil_id,class_id>enrolments day=date"
    ),
    "a few short codes under a name that says only what they are for": (
        "depots 900: locode#3 name\ngrades 9: tag#2 name\n"
        "loads 4000: id# bound>depots via>depots~ fare_basis>grades~ kg=1..900"
    ),
    "every bill has the same lines, so no combination is a surprise": (
        "bills 1200: bill_id# name\nbill_lines 40000/2: bill_id>bills line_no=1..2\n"
        "credits 500: id# bill_id,line_no>bill_lines!\n"
        "pickings 900: id# bill_id,line_no>bill_lines units=1..9\n"
        "trips 900: trip_id# name\nlegs 40000/2: trip_id>trips leg_no=1..3\n"
        "delays 400: id# trip_id,leg_no>legs! minutes=1..90"
    ),
    "a kind of person who refers to the person": (
        "person 300: id# name\ntrainer 40: id#gaps person_id>person! fee=1..900"
    ),
    "a few subtypes of a few parties": (
        "party 25: party_id#gaps name\nborrower 9: borrower_id>party! rating=word\n"
        "broker 6: broker_id>party! fee=1..900\nbranch 7: branch_id# town\n"
        "loan 40: loan_id# borrower_id>borrower broker_id>broker branch_id>branch"
    ),
    "a subtype whose key is named after itself": (
        "people 900: person_id#gaps last_name\ntutors 120: tutor_id>people! grade=1..5\n"
        "rooms 130: room_id# name\nlessons 700: id# tutor_id>tutors room_id>rooms"
    ),
}

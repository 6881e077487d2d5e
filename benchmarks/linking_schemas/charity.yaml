# A charity's fundraising and grants warehouse. Invented, model-written and model-labelled.
tables:
  alm.supporter: urn title forename surname salutation supporter_type birth_year postcode>ref.postcode household_ref>alm.household recruit_source>alm.source_code recruited_date deceased_date gone_away_ind canvasser_ref>ref.staff
  alm.household: household_ref envelope_name address_1 address_2 postcode>ref.postcode
  alm.supporter_dupes: kept_urn>alm.supporter dropped_urn match_score merged_date
  alm.permission: urn>alm.supporter medium opt_status captured_date wording_version
  alm.attr: urn>alm.supporter attr_code>alm.attr_lk from_date to_date
  alm.attr_lk: attr_code attr_desc attr_group
  alm.batch_hdr: batch_ref banked_date control_total keyed_by>ref.staff
  alm.batch_item: item_ref batch_ref>alm.batch_hdr payer_urn>alm.supporter received_date amount pay_type>alm.pay_type source>alm.source_code dest>fin.fund mandate_ref>alm.mandate reversed_ind thanked_date
  alm.batch_item_pre2011: item_ref payer_urn>alm.supporter received_date amount appeal_text fund_text
  alm.pay_type: pay_type pay_type_desc
  alm.campaign: campaign_code campaign_name fin_year income_target lead_ref>ref.staff
  alm.appeal: appeal_code campaign_code>alm.campaign appeal_name medium drop_date print_cost postage_cost
  alm.source_code: source appeal_code>alm.appeal segment_desc pack_variant qty_mailed
  alm.selection: urn>alm.supporter source>alm.source_code selected_date returned_ind
  alm.mandate: mandate_ref urn>alm.supporter instalment frequency start_date cancel_date cancel_code>alm.cancel_lk source>alm.source_code
  alm.mandate_amend: mandate_ref>alm.mandate amend_date old_instalment new_instalment prompted_by>alm.source_code
  alm.cancel_lk: cancel_code cancel_desc
  alm.ga_decl: decl_ref urn>alm.supporter signed_date valid_from revoked_date
  alm.ga_claim: claim_ref submitted_date settled_date claim_total
  alm.ga_line: claim_ref>alm.ga_claim item_ref>alm.batch_item tax_reclaimed
  alm.feedback: feedback_ref urn>alm.supporter appeal_code>alm.appeal logged_date nature upheld_ind
  f2f.agency: agency_no agency_name fee_per_signup clawback_weeks
  f2f.signup: form_no agency_no>f2f.agency mandate_ref>alm.mandate fundraiser_badge pitch_type signup_date
  f2f.territory: territory_no agency_no>f2f.agency town licence_expiry
  phl.prospect: prospect_no urn>alm.supporter capacity_band stage manager_ref>ref.staff researched_date
  phl.move: move_no prospect_no>phl.prospect move_type move_date made_by>ref.staff notes
  phl.ask: ask_no prospect_no>phl.prospect fund_code>fin.fund asked_amount pledged_amount likelihood decision_date
  phl.funder: funder_no funder_name funder_kind country_iso>ref.country
  phl.bid: bid_no funder_no>phl.funder programme_code>gms.programme writer_ref>ref.staff submitted_date requested secured result
  lgc.estate: estate_no testator_urn>alm.supporter bequest_kind notified_date expected_value executor_no>lgc.executor contested_ind closed_date
  lgc.executor: executor_no firm_name town
  lgc.distribution: estate_no>lgc.estate paid_date amount final_ind
  evt.event: event_no event_name event_kind event_date region_code>ref.region places direct_cost
  evt.entry: entry_no event_no>evt.event urn>alm.supporter entry_fee pledge_target finished_ind
  evt.page: page_no entry_no>evt.entry platform page_title raised_total sponsor_count
  web.donation: txn_no email matched_urn>alm.supporter amount created_ts utm_source device fee_covered_ind
  web.email_send: send_no subject_line appeal_code>alm.appeal sent_ts delivered opens clicks unsubscribes
  web.grants_published: award_no>gms.award recipient_name project_title amount_awarded programme_name country_name award_year
  web.totaliser: campaign_name raised_so_far target refreshed_ts
  gms.programme: programme_code programme_name theme director_ref>ref.staff
  gms.round: round_no programme_code>gms.programme round_name closing_date pot
  gms.org: org_no org_name charity_number org_kind annual_turnover country_iso>ref.country postcode>ref.postcode
  gms.org_check: org_no>gms.org check_kind check_date result expiry_date
  gms.request: request_no round_no>gms.round applicant_no>gms.org project_title amount_sought received_date decision decline_code>gms.decline_lk
  gms.decline_lk: decline_code decline_desc
  gms.assessment: request_no>gms.request assessor_ref>ref.staff criterion score
  gms.award: award_no request_no>gms.request holder_no>gms.org amount start_date end_date officer_ref>ref.staff delivery_iso>ref.country status
  gms.award_hist: award_no>gms.award version changed_date amount end_date change_reason
  gms.split: award_no>gms.award fund_code>fin.fund share_pct
  gms.sched: line_no award_no>gms.award due_date paid_date amount held_ind
  gms.monitoring: return_no award_no>gms.award return_kind due_date received_date rag
  gms.indicator: indicator_no indicator_name unit
  gms.result: return_no>gms.monitoring indicator_no>gms.indicator target actual
  fin.fund: fund_code fund_name restriction opened_date
  fin.fund_balance: fund_code>fin.fund fin_year brought_forward incoming outgoing carried_forward
  fin.cost_centre: cc_code cc_name directorate holder_ref>ref.staff
  fin.posting: journal_no cc_code>fin.cost_centre fund_code>fin.fund nominal posted_date>ref.calendar debit credit
  fin.budget: cc_code>fin.cost_centre fin_year income_budget spend_budget
  fin.fx_rate: currency rate_date rate
  rtl.shop: shop_no shop_name region_code>ref.region opened_date
  rtl.takings: shop_no>rtl.shop week_ending donated_goods bought_in_goods till_donations
  rtl.volunteer_hours: shop_no>rtl.shop week_ending volunteers hours
  mi.gift_all: gift_key origin_system urn>alm.supporter supporter_name supporter_type gift_date fin_year amount tax_reclaimed income_stream campaign_name appeal_name medium fund_name restriction region_name first_gift_ind
  mi.supporter_view: urn>alm.supporter full_name age_band region_name first_gift_date last_gift_date gift_count lifetime_value largest_gift regular_giver_ind legacy_pledger_ind rfv_segment
  mi.supporter_view_new: urn>alm.supporter full_name lifetime_value engagement_score model_version
  mi.income_month: fin_year period income_stream actual budget prior_year
  mi.trustee_pack_2019: heading measure quarter_1 quarter_2 quarter_3 quarter_4
  mi.load_log: load_no feed_name started_ts rows_loaded
  ref.staff: staff_ref staff_name team job_title left_date
  ref.postcode: postcode local_authority region_code>ref.region deprivation_decile
  ref.region: region_code region_name nation
  ref.country: country_iso country_name world_region income_group
  ref.calendar: cal_date fin_year fin_quarter month_name
questions:
  - ask: "How much did the Winter Warmth campaign bring in?"
    reads: mi.gift_all
  - ask: "For each mailing in the 2024/25 financial year, list its name, the campaign it belonged to, the number of packs sent, the number of gifts, the response rate, the total income and the return on print and postage costs."
    reads: alm.appeal alm.campaign alm.source_code alm.batch_item
  - ask: "I want a calling list of people whose lifetime giving is over 500 but who have given nothing for two years. They must have agreed to be telephoned, must not be deceased, and must not be marked as Vulnerable. Show name, last gift date and lifetime total, highest total first, capped at 2,000 rows."
    reads: mi.supporter_view alm.supporter alm.permission alm.attr alm.attr_lk
  - ask: "Why do people stop their direct debits?"
    reads: alm.mandate alm.cancel_lk
  - ask: "For each grant programme, show its name and director, the number of applications received, the number funded, the success rate, the total amount requested and the total amount we finally awarded."
    reads: gms.programme ref.staff gms.round gms.request gms.award
  - ask: "Show what we paid out during 2024 on grants under the Clean Water programme, by the country where the work happens and the fund that bore the cost, apportioning shared grants by their percentages. Exclude unrestricted funds and instalments on hold, add subtotals for each world region, and round to the nearest pound."
    reads: gms.sched gms.award gms.request gms.round gms.programme gms.split fin.fund ref.country
  - ask: "Which grantees are late with their reports?"
    reads: gms.monitoring gms.award gms.org
  - ask: "For each door-to-door and street agency, give its name, its fee per recruit, the number of donors signed up in 2024, their average monthly gift and the percentage who cancelled within the first three months."
    reads: f2f.agency f2f.signup alm.mandate
  - ask: "Estimate the Gift Aid we are missing: take donations of the last four years from individuals with a declaration covering the gift date that have never appeared on a claim. Leave out reversed gifts and anything paid by charity voucher, total 25 percent of their value by year, and show the oldest year first."
    reads: alm.batch_item alm.supporter alm.ga_decl alm.ga_line alm.pay_type
  - ask: "How much are we still waiting for from wills?"
    reads: lgc.estate lgc.distribution
  - ask: "For each sponsored run or cycle ride, list the event name, its date and region, the number of people who took part, their entry fees, the total raised on their online pages and the surplus after costs."
    reads: evt.event ref.region evt.entry evt.page
  - ask: "List major donor prospects at the cultivation stage with a capacity of 100k or more whom nobody has met or phoned since 1 January 2025. Give the person's name, their relationship manager and the date of the last contact of any kind, excluding those with a proposal awaiting decision, sorted by manager and longest silence."
    reads: phl.prospect phl.move phl.ask alm.supporter ref.staff
  - ask: "Are we ahead of budget on each type of income this year?"
    reads: mi.income_month
  - ask: "For each trust or foundation we have applied to, show its name and country, the number of applications we made, the number that succeeded, the total we asked for, the total won and the date of our latest approach."
    reads: phl.funder phl.bid ref.country
  - ask: "For grants that started between 2021 and 2024 to organizations based in Wales, give the number and value by local authority, along with the percentage of the money that went to the three most deprived deciles. Ignore withdrawn grants and organizations with turnover above one million, and rank authorities by value, ties sharing a rank."
    reads: gms.award gms.org ref.postcode ref.region
  - ask: "Which appeals upset people the most?"
    reads: alm.feedback alm.appeal
  - ask: "For each restricted fund, list its name, the balance brought into 2024/25, the money in, the money out, the closing balance, and the number and value of grants still live that are charged to it."
    reads: fin.fund fin.fund_balance gms.split gms.award
  - ask: "Group donors by the financial year of their first gift, from 2016/17 onwards, and show what percentage gave again in each of the following five years. Count only individuals, leave legacies and shop income out altogether, split the result by age band, and give the percentages to one decimal with the newest cohort last."
    reads: mi.gift_all mi.supporter_view
  - ask: "How many children did our Early Years grants reach?"
    reads: gms.result gms.indicator gms.monitoring gms.award gms.request gms.round gms.programme
  - ask: "For each person who scored applications in the Spring 2025 round, show their name and team, the number of applications they assessed, their average, lowest and highest score, and how many of those applications were approved."
    reads: gms.assessment ref.staff gms.request gms.round
  - ask: "Which grant instalments above 10,000 fall due in the next sixty days to a partner whose safeguarding check has expired or failed? Give the partner's name, the project title, the amount, the due date and our grants officer. Skip any that have already been paid or frozen and sort by due date, then amount descending."
    reads: gms.sched gms.award gms.org gms.org_check gms.request ref.staff
  - ask: "What does our website say we funded in Malawi?"
    reads: web.grants_published
  - ask: "For each campaign, list the number of emails delivered, the open rate, the click rate, the number of people who unsubscribed and the subject line that got the most clicks, together with the name of the campaign lead."
    reads: web.email_send alm.appeal alm.campaign ref.staff
  - ask: "Compare spending with budget for each cost centre in the Fundraising directorate in 2024/25, quarter by quarter with a cumulative column. Show the budget holder's name, count only what was charged to unrestricted funds, drop cost centres with no budget, and put the largest overspend first, in thousands to one decimal."
    reads: fin.posting fin.cost_centre fin.budget ref.calendar ref.staff fin.fund
  - ask: "How many monthly givers raised their gift after the Spring Upgrade appeal?"
    reads: alm.mandate_amend alm.mandate alm.source_code alm.appeal
  - ask: "For each region, give the region name, the number of charity shops, their total sales of donated goods in 2024, the cash given at the till and the average weekly takings per shop."
    reads: rtl.shop rtl.takings ref.region
  - ask: "For people whose bequests were notified to us since 2020 and are worth over 50,000, show their name, the solicitors handling the estate, the expected value and how much they gave in their lifetime, including gifts from before the 2011 system change. Exclude disputed estates and order by expected value, largest first."
    reads: lgc.estate lgc.executor alm.supporter alm.batch_item alm.batch_item_pre2011
  - ask: "What are the usual reasons we turn small charities down?"
    reads: gms.request gms.decline_lk gms.org
  - ask: "For each traffic source and device, show the number of online gifts last December, the total given, the average gift, the share of givers who covered the card fee and the share we could match to an existing record."
    reads: web.donation
  - ask: "Find households in Scotland that were sent more than eight postal appeals during 2024 without anyone there making a gift that year. List the name on the envelope, the postcode and the number of packs, not counting mail that came back undelivered, and show the most heavily mailed households at the top."
    reads: alm.household alm.supporter alm.selection alm.source_code alm.appeal alm.batch_item ref.postcode ref.region
  - ask: "Which grant holders have had their end date pushed back more than once?"
    reads: gms.award_hist gms.award gms.org
  - ask: "Do marathon runners go on to become regular donors?"
    reads: evt.event evt.entry alm.mandate

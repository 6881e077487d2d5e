# A software company's dbt warehouse, loaded from many online services. Invented, model-written and model-labelled.
tables:
  pipewell.company: id name domain industry employee_band billing_country owner_id>pipewell.owner parent_id>pipewell.company territory_c tier_c is_deleted created_at _synced_at
  pipewell.person: id company_id>pipewell.company full_name email job_title lead_source lifecycle_stage opted_out created_at _synced_at
  pipewell.owner: id name email team manager_id>pipewell.owner is_active _synced_at
  pipewell.deal: id company_id>pipewell.company owner_id>pipewell.owner stage_id>pipewell.stage name deal_type amount currency close_date is_won is_closed loss_reason_c competitor_c partner_id_c>pipewell.company created_at is_deleted _synced_at
  pipewell.stage: id label position win_probability
  pipewell.deal_stage_log: deal_id>pipewell.deal stage_id>pipewell.stage entered_at exited_at
  pipewell.deal_person: deal_id>pipewell.deal person_id>pipewell.person buying_role is_primary
  pipewell.engagement: id owner_id>pipewell.owner person_id>pipewell.person deal_id>pipewell.deal kind occurred_at duration_sec
  oldcrm.accounts: acct_no acct_name rep_name region migrated_to>pipewell.company
  oldcrm.opps: opp_no acct_no>oldcrm.accounts value_usd status closed_on
  tallyo.payer: id crm_ref>pipewell.company name email country currency is_delinquent created _synced_at
  tallyo.agreement: id payer_id>tallyo.payer status started_at trial_ends_at renews_at canceled_at cancel_reason auto_renew promo_id>tallyo.promo _synced_at
  tallyo.agreement_item: id agreement_id>tallyo.agreement rate_id>tallyo.rate quantity
  tallyo.rate: id offering_id>tallyo.offering nickname interval unit_amount currency
  tallyo.offering: id name family is_addon
  tallyo.bill: id payer_id>tallyo.payer agreement_id>tallyo.agreement number status issued_at due_at paid_at currency subtotal tax total amount_remaining _synced_at
  tallyo.bill_line: id bill_id>tallyo.bill rate_id>tallyo.rate quantity amount period_start period_end
  tallyo.collection_attempt: id bill_id>tallyo.bill method amount succeeded failure_code attempted_at
  tallyo.credit_memo: id bill_id>tallyo.bill amount reason created
  tallyo.promo: id code percent_off duration_months
  answerly.org: id name external_id>appdb.workspaces _synced_at
  answerly.case: id org_id>answerly.org assignee_id>answerly.agent subject priority channel status created_at first_reply_at solved_at _synced_at
  answerly.agent: id name email pod
  answerly.case_label: case_id>answerly.case label
  answerly.rating: id case_id>answerly.case score comment
  trackit.work_item: id item_key board_id>trackit.board cycle_id>trackit.cycle title kind severity points state created_at done_at
  trackit.board: id name squad
  trackit.cycle: id name starts_on ends_on
  trackit.external_link: work_item_id>trackit.work_item case_id>answerly.case linked_at
  mailloop.send: id program_id>mailloop.program person_id>pipewell.person subject sent_at
  mailloop.program: id name program_type launched_on
  mailloop.activity: id send_id>mailloop.send action url occurred_at
  findads.campaign: id name objective status daily_budget
  findads.keyword_stats: date campaign_id>findads.campaign keyword match_type impressions clicks cost_micros conversions
  feedads.campaign_report: day campaign_ref campaign_name audience impressions clicks spend
  stagecast.webinar: id title held_at host_name
  stagecast.registrant: webinar_id>stagecast.webinar person_id>pipewell.person attended minutes_watched
  pulsely.response: id user_ref>appdb.users survey_name score verbatim submitted_at
  folkhr.worker: id full_name work_email title org_unit_id>folkhr.org_unit reports_to>folkhr.worker country start_date end_date exit_type
  folkhr.org_unit: id name cost_center
  folkhr.pay_change: worker_id>folkhr.worker effective_on base_salary currency
  hirelane.opening: id title org_unit_id>folkhr.org_unit opened_at filled_at
  hirelane.candidacy: id opening_id>hirelane.opening source stage applied_at offered_at accepted_at
  ledgr.gl_account: id number name account_class
  ledgr.posting: id gl_account_id>ledgr.gl_account vendor_id>ledgr.vendor org_unit_id>folkhr.org_unit posted_on amount_usd memo
  ledgr.vendor: id name category
  appdb.workspaces: id name slug payer_ref>tallyo.payer edition seat_limit created_at deleted_at
  appdb.users: id email locale signed_up_at last_seen_at
  appdb.memberships: workspace_id>appdb.workspaces user_id>appdb.users role joined_at removed_at
  appdb.installed_connectors: id workspace_id>appdb.workspaces connector_name installed_at uninstalled_at
  appdb.experiment_arms: experiment_name workspace_id>appdb.workspaces variant assigned_at
  beacon.tracks: message_id user_id>appdb.users workspace_id>appdb.workspaces event_name platform received_at
  beacon.pages: message_id anonymous_id path referrer utm_source utm_campaign received_at
  sheets.sales_quota: owner_id>pipewell.owner fiscal_quarter quota_usd
  sheets.opex_plan_v3: org_unit_id>folkhr.org_unit month planned_usd planned_headcount
  seeds.fx_rates: currency month usd_rate
  seeds.country_regions: country_code country_name sales_region
  seeds.event_feature_map: event_name feature_name product_area
  staging.stg_pipewell__companies: company_id>pipewell.company company_name industry country_code owner_id>pipewell.owner created_at
  staging.stg_pipewell__deals: deal_id>pipewell.deal company_id>pipewell.company owner_id>pipewell.owner deal_name amount close_date is_won
  staging.stg_tallyo__bills: bill_id>tallyo.bill payer_id>tallyo.payer status total issued_at paid_at
  staging.stg_tallyo__agreements: agreement_id>tallyo.agreement payer_id>tallyo.payer status started_at canceled_at
  staging.stg_answerly__cases: case_id>answerly.case org_id>answerly.org priority status created_at solved_at
  staging.int_account_spine: account_key>marts.dim_accounts company_id>pipewell.company payer_id>tallyo.payer workspace_id>appdb.workspaces support_org_id>answerly.org match_method
  staging.int_sessions_stitched: session_key anonymous_id user_id>appdb.users landing_path channel started_at page_views did_sign_up
  marts.dim_accounts: account_key company_id>pipewell.company account_name industry segment country_name sales_region owner_name csm_name plan_name seats_purchased current_arr first_paid_date next_renewal_date churn_date is_customer dbt_updated_at
  marts.dim_accounts_v1: account_id account_name segment owner_name mrr is_active
  marts.dim_dates: date_day month_start fiscal_quarter fiscal_year is_weekend
  marts.fct_mrr_movements: movement_key account_key>marts.dim_accounts month_start movement_type opening_mrr mrr_change closing_mrr
  marts.fct_pipeline: deal_id>pipewell.deal account_key>marts.dim_accounts owner_id>pipewell.owner deal_name account_name owner_name team segment stage_label deal_type amount_usd weighted_usd created_date close_date close_fiscal_quarter days_open is_won is_closed
  marts.fct_usage_daily: date_day>marts.dim_dates account_key>marts.dim_accounts active_users documents_created api_calls
  marts.fct_touches: touch_key person_id>pipewell.person deal_id>pipewell.deal channel campaign_name touched_at first_touch_weight linear_weight
  marts.rpt_ad_spend_all: date_day network channel campaign_name impressions clicks spend_usd
  marts.rpt_account_health: account_key>marts.dim_accounts scored_week health_score risk_band seat_utilization open_cases
  marts.rpt_board_kpis: month_start arr net_retention gross_retention customers headcount burn_usd
  snapshots.deal_snapshot: dbt_scd_id deal_id>pipewell.deal stage_id>pipewell.stage amount close_date dbt_valid_from dbt_valid_to
  snapshots.company_snapshot: dbt_scd_id company_id>pipewell.company owner_id>pipewell.owner tier_c dbt_valid_from dbt_valid_to
  dbt_dev.fct_mrr_movements_test: account_key month_start movement_type mrr_change
  meta.model_runs: invocation_id model_name status rows_affected seconds started_at
  meta.sync_log: connector table_name synced_at row_count
questions:
  - ask: "Which big customers did we lose last quarter?"
    reads: marts.fct_mrr_movements marts.dim_accounts
  - ask: "For each sales rep, list the name, team, target for FY25 Q2, dollars won in that quarter, attainment percentage, the number of deals won and the weighted value of what is still open."
    reads: marts.fct_pipeline sheets.sales_quota
  - ask: "List unresolved bugs of severity 1 or 2 with the customers who have written to support about them. For each bug show its key, title, owning squad, the number of distinct paying customers affected and their combined ARR. Count each customer once, leave out bugs opened in the past week, and sort by ARR descending."
    reads: trackit.work_item trackit.board trackit.external_link answerly.case staging.int_account_spine marts.dim_accounts
  - ask: "Where in the sales process do deals sit the longest?"
    reads: pipewell.deal_stage_log pipewell.stage
  - ask: "For each product and billing interval, show the product name, its family, the number of active subscriptions, the total seats, the average seats per subscription and how many are set not to renew automatically."
    reads: tallyo.offering tallyo.rate tallyo.agreement_item tallyo.agreement
  - ask: "Age our unpaid invoices as of 31 March 2025 into 1-30, 31-60 and over 60 days late, converting to US dollars at that month's rate. Group by sales region and billing customer name, exclude voided and draft invoices, round to whole dollars and include a subtotal for each region."
    reads: tallyo.bill tallyo.payer seeds.fx_rates seeds.country_regions
  - ask: "What features do enterprise customers use most?"
    reads: beacon.tracks seeds.event_feature_map staging.int_account_spine marts.dim_accounts
  - ask: "For each support agent, give the name, the pod, the number of tickets solved this year, median hours to first reply, average hours to solve, the number of ratings received and the average satisfaction score."
    reads: answerly.agent answerly.case answerly.rating
  - ask: "For every paid campaign across all ad networks that spent over $5,000 in 2024, show spend, clicks, the won revenue credited to it under linear attribution and the return on spend to two decimals. Only new business counts, not renewals. Exclude campaigns with 'brand' in the name and rank within each network."
    reads: marts.rpt_ad_spend_all marts.fct_touches marts.fct_pipeline
  - ask: "How has net retention trended in the numbers we show the board?"
    reads: marts.rpt_board_kpis
  - ask: "For each webinar, list the title and date, the number who registered, the number who attended, the average minutes watched, and the number and value of deals involving an attendee that opened within sixty days."
    reads: stagecast.webinar stagecast.registrant pipewell.deal_person pipewell.deal
  - ask: "Find customers renewing in the next 120 days with at least $25,000 of ARR whose latest health rating is red or whose average daily active users over the last four weeks fell more than 30 percent from the four weeks before. Ignore weekends. Show account, success manager, renewal date and ARR, soonest first."
    reads: marts.dim_accounts marts.rpt_account_health marts.fct_usage_daily marts.dim_dates
  - ask: "Who do we lose to most often in healthcare?"
    reads: pipewell.deal pipewell.company
  - ask: "For each department, show its name, current headcount, planned headcount for this month, the number of people who quit in the past year, the number of unfilled roles and the number of candidates applying to those roles."
    reads: folkhr.org_unit folkhr.worker sheets.opex_plan_v3 hirelane.opening hirelane.candidacy
  - ask: "Evaluate the 'guided_setup' experiment. For each variant give the workspaces assigned, the share that added a second member within seven days and the share that paid an invoice within forty-five days. Exclude deleted workspaces and those assigned after 15 February 2025, and show percentages to one decimal with the control first."
    reads: appdb.experiment_arms appdb.workspaces appdb.memberships tallyo.bill
  - ask: "Why are card payments failing in Brazil?"
    reads: tallyo.collection_attempt tallyo.bill tallyo.payer
  - ask: "For each email nurture program, list the name, launch date, the number of messages sent, distinct recipients, the open rate, the click rate and the number of people who unsubscribed from it."
    reads: mailloop.program mailloop.send mailloop.activity
  - ask: "Which deals were expected, as things stood on 1 January 2025, to close in the first quarter but have since slipped to a later date? Show the deal, company, rep, the stage then and now, both close dates and days slipped. Leave out lost or deleted deals and anything under 10,000, largest first."
    reads: snapshots.deal_snapshot pipewell.deal pipewell.company pipewell.owner pipewell.stage
  - ask: "Are workspace admins happier with us than ordinary members, going by NPS?"
    reads: pulsely.response appdb.memberships
  - ask: "For each search advertising campaign and keyword, give the campaign name, its objective, the match type, impressions, clicks, click-through rate, total cost in dollars and the cost per conversion over the last ninety days."
    reads: findads.campaign findads.keyword_stats
  - ask: "Show what each department spent on 'Software Subscriptions' in fiscal 2025 by supplier and fiscal quarter. Exclude entries whose memo mentions an accrual and suppliers below $2,000 for the year. Add each supplier's share of the department's total, rounded to one decimal, with department subtotals and a company total."
    reads: ledgr.posting ledgr.gl_account ledgr.vendor folkhr.org_unit marts.dim_dates
  - ask: "Which landing pages bring in the most signups?"
    reads: staging.int_sessions_stitched
  - ask: "For each discount code, show the code, the percent off, the number of subscriptions that used it, how many have since cancelled, the total invoiced on them and the total credited back."
    reads: tallyo.promo tallyo.agreement tallyo.bill tallyo.credit_memo
  - ask: "Build revenue retention cohorts by the quarter in which a customer first paid, from 2022 on. For each cohort and segment give the starting monthly recurring revenue and the percent of it held after 6, 12 and 24 months, expansion included. Leave out the self-serve segment and cohorts of fewer than ten customers."
    reads: marts.dim_accounts marts.fct_mrr_movements
  - ask: "What's our lifetime won business with Quillfeather Logistics, counting the previous CRM too?"
    reads: pipewell.company pipewell.deal oldcrm.accounts oldcrm.opps
  - ask: "For each engineering squad and sprint, list the squad, the sprint name and dates, the number of items planned, the points completed, the number of bugs fixed and the average days from creation to completion."
    reads: trackit.board trackit.cycle trackit.work_item
  - ask: "List open deals above $50,000 on the Enterprise West team that have had no call or meeting in the last thirty days. Give the deal, rep, stage, dollar amount, the date of the last contact of any kind, and the name and title of the economic buyer where one is recorded. Longest silence first."
    reads: marts.fct_pipeline pipewell.engagement pipewell.deal_person pipewell.person
  - ask: "Do customers with more integrations installed churn less?"
    reads: appdb.installed_connectors staging.int_account_spine marts.dim_accounts
  - ask: "For each product edition and support topic tag, show the number of tickets raised, the number of different workspaces raising them, the share marked urgent and the average hours until they were solved."
    reads: answerly.case_label answerly.case answerly.org appdb.workspaces
  - ask: "For current employees in Engineering and Product, report by job title and country the number of people and the median of their latest base salary in US dollars at the most recent exchange rate. Exclude interns, suppress groups smaller than five, round to the nearest hundred and order by department and then median."
    reads: folkhr.worker folkhr.org_unit folkhr.pay_change seeds.fx_rates
  - ask: "How much did we bill for add-ons each month?"
    reads: tallyo.bill_line tallyo.bill tallyo.rate tallyo.offering
  - ask: "For each customer segment, give the number of paying accounts, total ARR, the number of support tickets they raised, their average satisfaction rating, the average NPS score of their users and the total on their overdue invoices."
    reads: marts.dim_accounts staging.int_account_spine answerly.case answerly.rating appdb.memberships pulsely.response tallyo.bill

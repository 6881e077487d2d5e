# A state's warehouse of courts and prisons. Invented, model-written and model-labelled.
tables:
  jx_matter: matter_key docket_nbr court_key>jx_court mtype_cd>jx_matter_type assigned_jo>jx_jud_officer caption filed_date closed_date reopened_date status_cd sealed_ind jury_demand_ind filing_agency_ori>cr_agency last_upd_ts
  jx_matter_all: matter_key>jx_matter docket_nbr source_sys court_name county_name circuit_name matter_type_desc matter_category judge_name filed_date filed_fy closed_date closed_fy days_pending closing_manner hearing_count self_rep_ind load_date
  jx_matter_pre04: old_case_no county_cd>st_county case_type title date_filed date_closed judge_initials microfilm_reel
  pub_docket_search: docket_nbr caption court_name case_type_label filed_date next_hearing_date refreshed_ts
  jx_matter_type: mtype_cd mtype_desc category time_standard_days case_weight
  jx_court: court_key court_name court_level county_cd>st_county street city clerk_name courtroom_count
  jx_jud_officer: jo_key full_name title home_court_key>jx_court sworn_date term_end_date retired_ind selection_method
  jx_jo_xfer: matter_key>jx_matter from_jo>jx_jud_officer to_jo>jx_jud_officer xfer_date xfer_reason
  jx_actor: actor_key sid>cr_subject last_name first_name org_name birth_date sex race zip lang_cd>st_language
  jx_involve: involve_key matter_key>jx_matter actor_key>jx_actor role_cd indigent_ind added_date
  jx_rep: involve_key>jx_involve bar_nbr>bar_roll rep_type entered_date withdrawn_date
  bar_roll: bar_nbr attorney_name firm_name admitted_date standing office_county_cd>st_county
  jx_count: count_key matter_key>jx_matter count_seq filed_stat_id>st_statute final_stat_id>st_statute atn>cr_cycle offense_date plea_cd outcome_cd>jx_outcome outcome_date
  jx_outcome: outcome_cd outcome_desc conviction_ind trial_ind
  jx_jdgmt: jdgmt_key count_key>jx_count imposing_jo>jx_jud_officer imposed_date confine_months suspended_months probation_months credit_days consecutive_ind life_ind
  jx_setting: setting_key matter_key>jx_matter setting_cd>jx_setting_type presiding_jo>jx_jud_officer setting_date courtroom remote_ind result_cd cont_rsn_cd>jx_cont_rsn minutes
  jx_setting_type: setting_cd setting_desc
  jx_cont_rsn: cont_rsn_cd rsn_desc charged_to
  jx_roa: roa_key matter_key>jx_matter entry_date entry_cd entry_text efiled_ind page_count
  jx_bond: bond_key involve_key>jx_involve bond_type amount set_date posted_date forfeited_date surety_id>jx_surety
  jx_surety: surety_id company_name license_nbr suspended_ind
  jx_writ: writ_key matter_key>jx_matter actor_key>jx_actor writ_type issue_reason issued_date served_date recalled_date
  jx_interp_use: setting_key>jx_setting lang_cd>st_language interpreter_name certified_ind hours cost
  ap_review: review_nbr lower_matter_key>jx_matter notice_date argued_date decided_date result author_jo>jx_jud_officer published_ind
  fm_oblig: oblig_key involve_key>jx_involve levy_cd>fm_levy assessed_date assessed_amt waived_amt balance_amt
  fm_levy: levy_cd levy_desc levy_class fund_nbr>fm_fund
  fm_fund: fund_nbr fund_name
  fm_rcpt: rcpt_nbr oblig_key>fm_oblig rcpt_date rcpt_amt tender
  fm_collect_sum: fiscal_year county_name levy_class assessed_amt collected_amt outstanding_amt
  jy_pool: pool_id court_key>jx_court report_date summoned_cnt excused_cnt appeared_cnt seated_cnt
  jy_pay: voucher_nbr pool_id>jy_pool juror_nbr days_served per_diem_amt mileage_amt
  aoc_caseload_yr: fiscal_year court_key>jx_court court_name circuit_name matter_category begin_pending filings dispositions end_pending judge_fte
  st_county: county_cd county_name circuit_nbr>st_circuit population rural_ind
  st_circuit: circuit_nbr circuit_name chief_jo>jx_jud_officer
  st_statute: stat_id citation short_title severity offense_class offense_group violent_ind mand_min_months eff_date repeal_date
  st_statute_new: statute_uid prior_stat_id>st_statute citation short_title severity national_code
  st_language: lang_cd language_name
  st_date: cal_date fiscal_year fiscal_qtr court_holiday_ind
  cr_subject: sid master_name birth_date sex race prints_on_file_ind
  cr_alias: sid>cr_subject alias_name alias_birth_date
  cr_cycle: atn sid>cr_subject arresting_ori>cr_agency arrest_date lead_stat_id>st_statute declined_ind
  cr_agency: ori agency_name agency_type county_cd>st_county
  ok_ofndr: doc_nbr sid>cr_subject last_nm first_nm dob sex race veteran_ind educ_lvl cur_status cur_inst_cd>ok_inst cur_custody
  ok_term: term_id doc_nbr>ok_ofndr admit_dt admit_type commit_cnty>st_county ctrl_stat_id>st_statute parole_elig_dt proj_rel_dt actual_rel_dt rel_type
  ok_term_cmpnt: term_id>ok_term jdgmt_key>jx_jdgmt seq months controlling_ind
  ok_inst: inst_cd inst_nm security_lvl county_cd>st_county rated_cap oper_cap private_ind warden_emp>hr_staff
  ok_unit: unit_id inst_cd>ok_inst unit_nm unit_use beds
  ok_bed_hist: doc_nbr>ok_ofndr unit_id>ok_unit in_dt out_dt placement_rsn
  ok_mvmt: mvmt_id doc_nbr>ok_ofndr from_inst>ok_inst to_inst>ok_inst mvmt_dt mvmt_rsn
  ok_clsf: clsf_id doc_nbr>ok_ofndr review_dt points scored_custody final_custody override_rsn
  ok_dr: dr_nbr doc_nbr>ok_ofndr inst_cd>ok_inst rule_cd>ok_rule writer_emp>hr_staff dr_dt finding days_forfeited
  ok_rule: rule_cd rule_desc rule_tier
  ok_pgm: pgm_cd pgm_nm pgm_area provider_nm credit_days
  ok_pgm_part: doc_nbr>ok_ofndr pgm_cd>ok_pgm inst_cd>ok_inst waitlist_dt start_dt end_dt exit_type
  ok_grv: grv_nbr doc_nbr>ok_ofndr inst_cd>ok_inst topic filed_dt answered_dt upheld_ind
  ok_visit: visit_id doc_nbr>ok_ofndr inst_cd>ok_inst visit_dt relationship video_ind
  ok_trust_txn: txn_id doc_nbr>ok_ofndr txn_dt txn_type amt
  ok_detainer: doc_nbr>ok_ofndr holding_authority lodged_dt lifted_dt
  doc_pop_snap: snap_date doc_nbr>ok_ofndr inst_cd>ok_inst inst_name security_level custody sex race age age_band commit_county_name offense_group offense_desc violent_ind sentence_months months_served life_ind admit_type veteran_ind
  doc_count_daily: count_date inst_cd>ok_inst head_count out_to_court in_hospital
  pub_inmate_locator: doc_nbr>ok_ofndr display_name age prison_name earliest_release photo_url
  rs_cohort: term_id>ok_term doc_nbr>ok_ofndr release_year release_type offense_group age_at_release rearrest_36_ind reconvict_36_ind return_12_ind return_36_ind
  pb_docket: pb_id term_id>ok_term heard_dt decision denial_rsn victim_input_ind next_review_dt
  pb_vote: pb_id>pb_docket member_emp>hr_staff vote
  cs_episode: episode_id doc_nbr>ok_ofndr agent_emp>hr_staff office_cd>cs_office supv_type risk_lvl begin_dt end_dt end_rsn
  cs_office: office_cd office_nm county_cd>st_county
  cs_contact: contact_id episode_id>cs_episode contact_dt contact_mode
  cs_viol: viol_id episode_id>cs_episode viol_dt technical_ind response
  cs_ua: specimen_id episode_id>cs_episode collected_dt positive_ind substance
  hr_staff: emp_id emp_name job_class inst_cd>ok_inst hire_date separation_date
  hr_post_sum: month_end inst_cd>ok_inst job_class authorized_fte filled_fte overtime_hours
  jail_survey: county_cd>st_county survey_month jail_beds pretrial_count sentenced_count state_ready_count
  tmp_sentence_audit_2017: docket_nbr doc_nbr court_months doc_months note
  dw_load_log: load_id source_sys started_ts rows_loaded
questions:
  - ask: "Which prisons were overcrowded last night?"
    reads: doc_count_daily ok_inst
  - ask: "For each judge, list the name, the court where they sit, the number of open cases assigned, the average age of those cases in days and the number that have run past the time standard for their case type."
    reads: jx_jud_officer jx_court jx_matter jx_matter_type
  - ask: "For felony drug convictions sentenced in 2022 through 2024, report by judicial circuit and the defendant's race the number of sentences, the share involving prison time and the median months of confinement after subtracting suspended time. Use the offense of conviction, exclude life sentences and sealed cases, and hide any cell with fewer than ten sentences."
    reads: jx_jdgmt jx_count st_statute jx_matter jx_court st_county st_circuit jx_involve jx_actor
  - ask: "Why do jury trials keep getting postponed?"
    reads: jx_setting jx_setting_type jx_cont_rsn
  - ask: "For each prison program, show its name and provider, the number of people who completed it, how many of those were released in 2020, and the percentage of them rearrested and the percentage back in prison within three years."
    reads: ok_pgm ok_pgm_part rs_cohort
  - ask: "Using the annual caseload statistics, give the clearance rate for civil and family matters in each circuit for fiscal years 2019 to 2024, as dispositions over filings rounded to one decimal. Include the change from the prior year and a statewide total for each year, and leave out courts reporting no judges."
    reads: aoc_caseload_yr
  - ask: "Who has been in solitary for more than 90 days, and where?"
    reads: ok_bed_hist ok_unit ok_inst ok_ofndr
  - ask: "For each language, list its name, the number of hearings that needed an interpreter in 2024, the number of different courts involved, total hours, total cost and the percentage covered by a certified interpreter."
    reads: jx_interp_use st_language jx_setting jx_matter
  - ask: "Prepare the reentry list of people projected to leave prison between 1 July and 30 September 2025 who were committed from Tallis County. Show name, DOC number, current prison, the title of the controlling offense and the projected date. Exclude anyone with an active detainer, and order by date and last name."
    reads: ok_term ok_ofndr ok_inst st_county st_statute ok_detainer
  - ask: "How long do evictions take in each county?"
    reads: jx_matter_all
  - ask: "For each parole board member, give the name, the number of hearings voted on, the percentage of votes to grant, the percentage to grant when a victim gave input, and the number of times they differed from the final decision."
    reads: pb_vote pb_docket hr_staff
  - ask: "Show money actually received from fines and fees in fiscal 2024 by receiving fund and fiscal quarter. Restitution should be left out, as should payments made through community service credit. Give the fund name, the quarter's amount and a cumulative amount through the year, rounded to whole dollars, with a grand total."
    reads: fm_rcpt fm_oblig fm_levy fm_fund st_date
  - ask: "Which trial judges get reversed most often?"
    reads: ap_review jx_matter jx_jud_officer
  - ask: "For each probation and parole office, list the office name, its county, the number of agents, the number of people currently supervised, how many are high risk, and the average number of face-to-face contacts per person last month."
    reads: cs_office st_county cs_episode cs_contact
  - ask: "Find indigent defendants in open misdemeanor cases who have had a cash bond of $1,000 or less set for over fourteen days without posting it. List name, docket number, court, amount, days waiting and their current lawyer if they have one. Leave out sealed cases and show the longest waits first."
    reads: jx_bond jx_involve jx_actor jx_matter jx_matter_type jx_court jx_rep bar_roll
  - ask: "Is the prison population getting older?"
    reads: doc_pop_snap
  - ask: "For each prison, show its name, security level, the warden's name, the correctional officer vacancy rate in December 2024, overtime hours that month and the number of write-ups for assaulting staff during the year."
    reads: ok_inst hr_staff hr_post_sum ok_dr ok_rule
  - ask: "For municipal police departments with at least 200 arrests in 2023, give the department name, the number of arrests, the percent the prosecutor declined and the percent that led to at least one conviction. Exclude arrests where the lead charge was a traffic offense, round to one decimal and rank by conviction rate."
    reads: cr_agency cr_cycle st_statute jx_count jx_outcome
  - ask: "Which bail bond companies had the most forfeitures?"
    reads: jx_bond jx_surety
  - ask: "For each court, give the court name, the number of citizens summoned for jury duty in 2024, the number who showed up, the number seated, the total paid in daily fees and mileage, and the cost per seated juror."
    reads: jx_court jy_pool jy_pay
  - ask: "Compare counties by people held in state prison on 30 June 2024 per 100,000 residents, using the county they were sentenced from. Alongside, show the local jail's pretrial count for that month per 100,000. Omit counties under 10,000 people, mark the rural ones, and assign each county to a quartile of the prison rate."
    reads: doc_pop_snap st_county jail_survey
  - ask: "How many failure-to-appear warrants are still outstanding in each courthouse?"
    reads: jx_writ jx_matter jx_court
  - ask: "For each public defender, list the attorney's name, year admitted to practice, number of clients taken on in 2024, the number of felony and of misdemeanor cases, and the number of cases still open."
    reads: bar_roll jx_rep jx_involve jx_matter jx_matter_type
  - ask: "Among parole terms that ended in revocation in 2024, how many involved only technical violations? Break the answer down by field office and risk level, adding the average number of positive drug tests per person and average months on supervision. Exclude interstate transfers and include a subtotal for each office."
    reads: cs_episode cs_viol cs_ua cs_office
  - ask: "Do inmates who get visitors pick up fewer disciplinary tickets?"
    reads: ok_ofndr ok_visit ok_dr
  - ask: "For each offense as originally charged, show the citation and short title, the number of counts filed, the number dismissed, the number that went to trial, and the number ending in conviction for a less serious offense."
    reads: jx_count st_statute jx_outcome
  - ask: "List people still in prison whose months on any part of their sentence in the corrections records differ from the unsuspended months the court ordered. Give name, DOC number, docket number, sentencing judge and both figures. Ignore life sentences and differences of a month or less, and put the largest overstatements first."
    reads: ok_ofndr ok_term ok_term_cmpnt jx_jdgmt jx_count jx_matter jx_jud_officer
  - ask: "Are private prisons slower to answer medical complaints?"
    reads: ok_grv ok_inst
  - ask: "For each county and class of court debt, list the amount assessed in fiscal 2023, the amount collected, the amount outstanding, the collection rate, the county's population and the amount assessed per resident."
    reads: fm_collect_sum st_county
  - ask: "For women whose latest custody review since January 2023 was overridden to a higher level than they scored, list name, current prison, points, scored and final level, the reason given and the number of transfers since that review. Leave out those already released and sort by prison and then points ascending."
    reads: ok_clsf ok_ofndr ok_inst ok_mvmt
  - ask: "What share of papers is filed electronically in each circuit?"
    reads: jx_roa jx_matter_all
  - ask: "For each year since 1995, including the records from before the 2004 conversion, show the county name, the number of probate cases filed, the number closed and the average days from filing to closing."
    reads: jx_matter_all jx_matter_pre04 st_county

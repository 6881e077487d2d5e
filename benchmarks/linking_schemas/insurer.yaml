# A property insurer's warehouse. Invented, model-written and model-labelled.
tables:
  kestrel.pol_hdr: pol_key pol_nbr term_nbr insd_key>kestrel.party prod_key>kestrel.product wrtg_co>edw.d_company prdcr_key>edw.d_producer uw_key>edw.d_staff risk_st>edw.d_state eff_dt exp_dt canc_dt canc_rsn>kestrel.rsn_cd new_renl_ind pol_stat annl_prem prior_pol_key>kestrel.pol_hdr
  kestrel.pol_hdr_hist: pol_key>kestrel.pol_hdr ver_nbr pol_nbr prdcr_key>edw.d_producer pol_stat annl_prem valid_from valid_to chg_user
  kestrel.party: party_key party_nm party_typ birth_dt mail_addr mail_zip email phone ins_score_band cust_since_dt
  kestrel.product: prod_key prod_nm form_cd lob_key>edw.d_lob intro_dt withdrawn_dt
  kestrel.risk_loc: loc_key pol_key>kestrel.pol_hdr street city zip geo_key>edw.d_geo constr_cd>kestrel.constr_cls occ_cd>kestrel.occ_cls yr_blt sq_ft stories roof_mtl roof_yr prot_cls coast_dist_mi flood_zone repl_cost tiv lat lon
  kestrel.constr_cls: constr_cd constr_desc fire_resistive_ind
  kestrel.occ_cls: occ_cd occ_desc hazard_grade
  kestrel.loc_cvg: cvg_key loc_key>kestrel.risk_loc cvg_cd>edw.d_coverage lmt_amt ded_amt wind_ded_pct cvg_prem
  kestrel.pol_frm: pol_key>kestrel.pol_hdr frm_nbr>kestrel.frm_lib attach_dt addl_prem
  kestrel.frm_lib: frm_nbr frm_title edition_dt exclusion_ind
  kestrel.pol_mod: pol_key>kestrel.pol_hdr mod_cd>kestrel.mod_typ factor prem_effect
  kestrel.mod_typ: mod_cd mod_desc disc_surch_ind
  kestrel.addl_int: loc_key>kestrel.risk_loc int_party_key>kestrel.party int_typ loan_nbr escrow_ind
  kestrel.sched_item: item_key pol_key>kestrel.pol_hdr item_cls item_desc appraised_val appraisal_dt
  kestrel.submsn: subm_key applicant_key>kestrel.party prod_key>kestrel.product prdcr_key>edw.d_producer uw_key>edw.d_staff recvd_dt quote_dt quoted_prem subm_stat decl_rsn>kestrel.rsn_cd bound_pol_key>kestrel.pol_hdr
  kestrel.rsn_cd: rsn_cd rsn_desc initiated_by
  kestrel.survey: survey_key loc_key>kestrel.risk_loc vend_key>cx4.vendor order_dt done_dt grade fee_amt
  kestrel.survey_rec: survey_key>kestrel.survey rec_seq rec_txt severity due_dt complied_dt
  kestrel.rate_tbl: prod_key>kestrel.product terr_cd peril_cd>cx4.peril base_rate eff_dt
  kestrel.print_queue: doc_key pol_key>kestrel.pol_hdr doc_typ queued_ts mailed_dt
  mf.pmast: polno insname agtno stcd effdt expdt prem statcd conv_pol_key>kestrel.pol_hdr
  mf.cmast: clmno polno>mf.pmast lossdt causecd causetxt pdloss pdexp closedt
  mf.amast: agtno agtname city stcd commrt
  cx4.claim: clm_key clm_nbr pol_key>kestrel.pol_hdr loss_loc_key>kestrel.risk_loc peril_cd>cx4.peril cat_key>cx4.cat_event handler_key>edw.d_staff loss_dt rptd_dt closed_dt reopen_dt clm_stat denial_txt incurred_amt loss_desc
  cx4.feature: feat_key clm_key>cx4.claim cvg_cd>edw.d_coverage claimant_key>kestrel.party feat_stat open_rsv_amt
  cx4.fin_txn: txn_key feat_key>cx4.feature txn_typ cost_typ txn_dt txn_amt payee_vend_key>cx4.vendor apprvr_key>edw.d_staff check_nbr void_ind
  cx4.peril: peril_cd peril_nm peril_grp weather_ind
  cx4.cat_event: cat_key cat_nm cat_typ begin_dt end_dt industry_loss_est
  cx4.vendor: vend_key vend_nm vend_typ st_cd>edw.d_state preferred_ind
  cx4.asgmt: asgmt_key clm_key>cx4.claim vend_key>cx4.vendor svc_typ assigned_dt completed_dt est_amt cust_rating
  cx4.suit: suit_key clm_key>cx4.claim def_firm_key>cx4.vendor pltf_atty_nm venue filed_dt demand_amt settle_amt disposition
  cx4.subro: subro_key clm_key>cx4.claim adverse_nm demand_dt demand_amt recov_amt subro_stat
  cx4.siu_ref: ref_key clm_key>cx4.claim invstgtr_key>edw.d_staff ref_dt fraud_score finding saved_amt
  cx4.diary: diary_key clm_key>cx4.claim author_key>edw.d_staff entry_ts note_txt
  cx4.fnol_stg: stg_id pol_nbr caller_nm loss_dt loss_desc channel load_stat
  bl.acct: acct_key pol_key>kestrel.pol_hdr payor_key>kestrel.party plan_cd>bl.pay_plan autopay_ind bal_amt
  bl.pay_plan: plan_cd plan_desc instl_cnt down_pct instl_fee
  bl.instl: instl_key acct_key>bl.acct due_dt billed_amt paid_amt paid_dt
  bl.cash: rcpt_key acct_key>bl.acct rcpt_dt rcpt_amt method returned_ind
  bl.suspense: susp_key rcpt_dt amt payer_txt pol_nbr_txt cleared_dt
  bl.comm_dtl: stmt_mth prdcr_key>edw.d_producer pol_key>kestrel.pol_hdr prem_basis comm_rt comm_amt
  ri.treaty: trty_key trty_nm trty_typ trty_yr retention_amt lmt_amt deposit_prem
  ri.market: mkt_key reinsurer_nm domicile fin_rating authorized_ind collateral_amt
  ri.line: trty_key>ri.treaty mkt_key>ri.market share_pct broker_nm
  ri.bdx_l: trty_key>ri.treaty clm_key>cx4.claim acct_qtr ceded_paid ceded_os collected_amt
  ri.bdx_p: trty_key>ri.treaty pol_key>kestrel.pol_hdr acct_qtr ceded_prem ceding_comm
  ri.fac_cert: cert_nbr loc_key>kestrel.risk_loc mkt_key>ri.market ceded_lmt fac_prem exp_dt
  edw.d_company: co_key co_nm domicile_st>edw.d_state admitted_ind
  edw.d_state: st_cd st_nm region_nm prem_tax_rt
  edw.d_geo: geo_key zip county_nm st_cd>edw.d_state terr_cd wind_tier wildfire_band
  edw.d_lob: lob_key lob_nm segment stmt_line
  edw.d_coverage: cvg_cd cvg_nm cvg_grp
  edw.d_period: per_key mth_end_dt mth_nm qtr_nbr yr_nbr closed_ind
  edw.d_agency: agcy_key agcy_nm parent_agcy_key>edw.d_agency city st_cd>edw.d_state tier mktg_rep_key>edw.d_staff appt_dt term_dt
  edw.d_producer: prdcr_key prdcr_nm agcy_key>edw.d_agency email active_ind
  edw.prdcr_lic: prdcr_key>edw.d_producer st_cd>edw.d_state lic_nbr lic_exp_dt
  edw.d_staff: staff_key staff_nm title office_key>edw.d_office mgr_key>edw.d_staff authority_lmt hire_dt
  edw.d_office: office_key office_nm city st_cd>edw.d_state
  edw.f_pt: pol_key>kestrel.pol_hdr per_key>edw.d_period prod_key>kestrel.product agcy_key>edw.d_agency st_cd>edw.d_state txn_typ wrtn_prem ernd_prem unernd_prem
  edw.f_xp_mth: per_key>edw.d_period lob_key>edw.d_lob st_cd>edw.d_state agcy_key>edw.d_agency pif_cnt wrtn_prem ernd_prem paid_loss incd_loss cat_loss alae clm_cnt
  edw.f_xp_mth_v2: per_key>edw.d_period co_key>edw.d_company lob_nm st_nm wrtn_prem ernd_prem net_ernd_prem incd_loss net_incd_loss uw_expense
  edw.f_plan: per_key>edw.d_period lob_key>edw.d_lob st_cd>edw.d_state plan_ver plan_wrtn_prem plan_loss_ratio
  edw.policy_all: pol_key>kestrel.pol_hdr src_sys pol_nbr insured_nm prod_nm lob_nm co_nm agcy_nm prdcr_nm uw_nm st_nm county_nm constr_desc yr_blt tiv annl_prem eff_dt exp_dt inforce_ind renewed_ind
  edw.claim_all: clm_key>cx4.claim src_sys clm_nbr pol_nbr insured_nm prod_nm agcy_nm st_nm county_nm peril_nm cat_nm adjuster_nm loss_dt rptd_dt closed_dt paid_amt rsv_amt recov_amt incurred_amt suit_ind
  edw.web_agent_finder: agcy_key>edw.d_agency display_nm addr city st_cd phone languages
  edw.load_audit: batch_id src_sys tbl_nm rows_in rows_rejected run_ts
  act.tri: lob_key>edw.d_lob acc_yr dev_mths cum_paid cum_incd rptd_cnt
  act.ibnr_sel: lob_key>edw.d_lob acc_yr eval_dt method ultimate_amt ibnr_amt
  act.mdl_out: run_key>act.mdl_run loc_key>kestrel.risk_loc aal_amt loss_100yr loss_250yr
  act.mdl_run: run_key run_nm peril_cd>cx4.peril as_of_dt official_ind
  act.filing: filing_key prod_key>kestrel.product st_cd>edw.d_state filed_dt apprvd_dt req_chg_pct apprvd_chg_pct
  act.doi_cmplnt: cmplnt_key st_cd>edw.d_state pol_key>kestrel.pol_hdr clm_key>cx4.claim recvd_dt topic upheld_ind
questions:
  - ask: "What has Hurricane Odalys cost us so far, county by county?"
    reads: edw.claim_all
  - ask: "For each agency, list its name, tier, the marketing representative's name, premium written and earned in 2024, incurred losses, the number of claims, and the loss ratio with and without catastrophes."
    reads: edw.d_agency edw.d_staff edw.f_xp_mth edw.d_period
  - ask: "List the active homeowners policies on wood frame houses within five miles of the coast whose roof is more than twenty years old. Show the policy number, the customer's name, the address, the roof year and the insured value. Leave out any house inspected since January 2023, and sort by insured value, largest first."
    reads: kestrel.pol_hdr kestrel.product kestrel.risk_loc kestrel.constr_cls kestrel.party kestrel.survey
  - ask: "Why are customers leaving us mid-term?"
    reads: kestrel.pol_hdr kestrel.rsn_cd
  - ask: "For each adjuster, show their name, branch, manager's name, the number of claims they have open, the number they closed in 2024, the average days from report to closing, and how many were reopened."
    reads: edw.d_staff edw.d_office cx4.claim
  - ask: "For the 2024 catastrophe excess of loss treaties, work out what each reinsurer still owes us on paid claims according to its share, broken down by storm name. Include the reinsurer's rating and collateral, omit balances under 10,000 dollars, round to the nearest thousand, and give a subtotal for each reinsurer."
    reads: ri.treaty ri.line ri.market ri.bdx_l cx4.claim cx4.cat_event
  - ask: "Which banks hold the most mortgages on homes we cover?"
    reads: kestrel.addl_int kestrel.party
  - ask: "For each product, give the product name, line of business, the number of applications received in 2024, the number quoted, the number that became policies, the hit rate, and the average days to quote."
    reads: kestrel.submsn kestrel.product edw.d_lob
  - ask: "Show the payments made in 2024 for temporary living expenses on fire and smoke claims, by state name and by quarter. Exclude voided checks and claims that belong to a declared catastrophe. Give the total, the number of claims and the average per claim rounded to whole dollars, with a running total within each state."
    reads: cx4.fin_txn cx4.feature edw.d_coverage cx4.claim cx4.peril kestrel.pol_hdr edw.d_state
  - ask: "Did anyone sign off a claim payment above their authority?"
    reads: cx4.fin_txn edw.d_staff
  - ask: "For each county, list the county and state names, the wind tier, the number of insured properties, their total insured value, and the modelled average annual hurricane loss from the latest official run."
    reads: edw.d_geo edw.d_state kestrel.risk_loc act.mdl_out act.mdl_run cx4.peril
  - ask: "Compare written premium with the 'Board approved' plan for each month of 2024 by line of business, for the states of the Gulf region only. Show the actual, the plan, the gap in dollars and in percent to one decimal, and year-to-date totals for both. Leave out months whose books are not closed yet."
    reads: edw.f_xp_mth edw.f_plan edw.d_period edw.d_lob edw.d_state
  - ask: "Do people who pay monthly fall behind more than those who pay up front?"
    reads: bl.instl bl.acct bl.pay_plan
  - ask: "For each law firm that defends us, show the firm's name, the number of lawsuits handled, the total demanded, the total settled, the legal fees we paid the firm, and the average settlement as a share of demand."
    reads: cx4.vendor cx4.suit cx4.fin_txn
  - ask: "Find the agents who wrote new business effective in 2024 in a state where their licence had already lapsed or where they held none. Give the agent's name, the agency, the state, the number of policies and the commission we paid on them. Skip agencies we have since terminated and order by commission, highest first."
    reads: edw.d_producer edw.prdcr_lic kestrel.pol_hdr edw.d_agency bl.comm_dtl
  - ask: "What's our renewal rate by underwriter?"
    reads: edw.policy_all
  - ask: "For each line of business and accident year, list the losses paid to date, the losses incurred to date, the actuaries' latest ultimate, the reserve for unreported claims, and the method they selected."
    reads: act.tri act.ibnr_sel edw.d_lob
  - ask: "For policies effective in 2023, compare those that got the 'Water leak sensor' discount with those that did not. For each group give the policy count, the number of non-weather water claims per hundred policies and the average incurred amount. Ignore denied claims and condominium products, and round everything to two decimals."
    reads: kestrel.pol_hdr kestrel.pol_mod kestrel.mod_typ cx4.claim cx4.peril kestrel.product
  - ask: "How much do we get back from third parties, by cause of loss?"
    reads: cx4.subro cx4.claim cx4.peril
  - ask: "For each underwriting company in the group, show its name, home state, gross and net earned premium, net incurred losses, underwriting expenses and the combined ratio for each of the last five years."
    reads: edw.f_xp_mth_v2 edw.d_company edw.d_state edw.d_period
  - ask: "List the critical inspection recommendations at restaurants and bakeries that are more than sixty days overdue and have not been carried out. Show the insured's name, the policy number, the street address, the recommendation, the inspection firm and the underwriter. Exclude cancelled policies, and order by underwriter and then by days overdue, descending."
    reads: kestrel.survey_rec kestrel.survey kestrel.risk_loc kestrel.occ_cls kestrel.pol_hdr kestrel.party cx4.vendor edw.d_staff
  - ask: "Which rate increases are the regulators still sitting on, and for what products?"
    reads: act.filing kestrel.product
  - ask: "For each repair contractor, give the name, whether it is preferred, the number of hail jobs it was given, the average estimate, the average days to finish, and the average rating from customers."
    reads: cx4.vendor cx4.asgmt cx4.claim cx4.peril
  - ask: "From the old mainframe records, list the twenty agents with the highest paid losses on claims that occurred between 1998 and 2004. Show the agent's name and city, the number of claims, and paid loss and paid expense separately. Leave out claims closed without payment and show each agent's rank within their state."
    reads: mf.cmast mf.pmast mf.amast
  - ask: "Who has more than 100,000 dollars of jewelry listed with us?"
    reads: kestrel.sched_item kestrel.pol_hdr kestrel.party
  - ask: "For each endorsement, list the form number, its title, the edition date, the number of in-force policies that carry it, the total extra premium it brings in, and the average annual premium of those policies."
    reads: kestrel.frm_lib kestrel.pol_frm kestrel.pol_hdr
  - ask: "Show the commercial locations insured for more than 15 million dollars that have no facultative reinsurance running today. For each give the insured's name, city, type of construction, type of occupancy, and the building limit and deductible. Exclude fire-resistive buildings and expired policies, and sort by building limit from high to low."
    reads: kestrel.risk_loc ri.fac_cert kestrel.pol_hdr kestrel.party kestrel.product edw.d_lob kestrel.constr_cls kestrel.occ_cls kestrel.loc_cvg edw.d_coverage
  - ask: "Which agencies do the confirmed fraud cases come from?"
    reads: cx4.siu_ref edw.claim_all
  - ask: "For each state, show its name, the premium written in 2024 split into new business, renewals, endorsements and cancellations, the premium tax rate, and the tax we should expect to owe."
    reads: edw.f_pt edw.d_state edw.d_period
  - ask: "Count the complaints that insurance departments sent us in 2023 and 2024 about claim handling, by state name and by the office of the adjuster on the claim. Give the number received and the percentage upheld, rounded to one decimal. Leave out claims that went to court, and add a total line for each state."
    reads: act.doi_cmplnt edw.d_state cx4.claim edw.d_staff edw.d_office cx4.suit
  - ask: "Which policyholders bounced two or more payments this year?"
    reads: bl.cash bl.acct kestrel.pol_hdr kestrel.party
  - ask: "For each product and state, list the number of policies in force, their total premium, the average insured value, the number of claims reported on them in the last twelve months, and the total paid and reserved."
    reads: edw.policy_all edw.claim_all

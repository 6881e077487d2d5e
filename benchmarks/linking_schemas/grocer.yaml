# A grocery chain's warehouse. Invented, model-written and model-labelled.
tables:
  mrx_item: itm_nbr itm_desc subcls_nbr>mrx_subcls brnd_nbr>mrx_brnd prim_supp_nbr>mrx_supp pack_qty sell_uom organic_ind shelf_life_days launch_dt delist_dt
  mrx_item_flat: itm_nbr>mrx_item itm_desc upc subcls_nm cls_nm dept_nbr>mrx_dept dept_nm brnd_nm own_label_ind prim_supp_nbr>mrx_supp supp_nm buyer_nm pack_qty sell_uom organic_ind cur_retail cur_cost margin_pct itm_stat launch_dt refresh_ts
  mrx_item_bkp: itm_nbr itm_desc subcls_nbr pack_qty sell_uom bkp_dt
  mrx_upc_xref: upc itm_nbr>mrx_item primary_ind eff_dt
  mrx_subcls: subcls_nbr subcls_nm cls_nbr>mrx_cls
  mrx_cls: cls_nbr cls_nm dept_nbr>mrx_dept buyer_assoc_nbr>pw_assoc
  mrx_dept: dept_nbr dept_nm fresh_ind tgt_margin_pct
  mrx_brnd: brnd_nbr brnd_nm own_label_ind tier
  mrx_supp: supp_nbr supp_nm country local_ind terms_days lead_days
  mrx_itm_cost: itm_nbr>mrx_item supp_nbr>mrx_supp eff_dt end_dt case_cost unit_cost
  mrx_prc_zone: zone_nbr zone_nm strategy
  mrx_prc_hist: itm_nbr>mrx_item zone_nbr>mrx_prc_zone eff_dt end_dt retail_amt chg_rsn
  mrx_allergen: alg_cd alg_nm must_declare_ind
  mrx_itm_alg: itm_nbr>mrx_item alg_cd>mrx_allergen presence
  mrx_deal: deal_nbr supp_nbr>mrx_supp evt_nbr>pz_event funding_typ agreed_amt collected_amt
  loc_store: str_nbr str_nm dist_nbr>loc_dist fmt_cd>loc_fmt zone_nbr>mrx_prc_zone serving_dc>dcs_depot mgr_assoc_nbr>pw_assoc city sell_sqft open_dt close_dt
  loc_store_all: str_nbr>loc_store str_nm banner_nm fmt_nm dist_nm rgn_nm mgr_nm street city postcode sell_sqft lane_cnt pharmacy_ind fuel_ind comp_ind open_dt remodel_dt close_dt
  loc_dist: dist_nbr dist_nm rgn_nm
  loc_fmt: fmt_cd fmt_nm banner_nm
  www_store_finder: str_nbr>loc_store display_nm street city phone opening_hours amenities
  www_product: web_sku itm_nbr>mrx_item web_title aisle_nm image_url ingredients avg_rating rating_cnt published_ind
  cal_day: cal_dt day_nm fisc_wk>cal_wk holiday_nm
  cal_wk: fisc_wk wk_end_dt fisc_prd fisc_qtr fisc_yr ly_wk>cal_wk
  tl_hdr: txn_id str_nbr>loc_store bus_dt>cal_day lane_nbr self_scan_ind cashier_nbr>pw_assoc card_nbr>ly_card start_ts end_ts basket_amt unit_cnt void_ind
  tl_dtl: txn_id>tl_hdr line_nbr itm_nbr>mrx_item qty wgt_kg ext_amt disc_amt cost_amt offer_nbr>pz_offer return_ind
  tl_tndr: txn_id>tl_hdr tndr_cd>tl_tndr_typ tndr_amt cashback_amt
  tl_tndr_typ: tndr_cd tndr_nm electronic_ind
  tl_excp: excp_id txn_id>tl_hdr approver_nbr>pw_assoc excp_typ excp_amt
  tl_over_short: str_nbr>loc_store bus_dt>cal_day till_nbr expected_amt counted_amt
  agg_siw: str_nbr>loc_store itm_nbr>mrx_item fisc_wk>cal_wk sales_amt sales_units cost_amt promo_sales_amt markdown_amt
  agg_sdd: str_nbr>loc_store str_nm dept_nbr>mrx_dept dept_nm bus_dt>cal_day sales_amt margin_amt cust_cnt
  agg_sdd_old: str_nbr dept_nbr bus_dt sales_amt cust_cnt
  exec_flash: str_nbr>loc_store str_nm rgn_nm fisc_wk>cal_wk wk_end_dt sales_ty sales_ly sales_plan txn_cnt avg_basket labor_pct shrink_pct
  fp_plan: str_nbr>loc_store dept_nbr>mrx_dept fisc_wk>cal_wk version plan_sales plan_margin plan_hours
  hb_product: plu descr dept_txt vendor_txt price mapped_itm>mrx_item
  hb_shop: shop_cd shop_name town converted_str>loc_store converted_dt
  hb_mvmt: shop_cd>hb_shop plu>hb_product week_ending units takings
  ly_hhld: hh_id surname postcode home_str>loc_store seg_cd>ly_seg join_dt email_optin_ind hh_size
  ly_card: card_nbr hh_id>ly_hhld issue_dt card_stat
  ly_seg: seg_cd seg_nm seg_desc
  ly_pts: pts_id card_nbr>ly_card post_dt earned burned expired
  ly_hh_360: hh_id>ly_hhld seg_nm home_str_nm spend_52wk trips_52wk last_shop_dt pts_balance online_ind churn_score
  pz_event: evt_nbr evt_nm start_dt end_dt theme
  pz_offer: offer_nbr evt_nbr>pz_event offer_desc mechanic min_qty reward_amt
  pz_offer_itm: offer_nbr>pz_offer itm_nbr>mrx_item flyer_page fcst_units
  pz_cpn: cpn_id offer_nbr>pz_offer hh_id>ly_hhld channel sent_dt clipped_dt redeem_txn>tl_hdr
  dcs_depot: dc_nbr dc_nm temp_regime pallet_cap
  dcs_po: po_nbr supp_nbr>mrx_supp ship_to_dc>dcs_depot order_dt due_dt po_stat
  dcs_po_ln: po_nbr>dcs_po ln_nbr itm_nbr>mrx_item ord_cases case_cost
  dcs_rcpt: rcpt_nbr po_nbr>dcs_po itm_nbr>mrx_item rcvd_dt rcvd_cases rejected_cases lot_cd
  dcs_load: load_nbr from_dc>dcs_depot to_str>loc_store haulier_nm depart_ts plan_arrive_ts arrive_ts pallets max_temp_c
  dcs_load_ln: load_nbr>dcs_load itm_nbr>mrx_item req_cases ship_cases lot_cd
  dcs_boh: dc_nbr>dcs_depot itm_nbr>mrx_item snap_dt cases_on_hand stock_value
  sim_soh: str_nbr>loc_store itm_nbr>mrx_item snap_dt on_hand_units on_order_units oos_ind
  sim_adj: adj_id str_nbr>loc_store itm_nbr>mrx_item rsn_cd>sim_rsn adj_dt>cal_day adj_units adj_cost keyed_by>pw_assoc
  sim_rsn: rsn_cd rsn_desc shrink_grp
  sim_count: count_id str_nbr>loc_store dept_nbr>mrx_dept count_dt book_value counted_value
  spc_pog: pog_id pog_nm cls_nbr>mrx_cls linear_ft live_dt
  spc_pos: pog_id>spc_pog itm_nbr>mrx_item shelf_nbr facings
  spc_asgn: pog_id>spc_pog str_nbr>loc_store aisle_nbr reset_dt
  ec_ord: ord_nbr hh_id>ly_hhld pick_str>loc_store picker_nbr>pw_assoc fulfil_typ slot_start_ts slot_end_ts handover_ts ord_amt delivery_fee ord_stat
  ec_ord_ln: ord_nbr>ec_ord ord_itm>mrx_item sub_itm>mrx_item ord_qty picked_qty sub_refused_ind
  pw_assoc: assoc_nbr assoc_nm home_str>loc_store job_cd>pw_job hire_dt term_dt ft_ind hourly_rate
  pw_job: job_cd job_title job_family
  pw_punch: assoc_nbr>pw_assoc worked_str>loc_store dept_nbr>mrx_dept work_dt>cal_day sched_hrs worked_hrs ot_hrs wage_amt
  qa_recall: recall_nbr itm_nbr>mrx_item lot_cd hazard notice_dt closed_dt
  qa_audit: audit_nbr str_nbr>loc_store audit_dt hygiene_score critical_cnt
  mi_rival: rival_cd rival_nm discounter_ind
  mi_shop_chk: rival_cd>mi_rival itm_nbr>mrx_item zone_nbr>mrx_prc_zone chk_dt shelf_price on_promo_ind
  mi_share: rgn_nm dept_nm fisc_qtr market_sales our_share_pct
  fu_sales: str_nbr>loc_store bus_dt>cal_day grade litres sales_amt
  gc_liability: gift_card_nbr sold_str>loc_store load_amt balance_amt last_used_dt
  tmp_xmas_items: itm_nbr note
  mrx_nutr: itm_nbr>mrx_item serving_g kcal fat_g sugar_g salt_g protein_g
  mrx_case_dim: itm_nbr>mrx_item length_cm width_cm height_cm gross_kg cases_per_layer layers_per_pallet
  mrx_supp_contact: contact_id supp_nbr>mrx_supp contact_nm role phone email
  mrx_new_line_req: req_nbr supp_nbr>mrx_supp proposed_desc proposed_cost submit_dt decision
  mrx_reclass_log: itm_nbr>mrx_item old_subcls>mrx_subcls new_subcls>mrx_subcls chg_dt
  loc_lease: lease_nbr str_nbr>loc_store landlord_nm annual_rent break_dt expiry_dt
  loc_catchment: str_nbr>loc_store drive_mins population households median_income
  loc_store_2014: str_nbr str_nm area_nm area_mgr sell_sqft
  www_recipe: recipe_id title cuisine serves prep_mins
  www_recipe_ing: recipe_id>www_recipe web_sku>www_product qty_txt
  tl_lane_hw: str_nbr>loc_store lane_nbr terminal_model scale_cert_dt sw_version
  tl_poll_stat: str_nbr>loc_store bus_dt>cal_day files_expected files_loaded txn_cnt
  hb_vendor: vendor_cd vendor_name account_ref mapped_supp>mrx_supp
  hb_stamp_club: member_no member_name shop_cd>hb_shop stamps
  ly_partner_feed: feed_id card_nbr>ly_card partner_nm activity_dt miles
  pz_media_buy: buy_nbr evt_nbr>pz_event medium outlet_nm spend_amt
  dcs_slot: dc_nbr>dcs_depot slot_cd itm_nbr>mrx_item pick_zone slot_height
  dcs_crate_bal: supp_nbr>mrx_supp dc_nbr>dcs_depot crate_typ owed_qty
  rp_fcst: str_nbr>loc_store itm_nbr>mrx_item fisc_wk>cal_wk base_units uplift_units model_cd
  rp_parm: str_nbr>loc_store itm_nbr>mrx_item min_display safety_days order_multiple
  ec_slot_cap: str_nbr>loc_store slot_dt slot_hr max_orders van_cnt
  pw_applicant: appl_nbr job_cd>pw_job str_nbr>loc_store applied_dt stage
  rx_script_summ: str_nbr>loc_store fisc_wk>cal_wk scripts_filled generic_pct rx_sales
  ap_match_excp: invoice_nbr po_nbr>dcs_po variance_amt variance_typ cleared_dt
questions:
  - ask: "Which branches missed their sales target last week?"
    reads: exec_flash
  - ask: "For each department, list its name, its target margin, the number of products currently ranged, how many of those are own label, the number of different suppliers and the average current selling price."
    reads: mrx_dept mrx_item_flat
  - ask: "For fiscal 2024, show sales and gross margin of 'Dairy' by region and quarter, with own label and branded goods in separate columns. Use comparable stores only, leave out the 'Express' format, round the margin percentage to one decimal place, and add a subtotal for each region followed by a company total."
    reads: agg_siw cal_wk mrx_item_flat loc_store_all
  - ask: "What do we throw away most because it's out of date?"
    reads: sim_adj sim_rsn mrx_item
  - ask: "For each supplier, give the name, the agreed lead time, the number of purchase orders placed this year, the cases ordered, the cases received, the cases rejected and the percentage of deliveries that came by the due date."
    reads: mrx_supp dcs_po dcs_po_ln dcs_rcpt
  - ask: "We have to contact loyalty members who bought any product recalled for 'Listeria' in the thirty days before the notice went out. List the surname, postcode, product description, purchase date and the branch name. Ignore voided sales and returned items, keep only families who agreed to email, and sort by branch and then surname."
    reads: qa_recall mrx_item tl_dtl tl_hdr ly_card ly_hhld loc_store
  - ask: "Do people pay cash less at the self checkouts?"
    reads: tl_hdr tl_tndr tl_tndr_typ
  - ask: "For each shopper segment, show the segment name, the number of households, the number of coupons they were sent in 2024, how many were clipped, how many were redeemed and the average basket value when one was used."
    reads: ly_seg ly_hhld pz_cpn tl_hdr
  - ask: "Compare our current shelf prices in the 'Metro North' price zone with the latest check at 'Pennywise Foods'. For every product where we are more than five percent dearer, give the description, both prices and the gap to two decimals. Exclude checks where their price was promotional, and list the widest gaps first."
    reads: mrx_prc_hist mrx_prc_zone mi_shop_chk mi_rival mrx_item
  - ask: "Which replacements do online shoppers turn down most?"
    reads: ec_ord_ln mrx_item
  - ask: "For each distribution centre, list its name, its pallet capacity, the number of stores it serves, the number of lorry loads sent last month, the share that arrived late and the cases shipped as a percentage of cases requested."
    reads: dcs_depot loc_store dcs_load dcs_load_ln
  - ask: "For stores in the 'Lakeside' district, calculate weekly 'Bakery' sales per hour worked over fiscal period 9 of 2024. Show the store name, the week ending date, sales, hours and the ratio to two decimals, along with each store's rank in that week. Drop stores that have closed and order by week and then rank."
    reads: agg_sdd pw_punch cal_day cal_wk loc_store_all
  - ask: "Which of our own brands have sesame in them?"
    reads: mrx_item mrx_brnd mrx_itm_alg mrx_allergen
  - ask: "For each promotional event in 2025, give the event name, its start and end dates, the number of offers, the number of products featured, the forecast units, and the supplier funding agreed and actually collected."
    reads: pz_event pz_offer pz_offer_itm mrx_deal
  - ask: "List cashiers who had more than twenty 'Price Override' exceptions in May 2025, with their name, job title, home branch, the count, the total value and the name of the supervisor who approved most of them. Leave out self-service lanes and people who have left, and sort by value descending, rounded to whole amounts."
    reads: tl_excp tl_hdr pw_assoc pw_job loc_store
  - ask: "Are the big spenders who look like leaving us mostly online shoppers?"
    reads: ly_hh_360
  - ask: "For each category buyer, show their name, the categories they look after, the number of products in those categories, the total sales and units for fiscal 2024 and the share of sales made on promotion."
    reads: pw_assoc mrx_cls mrx_subcls mrx_item agg_siw cal_wk
  - ask: "For the shops we took over and converted during 2019, compare average weekly takings in the last 26 weeks under their old system with average weekly sales in the first 26 weeks under ours. Show the old shop name, the new store name, both averages rounded to the nearest hundred and the percentage change, best first."
    reads: hb_shop hb_mvmt exec_flash
  - ask: "What fresh food was out of stock at Millbrook yesterday?"
    reads: sim_soh loc_store mrx_item_flat mrx_dept
  - ask: "For each store format, give the format name, the banner, the number of open stores, their average selling area, their average hygiene score this year and the total number of critical findings."
    reads: loc_fmt loc_store qa_audit
  - ask: "On the 'Cereal 16ft' shelf layout, list every product with its shelf, its facings and its unit sales per facing over the last thirteen weeks, counting only stores that use that layout. Exclude delisted products, round to one decimal, flag the bottom tenth as candidates for removal and sort from slowest to fastest."
    reads: spc_pog spc_pos spc_asgn mrx_item agg_siw cal_wk
  - ask: "Which holidays sell the most petrol?"
    reads: fu_sales cal_day
  - ask: "For each store that fulfils web orders, list the store name, the region, the number of orders last month, the delivery fees collected, the percentage handed over within the slot and the percentage of ordered units actually picked."
    reads: ec_ord ec_ord_ln loc_store_all
  - ask: "Show stock losses at cost for 2024 by district and loss reason, covering only the 'Theft' and 'Damage' groups in the 'Beer Wine and Spirits' department. Give each reason's share of its district to one decimal place, include district subtotals and a grand total, and put the district with the greatest loss first."
    reads: sim_adj sim_rsn loc_store loc_dist mrx_item_flat
  - ask: "Who still owes us money for the Summer Grill promotion?"
    reads: mrx_deal mrx_supp pz_event
  - ask: "For each product on the website rated below three stars, show the web title, the aisle, the rating, the number of ratings, the brand, the supplier's name, the buyer and the current margin."
    reads: www_product mrx_item_flat
  - ask: "Find products whose unit cost rose by more than eight percent since 1 January 2025 while the selling price in the 'National' zone stayed the same. Give the description, the supplier name, the old and new cost and the margin now, to one decimal place. Exclude local suppliers and sort by supplier, then by lowest margin."
    reads: mrx_itm_cost mrx_item mrx_supp mrx_prc_hist mrx_prc_zone
  - ask: "Where is staff turnover worst among checkout operators?"
    reads: pw_assoc pw_job loc_store
  - ask: "For each department and fiscal quarter of 2024, list the department name, the budgeted sales, the actual sales, the difference between them, the budgeted margin, the actual margin and the total customer count."
    reads: fp_plan agg_sdd cal_day cal_wk
  - ask: "Among households in the 'Young Families' segment, which ten other products most often share a basket with anything from the 'Little Acorn' brand? Use purchases from October to December 2024, exclude voided baskets and returns, and show the description, the number of baskets and the percentage of all such baskets to one decimal place, highest first."
    reads: ly_seg ly_hhld ly_card tl_hdr tl_dtl mrx_item mrx_brnd
  - ask: "How much discontinued stock is still sitting in each warehouse?"
    reads: dcs_boh dcs_depot mrx_item
  - ask: "For each home store, give its name, the number of loyalty households, the number of active cards, and the total points earned, spent and expired during 2024, together with the points spent as a share of those earned."
    reads: loc_store ly_hhld ly_card ly_pts

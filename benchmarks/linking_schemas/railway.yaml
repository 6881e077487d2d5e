# A railway's warehouse. Invented, model-written and model-labelled.
tables:
  geo_loc: loc_cd loc_name loc_kind elr_cd>geo_line km_point district_cd>geo_district lat lon
  geo_stn: stn_cd loc_cd>geo_loc stn_name stn_cat council_cd>geo_council platform_cnt staffed_yn gated_yn mgr_payno>crw_person opened_dt closed_dt
  geo_stn_old: stn_no stn_cd>geo_stn stn_name division goods_yard_yn
  geo_line: elr_cd line_name length_km electrified_yn max_kph
  geo_sect: sect_key elr_cd>geo_line from_loc>geo_loc to_loc>geo_loc track_cnt length_km axle_limit_t district_cd>geo_district
  geo_district: district_cd district_name engineer_payno>crw_person
  geo_council: council_cd council_name population
  www_station_info: stn_cd>geo_stn display_name step_free_yn toilets_yn cycle_spaces car_spaces ticket_office_hrs blurb
  www_disruption: notice_key inc_no>tz_inc headline body_txt posted_ts cleared_ts
  www_timetable: sched_uid>pln_sched route_name from_name to_name dep_tm arr_tm days_txt
  pln_sector: sector_cd sector_name ppm_target_pct
  pln_route: route_cd route_name sector_cd>pln_sector subsidised_yn
  pln_season: tt_cd tt_name start_dt end_dt
  pln_sched: sched_uid headcode route_cd>pln_route tt_cd>pln_season orig_loc>geo_loc dest_loc>geo_loc dep_tm arr_tm days_run booked_class>flt_class catering_yn train_km
  pln_call: sched_uid>pln_sched call_seq loc_cd>geo_loc arr_tm dep_tm platform_no activity_cd
  pln_sched_bid: bid_key headcode route_cd>pln_route tt_cd>pln_season dep_tm bid_status refusal_txt
  tz_run: run_key sched_uid>pln_sched run_dt>cal_day act_dep_ts act_arr_ts dest_late_mins cancel_ind cancel_cause>tz_cause
  tz_run_all: run_key>tz_run run_dt headcode route_cd>pln_route route_name sector_name orig_name dest_name peak_yn dest_late_mins on_time_yn cancel_yn short_formed_yn train_km period_no fin_yr
  tz_mvt: run_key>tz_run loc_cd>geo_loc event_kind plan_ts act_ts var_mins platform_no
  tz_inc: inc_no cause_cd>tz_cause at_loc>geo_loc resp_cd>tz_resp asset_no>ia_asset start_ts end_ts inc_title disputed_yn
  tz_attr: inc_no>tz_inc run_key>tz_run delay_mins react_ind penalty_amt
  tz_cause: cause_cd cause_desc cause_grp
  tz_resp: resp_cd resp_name external_yn
  tz_perf_pd: route_cd>pln_route fin_yr period_no route_name trains_planned trains_run trains_on_time trains_cancelled delay_mins
  tz_bus: hire_key poss_no>ia_poss supplier_no>ap_supplier hire_dt coach_cnt cost_amt
  flt_class: class_cd class_name traction builder_name seats_std seats_first max_kph
  flt_unit: unit_no class_cd>flt_class home_depot>flt_depot lessor_no>ap_supplier built_yr car_cnt status_cd lease_mth_amt lease_end_dt
  flt_unit_hist: unit_no>flt_unit from_dt to_dt depot_cd>flt_depot livery status_cd
  flt_veh: veh_no unit_no>flt_unit veh_kind position_no tare_t
  flt_depot: depot_cd depot_name loc_cd>geo_loc road_cnt wheel_lathe_yn
  flt_alloc: run_key>tz_run unit_no>flt_unit formation_pos
  flt_dly: unit_no>flt_unit op_dt km_run kwh_used fuel_litres available_yn
  mx_defect: defect_no veh_no>flt_veh sys_cd>mx_sys found_dt severity inc_no>tz_inc defect_txt closed_dt
  mx_sys: sys_cd sys_desc safety_critical_yn
  mx_job: job_no unit_no>flt_unit at_depot>flt_depot exam_cd>mx_exam defect_no>mx_defect due_dt done_dt labour_hrs labour_amt
  mx_exam: exam_cd exam_desc interval_km std_hrs
  mx_iss: job_no>mx_job cat_no>mx_cat qty cost_amt
  mx_cat: cat_no part_desc supplier_no>ap_supplier unit_price repairable_yn
  mx_wheel: veh_no>flt_veh axle_pos measured_dt diameter_mm flange_mm
  ia_asset: asset_no kind_cd>ia_kind sect_key>geo_sect asset_desc installed_dt design_life_yrs renewal_amt
  ia_asset_new: asset_guid legacy_no>ia_asset kind_desc line_name asset_desc criticality survey_dt
  ia_kind: kind_cd kind_desc discipline
  ia_insp: insp_key asset_no>ia_asset insp_dt inspector_payno>crw_person cond_score next_due_dt
  ia_tsr: tsr_no sect_key>geo_sect imposed_dt lifted_dt limit_kph reason_txt
  ia_poss: poss_no sect_key>geo_sect contractor_no>ap_supplier plan_start_ts plan_end_ts handback_ts work_desc
  ia_geom: sect_key>geo_sect recorded_dt top_sd twist_mm gauge_mm
  crw_person: payno full_name grade_cd>crw_grade base_cd>crw_base joined_dt left_dt medical_due_dt
  crw_grade: grade_cd grade_title hourly_amt
  crw_base: base_cd base_name stn_cd>geo_stn establishment
  crw_turn: turn_key payno>crw_person turn_dt sign_on_ts sign_off_ts overtime_mins rest_day_yn
  crw_leg: turn_key>crw_turn run_key>tz_run worked_as
  crw_rk: payno>crw_person route_cd>pln_route signed_dt lapses_dt
  crw_tk: payno>crw_person class_cd>flt_class passed_dt lapses_dt
  crw_abs: payno>crw_person from_dt to_dt abs_kind shifts_lost
  qs_sale: sale_key flow_no>qs_flow tkt_cd>qs_tkt outlet_no>qs_outlet disc_cd>qs_disc acct_no>cr_acct sale_dt travel_dt adults children paid_amt refunded_yn
  qs_flow: flow_no orig_stn>geo_stn dest_stn>geo_stn main_route>pln_route distance_km
  qs_tkt: tkt_cd tkt_name tkt_grp travel_class regulated_yn journey_factor
  qs_fare: flow_no>qs_flow tkt_cd>qs_tkt valid_from valid_to fare_amt
  qs_outlet: outlet_no outlet_name channel stn_cd>geo_stn commission_pct
  qs_disc: disc_cd railcard_name disc_pct
  qs_gate: stn_cd>geo_stn gate_dt>cal_day hour_no entries exits rejects
  lnx_earn: fin_yr period_no flow_no>qs_flow orig_name dest_name route_name tkt_grp journeys pax_km earnings_amt
  lnx_stn_yr: stn_cd>geo_stn fin_yr stn_name entries_exits interchanges
  apc_load: run_key>tz_run dep_loc>geo_loc boarders alighters on_board seats_avail
  rp_notice: notice_no run_key>tz_run issuer_payno>crw_person issued_dt offence penalty_amt paid_amt appeal_result
  cr_acct: acct_no cust_name email postcode joined_dt loyalty_tier
  cr_claim: claim_no acct_no>cr_acct run_key>tz_run claimed_dt delay_band paid_amt decision decided_dt
  cr_case: case_no acct_no>cr_acct stn_cd>geo_stn route_cd>pln_route topic received_dt closed_dt
  cr_assist: booking_no stn_cd>geo_stn travel_dt need_kind delivered_yn
  cr_lost: item_no stn_cd>geo_stn found_dt item_desc returned_yn
  fr_cust: shipper_no shipper_name industry credit_days
  fr_note: note_no consignor>fr_cust stcc>fr_cmdty from_loc>geo_loc to_loc>geo_loc run_key>tz_run despatch_dt net_t charge_amt
  fr_cmdty: stcc cmdty_desc hazardous_yn
  fr_wagon: wagon_no wagon_kind payload_t owner_no>fr_cust
  fr_nw: note_no>fr_note wagon_no>fr_wagon loaded_t detention_hrs
  sf_event: event_no event_kind loc_cd>geo_loc run_key>tz_run involved_payno>crw_person event_ts injury_level narrative
  ap_supplier: supplier_no supplier_name trade
  ap_invoice: invoice_no supplier_no>ap_supplier invoice_dt net_amt paid_dt
  cal_day: cal_dt fin_yr period_no day_name holiday_yn leaf_fall_yn
  wx_obs: district_cd>geo_district obs_dt max_temp_c rain_mm gust_kph
questions:
  - ask: "What were the biggest causes of delay on the Moorland Line last month?"
    reads: tz_attr tz_inc tz_cause tz_run pln_sched pln_route
  - ask: "For each type of train, list its name and builder, the number of units in service, their average age in years, the total kilometres they ran in 2024, and the percentage of days they were available."
    reads: flt_class flt_unit flt_dly
  - ask: "For financial year 2024, show each route's name and, period by period, the trains planned, the percentage on time and the percentage cancelled, together with a moving average of punctuality over three periods. Drop any period with fewer than 100 trains planned, round to one decimal, and order by route and period."
    reads: tz_perf_pd
  - ask: "Which of our twenty busiest stations last year still aren't wheelchair accessible?"
    reads: lnx_stn_yr www_station_info
  - ask: "For each maintenance depot, give its name, the number of jobs completed in 2024, how many were finished after their due date, the total labour hours, the labour cost and the cost of parts used."
    reads: flt_depot mx_job mx_iss
  - ask: "List staff in the Driver grade based at Harwick Junction whose knowledge of any route lapses before 30 September 2025. Show their name, the route name, the lapse date and the last date on which they actually worked a train on that route. Exclude anyone who has left the company, and put the soonest lapse first."
    reads: crw_person crw_grade crw_base crw_rk pln_route crw_turn crw_leg tz_run pln_sched
  - ask: "How much did we take in season tickets from ticket machines in January?"
    reads: qs_sale qs_tkt qs_outlet
  - ask: "For each freight customer and commodity, list the customer name, the commodity description, the number of consignments, the net tonnes carried, the total charges and the average revenue per tonne in 2024."
    reads: fr_cust fr_note fr_cmdty
  - ask: "Find the bridges and tunnels whose most recent inspection scored below 40. Give the description, the kind of structure, the line name, the engineering district, the score and the estimated cost of renewal. Leave out anything installed after 2000, sort by district and then by score, and add a subtotal of renewal cost for each district."
    reads: ia_asset ia_kind ia_insp geo_sect geo_line geo_district
  - ask: "Which morning departures from Eldon Central have people standing?"
    reads: apc_load geo_loc tz_run pln_sched
  - ask: "For each business sector and route, show the number of trains run in the peak, the percentage that arrived on time, the number that were short of carriages, the average minutes late at destination and the total train kilometres."
    reads: tz_run_all
  - ask: "For the ten incidents in 2024 that caused the most delay minutes, give the title, the place, the party held responsible, the total minutes, the number of trains affected and the compensation we paid to passengers on those trains. Ignore incidents still in dispute and claims that were rejected, and order by minutes descending."
    reads: tz_inc tz_attr geo_loc tz_resp cr_claim
  - ask: "Which contractors keep handing the track back late?"
    reads: ia_poss ap_supplier
  - ask: "For each class of train and each on-board system, such as doors or brakes, list the class name, the system description, the number of faults found, the number still open, and the average days taken to close one."
    reads: flt_class flt_unit flt_veh mx_defect mx_sys
  - ask: "Compare the Anytime Return price on 1 April 2025 with the price a year earlier for every journey starting at Kelby Road. Show the destination station name, the distance, both prices, the percentage rise and the new price per kilometre. Exclude journeys under 10 kilometres, round to two decimals, and list the steepest rises first."
    reads: qs_fare qs_tkt qs_flow geo_stn
  - ask: "Are there more cancellations during the autumn leaf season?"
    reads: tz_run cal_day
  - ask: "For each crew base, list its name, its authorised headcount, the number of people currently employed there, the overtime hours worked last month, the cost of that overtime at the grade's hourly rate, and the rest days worked."
    reads: crw_base crw_person crw_turn crw_grade
  - ask: "Rank origin and destination pairs by earnings in financial year 2024, showing journeys, earnings, yield per passenger kilometre and growth on 2023. Leave out the Staff and Season ticket groups, keep the top five pairs on each route, and show each pair's share of its route's earnings as a percentage with one decimal."
    reads: lnx_earn
  - ask: "Where are the speed restrictions that have been on for over a year? I want line names."
    reads: ia_tsr geo_sect geo_line
  - ask: "For each local authority, give its name, its population, the number of open stations, the total entries and exits in 2024, the trips per resident, and the number of station car parking spaces."
    reads: geo_council geo_stn lnx_stn_yr www_station_info
  - ask: "List every signal passed at danger since January 2022, with the date, the location name, the driver's name, their years of service and the hours since they signed on for that shift. Leave out events at locations of the kind Yard, flag those that happened on a worked rest day, and show the newest first."
    reads: sf_event geo_loc crw_person crw_turn
  - ask: "How many trains stop at Ashby Vale on a Sunday in the Summer 2025 timetable?"
    reads: pln_call geo_loc pln_sched pln_season
  - ask: "For each station, list its name, its manager's name, the number of passenger assistance bookings in 2024, the percentage that we failed to deliver, and the number of complaints about accessibility received in the same year."
    reads: geo_stn crw_person cr_assist cr_case
  - ask: "Show the cost of replacement coaches for planned engineering works in 2024 by line name and coach operator, with the number of closures and the number of coaches hired. Exclude closures planned to last under eight hours, round the cost to the nearest hundred, and include a subtotal for each line and an overall total."
    reads: tz_bus ia_poss geo_sect geo_line ap_supplier
  - ask: "Which railcard is used most for first class travel?"
    reads: qs_sale qs_disc qs_tkt
  - ask: "For each route, give its name, the number of penalty fares issued on board, the total value charged, the total collected, the percentage overturned on appeal, and the number of different staff who issued them."
    reads: rp_notice tz_run pln_sched pln_route
  - ask: "For each engineering district, compare the average daily number of points failure incidents on days hotter than 30 degrees with the average on all other days, using June to August of 2022, 2023 and 2024. Show the district name, both averages to two decimals and their ratio, and omit districts with fewer than five hot days."
    reads: geo_district wx_obs geo_loc tz_inc tz_cause
  - ask: "Whose leases end next year, and what do we pay each leasing company a month for them?"
    reads: flt_unit ap_supplier
  - ask: "For each kind of wagon, list the number of wagons we have, the number of loads carried, the average load as a share of payload, the total hours detained, and the tonnes of dangerous goods carried."
    reads: fr_wagon fr_nw fr_note fr_cmdty
  - ask: "Find trains in the Intercity sector that ran in March 2025 with a different class of unit from the one booked. Give the date, the headcode, the route name, the booked and actual class names and the difference in standard seats. Consider only the leading unit, leave out cancelled trains, and sort by seats lost, greatest first."
    reads: tz_run pln_sched pln_route pln_sector flt_alloc flt_unit flt_class
  - ask: "What's the busiest hour at the Eldon Central barriers on bank holidays?"
    reads: qs_gate geo_stn cal_day
  - ask: "For each scheduled examination type, list the description, the standard hours, the number carried out on diesel trains last year, the average hours really taken, and the percentage that ran over the standard."
    reads: mx_exam mx_job flt_unit flt_class

# A regional airline's warehouse. Invented, model-written and model-labelled.
tables:
  REF_STATION: STN_CD STN_NAME ICAO_CD CITY_NAME STATE_CD CTRY_CD>REF_COUNTRY RGN_CD>REF_REGION TZ_NAME HUB_IND ELEV_FT OPEN_DT CLOSE_DT
  REF_COUNTRY: CTRY_CD CTRY_NAME CURR_CD
  REF_REGION: RGN_CD RGN_NAME DIRECTOR_EMP_NO>PPL_EMPLOYEE
  REF_CARRIER: CXR_CD CXR_NAME ALLIANCE_NAME CODESHARE_IND INTERLINE_IND
  REF_CALENDAR: CAL_DT DOW_NAME WEEK_NO MONTH_NAME CAL_QTR CAL_YR FISC_PERIOD FISC_YR HOLIDAY_NAME SEASON_CD
  REF_FX_RATE: CURR_CD RATE_DT USD_RATE
  WEB_AIRPORT: STN_CD>REF_STATION DISPLAY_NAME CITY_NAME LOUNGE_IND PARKING_TXT CHECKIN_CUTOFF_MIN PHOTO_URL
  NP_MARKET: MKT_ID ORIG_STN>REF_STATION DEST_STN>REF_STATION MKT_NAME DIST_MI MKT_CATEGORY LAUNCH_DT EXIT_DT
  NP_SKED: SKED_ID FLT_NO MKT_ID>NP_MARKET EQP_CD>MXT_EQP_TYPE SEASON_CD EFF_DT DISC_DT FREQ_DAYS DEP_TM ARR_TM BLOCK_MIN
  NP_SKED_WHATIF: SCENARIO_NAME FLT_NO MKT_ID>NP_MARKET EQP_CD>MXT_EQP_TYPE DEP_TM FREQ_DAYS EST_PAX EST_REV
  NP_SUBSIDY: AWARD_NO MKT_ID>NP_MARKET SPONSOR_NAME ANNUAL_AMT MIN_WKLY_TRIPS START_DT END_DT
  NP_OA_CAP: MKT_ID>NP_MARKET CXR_CD>REF_CARRIER YR_MO DEPARTURES SEATS AVG_FARE
  OPX_LEG: LEG_ID FLT_NO FLT_DT>REF_CALENDAR DEP_STN>REF_STATION ARR_STN>REF_STATION MKT_ID>NP_MARKET TAIL_NO>MXT_AIRFRAME MKTG_CXR>REF_CARRIER STD_TS STA_TS OUT_TS OFF_TS ON_TS IN_TS DEP_DLY_MIN ARR_DLY_MIN BLOCK_MIN SEATS PAX_CNT LEG_STATUS CNX_CD>OPX_CNX_RSN DIVERT_STN>REF_STATION
  OPX_LEG_HIST: LEG_ID FLT_NO FLT_DT DEP_STN>REF_STATION ARR_STN>REF_STATION TAIL_NO>MXT_AIRFRAME DEP_DLY_MIN ARR_DLY_MIN PAX_CNT LEG_STATUS ARCHIVE_DT
  FLIGHT_ALL: LEG_ID>OPX_LEG FLT_NO FLT_DT ORIG_CD ORIG_NAME DEST_CD DEST_NAME MKT_NAME TAIL_NO EQP_DESC CXR_NAME DEP_DLY_MIN ARR_DLY_MIN PRIMARY_DLY_DESC CANCEL_IND SEATS PAX_CNT LOAD_FACTOR ASM RPM LOAD_TS
  OPX_DLY: LEG_ID>OPX_LEG SEQ_NO DLY_CD>OPX_DLY_CD DLY_MIN REMARK_TXT
  OPX_DLY_CD: DLY_CD DLY_DESC DLY_GROUP CONTROLLABLE_IND OWNER_DEPT>PPL_DEPT
  OPX_CNX_RSN: CNX_CD CNX_DESC CONTROLLABLE_IND
  OPX_OTP_MTH: STN_CD>REF_STATION YR_MO DEPARTURES D0_PCT A14_PCT COMPLETION_PCT GOAL_PCT
  OPX_WX_OBS: STN_CD>REF_STATION OBS_TS CEILING_FT VIS_MI WIND_KT TEMP_C PRECIP_CD
  OPX_WB: LEG_ID>OPX_LEG ZFW_LB TOW_LB BAG_CNT CARGO_LB BALLAST_LB WT_RESTRICT_IND
  OPX_DATALINK_MSG: MSG_ID TAIL_NO>MXT_AIRFRAME MSG_TS MSG_TYPE MSG_TXT
  MXT_EQP_TYPE: EQP_CD EQP_DESC MFR_NAME SEAT_CNT RANGE_MI PROPULSION MTOW_LB
  MXT_AIRFRAME: TAIL_NO MSN EQP_CD>MXT_EQP_TYPE BUILD_DT IN_SVC_DT RETIRE_DT BASE_STN>REF_STATION TOT_HRS TOT_CYC OWN_LEASE_CD
  WEB_FLEET: EQP_CD>MXT_EQP_TYPE AIRCRAFT_NAME NUM_AIRCRAFT SEATS WIFI_IND SEATMAP_URL
  MXT_WO: WO_NO TAIL_NO>MXT_AIRFRAME PERF_STN>REF_STATION CHECK_TYPE ATA_CH>MXT_ATA VNDR_NO>FN2_VENDOR OPEN_DT CLOSE_DT GROUND_HRS WO_STATUS
  MXT_WO_LBR: WO_NO>MXT_WO MECH_NO>PPL_EMPLOYEE WORK_DT LBR_HRS OT_HRS LBR_COST
  MXT_WO_MTL: WO_NO>MXT_WO PN>MXT_PART ISSUE_DT QTY EXT_COST
  MXT_PART: PN NOMENCLATURE ATA_CH>MXT_ATA ROTABLE_IND UNIT_COST PRIM_VNDR>FN2_VENDOR LEAD_DAYS
  MXT_BIN: PN>MXT_PART STN_CD>REF_STATION BIN_LOC QOH MIN_QTY LAST_COUNT_DT
  MXT_ATA: ATA_CH SYSTEM_NAME
  MXT_DEFER: DEFER_NO TAIL_NO>MXT_AIRFRAME ATA_CH>MXT_ATA MEL_CAT DISCREP_TXT DEFER_DT DUE_DT CLEAR_DT CLEAR_WO>MXT_WO
  MXT_ENGINE: ESN ENG_MODEL TAIL_NO>MXT_AIRFRAME POSITION_NO TSN CSN CYC_TO_SHOP
  MXT_TOOL_CAL: TOOL_NO TOOL_DESC STN_CD>REF_STATION CAL_DT NEXT_DUE_DT
  PPL_EMPLOYEE: EMP_NO FIRST_NAME LAST_NAME DEPT_CD>PPL_DEPT JOB_CD>PPL_JOB WORK_STN>REF_STATION SUPV_NO>PPL_EMPLOYEE HIRE_DT TERM_DT EMP_STATUS
  PPL_EMPLOYEE_SNAP: SNAP_DT EMP_NO>PPL_EMPLOYEE FULL_NAME DEPT_NAME JOB_TITLE STN_NAME FTE EMP_STATUS
  PPL_DEPT: DEPT_CD DEPT_NAME DIVISION_NAME HEAD_EMP_NO>PPL_EMPLOYEE
  PPL_JOB: JOB_CD JOB_TITLE UNION_CD PAY_GRADE SAFETY_SENS_IND
  PPL_PASS_TRVL: PASS_NO EMP_NO>PPL_EMPLOYEE LEG_ID>OPX_LEG PRIORITY_CD BOARDED_IND
  CRZ_MEMBER: CREW_ID EMP_NO>PPL_EMPLOYEE CREW_NAME RANK_CD DOMICILE>REF_STATION SENIORITY_NO MEDICAL_EXP_DT ACTIVE_IND
  CRZ_PAIRING: PRG_ID PRG_NO BID_MONTH BASE_STN>REF_STATION DAYS_CNT CREDIT_HRS TAFB_HRS
  CRZ_XREF: CREW_ID>CRZ_MEMBER LEG_ID>OPX_LEG PRG_ID>CRZ_PAIRING SEAT_POS DEADHEAD_IND
  CRZ_QUAL: CREW_ID>CRZ_MEMBER EQP_CD>MXT_EQP_TYPE QUAL_TYPE LAST_CHECK_DT EXPIRE_DT
  CRZ_RON: PRG_ID>CRZ_PAIRING NIGHT_DT STN_CD>REF_STATION HOTEL_VNDR>FN2_VENDOR ROOMS ROOM_COST REST_HRS
  CRZ_ABS: CREW_ID>CRZ_MEMBER FROM_DT TO_DT ABS_TYPE HRS_DROPPED
  CRZ_BID: CREW_ID>CRZ_MEMBER BID_MONTH CHOICE_NO PRG_ID>CRZ_PAIRING AWARDED_IND
  RS1_PNR: LOCATOR CREATE_DT CHNL_CD>RS1_CHANNEL AGCY_NO>RS1_AGENCY CORP_ID>RS1_CORP PARTY_SIZE PNR_STATUS
  RS1_TKT: TKT_NO LOCATOR>RS1_PNR PAX_NAME FF_NO>LY_MEMBER ISSUE_DT BASE_FARE TAX_AMT COMM_AMT CURR_CD REFUND_IND
  RS1_CPN: TKT_NO>RS1_TKT CPN_NO LEG_ID>OPX_LEG FARE_BASIS>RS1_FARE PRORATE_AMT CPN_STATUS
  RS1_FARE: FARE_BASIS BRAND_NAME CABIN_CD BKG_CLASS ADV_PURCH_DAYS REFUNDABLE_IND
  RS1_EMD: EMD_NO TKT_NO>RS1_TKT SVC_CD>RS1_SVC SALE_DT AMT
  RS1_SVC: SVC_CD SVC_DESC SVC_GROUP
  RS1_CHANNEL: CHNL_CD CHNL_DESC DIRECT_IND
  RS1_AGENCY: AGCY_NO AGCY_NAME CITY_NAME CTRY_CD>REF_COUNTRY COMM_PCT
  RS1_CORP: CORP_ID CORP_NAME INDUSTRY DISC_PCT ACCT_MGR>PPL_EMPLOYEE CONTRACT_END_DT
  RS0_BOOKING: BKG_REF BKG_DT PAX_NAME FLT_NO FLT_DT ORIG DEST FARE_AMT AGCY_NAME CONVERTED_IND
  RA_MKT_SUM: MKT_ID>NP_MARKET YR_MO PAX PAX_REV ANC_REV ASM RPM DIRECT_COST
  RA_MKT_SUM_NEW: MKT_ID>NP_MARKET YR_MO MKT_NAME PAX PAX_REV ANC_REV SUBSIDY_REV ASM RPM DIRECT_COST ALLOC_COST MARGIN_AMT
  LY_MEMBER: FF_NO MEMBER_NAME TIER_CD>LY_TIER HOME_STN>REF_STATION ENROL_DT POINT_BAL EMAIL_OPT_IND
  LY_TIER: TIER_CD TIER_NAME MIN_SEGMENTS BONUS_PCT
  LY_ACTV: ACTV_ID FF_NO>LY_MEMBER ACTV_DT ACTV_TYPE POINTS PARTNER_NAME
  GH_BAG_IRR: FILE_REF LEG_ID>OPX_LEG TKT_NO>RS1_TKT FAULT_STN>REF_STATION IRR_TYPE REPORT_DT RETURN_DT PAID_AMT
  GH_DB: LEG_ID>OPX_LEG TKT_NO>RS1_TKT VOLUNTARY_IND COMP_AMT
  GH_DEICE: LEG_ID>OPX_LEG VNDR_NO>FN2_VENDOR FLUID_TYPE GALLONS CHARGE_AMT
  GH_CONTRACT: CONTRACT_NO STN_CD>REF_STATION VNDR_NO>FN2_VENDOR SERVICE_TYPE RATE_PER_TURN EXPIRE_DT
  CC_CASE: CASE_NO LEG_ID>OPX_LEG FF_NO>LY_MEMBER TOPIC_CD>CC_TOPIC RECEIVED_DT CLOSED_DT VOUCHER_AMT AGENT_NO>PPL_EMPLOYEE
  CC_TOPIC: TOPIC_CD TOPIC_DESC COMPLAINT_IND
  CC_SURVEY: RESP_ID LEG_ID>OPX_LEG NPS_SCORE CREW_SCORE CLEAN_SCORE VERBATIM
  FN2_VENDOR: VNDR_NO VNDR_NAME VNDR_TYPE CTRY_CD>REF_COUNTRY PAY_TERMS
  FN2_UPLIFT: FUEL_TKT LEG_ID>OPX_LEG STN_CD>REF_STATION SUPPLIER_NO>FN2_VENDOR UPLIFT_DT GALLONS PRICE_PER_GAL TOTAL_AMT
  FN2_HEDGE: DEAL_NO COUNTERPARTY YR_MO FUEL_GALLONS STRIKE_PRICE SETTLE_AMT
  FN2_LEASE: LEASE_NO TAIL_NO>MXT_AIRFRAME LESSOR_NO>FN2_VENDOR MTH_RENT START_DT RETURN_DT
  FN2_GL_BAL: ACCT_NO>FN2_ACCT DEPT_CD>PPL_DEPT FISC_YR FISC_PERIOD ACTUAL_AMT BUDGET_AMT
  FN2_ACCT: ACCT_NO ACCT_DESC ACCT_CLASS
  ETL_RUN: RUN_ID SRC_SYS TARGET_TBL START_TS ROW_CNT RUN_STATUS
questions:
  - ask: "What made us late most often last winter?"
    reads: OPX_DLY OPX_DLY_CD OPX_LEG
  - ask: "For each aircraft type, list its description, manufacturer, the number of aircraft still in service, their average age in years, and the total block hours they flew and passengers they carried in 2024."
    reads: MXT_EQP_TYPE MXT_AIRFRAME OPX_LEG
  - ask: "List the active captains based at Duluth Harbor Field whose qualification on the 50-seat turboprop runs out before 30 June 2025. Show name, seniority number, date of the last check and expiry date, leaving out anyone with a leave of absence covering today. Sort by expiry, soonest first, then by seniority."
    reads: CRZ_MEMBER REF_STATION CRZ_QUAL MXT_EQP_TYPE CRZ_ABS
  - ask: "Which planes go back to their lessors next year, and who are the lessors?"
    reads: FN2_LEASE FN2_VENDOR
  - ask: "For every route, give the route name, the names of both airports, the distance, passengers carried in 2024, passenger revenue, ancillary revenue, and the margin after direct and allocated costs."
    reads: RA_MKT_SUM_NEW NP_MARKET REF_STATION
  - ask: "Report flown revenue for the third quarter of fiscal 2024 by sales channel and fare brand, with a subtotal for each channel and a grand total. Leave out refunded tickets and flights marketed by a codeshare partner, round the amounts to whole dollars, and show each brand's share of its channel to one decimal place."
    reads: RS1_CPN RS1_TKT RS1_PNR RS1_CHANNEL RS1_FARE OPX_LEG REF_CALENDAR REF_CARRIER
  - ask: "Show me the ten emptiest flights yesterday, with where they went and what aircraft type."
    reads: FLIGHT_ALL
  - ask: "For each region, show the region name, its director's full name, the number of open airports, total departures in 2024, and the average share of departures that left exactly on time compared with the goal."
    reads: REF_REGION PPL_EMPLOYEE REF_STATION OPX_OTP_MTH
  - ask: "I need the parts issued on landing gear jobs closed in 2024, excluding jobs that were sent to an outside shop. Give the part number, its description, the main supplier's name, the quantity used and the total cost, keep only parts that cost us more than 5,000 dollars altogether, and rank them from most to least expensive."
    reads: MXT_WO MXT_ATA MXT_WO_MTL MXT_PART FN2_VENDOR
  - ask: "How many Gold members had a suitcase go missing this year?"
    reads: GH_BAG_IRR RS1_TKT LY_MEMBER LY_TIER
  - ask: "For each fuel supplier and airport, list the supplier name, airport name, state, the number of fuelings, total gallons bought, total spend, and the lowest and highest price paid per gallon."
    reads: FN2_UPLIFT FN2_VENDOR REF_STATION
  - ask: "Give the yearly passenger count departing from each of our hubs from 2008 through 2024, including the years that have been archived. Do not count cancelled flights. Show the airport name, the year, the passengers, and the percentage change from the year before rounded to one decimal, ordered by airport and year."
    reads: OPX_LEG OPX_LEG_HIST REF_STATION
  - ask: "Who do we compete with on the subsidised routes?"
    reads: NP_SUBSIDY NP_OA_CAP REF_CARRIER
  - ask: "For each corporate customer, show the company name, industry, the account manager's name, negotiated discount, the number of bookings and tickets in 2024, and the total and average base fare paid."
    reads: RS1_CORP PPL_EMPLOYEE RS1_PNR RS1_TKT
  - ask: "For flights cancelled between December 2023 and March 2024 for reasons within our control, list the reason, the aircraft type, the number of cancellations, the number of customer complaints they drew and the value of the vouchers we gave out. Compliments and general enquiries should not count. Put the largest voucher total first."
    reads: OPX_LEG OPX_CNX_RSN MXT_AIRFRAME MXT_EQP_TYPE CC_CASE CC_TOPIC
  - ask: "What are we spending on crew hotels in each city?"
    reads: CRZ_RON REF_STATION
  - ask: "List each mechanic's name, job title and home airport, along with the number of work orders they booked time on last quarter, their total hours, their overtime hours and the labour cost."
    reads: PPL_EMPLOYEE PPL_JOB REF_STATION MXT_WO_LBR
  - ask: "Find the deferred defects in category B or C that are still open and fall due within the next ten days. Show the registration, aircraft model, affected system, the write-up and the days remaining. Skip retired aircraft, add a column counting all open deferrals on the same aircraft, and sort by days remaining."
    reads: MXT_DEFER MXT_AIRFRAME MXT_EQP_TYPE MXT_ATA
  - ask: "Do website bookers buy more extras than agency bookers?"
    reads: RS1_EMD RS1_TKT RS1_PNR RS1_CHANNEL
  - ask: "For each flight attendant, give the name, base, number of flights worked in 2024 not counting positioning, the number of passenger surveys returned for those flights, and the average crew rating and recommendation score."
    reads: CRZ_MEMBER CRZ_XREF OPX_LEG CC_SURVEY
  - ask: "For routes in the Leisure category, show monthly passenger revenue per available seat mile in cents for 2019, with a three-month moving average beside it. Exclude routes launched during that year and any that ever received a subsidy. Round to two decimals and order by route name and then by month."
    reads: RA_MKT_SUM NP_MARKET NP_SUBSIDY
  - ask: "Which airports does our site say have a lounge?"
    reads: WEB_AIRPORT
  - ask: "For each department, list its name, division, the name of its head, the delay minutes charged to it in total, the number of distinct flights affected, and the average length of those delays."
    reads: PPL_DEPT PPL_EMPLOYEE OPX_DLY_CD OPX_DLY
  - ask: "Compare de-icing for January and February 2025 across departure airports in the Northern Lakes region. For each airport and contractor give the flights treated, gallons of Type IV fluid, total charges and the mean departure delay of those flights. Drop contractors with fewer than twenty treatments and add a total row for each airport."
    reads: GH_DEICE OPX_LEG REF_STATION REF_REGION FN2_VENDOR
  - ask: "How many people did we bump against their will on each route, and what did it cost?"
    reads: GH_DB FLIGHT_ALL
  - ask: "For the summer 2025 timetable, list each flight number with its origin city, destination city, departure time, days of operation, planned aircraft model, seats per departure and the total seats offered per week."
    reads: NP_SKED NP_MARKET REF_STATION MXT_EQP_TYPE
  - ask: "Show actual against budget for fiscal 2024 for every department in the Technical Operations division, by expense account description. Ignore depreciation accounts, give the variance in dollars and as a percentage rounded to one decimal, flag anything more than ten percent over, and include a subtotal after each department."
    reads: FN2_GL_BAL FN2_ACCT PPL_DEPT
  - ask: "Which spares are running short at the hubs?"
    reads: MXT_BIN MXT_PART REF_STATION
  - ask: "For each frequent flyer level, show the level name, the number of members, the average points balance, the points earned and the points redeemed in 2024, and how many members had no activity at all."
    reads: LY_TIER LY_MEMBER LY_ACTV
  - ask: "Rank the travel agencies located in Canada by the revenue their customers flew during 2024 on routes longer than 400 miles. Show the agency name and city, the number of distinct tickets, the revenue and a running share of the total. Exclude group bookings of ten or more, and return only the top fifteen."
    reads: RS1_AGENCY REF_COUNTRY RS1_PNR RS1_TKT RS1_CPN OPX_LEG NP_MARKET
  - ask: "Is punctuality worse on public holidays?"
    reads: FLIGHT_ALL REF_CALENDAR
  - ask: "How has month-end headcount moved in each department since 2020?"
    reads: PPL_EMPLOYEE_SNAP

# A farming cooperative's warehouse. Invented, model-written and model-labelled.
tables:
  MQ_PATRON: PATRON_NO PATRON_NM ENTITY_TYP CLASS_CD>MQ_CLASS ADDR_1 TOWN CNTY_CD>REF_COUNTY ZIP PHONE HOME_LOC>REF_LOC JOIN_DT TERM_DT BIRTH_DT VOTING_FLG
  MQ_PATRON_HIST: PATRON_NO>MQ_PATRON EFF_DT END_DT PATRON_NM CLASS_CD>MQ_CLASS HOME_LOC>REF_LOC VOTING_FLG CHG_RSN
  MEMBER_ALL: MEMBER_KEY PATRON_NO>MQ_PATRON MEMBER_NAME CLASS_DESC COUNTY_NAME STATE HOME_LOC_NAME DISTRICT_NAME YEARS_MEMBER ACTIVE_IND SRC_SYS LOAD_DT
  WEB_MEMBER_EXT: LOGIN_ID PATRON_NO>MQ_PATRON DISPLAY_NAME EMAIL LAST_LOGIN_DT ESTMT_FLG TEXT_BIDS_FLG
  MQ_CLASS: CLASS_CD CLASS_DESC MIN_STOCK_AMT
  MQ_EQ_BAL: PATRON_NO>MQ_PATRON ISSUE_YR EQ_TYP>MQ_EQ_TYP ORIG_AMT BAL_AMT
  MQ_EQ_TYP: EQ_TYP EQ_DESC QUALIFIED_FLG
  MQ_RETIRE: RETIRE_NO PATRON_NO>MQ_PATRON EQ_TYP>MQ_EQ_TYP ISSUE_YR RSN PAID_DT PAID_AMT CHECK_NO
  MQ_ALLOC: PATRON_NO>MQ_PATRON FISC_YR POOL_CD>MQ_POOL BASIS_AMT CASH_AMT DEFERRED_AMT
  MQ_POOL: POOL_CD POOL_DESC UOM
  MQ_DIST: DIST_NO DIST_NM SEATS
  MQ_SEAT: SEAT_NO DIST_NO>MQ_DIST DIRECTOR_PATRON>MQ_PATRON OFFICE TERM_BEG TERM_END
  MQ_MTG_REG: MTG_YR PATRON_NO>MQ_PATRON BALLOT_FLG GUESTS
  REF_COUNTY: CNTY_CD CNTY_NM ST DIST_NO>MQ_DIST
  REF_LOC: LOC_NO LOC_NM RGN_CD>REF_RGN CNTY_CD>REF_COUNTY MGR_EMP>PZ_EMP RAIL_FLG OPEN_DT CLOSE_DT
  REF_LOC_NEW: SITE_KEY OLD_LOC_NO>REF_LOC SITE_NAME REGION_NAME LAT LON GRAIN_IND AGRONOMY_IND FEED_IND
  REF_RGN: RGN_CD RGN_NM
  REF_CAL: CAL_DT FISC_YR FISC_PER CROP_YR WEEK_NO HARVEST_FLG
  GX_CMDTY: CMDTY_CD CMDTY_NM LBS_PER_BU STD_MOIST
  GX_TKT: TKT_NO LOC_NO>REF_LOC HAULER_PATRON>MQ_PATRON CMDTY_CD>GX_CMDTY BIN_ID>GX_BIN FLD_ID>AV_FLD TKT_DT>REF_CAL TIME_IN TIME_OUT GROSS_LB TARE_LB NET_BU MOIST_PCT TEST_WT WEIGHER>PZ_EMP VOID_FLG
  GX_TKT_OLD: TICKET ELEV>REF_LOC CUST>MQ_PATRON GRAIN DT BUSHELS MOISTURE
  GX_TKT_FCTR: TKT_NO>GX_TKT FCTR_CD>GX_FCTR READING DISC_AMT
  GX_FCTR: FCTR_CD FCTR_DESC REJECT_LIMIT
  GX_APPL: APPL_NO TKT_NO>GX_TKT CNTR_NO>GX_CNTR STLMT_NO>GX_STLMT APPLIED_BU
  GX_CNTR: CNTR_NO SELLER_NO>MQ_PATRON CMDTY_CD>GX_CMDTY CNTR_TYP>GX_CNTR_TYP DLV_LOC>REF_LOC WRITTEN_BY>PZ_EMP CNTR_DT DLV_BEG DLV_END CNTR_BU OPEN_BU FUT_PRC BASIS CASH_PRC STAT
  GX_CNTR_TYP: CNTR_TYP TYP_DESC FEE_PER_BU
  GX_STLMT: STLMT_NO PAYEE_NO>MQ_PATRON STLMT_DT GROSS_AMT DRYING_AMT STORAGE_AMT CHECKOFF_AMT NET_AMT DEFER_TO_DT
  GX_LIEN: LIEN_NO PATRON_NO>MQ_PATRON LENDER_NM CMDTY_CD>GX_CMDTY FILED_DT RELEASE_DT
  GX_BIN: BIN_ID LOC_NO>REF_LOC BIN_LABEL CAP_BU
  GX_DPR: LOC_NO>REF_LOC CMDTY_CD>GX_CMDTY POS_DT OWNED_BU OPEN_STORAGE_BU WHSE_RCPT_BU TOTAL_BU
  GX_OUT: SHIP_NO FROM_LOC>REF_LOC BUYER_NO>GX_BUYER CMDTY_CD>GX_CMDTY SHIP_DT MODE SHIP_BU FREIGHT_AMT INV_AMT
  GX_BUYER: BUYER_NO BUYER_NM BUYER_TYP CITY ST
  GX_BID: LOC_NO>REF_LOC CMDTY_CD>GX_CMDTY BID_DT DLV_MO BASIS CASH_PRC
  WEB_CASH_BIDS: LOCATION_NAME COMMODITY_NAME DELIVERY_LABEL CASH_PRICE POSTED_TS
  GX_HEDGE: TRADE_NO CMDTY_CD>GX_CMDTY FUT_MO TRADE_DT LOTS PRC BROKER
  GRAIN_RCPT_SUM: CROP_YR MONTH_NO LOC_NO>REF_LOC LOC_NAME REGION_NAME COMMODITY_NAME LOADS NET_BU AVG_MOIST
  AV_GROWER: GROWER_ID COOP_ACCT>MQ_PATRON GROWER_NAME AGRONOMIST>PZ_EMP TOTAL_ACRES
  AV_FARM: FARM_ID GROWER_ID>AV_GROWER FARM_NAME LANDLORD_NO>MQ_PATRON
  AV_FLD: FLD_ID FARM_ID>AV_FARM FLD_NAME CNTY_CD>REF_COUNTY ACRES IRRIG_FLG SOIL_TYPE
  AV_FLD_YR: FLD_ID>AV_FLD CROP_YR CROP>GX_CMDTY SEED_ITEM>TS_ITEM PLANT_DT YIELD_BU_AC
  AV_SMPL: SMPL_ID FLD_ID>AV_FLD SMPL_DT PH P_PPM K_PPM OM_PCT LAB_NM
  AV_WO: WO_NO FLD_ID>AV_FLD LOC_NO>REF_LOC OPERATOR>PZ_EMP RIG_NO>FL_UNIT ORDER_DT DONE_DT ACRES_APPLIED WIND_MPH STAT
  AV_WO_LN: WO_NO>AV_WO LN ITEM_NO>TS_ITEM RATE_PER_AC TOT_QTY
  AV_SCOUT: SCOUT_ID FLD_ID>AV_FLD SCOUT_DT PEST SEVERITY
  TS_ITEM: ITEM_NO ITEM_DESC CAT_CD>TS_CAT VEND_NO>TS_VEND UOM LIST_PRC RUP_FLG EPA_NO
  TS_ITEM_CONV: OLD_ITEM ITEM_NO>TS_ITEM ITEM_DESC CONV_DT
  TS_CAT: CAT_CD CAT_DESC DIVISION POOL_CD>MQ_POOL
  TS_VEND: VEND_NO VEND_NM TERMS ST
  TS_HDR: INV_NO BILL_TO>MQ_PATRON LOC_NO>REF_LOC SLSMN>PZ_EMP INV_DT>REF_CAL DUE_DT INV_AMT TAX_AMT
  TS_DTL: INV_NO>TS_HDR LN ITEM_NO>TS_ITEM QTY UNIT_PRC EXT_AMT COST_AMT
  TS_PREPAY: BOOK_NO PATRON_NO>MQ_PATRON ITEM_NO>TS_ITEM SEASON BOOKED_QTY TAKEN_QTY PAID_AMT
  TS_ONHAND: LOC_NO>REF_LOC ITEM_NO>TS_ITEM QTY AVG_COST COUNT_DT
  TS_AGE: PATRON_NO>MQ_PATRON ASOF_DT CUR_AMT D30_AMT D60_AMT D90_AMT CREDIT_LIM
  SALES_FLAT: FISC_YR FISC_PER PATRON_NO>MQ_PATRON MEMBER_NAME LOC_NAME DIVISION CAT_DESC ITEM_DESC VEND_NM QTY SALES_AMT MARGIN_AMT
  EN_TANK: TANK_NO CUST_NO>MQ_PATRON FUEL CAP_GAL LEASED_FLG KEEP_FULL_FLG RTE_CD>EN_RTE LEAK_TEST_DT
  EN_DROP: DROP_NO TANK_NO>EN_TANK DRIVER>PZ_EMP TRUCK_NO>FL_UNIT DROP_DT GALS PRC RUNOUT_FLG
  EN_RTE: RTE_CD RTE_NM LOC_NO>REF_LOC
  EN_CARD_TXN: TXN_NO CUST_NO>MQ_PATRON LOC_NO>REF_LOC TXN_TS FUEL GALS AMT
  KF_RATION: RATION_NO RATION_NM SPECIES MEDICATED_FLG
  KF_RATION_LN: RATION_NO>KF_RATION INGR_ITEM>TS_ITEM LB_PER_TON
  KF_BATCH: BATCH_NO RATION_NO>KF_RATION MILL_LOC>REF_LOC FOR_PATRON>MQ_PATRON MIX_DT TONS
  KF_VFD: VFD_NO PATRON_NO>MQ_PATRON VET_NM DRUG EXP_DT
  PZ_EMP: EMP_NO EMP_NM JOB_TITLE LOC_NO>REF_LOC HIRE_DT TERM_DT SEASONAL_FLG
  PZ_CERT: EMP_NO>PZ_EMP CERT_TYP CERT_NO EXP_DT
  PZ_HRS: EMP_NO>PZ_EMP WK_END REG_HRS OT_HRS
  FL_UNIT: UNIT_NO UNIT_TYP MAKE MODEL_YR LOC_NO>REF_LOC
  FL_RO: RO_NO UNIT_NO>FL_UNIT RO_DT PARTS_AMT LABOR_AMT
  GL_BUD: FISC_YR LOC_NO>REF_LOC DIVISION BUD_SALES BUD_MARGIN
  NASS_CNTY_YLD: CNTY_CD>REF_COUNTY CROP_YR CROP HARV_ACRES YIELD
  ETL_CTL: JOB_NM RUN_TS ROW_CNT RC
questions:
  - ask: "Who hauled us the most beans last fall?"
    reads: GX_TKT GX_CMDTY MQ_PATRON
  - ask: "For each elevator, list its name, its region, the number of inbound loads in 2024, the net bushels received, the average moisture and the average minutes a truck spent between weighing in and weighing out."
    reads: GX_TKT REF_LOC REF_RGN
  - ask: "The board is considering paying out older members. List everyone aged 72 or more who still holds qualified equity, with their name, county, oldest year of issue and remaining balance. Leave out corporations and partnerships, round to whole dollars, and add a subtotal for each county and a grand total."
    reads: MQ_PATRON MQ_EQ_BAL MQ_EQ_TYP REF_COUNTY
  - ask: "Which directors are up for election next year, and where?"
    reads: MQ_SEAT MQ_PATRON MQ_DIST
  - ask: "For each kind of grain purchase contract and each commodity, show the type description, the commodity name, the number of contracts written this year, bushels contracted, bushels still undelivered and the average basis."
    reads: GX_CNTR GX_CNTR_TYP GX_CMDTY
  - ask: "The state inspector wants our restricted-use pesticide records for May and June 2024. For every completed application give the date, grower name, field name, county, product, EPA number, rate per acre, wind speed, and the applicator's name and commercial applicator certificate number. Exclude cancelled jobs and sort by date and then grower."
    reads: AV_WO AV_WO_LN TS_ITEM AV_FLD AV_FARM AV_GROWER REF_COUNTY PZ_EMP PZ_CERT
  - ask: "How many active members do we have in each county?"
    reads: MEMBER_ALL
  - ask: "For each patronage pool, give its description, the number of members who received an allocation for fiscal 2023, the total business done, the cash portion, the deferred portion and the average refund per member."
    reads: MQ_ALLOC MQ_POOL
  - ask: "Using monthly totals, show corn receipts in the North region for crop years 2021 through 2024 by location name, with a running total of bushels within each crop year and the percent change from the same month a year before. Round the percentages to one decimal and skip months with no loads."
    reads: GRAIN_RCPT_SUM
  - ask: "Which propane routes had customers run dry this winter?"
    reads: EN_DROP EN_TANK EN_RTE
  - ask: "For every agronomist, list their name, the branch they work from, how many growers they look after, the number of fields and total acres those growers farm, and the share of those acres under irrigation."
    reads: PZ_EMP REF_LOC AV_GROWER AV_FARM AV_FLD
  - ask: "Find patrons with more than $10,000 over ninety days past due at the latest month end who also have undelivered grain contracted with us. Show name, phone, past-due amount, open bushels and any lender with an unreleased lien on their crop. Ignore cancelled contracts and put the largest debts first."
    reads: TS_AGE MQ_PATRON GX_CNTR GX_LIEN
  - ask: "How full was each elevator on October 31?"
    reads: GX_DPR GX_BIN REF_LOC
  - ask: "For each fertilizer supplier, give the supplier name, the number of different products of theirs we invoiced, the quantity sold, sales dollars, cost of goods and gross margin as a percentage of sales."
    reads: TS_VEND TS_ITEM TS_CAT TS_DTL
  - ask: "For wheat delivered to the Alder Junction elevator in July 2024, break the dockage down by grading factor. I need the factor description, loads affected, the average and worst reading, and total discount dollars. Do not count voided tickets, drop factors seen on fewer than five loads, and order by dollars descending."
    reads: GX_TKT GX_TKT_FCTR GX_FCTR GX_CMDTY REF_LOC
  - ask: "What goes into our swine finisher feed?"
    reads: KF_RATION KF_RATION_LN TS_ITEM
  - ask: "For each corn hybrid planted in 2024, list the seed description, the company that supplies it, the number of fields, the acres planted, the acre-weighted average yield and the best single field yield."
    reads: AV_FLD_YR AV_FLD TS_ITEM TS_VEND GX_CMDTY
  - ask: "Compare fiscal 2024 supply sales and margin with budget for each location and division, excluding the Energy division and locations that have closed. Show location name, division, actual, budget and variance percent to one decimal, flag anything more than ten percent under plan, and subtotal by location."
    reads: SALES_FLAT GL_BUD REF_LOC
  - ask: "Who still has prepaid anhydrous they haven't picked up?"
    reads: TS_PREPAY TS_ITEM MQ_PATRON
  - ask: "For each ethanol plant we sell to, show its name and city, the commodity, the number of shipments by rail and by truck, total bushels shipped, the amount invoiced and the average freight per bushel."
    reads: GX_OUT GX_BUYER GX_CMDTY
  - ask: "List grain payments settled in the last quarter of 2024 and deferred into January 2025 that cover soybeans sold on hedge-to-arrive contracts. For each give the payee's name, settlement date, contract numbers, bushels applied and net amount. Keep only those above $25,000 and rank them from the largest down."
    reads: GX_STLMT GX_APPL GX_CNTR GX_CNTR_TYP GX_CMDTY MQ_PATRON
  - ask: "Which sprayers cost the most in repairs per acre covered?"
    reads: FL_UNIT FL_RO AV_WO
  - ask: "For each voting district, give its name, the number of members entitled to vote, how many of them came to the 2024 annual meeting, how many cast a ballot and the turnout percentage."
    reads: MQ_DIST REF_COUNTY MQ_PATRON MQ_MTG_REG
  - ask: "We want a lime mailing list. Take fields of at least 40 acres whose most recent soil test since 2022 shows a pH below 6.0, and leave out any that have had ag lime spread since that test. Give grower name, farm, field, acres and pH, sorted by grower and then lowest pH."
    reads: AV_SMPL AV_FLD AV_FARM AV_GROWER AV_WO AV_WO_LN TS_ITEM
  - ask: "Do our long-time members use the online portal less than the newer ones?"
    reads: MEMBER_ALL WEB_MEMBER_EXT
  - ask: "For each feed mill and livestock species, list the mill's name, the number of batches mixed, total tons, the tons that were medicated, the number of distinct customers and the average batch size."
    reads: KF_BATCH KF_RATION REF_LOC
  - ask: "For every location with rail access, compute the weekly average posted basis on corn for December delivery during the 2024 harvest period, along with a four-week moving average and the gap to the average of all rail locations that week. Show cents to two decimals, ordered by location name and week."
    reads: GX_BID REF_LOC GX_CMDTY REF_CAL
  - ask: "How many bushels has Brenholt Farms brought in each year, going back to before the scale system changed?"
    reads: GX_TKT GX_TKT_OLD MQ_PATRON
  - ask: "For each fuel driver, show the name, job title, number of deliveries in January, gallons of propane and of diesel delivered, the average gallons per stop and the overtime hours worked that month."
    reads: EN_DROP EN_TANK PZ_EMP PZ_HRS
  - ask: "Identify members in the Producer class who bought more than $50,000 of seed or crop protection from us in fiscal 2024 but delivered no grain in that fiscal year. Show their name, home branch and purchases in each of the two categories, excluding terminated memberships, with the biggest spenders first."
    reads: MQ_PATRON MQ_CLASS REF_LOC TS_HDR TS_DTL TS_ITEM TS_CAT REF_CAL GX_TKT
  - ask: "How much stock did we redeem to estates each year, by type of equity?"
    reads: MQ_RETIRE MQ_EQ_TYP
  - ask: "For each county, list its name, the number of our growers' fields with a 2023 soybean yield, their total acres, their average yield, the government's published county yield and the difference between the two."
    reads: REF_COUNTY AV_FLD AV_FLD_YR GX_CMDTY NASS_CNTY_YLD

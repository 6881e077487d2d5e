# An electricity and water utility's warehouse. Invented, model-written and model-labelled.
tables:
  CX_CUSTOMER: CUST_KEY CUST_NO CUST_NAME CUST_CLASS_CD>CX_CUST_CLASS MAIL_ADDR MAIL_POSTCODE PHONE EMAIL LANGUAGE_PREF SINCE_DT LOAD_DT
  CX_CUSTOMER_HIST: CUST_HIST_KEY CUST_KEY>CX_CUSTOMER CUST_NAME CUST_CLASS_CD>CX_CUST_CLASS MAIL_ADDR EFF_FROM_DT EFF_TO_DT
  CX_CUST_CLASS: CUST_CLASS_CD CLASS_DESC IS_RESIDENTIAL REG_CATEGORY
  CX_ACCOUNT: ACCT_KEY ACCT_NO HOLDER_KEY>CX_CUSTOMER ACCT_STATUS OPEN_DT CLOSE_DT CYCLE_CD>CX_CYCLE PAPERLESS_FLG AUTOPAY_FLG DEPOSIT_AMT LOAD_DT
  CX_ACCOUNT_ALL: ACCT_KEY>CX_ACCOUNT ACCT_NO CUST_NAME CLASS_DESC ACCT_STATUS SERVICE_ADDR TOWN_NAME DISTRICT_NAME TARIFF_DESC CYCLE_CD>CX_CYCLE PAPERLESS_FLG AUTOPAY_FLG CURRENT_BAL LAST_BILL_DT LAST_PAY_DT SOURCE_SYS
  CX_CYCLE: CYCLE_CD CYCLE_DESC FREQUENCY READ_DAY BILL_DAY
  CX_SA: SA_KEY ACCT_KEY>CX_ACCOUNT SP_KEY>CX_SP TARIFF_CD>CX_TARIFF COMMODITY START_DT END_DT CONTRACT_KVA SA_STATUS
  CX_SP: SP_KEY PREM_KEY>CX_PREMISE COMMODITY SUPPLY_TX_ID>GN_TRANSFORMER DMA_CD>AQ_DMA CONNECT_DT SP_STATUS
  CX_PREMISE: PREM_KEY STREET_ADDR POSTCODE TOWN_CD>REF_TOWN DWELLING_TYPE OCCUPANTS LATITUDE LONGITUDE
  CX_TARIFF: TARIFF_CD TARIFF_DESC COMMODITY TOU_FLG STANDING_CHG OPEN_FLG
  CX_TARIFF_STEP: STEP_KEY TARIFF_CD>CX_TARIFF BLOCK_NO LOWER_QTY UPPER_QTY UNIT_PRICE EFF_FROM_DT EFF_TO_DT
  CX_BILL_HDR: BILL_KEY ACCT_KEY>CX_ACCOUNT BILL_DT DUE_DT FP_KEY>REF_FISCAL_PERIOD TOTAL_AMT TAX_AMT ESTIMATED_FLG CANCELLED_FLG
  CX_BSEG: BSEG_KEY BILL_KEY>CX_BILL_HDR SA_KEY>CX_SA CHG_TYPE_CD>CX_CHG_TYPE BILLED_QTY UOM LINE_AMT FROM_DT TO_DT
  CX_CHG_TYPE: CHG_TYPE_CD CHG_DESC CHG_GROUP GL_ACCT>FN_GL_ACCOUNT
  CX_REV_SUMM: FP_KEY>REF_FISCAL_PERIOD FISCAL_YEAR DISTRICT_CD>REF_DISTRICT DISTRICT_NAME CUST_CLASS_CD>CX_CUST_CLASS CLASS_DESC COMMODITY ACCT_CNT BILLED_QTY REVENUE_AMT
  CX_PAY_EVT: PAY_KEY ACCT_KEY>CX_ACCOUNT TENDER_CD>CX_TENDER PAY_DT PAY_AMT REVERSED_FLG REVERSAL_REASON
  CX_TENDER: TENDER_CD TENDER_DESC CHANNEL FEE_PCT
  CX_AGED_SNAP: ACCT_KEY>CX_ACCOUNT SNAP_DT BAL_CURRENT BAL_30 BAL_60 BAL_90_PLUS TOTAL_BAL
  CX_PAY_ARR: ARR_KEY ACCT_KEY>CX_ACCOUNT AGREED_DT INSTALMENT_AMT INSTALMENT_CNT ARR_STATUS BROKEN_DT
  CX_SEVERANCE: SEV_KEY SA_KEY>CX_SA NOTICE_DT DISCONNECT_DT RECONNECT_DT REASON ARREARS_AMT
  CX_PROGRAM: PROG_CD PROG_NAME PROG_TYPE ANNUAL_BUDGET
  CX_ENRL: ACCT_KEY>CX_ACCOUNT PROG_CD>CX_PROGRAM ENROL_DT EXIT_DT BENEFIT_AMT
  CX_CONTACT: CONTACT_KEY CUST_KEY>CX_CUSTOMER TOPIC_CD>CX_TOPIC TAKEN_BY>HR_EMPLOYEE CONTACT_TS CHANNEL HANDLE_SECS COMPLAINT_FLG RESOLVED_DT
  CX_TOPIC: TOPIC_CD TOPIC_DESC TOPIC_GROUP
  OB_CUSTMAST: CUSTNO CUSTNAME ADDR1 ADDR2 TOWN RATECODE STATUS BALANCE CONV_ACCT_KEY>CX_ACCOUNT
  OB_BILLHIST: CUSTNO>OB_CUSTMAST BILLDATE KWH WATER_M3 ELEC_AMT WATER_AMT SEWER_AMT
  MD_METER: METER_KEY SERIAL_NO MODEL_CD>MD_MODEL SP_KEY>CX_SP INSTALL_DT REMOVE_DT MULTIPLIER METER_STATUS
  MD_METER_NEW: METER_KEY>MD_METER SERIAL_NO MODEL_NAME FIRMWARE_VER COLLECTOR_ID>MD_COLLECTOR LAST_HEARD_TS SIGNAL_DBM
  MD_MODEL: MODEL_CD MODEL_NAME MAKER_ID>FN_VENDOR COMMODITY SMART_FLG CERT_LIFE_YRS
  MD_COLLECTOR: COLLECTOR_ID COLLECTOR_NAME TOWN_CD>REF_TOWN BACKHAUL_TYPE
  MD_READ: READ_KEY METER_KEY>MD_METER READ_DT REGISTER_VAL READ_TYPE READER_ID>HR_EMPLOYEE SKIP_REASON
  MD_USG_DLY: SP_KEY>CX_SP USAGE_DT QTY UOM PEAK_KW EXPORT_KWH QUALITY_FLG
  MD_USG_INTVL: METER_KEY>MD_METER INTERVAL_TS CHANNEL_NO QTY QUALITY_FLG
  MD_EVT: EVT_KEY METER_KEY>MD_METER EVT_TS EVT_TYPE CLEARED_TS
  GN_SUBSTATION: SUB_ID SUB_NAME DISTRICT_CD>REF_DISTRICT PRIMARY_KV FIRM_MVA COMMISSION_YR
  GN_FEEDER: FDR_ID FDR_NAME SOURCE_SUB_ID>GN_SUBSTATION VOLTAGE_KV OH_KM UG_KM CUST_SERVED
  GN_TRANSFORMER: TX_ID FDR_ID>GN_FEEDER ASSET_NO>WM_ASSET RATED_KVA MOUNT_TYPE PHASES
  GN_POLE: POLE_ID FDR_ID>GN_FEEDER MATERIAL HEIGHT_M SET_YR LAST_TEST_DT TEST_RESULT
  GN_DER: DER_ID SP_KEY>CX_SP TECHNOLOGY CAPACITY_KW STORAGE_KWH APPROVED_DT
  GN_LOAD_HR: FDR_ID>GN_FEEDER HOUR_TS MW MVAR AMPS
  GN_VEG_CYCLE: TRIM_ID FDR_ID>GN_FEEDER CONTRACTOR_ID>FN_VENDOR COMPLETED_DT KM_CLEARED COST_AMT
  OM_INCIDENT: INC_ID FDR_ID>GN_FEEDER CAUSE_CD>OM_CAUSE CREW_ID>WM_CREW STORM_ID>OM_STORM OFF_TS RESTORE_TS CUST_OUT CUST_MINUTES PLANNED_FLG
  OM_INC_SP: INC_ID>OM_INCIDENT SP_KEY>CX_SP MINUTES_OFF NOTIFIED_FLG
  OM_CAUSE: CAUSE_CD CAUSE_DESC CAUSE_GROUP
  OM_STORM: STORM_ID STORM_NAME START_DT END_DT MAX_GUST_KPH MAJOR_EVENT_FLG
  OM_RELIAB_MTH: DISTRICT_CD>REF_DISTRICT DISTRICT_NAME CAL_YEAR CAL_MONTH SAIDI SAIFI CAIDI OUTAGE_CNT
  WEB_OUTAGE_MAP: INC_ID>OM_INCIDENT TOWN_NAME CUSTOMERS_AFFECTED CAUSE_TEXT EST_RESTORE_TS PUBLISHED_TS
  WEB_WATER_QUALITY: POSTCODE ZONE_NAME HARDNESS FLUORIDE REPORT_YEAR
  AQ_WORKS: WORKS_ID WORKS_NAME SOURCE_ID>AQ_SOURCE CAPACITY_MLD PROCESS_TYPE
  AQ_SOURCE: SOURCE_ID SOURCE_NAME SOURCE_TYPE LICENCE_ML_YR
  AQ_PROD_DLY: WORKS_ID>AQ_WORKS PROD_DT RAW_ML TREATED_ML ENERGY_KWH CHEMICAL_COST
  AQ_DMA: DMA_CD DMA_NAME FED_BY>AQ_WORKS DISTRICT_CD>REF_DISTRICT PROPERTY_CNT AVG_PRESSURE
  AQ_MAIN: MAIN_ID DMA_CD>AQ_DMA MATERIAL DIAMETER_MM LENGTH_M LAID_YR
  AQ_FAILURE: FAIL_ID MAIN_ID>AQ_MAIN WO_NO>WM_WO REPORTED_TS REPAIRED_TS FAIL_MODE EST_LOSS_M3
  AQ_BALANCE: DMA_CD>AQ_DMA BAL_MONTH INFLOW_M3 METERED_M3 NRW_M3 MIN_NIGHT_FLOW
  AQ_HYDRANT: HYD_ID MAIN_ID>AQ_MAIN LAST_FLUSH_DT FLOW_LPS IN_SERVICE_FLG
  LB_SAMPLE: SAMPLE_NO DMA_CD>AQ_DMA WORKS_ID>AQ_WORKS TAKEN_TS SAMPLER_ID>HR_EMPLOYEE PURPOSE
  LB_RSLT: SAMPLE_NO>LB_SAMPLE DET_CD>LB_DETERMINAND RESULT_VAL QUALIFIER ANALYSED_DT
  LB_DETERMINAND: DET_CD DET_NAME UNITS LEGAL_LIMIT DET_GROUP
  WM_ASSET: ASSET_NO ASSET_DESC ASSET_CLASS MAKER_ID>FN_VENDOR IN_SERVICE_DT HEALTH_INDEX REPLACEMENT_COST
  WM_WO: WO_NO ASSET_NO>WM_ASSET CREW_ID>WM_CREW PROJ_NO>FN_PROJECT WORK_TYPE PRIORITY RAISED_DT TARGET_DT DONE_DT WO_STATUS ACTUAL_COST
  WM_WO_ARCH: WO_NO ASSET_NO>WM_ASSET CREW_NAME WORK_TYPE RAISED_DT DONE_DT ACTUAL_COST ARCHIVE_DT
  WM_CREW: CREW_ID CREW_NAME DEPOT_NAME DISTRICT_CD>REF_DISTRICT FOREMAN_ID>HR_EMPLOYEE TRADE
  WM_LAB_TXN: TXN_ID WO_NO>WM_WO EMP_ID>HR_EMPLOYEE WORK_DT REG_HRS OT_HRS LABOUR_AMT
  WM_MAT_TXN: TXN_ID WO_NO>WM_WO STOCK_CD ITEM_DESC QTY ISSUE_AMT
  FN_VENDOR: VENDOR_ID VENDOR_NAME VENDOR_TYPE PAY_TERMS
  FN_PROJECT: PROJ_NO PROJ_NAME MANAGER_ID>HR_EMPLOYEE COMMODITY APPROVED_AMT PROJ_STATUS
  FN_GL_ACCOUNT: GL_ACCT GL_NAME GL_CATEGORY
  FN_POSTING: POST_ID GL_ACCT>FN_GL_ACCOUNT FP_KEY>REF_FISCAL_PERIOD PROJ_NO>FN_PROJECT VENDOR_ID>FN_VENDOR AMOUNT NARRATIVE
  FN_POWER_PURCH: DEAL_ID SELLER_ID>FN_VENDOR DELIVERY_DT MWH PRICE_MWH RENEWABLE_FLG
  HR_EMPLOYEE: EMP_ID FULL_NAME JOB_TITLE DEPT_NAME SUPERVISOR_ID>HR_EMPLOYEE HIRE_DT LEAVE_DT
  HR_SAFETY_EVT: EVT_NO EMP_ID>HR_EMPLOYEE INCIDENT_DT INJURY_TYPE DAYS_LOST
  REF_DISTRICT: DISTRICT_CD DISTRICT_NAME REGION_NAME AREA_KM2
  REF_TOWN: TOWN_CD TOWN_NAME DISTRICT_CD>REF_DISTRICT POPULATION
  REF_FISCAL_PERIOD: FP_KEY FISCAL_YEAR FISCAL_QTR PERIOD_NAME START_DT END_DT
  REF_WEATHER: DISTRICT_CD>REF_DISTRICT OBS_DT MAX_TEMP MIN_TEMP RAIN_MM
  ETL_RUN_LOG: RUN_ID TARGET_TABLE START_TS ROWS_LOADED RUN_STATUS
  CX_BILL_PRINT: PRINT_KEY BILL_KEY>CX_BILL_HDR BATCH_NO PAGE_CNT INSERT_CD POSTAGE_AMT MAILED_DT
  CX_BUDGET_PLAN: PLAN_KEY ACCT_KEY>CX_ACCOUNT MONTHLY_AMT REVIEW_DT TRUE_UP_AMT
  CX_LANDLORD_AGR: AGR_KEY PREM_KEY>CX_PREMISE OWNER_KEY>CX_CUSTOMER REVERT_FLG SIGNED_DT
  CX_AGENCY_REF: REF_KEY ACCT_KEY>CX_ACCOUNT AGENCY_ID>FN_VENDOR PLACED_DT PLACED_AMT RECOVERED_AMT
  CX_TARIFF_SIM: SCENARIO_NAME TARIFF_CD>CX_TARIFF CLASS_DESC PROPOSED_PRICE FORECAST_QTY FORECAST_REVENUE
  OB_RATETAB: RATECODE RATEDESC MINCHG UNITCHG
  OB_ROUTEBOOK: ROUTENO SEQNO CUSTNO>OB_CUSTMAST METERLOC DOGFLAG
  MD_BENCH_TEST: TEST_KEY METER_KEY>MD_METER TEST_DT FULL_LOAD_ACC LIGHT_LOAD_ACC PASS_FLG
  MD_VEE_EXCP: EXCP_KEY METER_KEY>MD_METER RULE_NAME RAISED_TS OVERRIDE_QTY
  GN_SWITCH: SW_ID FDR_ID>GN_FEEDER DEVICE_TYPE NORMAL_STATE REMOTE_FLG
  GN_STREETLIGHT: LAMP_ID POLE_ID>GN_POLE TOWN_CD>REF_TOWN WATTAGE LAMP_TYPE
  GN_JOINT_USE: POLE_ID>GN_POLE ATTACHER_NAME PERMIT_NO ANNUAL_RENT
  GN_LOAD_FCST: SUB_ID>GN_SUBSTATION FCST_YEAR SCENARIO SUMMER_MW WINTER_MW
  OM_IVR_CALL: CALL_ID INC_ID>OM_INCIDENT CALLER_PHONE CALL_TS CALLBACK_FLG
  OM_INCIDENT_STG: RAW_ID FEEDER_TXT CAUSE_TXT OFF_TXT RESTORE_TXT REJECT_MSG
  AQ_VALVE: VALVE_ID MAIN_ID>AQ_MAIN VALVE_TYPE TURNS_TO_CLOSE LAST_EXERCISED_DT
  AQ_TANK_LEVEL: TANK_NAME DMA_CD>AQ_DMA READING_TS LEVEL_PCT VOLUME_M3
  AQ_BACKFLOW: DEVICE_NO PREM_KEY>CX_PREMISE HAZARD_CLASS TEST_DUE_DT
  LB_INSTRUMENT: INSTR_ID INSTR_NAME METHOD CALIBRATED_DT
  WM_ROAD_PERMIT: PERMIT_NO WO_NO>WM_WO AUTHORITY START_DT END_DT FEE_AMT
  FN_DEPRECIATION: ASSET_NO>WM_ASSET FP_KEY>REF_FISCAL_PERIOD DEPR_AMT NET_BOOK_VAL
  WEB_LOGIN: LOGIN_ID CUST_KEY>CX_CUSTOMER REGISTERED_DT LAST_VISIT_TS ALERT_PREF
questions:
  - ask: "What were the main reasons for power cuts last winter?"
    reads: OM_INCIDENT OM_CAUSE
  - ask: "For each substation, list its name, its district name, the number of feeders it supplies, their total overhead and underground length, the number of distribution transformers and the combined rated capacity of those transformers."
    reads: GN_SUBSTATION REF_DISTRICT GN_FEEDER GN_TRANSFORMER
  - ask: "I need the households on 'Life Support Register' that lost power for more than four hours during storm 'Brannoch'. Show the customer's name, phone number, the time supply went off and the minutes without it. Leave out planned interruptions and anyone who had already left the register, and put the longest interruptions first."
    reads: CX_PROGRAM CX_ENRL CX_ACCOUNT CX_CUSTOMER CX_SA OM_INC_SP OM_INCIDENT OM_STORM
  - ask: "Which towns have the most rooftop solar?"
    reads: GN_DER CX_SP CX_PREMISE REF_TOWN
  - ask: "For each pipe material and metered area, give the area name, the kilometres of main, the average year laid, the number of bursts since 2020 and the estimated volume of water they lost."
    reads: AQ_MAIN AQ_DMA AQ_FAILURE
  - ask: "Show electricity revenue and units billed for fiscal 2024 by quarter, district and customer class, excluding 'Street Lighting'. Add a subtotal for every district and a grand total at the bottom, express the revenue in thousands rounded to one decimal place, and sort the districts alphabetically with quarters in order."
    reads: CX_REV_SUMM REF_FISCAL_PERIOD
  - ask: "How many of our active accounts have gone paperless in each town?"
    reads: CX_ACCOUNT_ALL
  - ask: "For every meter model, list the model name, the manufacturer's name, its certified life, how many are currently installed, their average age in years and the number of tamper alarms they raised this year."
    reads: MD_MODEL FN_VENDOR MD_METER MD_EVT
  - ask: "List every compliance sample taken in 2024 in the 'Upper Wend' district where 'Lead' or 'Nitrate' came back above the legal limit. Give the sample number, the date, the metered area, the substance, the result as a percentage of the limit rounded to a whole number, and the name of whoever took it. Ignore resamples and show the worst first."
    reads: LB_SAMPLE LB_RSLT LB_DETERMINAND AQ_DMA REF_DISTRICT HR_EMPLOYEE
  - ask: "Who owes us the most that's over ninety days old?"
    reads: CX_AGED_SNAP CX_ACCOUNT_ALL
  - ask: "For each treatment plant, show its name, the name and type of its raw water source, its design capacity, the average daily output, the electricity used per megalitre and the total chemical spend last year."
    reads: AQ_WORKS AQ_SOURCE AQ_PROD_DLY
  - ask: "For feeders out of 'Harrow Cross' substation, compare unplanned outages put down to 'Vegetation' in the twelve months before and the twelve months after their latest tree trimming. Show the feeder name, the contractor, both counts and the percentage change to one decimal place. Skip feeders that were never trimmed and order by the biggest improvement."
    reads: GN_FEEDER GN_SUBSTATION GN_VEG_CYCLE FN_VENDOR OM_INCIDENT OM_CAUSE
  - ask: "Where are we losing the most water?"
    reads: AQ_BALANCE AQ_DMA
  - ask: "For each crew, give the crew name, the foreman's name, the depot, the number of jobs completed in 2024, the share finished by their target date, and the total regular and overtime hours booked to them."
    reads: WM_CREW HR_EMPLOYEE WM_WO WM_LAB_TXN
  - ask: "For customers on the 'Evening Saver' rate, total the amounts billed in calendar 2024 by month and kind of charge, leaving out cancelled bills and anything in the 'Tax' group. Show each kind's share of its month as a percentage with two decimals, along with a running total through the year, sorted by month and then by amount descending."
    reads: CX_TARIFF CX_SA CX_BSEG CX_BILL_HDR CX_CHG_TYPE
  - ask: "Which ways of paying bounce most often?"
    reads: CX_PAY_EVT CX_TENDER
  - ask: "For each assistance scheme, list its name, its annual budget, the number of accounts currently enrolled, the total benefit granted, the number of those accounts with an instalment plan and their average outstanding balance at the latest month end."
    reads: CX_PROGRAM CX_ENRL CX_PAY_ARR CX_AGED_SNAP
  - ask: "The regulator wants residential disconnections for non-payment between 1 November 2023 and 31 March 2024, by town. Give the number cut off, the average arrears rounded to the nearest whole amount and the median days until reconnection. Do not count premises recorded as 'Holiday Home', and drop towns with fewer than five cases."
    reads: CX_SEVERANCE CX_SA CX_ACCOUNT CX_CUSTOMER CX_CUST_CLASS CX_SP CX_PREMISE REF_TOWN
  - ask: "What do business customers complain about?"
    reads: CX_CONTACT CX_TOPIC CX_CUSTOMER CX_CUST_CLASS
  - ask: "For each open capital project, show the project name, the manager's name, the approved amount, the spend posted in fiscal 2025, the number of different suppliers paid and the number of work orders still outstanding."
    reads: FN_PROJECT HR_EMPLOYEE FN_POSTING REF_FISCAL_PERIOD WM_WO
  - ask: "Find pole-mounted transformers whose connected customers' combined daily peak went above 120 percent of the nameplate rating on at least five days in July 2024. Show the transformer, its feeder name, its health index, the replacement cost and the highest loading as a rounded percentage. Ignore estimated usage and rank them within each feeder, most overloaded first."
    reads: GN_TRANSFORMER CX_SP MD_USG_DLY GN_FEEDER WM_ASSET
  - ask: "Which smart meters have been silent for a week, and what collector are they on?"
    reads: MD_METER_NEW MD_COLLECTOR
  - ask: "For each district and month of 2024, give the district name, SAIDI, SAIFI, the number of outages, the total rainfall, the highest temperature recorded and the number of days that dropped below freezing."
    reads: OM_RELIAB_MTH REF_WEATHER
  - ask: "Using both current and archived jobs, work out the yearly cost of 'Corrective' work on equipment made by 'Voltane Switchgear' from 2012 to 2024. Break it down by asset class, add a three-year moving average rounded to whole amounts, exclude jobs that were never finished, and sort by class and then year."
    reads: WM_WO WM_WO_ARCH WM_ASSET FN_VENDOR
  - ask: "How much water did account 4471902 use back on the old billing system?"
    reads: CX_ACCOUNT OB_CUSTMAST OB_BILLHIST
  - ask: "For each billing cycle, list its description, its frequency, the number of open accounts, the number of bills issued last quarter, the percentage of them that were estimated and the average bill amount."
    reads: CX_CYCLE CX_ACCOUNT CX_BILL_HDR
  - ask: "For burst repairs on 'Cast Iron' pipes wider than 150 mm reported in 2024, list the date reported, the hours taken to fix, the crew's name, the labour cost and the cost of materials. Keep only completed jobs, round money to two decimals, and give a subtotal per crew with the most expensive crew at the top."
    reads: AQ_FAILURE AQ_MAIN WM_WO WM_CREW WM_LAB_TXN WM_MAT_TXN
  - ask: "Who sold us the most green energy this year?"
    reads: FN_POWER_PURCH FN_VENDOR
  - ask: "For every electricity rate still open to new customers, show its description, the standing charge, the number of price blocks, the lowest and highest unit price now in force and the number of active agreements on it."
    reads: CX_TARIFF CX_TARIFF_STEP CX_SA
  - ask: "Which meter readers skipped more than ten percent of their visits in 'Aldermoor' during the first half of 2025? Give the reader's name, the visits, the skips, the most common reason and the skip rate to one decimal place. Leave out remote reads and staff who have since left, and sort from the highest rate down."
    reads: MD_READ HR_EMPLOYEE MD_METER CX_SP CX_PREMISE REF_TOWN
  - ask: "How far off were the restoration times we put on the website?"
    reads: WEB_OUTAGE_MAP OM_INCIDENT
  - ask: "For each substation, give its name, its firm capacity, the year it was commissioned, the highest hourly demand across all its circuits in 2024, the hour when that occurred and the headroom left."
    reads: GN_SUBSTATION GN_FEEDER GN_LOAD_HR

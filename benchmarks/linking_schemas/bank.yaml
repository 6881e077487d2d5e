# A retail bank's warehouse. Invented, model-written and model-labelled.
tables:
  KRN_PARTY: PARTY_NO PARTY_TYP FULL_NM BIRTH_DT SEG_CD>KRN_SEG HOME_BR_NO>KRN_BRANCH RM_STAFF_NO>PPL_STAFF OCC_CD>REF_OCC NATL_CD>REF_CTRY ONBOARD_DT EXIT_DT DECEASED_FLG LOAD_TS
  KRN_PARTY_HIST: PARTY_NO>KRN_PARTY EFF_FROM_DT EFF_TO_DT FULL_NM SEG_CD>KRN_SEG HOME_BR_NO>KRN_BRANCH RM_STAFF_NO>PPL_STAFF CHG_RSN
  KRN_PARTY_ADDR: ADDR_SEQ PARTY_NO>KRN_PARTY ADDR_USE LINE_1 LINE_2 TOWN POSTCODE>REF_POSTCODE CTRY_CD>REF_CTRY CURR_FLG GONE_AWAY_FLG
  KRN_SEG: SEG_CD SEG_DESC SEG_GRP MIN_INCOME_AMT
  KRN_ACCT: ACCT_NO PROD_CD>KRN_PROD DOM_BR_NO>KRN_BRANCH PRIM_PARTY_NO>KRN_PARTY CCY_CD>REF_CCY OPEN_DT CLOSE_DT CLOSE_RSN_CD>KRN_RSN STAT_CD LEDGER_BAL OD_LIMIT_AMT OPEN_CHNL_CD>REF_CHNL OPENED_BY>PPL_STAFF LAST_ACTV_DT
  KRN_ACCT_ALL: ACCT_NO>KRN_ACCT SRC_SYS PROD_CD>KRN_PROD PROD_NM PROD_FAMILY BR_NO>KRN_BRANCH BR_NM PARTY_NO>KRN_PARTY CUST_NM SEG_DESC OPEN_DT CLOSE_DT STAT_DESC LEDGER_BAL CCY_CD>REF_CCY MIGRATED_FLG
  KRN_XREF: ACCT_NO>KRN_ACCT PARTY_NO>KRN_PARTY ROLE_CD SIGN_RULE START_DT END_DT
  KRN_PROD: PROD_CD PROD_NM FAM_CD>KRN_PROD_FAM LAUNCH_DT WITHDRAWN_DT MTHLY_FEE_AMT GL_NO>FIN_GL
  KRN_PROD_FAM: FAM_CD FAM_NM BAL_SHEET_SIDE
  KRN_RATE: PROD_CD>KRN_PROD TIER_NO EFF_DT END_DT TIER_MIN_AMT TIER_MAX_AMT GROSS_RT AER_RT
  KRN_BRANCH: BR_NO BR_NM SORT_CD AREA_CD>ORG_AREA MGR_STAFF_NO>PPL_STAFF POSTCODE>REF_POSTCODE OPEN_DT CLOSE_DT FORMAT_CD CC_NO>FIN_CC
  KRN_PSTG: PSTG_ID ACCT_NO>KRN_ACCT TC>KRN_TC BOOK_DT>REF_CAL VALUE_DT DR_CR AMT NARR CHNL_CD>REF_CHNL TLR_STAFF_NO>PPL_STAFF TXN_BR_NO>KRN_BRANCH RVSL_FLG
  KRN_PSTG_ARC: PSTG_ID ACCT_NO>KRN_ACCT TC>KRN_TC BOOK_DT DR_CR AMT NARR ARC_DT
  KRN_TC: TC TC_DESC TC_CLASS FEE_FLG CASH_FLG
  KRN_RSN: RSN_CD RSN_DESC RSN_GRP
  KRN_EOM: ACCT_NO>KRN_ACCT MTH_END_DT>REF_CAL CLOSING_BAL AVG_BAL MIN_BAL DAYS_OVERDRAWN INT_PAID_AMT INT_CHGD_AMT
  KRN_TD: DEAL_NO ACCT_NO>KRN_ACCT PRINCIPAL_AMT TERM_MTHS FIXED_RT START_DT MATURITY_DT ROLLOVER_INSTR
  KRN_HOLD: HOLD_ID ACCT_NO>KRN_ACCT RSN_CD>KRN_RSN HOLD_AMT PLACED_DT RELEASED_DT PLACED_BY>PPL_STAFF
  NBS_MEMBER: MEMBER_REF NEW_PARTY_NO>KRN_PARTY SURNAME FORENAME DOB JOIN_DT OFFICE_CD
  NBS_ACCOUNT: ROLL_NO MEMBER_REF>NBS_MEMBER NEW_ACCT_NO>KRN_ACCT SCHEME_NM BAL_AT_CONV CONV_DT
  LQ_APPL: APPL_REF APPLICANT_NO>KRN_PARTY PROD_CD>KRN_PROD INTRO_ID>LQ_INTRO CHNL_CD>REF_CHNL RECVD_DT REQ_AMT DECL_INCOME_AMT DECISION DECISION_DT DECLINE_CD>LQ_DECL UW_STAFF_NO>PPL_STAFF
  LQ_DECL: DECLINE_CD DECLINE_TXT POLICY_RULE_FLG
  LQ_INTRO: INTRO_ID FIRM_NM NETWORK_NM PROC_FEE_PCT PANEL_STAT
  LQ_FAC: FAC_NO APPL_REF>LQ_APPL BORROWER_NO>KRN_PARTY PROD_CD>KRN_PROD ORIG_BR_NO>KRN_BRANCH SERVICING_ACCT_NO>KRN_ACCT DRAWN_DT ADVANCE_AMT OUTST_AMT CUR_RT FIX_END_DT TERM_MTHS REDEEMED_DT
  LQ_FAC_NEW: FAC_NO>LQ_FAC BORROWER_NO>KRN_PARTY PROD_NM OUTST_AMT CUR_RT REPAY_METHOD GREEN_FLG LOAD_TS
  LQ_SCHED: FAC_NO>LQ_FAC INSTL_NO DUE_DT CAP_DUE_AMT INT_DUE_AMT PAID_AMT PAID_DT
  LQ_COLL: COLL_ID COLL_TYP PROP_STYLE POSTCODE>REF_POSTCODE TENURE YR_BUILT
  LQ_LNK: FAC_NO>LQ_FAC COLL_ID>LQ_COLL CHARGE_RANK
  LQ_VALN: VALN_ID COLL_ID>LQ_COLL VALN_DT VALN_AMT METHOD SURVEYOR_NM
  RCV_CASE: CASE_NO FAC_NO>LQ_FAC COLLECTOR_NO>PPL_STAFF OPEN_DT CLOSE_DT ARREARS_AMT DPD FORBEAR_TYP
  RCV_ACT: ACT_ID CASE_NO>RCV_CASE ACT_DT ACT_TYP PTP_AMT PTP_KEPT_FLG
  RCV_WO: WO_ID FAC_NO>LQ_FAC WO_DT WO_AMT RECOVERED_AMT SOLD_TO_NM
  RSK_SNAP: FAC_NO>LQ_FAC AS_OF_DT STAGE_NO GRADE_CD>RSK_GRADE PD_PCT LGD_PCT EAD_AMT ECL_AMT DPD_BUCKET
  RSK_GRADE: GRADE_CD GRADE_DESC PD_LOW PD_HIGH
  RSK_BUREAU: PULL_ID PARTY_NO>KRN_PARTY APPL_REF>LQ_APPL AGENCY_NM PULL_DT SCORE DEFAULT_CNT
  RSK_STRESS: SCENARIO_NM RUN_DT FAM_CD>KRN_PROD_FAM HORIZON_YR LOSS_AMT HPI_SHOCK_PCT
  VX_PLASTIC: CARD_TOKEN FUNDING_ACCT>KRN_ACCT HOLDER_NO>KRN_PARTY BIN_NO>VX_BIN ISSUE_DT EXPIRY_DT ACTIVATED_DT BLOCK_CD
  VX_BIN: BIN_NO SCHEME_NM CARD_TIER DEBIT_CREDIT
  VX_CLR: CLR_ID CARD_TOKEN>VX_PLASTIC MID>VX_MERCH TXN_DT BILL_AMT ORIG_AMT ORIG_CCY>REF_CCY ENTRY_MODE INTERCHG_AMT
  VX_AUTH: AUTH_ID CARD_TOKEN>VX_PLASTIC MID>VX_MERCH AUTH_TS AUTH_AMT RESP_CD APPROVED_FLG FRAUD_SCORE
  VX_MERCH: MID MERCH_NM MCC>VX_MCC CITY CTRY_CD>REF_CTRY
  VX_MCC: MCC MCC_DESC SPEND_GRP
  VX_CB: CB_REF CLR_ID>VX_CLR RAISED_DT CB_RSN CB_AMT OUTCOME
  VX_SPEND_SUM: YR_MTH CARD_TIER SPEND_GRP TXN_CNT SPEND_AMT ACTIVE_CARD_CNT
  ATM_TERM: TERM_ID HOST_BR_NO>KRN_BRANCH SITE_NM MODEL_NM INSTALL_DT DEPOSIT_FLG
  ATM_DLY: TERM_ID>ATM_TERM BUS_DT>REF_CAL WDL_CNT WDL_AMT DOWN_MINS CASH_OUT_FLG
  PH_MSG: MSG_REF DEBTOR_ACCT>KRN_ACCT BENE_BIC>PH_INST BENE_NM RAIL AMT BASE_AMT CCY_CD>REF_CCY SENT_TS STAT CHG_AMT
  PH_INST: BIC INST_NM CTRY_CD>REF_CTRY CORRESPONDENT_FLG
  PH_MNDT: MNDT_REF PAYER_ACCT>KRN_ACCT ORIGINATOR_NM MNDT_TYP FREQ LAST_AMT SETUP_DT CANCEL_DT
  PH_SWITCH: SWITCH_REF ACCT_NO>KRN_ACCT OTHER_BIC>PH_INST DIRECTION SWITCH_DT INCENTIVE_AMT
  FC_ALERT: ALERT_ID SUBJECT_NO>KRN_PARTY SCN_ID>FC_SCN RAISED_DT CLOSED_DT DISPOSITION ANALYST_NO>PPL_STAFF
  FC_SCN: SCN_ID SCN_NM TYPOLOGY THRESHOLD_AMT
  FC_CDD: PARTY_NO>KRN_PARTY RISK_RATING PEP_FLG LAST_REVIEW_DT NEXT_REVIEW_DT ID_DOC_TYP
  OLB_USER: LOGIN_ID CIF_NO>KRN_PARTY ENROL_DT PAPERLESS_FLG LOCKED_FLG
  OLB_SESS: SESS_ID LOGIN_ID>OLB_USER START_TS PLATFORM APP_VER DURATION_SECS
  WEB_BRANCH_FINDER: BR_NO>KRN_BRANCH DISPLAY_NM ADDRESS_TXT PHONE SAT_OPEN_FLG STEP_FREE_FLG LAT LON
  WEB_BEST_RATES: PROD_CD>KRN_PROD DISPLAY_NM HEADLINE_RT MIN_DEPOSIT PUBLISHED_DT
  SBL_CUSTOMER: ROW_ID CIF_NO>KRN_PARTY CUST_NM EMAIL MOBILE MKT_OPTIN_FLG LIFE_STAGE SEG_DESC BR_NM
  SBL_CAMP: CAMP_ID CAMP_NM PROMO_PROD_CD>KRN_PROD START_DT END_DT BUDGET_AMT
  SBL_TOUCH: CAMP_ID>SBL_CAMP CUST_ROW_ID>SBL_CUSTOMER SENT_DT MEDIUM RESPONDED_FLG CONVERTED_FLG
  SBL_SR: SR_NO CUST_ROW_ID>SBL_CUSTOMER SR_TYP ROOT_CAUSE PROD_CD>KRN_PROD BR_NO>KRN_BRANCH OPEN_DT RESOLVED_DT UPHELD_FLG REDRESS_AMT OMBUDSMAN_FLG
  SBL_NPS: RESP_ID CUST_ROW_ID>SBL_CUSTOMER BR_NO>KRN_BRANCH SURVEY_DT SCORE VERBATIM
  PPL_STAFF: STAFF_NO STAFF_NM JOB_TITLE BASE_BR_NO>KRN_BRANCH LINE_MGR_NO>PPL_STAFF FTE JOIN_DT LEAVE_DT
  PPL_MANDATE: STAFF_NO>PPL_STAFF FAM_CD>KRN_PROD_FAM MAX_APPROVAL_AMT GRANTED_DT
  ORG_AREA: AREA_CD AREA_NM REGION_CD>ORG_REGION
  ORG_REGION: REGION_CD REGION_NM DIRECTOR_NO>PPL_STAFF
  FIN_GL: GL_NO GL_NM PL_BS_IND REPORT_LINE
  FIN_CC: CC_NO CC_NM DIVISION_NM
  FIN_F01: GL_NO>FIN_GL CC_NO>FIN_CC FISC_YR FISC_PRD ACTUAL_AMT BUDGET_AMT
  FIN_FTP: CURVE_DT CCY_CD>REF_CCY TENOR_MTHS TRANSFER_RT
  MI_CUST_360: PARTY_NO>KRN_PARTY CUST_NM AGE_BAND SEG_DESC BR_NO>KRN_BRANCH BR_NM REGION_NM PROD_HELD_CNT TOT_DEPOSIT_AMT TOT_LENDING_AMT DIGITAL_ACTIVE_FLG ANNUAL_CONTRIB_AMT TENURE_YRS CHURN_SCORE
  MI_BR_MTH: BR_NO>KRN_BRANCH YR_MTH BR_NM AREA_NM REGION_NM ACCTS_OPENED ACCTS_CLOSED DEPOSIT_BAL LOAN_BAL FEE_INCOME FOOTFALL
  MI_TGT: BR_NO>KRN_BRANCH FAM_CD>KRN_PROD_FAM TGT_YR TGT_UNITS TGT_AMT
  REG_DEPOSITOR_EXTR: EXTR_DT PARTY_NO>KRN_PARTY CUST_NM AGG_BAL PROTECTED_AMT EXCL_CD
  REF_CAL: CAL_DT FISC_YR FISC_QTR DAY_NM WORKING_DAY_FLG
  REF_CCY: CCY_CD CCY_NM DECIMALS
  REF_FX: CCY_CD>REF_CCY RATE_DT MID_RT
  REF_CTRY: CTRY_CD CTRY_NM HIGH_RISK_FLG
  REF_CHNL: CHNL_CD CHNL_NM ASSISTED_FLG
  REF_OCC: OCC_CD OCC_DESC
  REF_POSTCODE: POSTCODE DISTRICT_NM COUNTY_NM FLOOD_BAND
  ETL_RECON: RUN_ID SRC_SYS TBL_NM SRC_ROWS TGT_ROWS BAL_DIFF_AMT RUN_TS
questions:
  - ask: "Which banks are we losing the most switchers to?"
    reads: PH_SWITCH PH_INST
  - ask: "For each region, list its name, the name of its director, the number of branches still trading, the number of open accounts domiciled at them, and the total and average ledger balance of those accounts."
    reads: ORG_REGION PPL_STAFF ORG_AREA KRN_BRANCH KRN_ACCT
  - ask: "I need every unredeemed mortgage whose fixed rate ends between July and December 2025 and which is secured on a property in the county of Westmarch. Show the borrower's name, the product name, the amount outstanding, the latest valuation and the loan to value as a percentage rounded to one decimal. Leave out deceased customers and put the highest loan to value first."
    reads: LQ_FAC KRN_PARTY KRN_PROD LQ_LNK LQ_COLL LQ_VALN REF_POSTCODE
  - ask: "What did our Premier customers spend on groceries by card last month?"
    reads: KRN_SEG KRN_PARTY VX_PLASTIC VX_CLR VX_MERCH VX_MCC
  - ask: "For each broker firm, give the firm name, its network, the number of applications submitted in 2024, the share accepted, the number that went on to draw down, and the total amount advanced."
    reads: LQ_INTRO LQ_APPL LQ_FAC
  - ask: "Show monthly fee income for 2024 by region and area, with accounts opened and accounts closed alongside. Add a subtotal for each region and a grand total, round the income to the nearest thousand, and ignore any branch month with zero footfall. Order by region, then area, then month."
    reads: MI_BR_MTH
  - ask: "Why do people close their Easy Saver?"
    reads: KRN_ACCT KRN_PROD KRN_RSN
  - ask: "For each product family, list the family name, the impairment stage, the number of loans, the total exposure at default, the total expected credit loss and the coverage ratio as at 31 December 2024."
    reads: RSK_SNAP LQ_FAC KRN_PROD KRN_PROD_FAM
  - ask: "List customers who sent more than 25,000 in total, in base currency, to banks in high-risk countries during the first quarter of 2025, counting only settled payments from accounts where they are the primary holder. Give their name, occupation, due diligence risk rating, number of payments and total sent. Exclude anyone who already has an open monitoring alert, and sort by total descending."
    reads: PH_MSG PH_INST REF_CTRY KRN_ACCT KRN_PARTY REF_OCC FC_CDD FC_ALERT
  - ask: "Which cash machines ran dry most often on non-working days?"
    reads: ATM_TERM ATM_DLY REF_CAL
  - ask: "For every marketing campaign started in 2024, show the campaign name, the product promoted, the budget, how many customers were contacted, how many responded, how many converted and the cost per conversion."
    reads: SBL_CAMP SBL_TOUCH KRN_PROD
  - ask: "For complaints opened in 2024 against branches in the Coastal area, give the branch name, the product name, the number received, the percentage upheld and the total redress paid. Do not count cases that went to the ombudsman. Keep only combinations with at least five complaints and rank the products within each branch by redress."
    reads: SBL_SR KRN_BRANCH ORG_AREA KRN_PROD
  - ask: "How many joint accounts does each branch have?"
    reads: KRN_XREF KRN_ACCT KRN_BRANCH
  - ask: "For each customer segment and age band, list the number of customers, the average number of products held, total deposits, total lending, the percentage who are digitally active and the average yearly contribution."
    reads: MI_CUST_360
  - ask: "Find fixed-term deposits of 50,000 or more that mature in the next 60 days and have no rollover instruction. List the customer name, email and mobile, the name of their relationship manager, the principal, the rate and the maturity date. Skip customers who have opted out of marketing, and sort by relationship manager and then by maturity date."
    reads: KRN_TD KRN_ACCT KRN_PARTY SBL_CUSTOMER PPL_STAFF
  - ask: "Whose know-your-customer review is overdue? Names and home branch, please."
    reads: FC_CDD KRN_PARTY KRN_BRANCH
  - ask: "For each collector, show their name, job title, the number of arrears cases they have open, the total arrears on those cases, the number of promises to pay obtained on them and the proportion of promises kept."
    reads: PPL_STAFF RCV_CASE RCV_ACT
  - ask: "Using month-end balances for 2023 and 2024, show the total held in the Savings product family each month, the change from the month before and a three-month moving average. Restrict it to sterling accounts, currency GBP, exclude accounts that were converted from the old building society, and show the figures in millions to two decimals."
    reads: KRN_EOM KRN_ACCT KRN_PROD KRN_PROD_FAM NBS_ACCOUNT
  - ask: "Top reasons we turned down loans applied for on the mobile app?"
    reads: LQ_APPL LQ_DECL REF_CHNL
  - ask: "For each merchant category, list its description, the number of settled card purchases, their total value, the interchange earned, the number of chargebacks raised and the amount charged back in the 2024 calendar year."
    reads: VX_MCC VX_MERCH VX_CLR VX_CB
  - ask: "Compare actual with budget for fiscal 2024, periods 1 to 9, for the Staff Costs reporting line in every branch of the Northern region. Show area name, branch name, actual, budget and the variance as a percentage rounded to one decimal, with subtotals by area. Leave out branches that closed during the year."
    reads: FIN_F01 FIN_GL KRN_BRANCH ORG_AREA ORG_REGION
  - ask: "How many over-70s have signed in to online banking in the past 90 days?"
    reads: KRN_PARTY OLB_USER OLB_SESS
  - ask: "Across all source systems, list each product name with its family, the number of accounts, the number that were migrated, the earliest opening date, the total balance, and the number of distinct customers holding it."
    reads: KRN_ACCT_ALL
  - ask: "Which tellers handled more than 200 cash transactions above 5,000 each in 2024? Ignore reversals. Give the teller's name, the branch where they are based, their line manager's name, the count and the total amount paid in and paid out separately, and show only the top three tellers in each branch by count."
    reads: KRN_PSTG KRN_TC PPL_STAFF KRN_BRANCH
  - ask: "Is any rate on our website different from what we really pay on the first tier today?"
    reads: WEB_BEST_RATES KRN_RATE
  - ask: "For each transaction monitoring scenario, give its name and typology, the number of alerts raised last year, the number closed as false positives, the average days to close, and how many concerned politically exposed persons."
    reads: FC_SCN FC_ALERT FC_CDD
  - ask: "For personal loans drawn in 2022, group the borrowers into 50-point bands of the credit score obtained when they applied. For each band give the number of loans, the amount advanced, the number later written off and the loss net of recoveries as a percentage of advances. Use only the Personal Loans family, exclude broker-introduced business, and order the bands from low to high."
    reads: LQ_FAC LQ_APPL RSK_BUREAU RCV_WO KRN_PROD KRN_PROD_FAM
  - ask: "Do branches that open on Saturdays get better satisfaction scores?"
    reads: WEB_BRANCH_FINDER SBL_NPS
  - ask: "For each branch and product family, show the branch name, the family name, the 2024 sales target in units, the number of accounts actually opened in 2024, and the percentage of the target achieved."
    reads: MI_TGT KRN_BRANCH KRN_PROD_FAM KRN_PROD KRN_ACCT
  - ask: "List the customers who were in the Mass Affluent segment on 1 January 2023 but are in a different one today. Show their name, their current segment description, their current total deposits and their likelihood of leaving. Exclude those who have already left the bank, keep the 100 with the largest deposits, and add a running total of deposits."
    reads: KRN_PARTY_HIST KRN_SEG KRN_PARTY MI_CUST_360
  - ask: "What share of contactless payments gets disputed, by card scheme?"
    reads: VX_CLR VX_CB VX_PLASTIC VX_BIN
  - ask: "For each underwriter and product family, list the underwriter's name, the family name, their approval limit, the number of applications they accepted, the largest amount they accepted, and the number accepted above their limit."
    reads: PPL_STAFF PPL_MANDATE KRN_PROD_FAM KRN_PROD LQ_APPL

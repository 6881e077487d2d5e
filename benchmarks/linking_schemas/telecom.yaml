# A mobile phone operator's warehouse. Invented, model-written and model-labelled.
tables:
  KRB_CUST: CUST_NO CUST_NM CUST_TYP_CD SEG_CD>MKT_SEGMENT BIRTH_DT POSTAL_CD>GEO_POSTAL CREDIT_CLS PARENT_CUST_NO>KRB_CUST SINCE_DT ACCT_MGR_ID>HRX_STAFF
  KRB_ACCT: BAN CUST_NO>KRB_CUST BILL_CYC_CD>KRB_CYCLE ACCT_STS PAY_METH_CD>KRB_PAY_METH OPEN_DT CLOSE_DT CREDIT_LMT PAPERLESS_FLG
  KRB_CYCLE: CYC_CD CYC_DESC CUTOFF_DAY DUE_DAYS
  KRB_PAY_METH: PAY_METH_CD PAY_METH_DESC AUTO_FLG
  KRB_SUBSCR: SUB_NO BAN>KRB_ACCT MSISDN PP_CD>KRB_PRICE_PLAN SUB_STS ACTV_DT DEACT_DT DEACT_RSN_CD>KRB_RSN SELL_DLR_CD>DLR_OUTLET COMMIT_END_DT CURR_TAC>DEV_TAC
  KRB_SUBSCR_HIST: SUB_NO>KRB_SUBSCR EFF_DT EXP_DT PP_CD>KRB_PRICE_PLAN PREV_PP_CD>KRB_PRICE_PLAN SUB_STS CHG_RSN_CD>KRB_RSN OPER_ID>HRX_STAFF
  KRB_RSN: RSN_CD RSN_DESC RSN_GRP VOLUNTARY_FLG
  KRB_PRICE_PLAN: PP_CD PP_NM PP_FAMILY MRC_AMT INCL_MIN INCL_GB COMMIT_MTHS LAUNCH_DT WITHDRAWN_DT
  KRB_SOC: SOC_CD SOC_DESC SOC_CATG MRC_AMT
  KRB_AGRMT: SUB_NO>KRB_SUBSCR SOC_CD>KRB_SOC EFF_DT EXP_DT OVERRIDE_AMT
  KRB_BILL: BILL_SEQ BAN>KRB_ACCT BILL_DT DUE_DT PREV_BAL CURR_CHG_AMT TAX_AMT TOT_DUE_AMT
  KRB_CHG: CHG_SEQ BILL_SEQ>KRB_BILL SUB_NO>KRB_SUBSCR FTR_CD>KRB_FTR CHG_AMT DISC_AMT
  KRB_FTR: FTR_CD FTR_DESC REV_CLASS GL_ACCT_NO>FIN_GL_ACCT
  KRB_PYM: PYM_SEQ BAN>KRB_ACCT DEPOSIT_DT PYM_AMT PAY_METH_CD>KRB_PAY_METH BOUNCE_FLG
  KRB_ADJ: ADJ_SEQ BAN>KRB_ACCT ADJ_DT ADJ_AMT RSN_CD>KRB_RSN APPRV_ID>HRX_STAFF
  KRB_AR_SNAP: SNAP_MTH BAN>KRB_ACCT BAL_0_30 BAL_31_60 BAL_61_90 BAL_90_PLUS AGENCY_CD>COL_AGENCY WRITE_OFF_AMT
  COL_AGENCY: AGENCY_CD AGENCY_NM FEE_PCT
  PXI_LINE: LINE_ID MSISDN SVC_CLASS>PXI_SVC_CLASS FIRST_CALL_DT LAST_ACTIVITY_DT MAIN_BAL LIFECYCLE_ST ID_VERIFIED_FLG
  PXI_SVC_CLASS: SVC_CLASS TARIFF_NM RATE_PER_MIN RATE_PER_MB
  PXI_REFILL: REFILL_ID LINE_ID>PXI_LINE REFILL_TS FACE_VAL BONUS_VAL CHNL_CD>SLS_CHANNEL VCH_BATCH>PXI_VOUCHER_BATCH
  PXI_VOUCHER_BATCH: BATCH_NO DENOM PRINTED_QTY PRINTER_NM EXPIRY_DT
  PXI_BUNDLE: BUNDLE_ID BUNDLE_NM VALID_DAYS PRICE MB_QTY
  PXI_EVT_B: LINE_ID>PXI_LINE BUNDLE_ID>PXI_BUNDLE EVT_TS DEBIT_AMT AUTO_RENEW_FLG
  DW_SUBSCRIBER_ALL: SUBSCRIBER_KEY SRC_SYS SUB_NO>KRB_SUBSCR LINE_ID>PXI_LINE MSISDN PAY_TYPE CUST_NM SEGMENT_NM PLAN_NM PLAN_FAMILY REGION_NM HANDSET_MAKE HANDSET_MODEL CHANNEL_NM ACTV_DT CHURN_DT TENURE_MTHS AGE_BAND ACTIVE_FLG
  DW_SUBSCRIBER_NEW: SUBSCRIBER_KEY MSISDN PAY_TYPE PLAN_NM REGION_NM ACTV_DT MIGR_BATCH LOAD_TS
  DW_SUB_MTH: SUBSCRIBER_KEY>DW_SUBSCRIBER_ALL MTH_KEY>DW_MONTH VOICE_MIN SMS_CNT DATA_MB ROAM_MB TOT_REV ROAM_REV OOB_REV
  DW_MONTH: MTH_KEY MTH_NM CAL_YR FISC_QTR FISC_YR
  DW_KPI_SUMM: MTH_KEY>DW_MONTH PAY_TYPE REGION_NM OPEN_BASE GROSS_ADDS DISCONNECTS CLOSE_BASE ARPU
  MZ_CDR_V: REC_ID A_SUB_KEY>DW_SUBSCRIBER_ALL B_NUMBER START_TS DUR_SEC FIRST_CGI>NW_CELL TERM_CAUSE>MZ_CAUSE DEST_PLMN>ICX_OPERATOR
  MZ_CDR_G: REC_ID SUB_KEY>DW_SUBSCRIBER_ALL OPEN_TS UL_BYTES DL_BYTES APN CGI>NW_CELL RAT_TYP
  MZ_CAUSE: CAUSE_CD CAUSE_TXT DROP_FLG
  MZ_REJECTS: REC_ID FILE_NM ERR_CD RAW_TXT LOAD_TS
  NW_SITE: SITE_ID SITE_NM POSTAL_CD>GEO_POSTAL LAT LON MAST_TYP BACKHAUL_TYP ON_AIR_DT
  NW_CELL: CGI SITE_ID>NW_SITE TECH BAND_MHZ AZIMUTH EQUIP_VNDR_ID>FIN_VENDOR
  NW_PM_DLY: CGI>NW_CELL STAT_DT CALL_ATT CALL_DROP TRAFFIC_GB AVG_THRPT_MBPS PRB_UTIL_PCT
  NW_TT: TT_NO SITE_ID>NW_SITE OUTAGE_START OUTAGE_END SEVERITY ROOT_CAUSE ENGINEER_ID>HRX_STAFF
  NW_SITE_PLAN_2016: SITE_REF SITE_NM REGION_NM TARGET_QTR BUDGET_AMT
  NW_SPECTRUM_LIC: LIC_NO BAND_MHZ WIDTH_MHZ ANNUAL_FEE EXPIRY_DT
  GEO_POSTAL: POSTAL_CD TOWN_NM REGION_CD>GEO_REGION URBAN_FLG POPULATION
  GEO_REGION: REGION_CD REGION_NM
  GEO_COUNTRY: ISO_CD COUNTRY_NM DIAL_CD ROAM_ZONE
  ICX_OPERATOR: PLMN_CD OPERATOR_NM ISO_CD>GEO_COUNTRY GROUP_NM
  ICX_TAP_IN: SUB_KEY>DW_SUBSCRIBER_ALL VISITED_PLMN>ICX_OPERATOR USAGE_DT ROAM_MIN ROAM_MB WHSL_COST
  ICX_TAP_OUT: HOME_PLMN>ICX_OPERATOR USAGE_DT VISITOR_CNT ROAM_MIN ROAM_MB WHSL_REV
  ICX_SETTLE: PLMN_CD>ICX_OPERATOR MTH_KEY>DW_MONTH PAYABLE_AMT RECEIVABLE_AMT DISPUTED_AMT
  MNP_TXN: PORT_ID SUB_KEY>DW_SUBSCRIBER_ALL DIRECTION DONOR_PLMN>ICX_OPERATOR RECIP_PLMN>ICX_OPERATOR REQ_DT DONE_DT
  DEV_TAC: TAC MAKE MODEL OS_NM NR_CAPABLE_FLG ESIM_FLG
  DEV_EIP: EIP_NO SUB_NO>KRB_SUBSCR TAC>DEV_TAC FINANCED_AMT INSTALMENT_CNT REMAINING_AMT START_DT
  DEV_SIM_STOCK: ICCID IMSI FORM_FACTOR STOCK_STS DLR_CD>DLR_OUTLET
  DLR_OUTLET: DLR_CD OUTLET_NM CHNL_CD>SLS_CHANNEL POSTAL_CD>GEO_POSTAL MGR_ID>HRX_STAFF OPEN_DT
  DLR_COMM: DLR_CD>DLR_OUTLET SUB_NO>KRB_SUBSCR PAID_DT COMM_AMT CLAWBACK_AMT
  SLS_CHANNEL: CHNL_CD CHNL_NM DIRECT_FLG
  SLS_POS_LN: RCPT_NO LN_NO DLR_CD>DLR_OUTLET TAC>DEV_TAC SALE_DT QTY NET_AMT COST_AMT
  VNT_CONTACT: CONTACT_ID CONTACT_NM X_CUST_NO>KRB_CUST EMAIL MKT_OPT_IN_FLG PREF_LANG
  VNT_SR: SR_NO CONTACT_ID>VNT_CONTACT AREA_CD>VNT_SR_AREA OWNER_ID>HRX_STAFF OPEN_TS CLOSE_TS COMPLAINT_FLG
  VNT_SR_AREA: AREA_CD AREA_NM SUB_AREA_NM
  VNT_SURVEY: SR_NO>VNT_SR NPS_SCORE VERBATIM RESP_DT
  MKT_SEGMENT: SEG_CD SEG_NM B2B_FLG
  MKT_CAMPAIGN: CMPGN_ID CMPGN_NM OBJECTIVE START_DT COST_AMT
  MKT_TRT: CMPGN_ID>MKT_CAMPAIGN SUB_KEY>DW_SUBSCRIBER_ALL SENT_DT CONTROL_FLG ACCEPT_FLG
  MKT_CHURN_SCORE: SUB_KEY>DW_SUBSCRIBER_ALL SCORE_DT PROPENSITY DECILE
  WEB_PLAN_FEED: PP_CD>KRB_PRICE_PLAN DISPLAY_NM MONTHLY_PRICE DATA_LABEL SORT_NO
  WEB_STORE_FINDER: DLR_CD>DLR_OUTLET STORE_NM TOWN_NM OPENING_HRS
  HRX_STAFF: STAFF_ID STAFF_NM TEAM_NM SUPV_ID>HRX_STAFF HIRE_DT
  FIN_GL_ACCT: GL_ACCT_NO GL_ACCT_NM PL_LINE
  FIN_VENDOR: VNDR_ID VNDR_NM PAY_TERMS
  FIN_REV_BUDGET: GL_ACCT_NO>FIN_GL_ACCT MTH_KEY>DW_MONTH BUDGET_AMT VERSION_NO
  PGR_CUSTOMER: PAGER_NO CUSTOMER_NM MONTHLY_FEE CEASE_DT
  TMP_CHURN_Q3: MSISDN PLAN_NM CHURN_DT REASON_TXT
  ETL_RUN: RUN_ID JOB_NM START_TS ROW_CNT RUN_STS
questions:
  - ask: "Which competitors are we losing the most numbers to?"
    reads: MNP_TXN ICX_OPERATOR
  - ask: "For each postpaid price plan, list its name, monthly fee and data allowance, the number of live subscriptions, the number of distinct customers behind them, and the share of those customers who are businesses."
    reads: KRB_PRICE_PLAN KRB_SUBSCR KRB_ACCT KRB_CUST MKT_SEGMENT
  - ask: "Looking only at 4G cells supplied by Norvik Radio in the Highlands region, give me the twenty sites with the worst dropped call rate in March 2025. Ignore cells with fewer than 500 attempts in the month, show the site name and town, and round the rate to two decimals."
    reads: NW_PM_DLY NW_CELL NW_SITE FIN_VENDOR GEO_POSTAL GEO_REGION
  - ask: "Where do pay-as-you-go people top up most, by value?"
    reads: PXI_REFILL SLS_CHANNEL
  - ask: "For each country our subscribers visited last summer, show the country name, roaming zone, number of travellers, total minutes, total megabytes and what the foreign networks charged us for it."
    reads: ICX_TAP_IN ICX_OPERATOR GEO_COUNTRY
  - ask: "For fiscal year 2024, report gross additions, disconnections and the churn rate on opening base by fiscal quarter and region, prepaid and postpaid apart. Add a subtotal for each quarter and a grand total, leave out the region called Unknown, and show the rates as percentages with one decimal."
    reads: DW_KPI_SUMM DW_MONTH
  - ask: "Why did contract customers leave us in January?"
    reads: KRB_SUBSCR KRB_RSN
  - ask: "For every shop, give the shop name, its manager, its sales channel, the number of connections it was paid for in 2024, the total commission, the total clawed back and the average net commission per connection."
    reads: DLR_OUTLET HRX_STAFF SLS_CHANNEL DLR_COMM
  - ask: "I need the customers in the Small Business segment who had more than 1,000 outstanding for over ninety days at the December 2024 month end. Exclude accounts already handed to a collection agency. Show the customer name, account number, account manager and overdue balance, with the largest debts at the top."
    reads: KRB_AR_SNAP KRB_ACCT KRB_CUST MKT_SEGMENT HRX_STAFF
  - ask: "How many active subscribers do we have on each phone brand?"
    reads: DW_SUBSCRIBER_ALL
  - ask: "For each prepaid tariff and data bundle, list the tariff name, bundle name, days of validity, number of purchases, number of distinct lines buying, total amount taken and the proportion of purchases that renewed automatically."
    reads: PXI_SVC_CLASS PXI_LINE PXI_EVT_B PXI_BUNDLE
  - ask: "Take everyone selected for the Stay With Us campaign and compare the control group with those who were really contacted. For each churn risk decile as scored on 1 February 2025, give the head count and the percentage who had left within ninety days, omitting prepaid and ordering from riskiest to safest."
    reads: MKT_CAMPAIGN MKT_TRT MKT_CHURN_SCORE DW_SUBSCRIBER_ALL
  - ask: "Which care teams get the best recommendation scores?"
    reads: VNT_SURVEY VNT_SR HRX_STAFF
  - ask: "For each handset make and model, show whether it supports 5G, the units sold in our shops, the sales margin, the number of instalment agreements and the total amount still to be repaid on them."
    reads: DEV_TAC SLS_POS_LN DEV_EIP
  - ask: "Show the monthly average revenue per user and average gigabytes used for the Unlimited plan family across calendar 2023 and 2024, with a three-month moving average of each. Subscribers aged under 18 and months in which a subscriber earned us nothing should be left out. Sort chronologically and round to two places."
    reads: DW_SUB_MTH DW_SUBSCRIBER_ALL DW_MONTH
  - ask: "How many people on Family Max also pay for phone insurance?"
    reads: KRB_PRICE_PLAN KRB_SUBSCR KRB_AGRMT KRB_SOC
  - ask: "For each region, give the region name, the number of masts on air, the number of outages last year, the total hours of downtime and the average time to restore service for critical faults."
    reads: GEO_REGION GEO_POSTAL NW_SITE NW_TT
  - ask: "Break down the charges billed in the first half of 2025 to Corporate segment customers by the customer's region and by profit and loss line, net of discounts. Do not count closed accounts or anything in the Pass-through revenue class. I want regional subtotals and amounts in thousands, rounded to whole numbers."
    reads: KRB_CHG KRB_BILL KRB_ACCT KRB_CUST MKT_SEGMENT GEO_POSTAL GEO_REGION KRB_FTR FIN_GL_ACCT
  - ask: "Who signed off the most goodwill credits this year?"
    reads: KRB_ADJ KRB_RSN HRX_STAFF
  - ask: "For each way of paying, list its description, the number of payments received in 2024, the number of accounts that used it, the total collected, the average payment and the percentage that bounced."
    reads: KRB_PYM KRB_PAY_METH
  - ask: "Find the subscriptions that moved to a plan with a lower monthly fee between April and June 2025 while still under commitment. List the mobile number, the old and new plan names, the fee difference and the employee who made the change, skipping staff plans and sorting by the biggest drop first."
    reads: KRB_SUBSCR_HIST KRB_SUBSCR KRB_PRICE_PLAN HRX_STAFF
  - ask: "Is the price on the website different from what we bill for any plan?"
    reads: WEB_PLAN_FEED KRB_PRICE_PLAN
  - ask: "For each customer segment and complaint topic, show the number of complaints opened in 2024, the number of distinct customers complaining, how many are still open, and the average days taken to close them."
    reads: VNT_SR VNT_SR_AREA VNT_CONTACT KRB_CUST MKT_SEGMENT
  - ask: "For calls that began at the Central Station site on 14 June 2025 between five and eight in the evening, count how they ended, with the wording of each cause, by network technology. Leave out normal clearing and calls of zero length, and give each cause's percentage of its technology's total in descending order."
    reads: MZ_CDR_V MZ_CAUSE NW_CELL NW_SITE
  - ask: "What do we earn from German visitors using our network?"
    reads: ICX_TAP_OUT ICX_OPERATOR GEO_COUNTRY
  - ask: "For each partner operator, list its name, its parent group, the total we owed them, the total they owed us, the net position and the amount in dispute for each quarter of fiscal 2025."
    reads: ICX_SETTLE ICX_OPERATOR DW_MONTH
  - ask: "Build a retention call list of active postpaid lines whose contract ends in the next sixty days and whose current phone cannot do 5G. Include the mobile number, contact name, email, preferred language and phone model. Drop anyone who has not agreed to marketing, and order by contract end date and then name."
    reads: KRB_SUBSCR DEV_TAC KRB_ACCT KRB_CUST VNT_CONTACT
  - ask: "How much credit is sitting on prepaid SIMs nobody has used for six months?"
    reads: PXI_LINE
  - ask: "For each town, show its name, the number of data sessions last week, the number of distinct users, total gigabytes downloaded, total gigabytes uploaded and the share of that traffic carried over 5G."
    reads: MZ_CDR_G NW_CELL NW_SITE GEO_POSTAL
  - ask: "Among subscribers who brought their number over from Bluewave Mobile during 2024, work out the average revenue in their first six months by the channel that signed them up. Exclude transfers that never completed and channels with fewer than fifty such subscribers, then rank the channels from highest to lowest."
    reads: MNP_TXN ICX_OPERATOR DW_SUBSCRIBER_ALL DW_SUB_MTH
  - ask: "How much debt did we write off under each collector?"
    reads: KRB_AR_SNAP COL_AGENCY
  - ask: "Do contracts sold through independent dealers get cut off for non-payment more often than direct ones?"
    reads: KRB_SUBSCR DLR_OUTLET SLS_CHANNEL KRB_RSN

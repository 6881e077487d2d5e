# A hospital group's warehouse. Invented, model-written and model-labelled.
tables:
  KP_PERSON: PERSON_SK MRN FAMILY_NAME GIVEN_NAME BIRTH_DATE SEX ETHNIC_GROUP POSTAL_AREA>Z_GEOGRAPHY REGISTERED_PRACTICE>Z_PRACTICE LANGUAGE DEATH_DATE
  KP_PERSON_MERGE: RETIRED_SK>KP_PERSON SURVIVOR_SK>KP_PERSON MERGE_DATE
  KP_STAY: STAY_SK PERSON_SK>KP_PERSON SITE_CODE>Z_SITE SPEC_CODE>Z_SPECIALTY ATTENDING_SK>Z_CLINICIAN ADMIT_DTTM DISCH_DTTM ADMIT_METHOD DISPOSITION_CODE>Z_DISPOSITION CASEMIX_CODE>Z_CASEMIX LOS_DAYS
  KP_STAY_WIDE: STAY_SK>KP_STAY PERSON_SK>KP_PERSON MRN AGE_AT_ADMIT SEX SITE_CODE>Z_SITE SITE_NAME SPECIALTY_NAME ATTENDING_NAME ADMIT_DATE DISCH_DATE FISCAL_YEAR ADMIT_METHOD DISPOSITION_TEXT PRIMARY_DX_CODE>Z_DIAGNOSIS PRIMARY_DX_TEXT CASEMIX_CODE>Z_CASEMIX CASEMIX_TEXT PAYER_NAME LOS_DAYS ICU_DAYS READMIT_30_YN DIED_YN TOTAL_CHARGES
  KP_STAY_WIDE_V1: STAY_SK MRN SITE_NAME ADMIT_DATE DISCH_DATE PRIMARY_DX_CODE LOS_DAYS FROZEN_DATE
  KP_MOVE: MOVE_SK STAY_SK>KP_STAY WARD_CODE>Z_WARD BED_LABEL IN_DTTM OUT_DTTM
  KP_ABS_D: STAY_SK>KP_STAY SEQ DX_CODE>Z_DIAGNOSIS PRESENT_ON_ADMIT_YN
  KP_ABS_P: STAY_SK>KP_STAY SEQ PROC_CODE>Z_PROCEDURE PERFORMER_SK>Z_CLINICIAN PROC_DATE
  KP_MIDNIGHT: WARD_CODE>Z_WARD CENSUS_DATE BEDS_OPEN BEDS_OCCUPIED DELAYED_DISCHARGES
  KP_REFERRAL: REFERRAL_SK PERSON_SK>KP_PERSON FROM_PRACTICE>Z_PRACTICE TO_SPEC>Z_SPECIALTY RECEIVED_DATE URGENCY TRIAGE_OUTCOME
  KP_WAITLIST: ENTRY_SK PERSON_SK>KP_PERSON INTENDED_PROC>Z_PROCEDURE SURGEON_SK>Z_CLINICIAN SITE_CODE>Z_SITE LISTED_DATE REMOVED_DATE PRIORITY
  KP_CLINIC: CLINIC_CODE CLINIC_NAME SITE_CODE>Z_SITE SPEC_CODE>Z_SPECIALTY WEEKLY_SLOTS
  KP_APPT: APPT_SK PERSON_SK>KP_PERSON CLINIC_CODE>KP_CLINIC SEEN_BY>Z_CLINICIAN REFERRAL_SK>KP_REFERRAL BOOKED_DATE APPT_DTTM FIRST_VISIT_YN VIRTUAL_YN ATTEND_STATUS
  SV_PATIENTS: UNITNO SURNAME FORENAME DOB SEX LINKED_PERSON>KP_PERSON
  SV_EPISODES: EPNO UNITNO>SV_PATIENTS ADMDATE DISDATE WARD CONSULTANT DIAG1>Z_DIAGNOSIS DIAG2>Z_DIAGNOSIS OUTCOME
  TR_ATTEND: ATTEND_SK PERSON_SK>KP_PERSON SITE_CODE>Z_SITE ARRIVAL_DTTM ARRIVAL_MODE ACUITY COMPLAINT_CODE>TR_COMPLAINT SEEN_DTTM DEPART_DTTM LEFT_UNSEEN_YN ADMITTED_STAY>KP_STAY
  TR_COMPLAINT: COMPLAINT_CODE COMPLAINT_TEXT BODY_SYSTEM
  TR_HANDOVER: ATTEND_SK>TR_ATTEND AMBULANCE_SERVICE CALL_SIGN HANDOVER_MINS
  TR_DAILY: SITE_CODE>Z_SITE SITE_NAME ACTIVITY_DATE ATTENDANCES ADMISSIONS OVER_4H OVER_12H MEDIAN_WAIT_MINS
  OX_CASE: CASE_SK STAY_SK>KP_STAY SESSION_SK>OX_SESSION MAIN_PROC>Z_PROCEDURE SURGEON_SK>Z_CLINICIAN ANAESTHETIST_SK>Z_CLINICIAN WHEELS_IN WHEELS_OUT RISK_GRADE CANCEL_CODE>OX_CANCEL
  OX_SESSION: SESSION_SK ROOM_CODE>OX_ROOM SPEC_CODE>Z_SPECIALTY PLANNED_START PLANNED_END
  OX_ROOM: ROOM_CODE ROOM_NAME SITE_CODE>Z_SITE ROBOT_YN
  OX_CANCEL: CANCEL_CODE CANCEL_TEXT AVOIDABLE_YN
  OX_USED: CASE_SK>OX_CASE CATALOG_NO>MM_CATALOG QUANTITY LOT_NO LINE_COST
  LQ_REQ: ACCESSION PERSON_SK>KP_PERSON STAY_SK>KP_STAY REQUESTER_SK>Z_CLINICIAN WARD_CODE>Z_WARD COLLECTED_DTTM URGENT_YN REJECT_REASON
  LQ_OBS: ACCESSION>LQ_REQ TEST_CODE>LQ_TEST NUM_VALUE TEXT_VALUE ABNORMAL_FLAG VERIFIED_DTTM
  LQ_OBS_HIST: ACCESSION TEST_CODE>LQ_TEST MRN RESULT_TEXT RESULT_DATE
  LQ_TEST: TEST_CODE TEST_NAME DISCIPLINE UNITS NORMAL_LOW NORMAL_HIGH UNIT_COST
  LQ_ISOLATE: ISOLATE_SK ACCESSION>LQ_REQ ORGANISM_CODE>LQ_ORGANISM SPECIMEN_TYPE RESISTANT_YN
  LQ_ORGANISM: ORGANISM_CODE ORGANISM_NAME NOTIFIABLE_YN
  LQ_BLOOD_ISSUE: UNIT_NO STAY_SK>KP_STAY COMPONENT BLOOD_GROUP ISSUED_DTTM FATE
  RV_EXAM: EXAM_SK PERSON_SK>KP_PERSON STAY_SK>KP_STAY SCANNER_CODE>RV_SCANNER REPORTER_SK>Z_CLINICIAN BODY_PART ORDERED_DTTM DONE_DTTM REPORTED_DTTM
  RV_SCANNER: SCANNER_CODE SCANNER_NAME MODALITY SITE_CODE>Z_SITE INSTALL_YEAR
  PH_DRUG: DRUG_CODE GENERIC_NAME THERAPY_CLASS FORM CONTROLLED_YN FORMULARY_YN
  PH_ORDER: ORDER_SK STAY_SK>KP_STAY DRUG_CODE>PH_DRUG PRESCRIBER_SK>Z_CLINICIAN DOSE ROUTE START_DTTM STOP_DTTM
  PH_ADMIN: ADMIN_SK ORDER_SK>PH_ORDER GIVEN_BY>WF_STAFF DUE_DTTM GIVEN_DTTM OMIT_REASON
  PH_ISSUE: ISSUE_SK DRUG_CODE>PH_DRUG WARD_CODE>Z_WARD ISSUE_DATE PACKS ISSUE_VALUE
  MT_BIRTH: BIRTH_SK MOTHER_STAY>KP_STAY BABY_PERSON>KP_PERSON BIRTH_DTTM DELIVERY_MODE GESTATION_WEEKS WEIGHT_G
  RC_PAYER: PAYER_CODE PAYER_NAME FINANCIAL_CLASS
  RC_CLAIM: CLAIM_NO STAY_SK>KP_STAY PAYER_CODE>RC_PAYER SUBMIT_DATE BILLED_AMOUNT EXPECTED_AMOUNT CLAIM_STATUS
  RC_REMIT: REMIT_SK CLAIM_NO>RC_CLAIM POST_DATE PAID_AMOUNT DENIED_AMOUNT ADJ_CODE>RC_ADJ_REASON
  RC_ADJ_REASON: ADJ_CODE ADJ_TEXT APPEALABLE_YN
  RC_CHARGE: CHARGE_SK STAY_SK>KP_STAY CC_CODE>GL_COST_CENTRE SERVICE_DATE CHARGE_TEXT AMOUNT
  RC_PLC: STAY_SK>KP_STAY NURSING_COST THEATRE_COST DRUG_COST DIAGNOSTIC_COST OVERHEAD_COST TOTAL_COST NET_INCOME
  GL_COST_CENTRE: CC_CODE CC_NAME SITE_CODE>Z_SITE DIVISION BUDGET_HOLDER>WF_STAFF
  GL_MONTHLY: CC_CODE>GL_COST_CENTRE FISCAL_YEAR FISCAL_MONTH EXPENSE_TYPE BUDGET_AMOUNT ACTUAL_AMOUNT
  MM_CATALOG: CATALOG_NO PRODUCT_NAME SUPPLIER_NO>MM_SUPPLIER IMPLANT_YN CONTRACT_PRICE
  MM_SUPPLIER: SUPPLIER_NO SUPPLIER_NAME CONTRACT_END
  MM_REQUISITION: REQ_NO CC_CODE>GL_COST_CENTRE CATALOG_NO>MM_CATALOG ORDER_DATE QUANTITY PRICE_PAID
  WF_STAFF: STAFF_NO STAFF_NAME STAFF_GROUP PAY_BAND CC_CODE>GL_COST_CENTRE FTE START_DATE LEAVE_DATE
  WF_DUTY: DUTY_SK WARD_CODE>Z_WARD STAFF_NO>WF_STAFF DUTY_DATE SHIFT_TYPE HOURS AGENCY_YN DUTY_COST
  WF_ABSENCE: ABSENCE_SK STAFF_NO>WF_STAFF ABSENCE_TYPE FROM_DATE DAYS_LOST
  WF_TRAINING: STAFF_NO>WF_STAFF MODULE_NAME PASSED_DATE EXPIRY_DATE
  QS_EVENT: EVENT_NO STAY_SK>KP_STAY WARD_CODE>Z_WARD CATEGORY_CODE>QS_CATEGORY EVENT_DTTM HARM_LEVEL REPORTED_BY>WF_STAFF CLOSED_DATE
  QS_CATEGORY: CATEGORY_CODE CATEGORY_NAME NEVER_EVENT_YN
  QS_SURVEY: RESPONSE_SK STAY_SK>KP_STAY WARD_CODE>Z_WARD RESPONSE_DATE OVERALL_SCORE FOOD_SCORE RECOMMEND_YN
  QS_GRIEVANCE: GRIEVANCE_NO PERSON_SK>KP_PERSON SPEC_CODE>Z_SPECIALTY RECEIVED_DATE THEME UPHELD_YN REPLY_DATE
  BOARD_KPI: SITE_CODE>Z_SITE SITE_NAME REPORT_MONTH DISCHARGES AVG_LOS OCCUPANCY_PCT READMIT_PCT MORTALITY_INDEX FALLS AGENCY_SPEND
  PUB_FIND_A_DOCTOR: CLINICIAN_SK>Z_CLINICIAN DISPLAY_NAME SPECIALTY_NAME SITE_NAME LANGUAGES ACCEPTING_YN PROFILE_URL
  PUB_WAIT_TIMES: SITE_NAME SPECIALTY_NAME MEDIAN_WEEKS PUBLISHED_DATE
  REG_STROKE: AUDIT_NO STAY_SK>KP_STAY ONSET_DTTM DOOR_TO_SCAN_MINS THROMBOLYSED_YN SEVERITY_SCORE
  REG_TUMOUR: TUMOUR_NO PERSON_SK>KP_PERSON DX_CODE>Z_DIAGNOSIS STAGE DIAGNOSED_DATE FIRST_TREATED_DATE
  Z_SITE: SITE_CODE SITE_NAME SITE_TYPE CITY LICENSED_BEDS JOINED_GROUP_YEAR
  Z_WARD: WARD_CODE WARD_NAME SITE_CODE>Z_SITE CARE_LEVEL FUNDED_BEDS CC_CODE>GL_COST_CENTRE
  Z_SPECIALTY: SPEC_CODE SPECIALTY_NAME DIVISION SURGICAL_YN
  Z_CLINICIAN: CLINICIAN_SK CLINICIAN_NAME GRADE MAIN_SPEC>Z_SPECIALTY STAFF_NO>WF_STAFF REGISTRATION_NO ACTIVE_YN
  Z_CLINICIAN_NEW: CLINICIAN_SK>Z_CLINICIAN CLINICIAN_NAME SPECIALTY_NAME BASE_SITE_NAME EMPLOYMENT_TYPE PRIVILEGES_EXPIRE
  Z_DIAGNOSIS: DX_CODE DX_TEXT CHAPTER CHRONIC_YN
  Z_PROCEDURE: PROC_CODE PROC_TEXT PROC_GROUP DAY_CASE_YN
  Z_CASEMIX: CASEMIX_CODE CASEMIX_TEXT COST_WEIGHT EXPECTED_LOS
  Z_DISPOSITION: DISPOSITION_CODE DISPOSITION_TEXT
  Z_PRACTICE: PRACTICE_CODE PRACTICE_NAME LIST_SIZE POSTAL_AREA>Z_GEOGRAPHY
  Z_GEOGRAPHY: POSTAL_AREA BOROUGH DEPRIVATION_DECILE POPULATION
  Z_CODE_MAP: SOURCE_SYSTEM CODE_SET SOURCE_CODE TARGET_CODE
  KP_NEXT_OF_KIN: PERSON_SK>KP_PERSON CONTACT_NAME RELATIONSHIP PHONE
  KP_ALLERGY: ALLERGY_SK PERSON_SK>KP_PERSON SUBSTANCE REACTION NOTED_DATE
  KP_CASENOTE_LOC: VOLUME_NO PERSON_SK>KP_PERSON LOCATION_TEXT TRACKED_DTTM
  KP_LETTER: LETTER_SK APPT_SK>KP_APPT AUTHOR_SK>Z_CLINICIAN DICTATED_DATE SENT_DATE
  KP_CODING_AUDIT: AUDIT_SK STAY_SK>KP_STAY ORIGINAL_CASEMIX>Z_CASEMIX REVISED_CASEMIX>Z_CASEMIX AUDIT_DATE
  SV_OUTPATS: ATTNO UNITNO>SV_PATIENTS CLINIC CLINDATE ATTENDED
  SV_WARDLIST: WARD WARDDESC BEDS MAPPED_WARD>Z_WARD
  TR_DIVERT: DIVERT_SK SITE_CODE>Z_SITE FROM_DTTM TO_DTTM DIVERT_REASON
  OX_TRAY_CYCLE: CYCLE_NO TRAY_NAME CASE_SK>OX_CASE STERILISED_DTTM PASSED_YN
  OX_PREF_CARD: SURGEON_SK>Z_CLINICIAN PROC_CODE>Z_PROCEDURE CATALOG_NO>MM_CATALOG DEFAULT_QTY
  LQ_QC_RUN: RUN_NO TEST_CODE>LQ_TEST ANALYSER CONTROL_LEVEL MEASURED_VALUE RUN_DTTM
  RV_DOSE: EXAM_SK>RV_EXAM DOSE_MGY CONTRAST_ML PROTOCOL
  PH_CABINET_COUNT: WARD_CODE>Z_WARD DRUG_CODE>PH_DRUG COUNT_DTTM EXPECTED_QTY COUNTED_QTY
  MT_BOOKING: BOOKING_SK PERSON_SK>KP_PERSON MIDWIFE_NO>WF_STAFF DUE_DATE PARITY SMOKER_YN
  RC_PREAUTH: AUTH_NO PERSON_SK>KP_PERSON PAYER_CODE>RC_PAYER PROC_CODE>Z_PROCEDURE REQUEST_DATE DECISION
  RC_PRICE_LIST: PRICE_CODE CHARGE_TEXT LIST_PRICE EFFECTIVE_DATE
  GL_DONATION: GIFT_NO FUND_NAME SITE_CODE>Z_SITE RECEIVED_DATE AMOUNT
  WF_VACANCY: POST_NO CC_CODE>GL_COST_CENTRE STAFF_GROUP FTE ADVERTISED_DATE FILLED_DATE
  WF_ON_CALL: ROTA_DATE SPEC_CODE>Z_SPECIALTY SITE_CODE>Z_SITE CLINICIAN_SK>Z_CLINICIAN TIER
  QS_HAND_AUDIT: WARD_CODE>Z_WARD AUDIT_MONTH OBSERVED COMPLIANT
  CT_MEAL_ORDER: MEAL_SK STAY_SK>KP_STAY MEAL_DATE DIET_TYPE MENU_CHOICE
  RS_TRIAL: TRIAL_NO TRIAL_TITLE LEAD_SK>Z_CLINICIAN SPONSOR TARGET_RECRUITS
  RS_RECRUIT: TRIAL_NO>RS_TRIAL PERSON_SK>KP_PERSON CONSENT_DATE WITHDRAWN_DATE
  TMP_WINTER_BEDS: SITE_NAME WARD_NAME EXTRA_BEDS NOTE
questions:
  - ask: "Which wards were full most nights in January?"
    reads: KP_MIDNIGHT Z_WARD
  - ask: "For each hospital and specialty, list the number of discharges in fiscal 2024, the average length of stay, the expected length of stay for that mix of cases, the thirty-day readmission rate and the number of deaths."
    reads: KP_STAY_WIDE Z_CASEMIX
  - ask: "For 'Total hip replacement' operations done in 2024, show each surgeon's name, the number of cases, the average minutes in theatre, the average implant cost per case and the supplier they used most. Exclude cancelled operations and surgeons with fewer than fifteen cases, round costs to whole amounts, and sort by implant cost from highest to lowest."
    reads: OX_CASE Z_PROCEDURE Z_CLINICIAN OX_USED MM_CATALOG MM_SUPPLIER
  - ask: "What did people who walked out of emergency without being seen come in for?"
    reads: TR_ATTEND TR_COMPLAINT
  - ask: "For each insurer, give the name, the financial class, the number of claims submitted last year, the total billed, the total paid, the total denied, the average days to first payment and the most frequent reason for denial."
    reads: RC_PAYER RC_CLAIM RC_REMIT RC_ADJ_REASON
  - ask: "Count 'Staphylococcus aureus' bloodstream infections where the sample was taken more than 48 hours after admission, by hospital, ward and quarter of 2024. Count each admission only once, leave out rejected samples and 'Neonatal' wards, show the rate per thousand occupied bed days to two decimals, and include a subtotal for each hospital."
    reads: LQ_ISOLATE LQ_ORGANISM LQ_REQ KP_STAY Z_WARD Z_SITE KP_MIDNIGHT
  - ask: "Do patients from poorer areas miss more appointments?"
    reads: KP_APPT KP_PERSON Z_GEOGRAPHY
  - ask: "For each operating theatre, show its name, the hospital, the number of lists scheduled last quarter, the planned hours, the hours actually used, the number of operations and the average delay before the first patient went in."
    reads: OX_ROOM Z_SITE OX_SESSION OX_CASE
  - ask: "List everyone still waiting more than 52 weeks for an operation in 'Ophthalmology' at 'Fernhill General', with the record number, the patient's name, the intended operation, the surgeon and the whole weeks waited. Exclude patients who have died and those with priority 'Deferred by patient', and order by surgeon and then longest wait."
    reads: KP_WAITLIST KP_PERSON Z_PROCEDURE Z_CLINICIAN Z_SPECIALTY Z_SITE
  - ask: "How has each hospital's four-hour performance moved month by month?"
    reads: TR_DAILY
  - ask: "For each ward, list the ward name, the funded beds, the hours worked in March, the share of those covered by agency, the number of patient falls that month and the average overall patient satisfaction score."
    reads: Z_WARD WF_DUTY QS_EVENT QS_CATEGORY QS_SURVEY
  - ask: "For adults admitted with a main diagnosis of 'Sepsis' in fiscal 2025, find the minutes from arriving in the emergency department to the first dose of an 'Antibiotic' actually given. Report the median and the percentage within an hour by hospital, to one decimal place, excluding transfers from other hospitals, with the best performer first."
    reads: KP_STAY_WIDE TR_ATTEND PH_ORDER PH_DRUG PH_ADMIN
  - ask: "Which family doctors' surgeries send us the most urgent heart referrals?"
    reads: KP_REFERRAL Z_PRACTICE Z_SPECIALTY
  - ask: "For each scanner, give its name, its type, the hospital, the year installed, the number of examinations this year, the average days from request to scan and the number that still have no report."
    reads: RV_SCANNER Z_SITE RV_EXAM
  - ask: "Show departments in the 'Medicine' division that were more than five percent over budget on 'Pay' in fiscal 2024. Give the department name, the hospital, the budget holder's name, budget, actual and overspend in thousands with one decimal. Leave out those with a budget under 100,000, and add a cumulative overspend column running from largest to smallest."
    reads: GL_MONTHLY GL_COST_CENTRE Z_SITE WF_STAFF
  - ask: "What's the caesarean rate at each of our hospitals?"
    reads: MT_BIRTH KP_STAY Z_SITE
  - ask: "For each case mix group, show its description, its weight, the number of admissions, the average nursing, theatre and drug costs, the average total cost, the average income and the overall surplus or loss."
    reads: Z_CASEMIX KP_STAY RC_PLC
  - ask: "Give yearly admissions with a main diagnosis in the 'Respiratory' chapter at 'St Verena' from 2008 to 2024, using the hospital's old system for the years before it moved to ours. Exclude same-day discharges, show the average stay to one decimal place and the change on the previous year, and list the years in order."
    reads: SV_EPISODES KP_STAY_WIDE Z_DIAGNOSIS
  - ask: "Which nurses have let their life support training lapse?"
    reads: WF_TRAINING WF_STAFF
  - ask: "For each laboratory test, list the test name, the discipline, the number performed for intensive care wards last month, the percentage abnormal, the average minutes from collection to result and the total cost."
    reads: LQ_TEST LQ_OBS LQ_REQ Z_WARD
  - ask: "Find inpatients over 75 who were prescribed an 'Anticoagulant' in 2024 and had a 'Creatinine' result above 200 during the same admission. Show the record number, age, drug, highest result and the prescriber's name. Exclude anyone with 'Dependence on dialysis' coded in any position, and sort by the result, highest first."
    reads: KP_STAY_WIDE PH_ORDER PH_DRUG Z_CLINICIAN LQ_REQ LQ_OBS LQ_TEST KP_ABS_D Z_DIAGNOSIS
  - ask: "Why are children's operations getting called off?"
    reads: OX_CASE OX_CANCEL KP_STAY KP_PERSON
  - ask: "For each outpatient clinic, give the clinic name, the specialty, the weekly slots, the number of first and follow-up visits in 2024, the share held by video and the average days from referral to first visit."
    reads: KP_CLINIC Z_SPECIALTY KP_APPT KP_REFERRAL
  - ask: "Rank the ten most expensive non-formulary medicines supplied to wards at 'Kingsmead Infirmary' between April and September 2024. Show the generic name, the class, the packs, the spend rounded to the nearest hundred and its percentage of all the hospital's medicine spend in that time. Leave out controlled drugs from the ranking."
    reads: PH_ISSUE PH_DRUG Z_WARD Z_SITE
  - ask: "Is the website still listing doctors whose privileges have run out?"
    reads: PUB_FIND_A_DOCTOR Z_CLINICIAN_NEW
  - ask: "For each division and staff group, show the headcount, the full-time equivalents, the number of people who left in the past year, the days lost to sickness and the average length of a sickness spell."
    reads: GL_COST_CENTRE WF_STAFF WF_ABSENCE
  - ask: "For stroke audit patients admitted in 2024, compare weekend and weekday admissions at each hospital on the median minutes to scan, the percentage given clot-busting treatment and the percentage discharged to 'Usual residence'. Exclude those with no recorded onset time, round percentages to whole numbers, and add an overall row for the group."
    reads: REG_STROKE KP_STAY Z_SITE Z_DISPOSITION
  - ask: "Where do ambulances queue longest?"
    reads: TR_HANDOVER TR_ATTEND Z_SITE
  - ask: "For each type of cancer and stage, list the diagnosis description, the number of patients diagnosed in 2022, their average age at diagnosis, the median days to first treatment and the percentage alive one year later."
    reads: REG_TUMOUR Z_DIAGNOSIS KP_PERSON
  - ask: "Which emergency admissions in February 2025 were moved between wards three or more times, at least once between 22:00 and 06:00? List the record number, the specialty, the consultant, the number of moves and the ward names in order. Do not count moves into 'Critical Care' level wards, and show the most moved patients first."
    reads: KP_STAY_WIDE KP_MOVE Z_WARD
  - ask: "Which services are slowest to answer complaints?"
    reads: QS_GRIEVANCE Z_SPECIALTY
  - ask: "For each supplier whose contract ends this year, give the name, the end date, the number of products we ordered, the number of departments ordering them, the total spend and the amount paid above the contract price."
    reads: MM_SUPPLIER MM_CATALOG MM_REQUISITION

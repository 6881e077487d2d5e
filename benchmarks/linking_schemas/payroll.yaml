# A payroll and recruiting system's database. Invented, model-written and model-labelled.
tables:
  users: id person_id>people email password_digest last_sign_in_at disabled_at created_at
  roles: id name description
  roles_users: role_id>roles user_id>users legal_entity_id>legal_entities
  people: id first_name last_name preferred_name born_on gender nationality_id>countries personal_email phone created_at updated_at
  addresses: id person_id>people kind street city postcode country_id>countries valid_from valid_to
  countries: id iso_code name
  currencies: id code name minor_units
  legal_entities: id name registration_number country_id>countries currency_id>currencies
  org_units: id name parent_id>org_units legal_entity_id>legal_entities head_id>employments cost_centre_id>cost_centres
  cost_centres: id code name active
  locations: id name city country_id>countries time_zone
  job_families: id name
  job_profiles: id title job_family_id>job_families grade_id>grades overtime_eligible
  grades: id code rank
  grade_bands: id grade_id>grades location_id>locations minimum midpoint maximum effective_on
  positions: id job_profile_id>job_profiles org_unit_id>org_units location_id>locations budgeted_fte frozen
  employments: id person_id>people staff_number legal_entity_id>legal_entities position_id>positions manager_id>employments contract_type_id>contract_types pay_group_id>pay_groups started_on probation_ends_on ended_on fte created_by_id>users created_at updated_at
  employment_versions: id employment_id>employments event changeset changed_by_id>users created_at
  contract_types: id name fixed_term
  terminations: id employment_id>employments termination_reason_id>termination_reasons notice_given_on last_day regretted rehire_eligible recorded_by_id>users
  termination_reasons: id label voluntary
  compensations: id employment_id>employments annual_amount hourly_rate currency_id>currencies effective_from effective_to change_reason approved_by_id>users
  bank_accounts: id person_id>people holder_name iban is_primary updated_by_id>users updated_at
  emergency_contacts: id person_id>people name relationship phone
  work_permits: id person_id>people country_id>countries permit_kind expires_on
  pay_groups: id name frequency legal_entity_id>legal_entities
  pay_periods: id pay_group_id>pay_groups starts_on ends_on pay_date tax_year
  pay_runs: id pay_period_id>pay_periods kind state calculated_at finalised_at prepared_by_id>users approved_by_id>users
  pay_slips: id pay_run_id>pay_runs employment_id>employments gross net employer_cost viewed_at
  pay_slip_lines: id pay_slip_id>pay_slips pay_element_id>pay_elements quantity rate amount cost_centre_id>cost_centres retroactive
  pay_slip_previews: id pay_run_id>pay_runs employment_id>employments gross net warnings generated_at
  archived_pay_slips: id employment_id>employments pay_date gross net tax archived_at
  pay_elements: id code name pay_element_category_id>pay_element_categories taxable pensionable ledger_account_id>ledger_accounts
  pay_element_categories: id name sign
  pay_recurring_items: id employment_id>employments pay_element_id>pay_elements amount starts_on ends_on
  pay_transfers: id pay_slip_id>pay_slips bank_account_id>bank_accounts pay_transfer_batch_id>pay_transfer_batches amount state return_reason
  pay_transfer_batches: id pay_run_id>pay_runs file_name submitted_at submitted_by_id>users
  pay_garnishments: id employment_id>employments creditor_name court_reference total_owed per_period_amount closed_on
  ledger_accounts: id number name
  tax_authorities: id name country_id>countries
  tax_brackets: id tax_authority_id>tax_authorities tax_year lower_bound upper_bound rate
  tax_profiles: id employment_id>employments tax_authority_id>tax_authorities tax_code emergency_basis valid_from valid_to
  tax_filings: id legal_entity_id>legal_entities tax_authority_id>tax_authorities form due_on filed_on amount_due penalty
  benefit_providers: id name contact_email
  benefit_plans: id benefit_provider_id>benefit_providers name kind
  benefit_enrolments: id benefit_plan_id>benefit_plans employment_id>employments employee_monthly employer_monthly starts_on ends_on opted_out
  benefit_coverages: benefit_enrolment_id>benefit_enrolments dependant_id>dependants
  dependants: id person_id>people name relationship born_on
  leave_types: id name paid
  leave_requests: id employment_id>employments leave_type_id>leave_types starts_on ends_on days state decided_by_id>users
  leave_balances: id employment_id>employments leave_type_id>leave_types year entitled carried_over taken
  public_holidays: id country_id>countries name falls_on
  timesheets: id employment_id>employments week_starting state submitted_at approved_by_id>users
  timesheet_entries: id timesheet_id>timesheets worked_on hours overtime_hours cost_centre_id>cost_centres
  ats_requisitions: id position_id>positions title hiring_manager_id>employments recruiter_id>users openings state opened_on closed_on
  ats_requisition_approvals: id requisition_id>ats_requisitions approver_id>users step decision decided_at
  ats_job_boards: id name url
  ats_postings: id requisition_id>ats_requisitions job_board_id>ats_job_boards headline body published_at expires_at cost
  ats_candidates: id person_id>people headline current_employer consent_expires_on anonymised_at
  ats_sources: id name channel
  ats_applications: id candidate_id>ats_candidates requisition_id>ats_requisitions posting_id>ats_postings source_id>ats_sources stage_id>ats_stages rejection_reason_id>ats_rejection_reasons applied_at hired_at employment_id>employments
  ats_application_drafts: id posting_id>ats_postings email payload saved_at
  ats_stages: id name sort_order terminal
  ats_stage_moves: id application_id>ats_applications stage_id>ats_stages entered_at left_at moved_by_id>users
  ats_rejection_reasons: id label candidate_initiated
  ats_interviews: id application_id>ats_applications format starts_at minutes cancelled no_show
  ats_panelists: id interview_id>ats_interviews user_id>users lead
  ats_scorecards: id panelist_id>ats_panelists recommendation overall_score submitted_at
  ats_scorecard_ratings: id scorecard_id>ats_scorecards skill_id>skills rating comment
  ats_offers: id application_id>ats_applications salary signing_bonus currency_id>currencies proposed_start_on sent_at state decline_reason created_by_id>users
  ats_referrals: id application_id>ats_applications referrer_id>employments bonus_amount pay_slip_line_id>pay_slip_lines
  ats_agencies: id name fee_percent preferred
  ats_agency_submissions: id agency_id>ats_agencies application_id>ats_applications fee_invoiced
  ats_screening_questions: id requisition_id>ats_requisitions prompt knockout
  ats_screening_answers: id screening_question_id>ats_screening_questions application_id>ats_applications value
  ats_background_checks: id application_id>ats_applications vendor kind result requested_on completed_on
  ats_pools: id name owner_id>users
  ats_candidates_pools: candidate_id>ats_candidates pool_id>ats_pools added_at
  skills: id name
  people_skills: person_id>people skill_id>skills level
  onboarding_task_templates: id name due_offset_days
  onboarding_tasks: id employment_id>employments template_id>onboarding_task_templates assignee_id>users due_on completed_at
  custom_fields: id name data_type
  custom_field_values: id custom_field_id>custom_fields employment_id>employments value
  email_templates: id name subject body updated_by_id>users
  attachments: id record_type record_id file_name byte_size uploaded_by_id>users
  import_rows: id batch_token staff_number first_name last_name salary department error
  background_jobs: id queue handler attempts run_at failed_at
  settings: key value
  schema_versions: version applied_at
questions:
  - ask: "How much overtime did we pay in each department in March?"
    reads: pay_slip_lines pay_elements pay_slips pay_runs pay_periods employments positions org_units
  - ask: "For each recruiting source, list its name and channel, the number of applications received in 2024, the number that got at least one interview, the number of offers sent, and the number of hires."
    reads: ats_sources ats_applications ats_interviews ats_offers
  - ask: "Provide the details, including full name, staff number, job title and current annual salary, of the active employees who are paid below the minimum of the latest range for their grade and location. Leave out anyone paid by the hour, show the shortfall rounded to whole units, and put the largest shortfall first."
    reads: people employments positions job_profiles grade_bands compensations
  - ask: "Which of our current staff have a visa running out before June?"
    reads: work_permits people employments
  - ask: "For each employing company, show its name, its currency code, the number of people paid in tax year 2024, total gross pay, total net pay, and the total cost to the employer."
    reads: legal_entities currencies pay_groups pay_periods pay_runs pay_slips
  - ask: "List the salary payments that the bank returned in 2025 where the employee's bank details had been changed in the 14 days before the file was submitted. Give the employee's name, the amount, the return reason, the file name and the login email of whoever changed the details. Ignore amounts under 50 and show the most recent first."
    reads: pay_transfers pay_transfer_batches bank_accounts people users
  - ask: "Why are people quitting in their first year?"
    reads: terminations termination_reasons employments
  - ask: "For each interviewer, give their name, the number of interviews they sat on this year, the number of feedback forms they submitted, their average overall score, and the average hours between the interview and the feedback."
    reads: ats_panelists ats_interviews ats_scorecards users people
  - ask: "For vacancies in the Engineering job family that closed in 2024, work out the average and median number of days applicants spent at each step of the hiring process. Exclude applicants who withdrew of their own accord, round to one decimal, list the steps in pipeline order, and add a cumulative total of the averages."
    reads: job_families job_profiles positions ats_requisitions ats_applications ats_stage_moves ats_stages ats_rejection_reasons
  - ask: "Were any payrolls signed off by the same person who prepared them?"
    reads: pay_runs
  - ask: "For each benefit plan, list the plan name, the provider, the number of employees currently enrolled, the number of children covered, the total monthly employer contribution and the average monthly employee contribution."
    reads: benefit_plans benefit_providers benefit_enrolments benefit_coverages dependants
  - ask: "Provide the details, including candidate name, vacancy title, offered salary, currency code and the reason given, of the offers that were declined between January and June 2025. Include only candidates put forward by a preferred agency, name the agency too, and sort by agency and then by salary from highest to lowest."
    reads: ats_offers ats_applications ats_candidates people ats_requisitions currencies ats_agency_submissions ats_agencies
  - ask: "Who still has more than ten days of annual holiday left this year?"
    reads: leave_balances leave_types employments people
  - ask: "For each grade, show the grade code, the number of women and of men currently employed, the average annual salary of each, and the gap between the two as a percentage of the men's average."
    reads: grades job_profiles positions employments people compensations
  - ask: "Show statutory returns due in 2023 or 2024 that were filed late or are still outstanding, with the company name, the authority, the form, the days overdue and any penalty. Leave out authorities in Ireland, give a subtotal of penalties for each company, and order by company and then by due date."
    reads: tax_filings legal_entities tax_authorities countries
  - ask: "Which job site gives us the cheapest applicants?"
    reads: ats_job_boards ats_postings ats_applications
  - ask: "For each employee who has referred someone, list their name, the number of referrals made, how many were hired, the total bonus earned, and how much of that bonus has not yet gone through payroll."
    reads: ats_referrals ats_applications employments people
  - ask: "Find candidates in the 'Future Finance Leaders' talent pool who list SQL at level 3 or above and whose consent has not expired. Give their name, personal email, current employer and the date they were added. Exclude anyone who has applied for anything in the last six months, and sort by surname."
    reads: ats_pools ats_candidates_pools ats_candidates people people_skills skills ats_applications
  - ask: "Have we paid anyone for a period that began after they left?"
    reads: pay_slips pay_runs pay_periods employments
  - ask: "For each cost centre, list the code, the name, the total hours booked on approved timesheets last quarter, the overtime hours among them, and the number of different employees who booked time to it."
    reads: cost_centres timesheet_entries timesheets
  - ask: "Build the accounting journal for the finalised 'Monthly Salaried' payroll paid on 28 February 2025. For each ledger account number and name, and each cost centre code, give the total amount, with back pay in a separate column. Omit zero totals, round to two decimals, and add a subtotal for each account and a grand total."
    reads: pay_groups pay_periods pay_runs pay_slips pay_slip_lines pay_elements ledger_accounts cost_centres
  - ask: "What T-shirt sizes do we need for next month's new starters?"
    reads: custom_fields custom_field_values employments
  - ask: "For each office, give its name, its country, the budgeted full-time equivalents of posts that are not frozen, the full-time equivalents actually in post, and the number of vacancies currently being recruited for."
    reads: locations countries positions employments ats_requisitions
  - ask: "Provide the details, including name, start date, manager's name, task name and due date, of the employees who started in the last 90 days and have induction tasks overdue by more than a week. Leave out people on an Intern contract, and order by manager and then by the oldest task."
    reads: onboarding_tasks onboarding_task_templates employments people contract_types
  - ask: "Who has Payroll Admin access but hasn't logged in for three months?"
    reads: users roles_users roles
  - ask: "For each open vacancy, list the title, the hiring manager's name, the days it has been open, the number of applicants, the number now at the Final Interview step, and the date of the latest application."
    reads: ats_requisitions employments people ats_applications ats_stages
  - ask: "For each month of 2024, show the approved sick days taken in the Customer Operations department, the number of people off, and a rolling three-month total of days. Assign each absence to the month it began in, ignore absences longer than 28 days, and list the months in calendar order."
    reads: leave_requests leave_types employments positions org_units
  - ask: "Did anybody start work before their criminal record check came back?"
    reads: ats_background_checks ats_applications employments people
  - ask: "For everyone with an open court-ordered deduction, show their name, staff number, the creditor, the court reference, the total owed, the amount taken each period, and how often they are paid, weekly or monthly."
    reads: pay_garnishments employments people pay_groups
  - ask: "Give the total gross pay and net pay for staff number 40817 in each calendar year from 2015 to 2024, including the years that have been archived. Use the date of payment to decide the year, show the percentage change in gross pay from the year before, rounded to one decimal, and put the earliest year first."
    reads: employments pay_slips pay_runs pay_periods archived_pay_slips
  - ask: "How many people are on emergency tax right now?"
    reads: tax_profiles
  - ask: "For each competency assessed at interview, list its name, the number of ratings given, the average rating for applicants who were hired, the average for those who were turned down, and the difference between them."
    reads: skills ats_scorecard_ratings ats_scorecards ats_panelists ats_interviews ats_applications

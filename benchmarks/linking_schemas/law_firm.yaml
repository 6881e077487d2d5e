# A law firm's case management application. Invented, model-written and model-labelled.
tables:
  users: id email full_name office_id>offices job_grade_id>job_grades supervisor_id>users active last_sign_in_at
  job_grades: id title fee_earner annual_target_hours
  offices: id name city
  practice_areas: id name head_id>users parent_id>practice_areas
  bar_admissions: id user_id>users jurisdiction_id>jurisdictions roll_number admitted_on lapsed_on
  jurisdictions: id name country_code
  parties: id kind display_name created_by_id>users created_at merged_into_id>parties
  party_people: party_id>parties given_name family_name born_on nationality
  party_organizations: party_id>parties legal_name registration_number industry_id>industries
  party_addresses: id party_id>parties street city postcode is_primary
  party_aliases: id party_id>parties alias
  party_relationships: id from_party_id>parties to_party_id>parties relation
  industries: id name
  clients: id party_id>parties client_number relationship_partner_id>users referral_source_id>referral_sources onboarded_on credit_hold
  referral_sources: id name category
  kyc_reviews: id client_id>clients risk_rating politically_exposed reviewed_by_id>users reviewed_on expires_on
  intake_enquiries: id caller_name summary practice_area_id>practice_areas referral_source_id>referral_sources received_at converted_matter_id>matters
  conflict_searches: id intake_enquiry_id>intake_enquiries terms run_by_id>users run_at
  conflict_hits: id conflict_search_id>conflict_searches party_id>parties score resolution cleared_by_id>users
  matters: id reference title client_id>clients practice_area_id>practice_areas matter_status_id>matter_statuses responsible_id>users office_id>offices fee_arrangement_id>fee_arrangements opened_on closed_on budget_cents created_by_id>users updated_at
  matter_statuses: id label is_open position
  matter_status_changes: id matter_id>matters from_status_id>matter_statuses to_status_id>matter_statuses changed_by_id>users changed_at
  matter_assignments: id matter_id>matters user_id>users capacity started_on ended_on
  matter_parties: id matter_id>matters party_id>parties party_role_id>party_roles
  party_roles: id name adverse
  matter_notes: id matter_id>matters author_id>users body created_at
  matter_litigations: matter_id>matters court_id>courts docket_number claim_value_cents filed_on outcome
  matter_conveyances: matter_id>matters property_address price_cents exchange_on completion_on lender_id>parties
  matter_probates: matter_id>matters deceased_id>parties estate_value_cents grant_issued_on
  archived_matters: id reference title client_id>clients closed_on box_number destroy_after
  matter_templates: id name practice_area_id>practice_areas defaults_json
  custom_fields: id owner_type label data_type
  custom_field_values: id custom_field_id>custom_fields matter_id>matters value
  ethical_walls: id matter_id>matters reason raised_by_id>users lifted_at
  ethical_wall_exclusions: ethical_wall_id>ethical_walls user_id>users
  courts: id name level jurisdiction_id>jurisdictions
  judges: id full_name court_id>courts
  hearings: id matter_id>matters judge_id>judges advocate_id>users hearing_type starts_at adjourned
  deadlines: id matter_id>matters deadline_rule_id>deadline_rules owner_id>users due_on satisfied_on
  deadline_rules: id name jurisdiction_id>jurisdictions days_allowed is_limitation
  settlement_offers: id matter_id>matters offered_by_id>parties amount_cents offered_on accepted_on
  tasks: id matter_id>matters assignee_id>users subject due_on completed_at
  documents: id matter_id>matters document_category_id>document_categories title privileged created_by_id>users
  document_categories: id name retention_years
  document_versions: id document_id>documents number byte_size uploaded_by_id>users uploaded_at
  document_views: id document_id>documents user_id>users viewed_at
  document_templates: id name document_category_id>document_categories body
  esign_envelopes: id document_version_id>document_versions sent_at voided_at
  esign_signers: id esign_envelope_id>esign_envelopes party_id>parties signed_at
  fee_arrangements: id name basis success_percent
  rate_cards: id name client_id>clients valid_from valid_to
  rate_card_lines: id rate_card_id>rate_cards job_grade_id>job_grades hourly_cents
  activity_codes: id code description
  time_entries: id matter_id>matters user_id>users activity_code_id>activity_codes worked_on minutes rate_cents billable narrative invoice_id>invoices
  time_entry_drafts: id matter_id>matters user_id>users timer_started_at minutes narrative
  disbursements: id matter_id>matters disbursement_type_id>disbursement_types payee_id>parties amount_cents incurred_on invoice_id>invoices
  disbursement_types: id name taxable
  invoices: id number matter_id>matters issued_on due_on fees_cents costs_cents tax_cents state approved_by_id>users
  invoice_reminders: id invoice_id>invoices stage sent_at
  write_offs: id invoice_id>invoices amount_cents reason authorized_by_id>users created_at
  receipts: id client_id>clients amount_cents method received_on
  receipt_allocations: id receipt_id>receipts invoice_id>invoices amount_cents
  trust_accounts: id bank_name account_number office_id>offices
  trust_ledgers: id trust_account_id>trust_accounts matter_id>matters balance_cents
  trust_movements: id trust_ledger_id>trust_ledgers direction amount_cents posted_on posted_by_id>users
  trust_reconciliations: id trust_account_id>trust_accounts period_end difference_cents signed_off_by_id>users
  portal_logins: id party_id>parties email password_digest last_seen_at
  portal_messages: id matter_id>matters portal_login_id>portal_logins body sent_at read_at
  notifications: id user_id>users payload read_at
  record_versions: id item_type item_id event actor_id>users changes created_at
  background_jobs: id queue handler attempts run_at
  schema_migrations: version applied_at
questions:
  - ask: "Who are our ten biggest clients by fees billed last year?"
    reads: invoices matters clients parties
  - ask: "For each fee earner, list their name, grade and office, their billable hours in 2025, their non-billable hours, their yearly target and the percentage of that target they have reached so far."
    reads: users job_grades offices time_entries
  - ask: "Provide the details, including the file reference, title, client name, due date and the name of the person in charge of the date, of all limitation periods that expire in the next ninety days and have not been dealt with. Leave out files that are no longer open and put the most urgent first."
    reads: deadlines deadline_rules matters matter_statuses clients parties users
  - ask: "Have we ever acted against Marlowe Freight?"
    reads: parties matter_parties party_roles
  - ask: "For each practice area, give its name, the partner who heads it, the number of matters opened this year, the number closed this year and the average number of days from opening to closing."
    reads: practice_areas users matters
  - ask: "Produce an aged debt report for the Leeds office as of 30 June 2025, showing for each client the amount unpaid after money received and sums written off, in bands of 30, 60, 90 and more days. Exclude draft and cancelled bills, add a total row, and sort by the oldest band descending."
    reads: invoices matters offices clients parties receipt_allocations write_offs
  - ask: "Are we still holding client money on any closed files?"
    reads: trust_ledgers matters
  - ask: "For each judge we have appeared before, show the judge's name, the court, its jurisdiction, the number of hearings, the number of different cases and the percentage of hearings that were adjourned."
    reads: judges courts jurisdictions hearings
  - ask: "Provide the details, including the employee's name, the document title, the matter reference and the time of access, of every occasion since 1 January 2025 on which someone opened a document on a matter they are screened off from. Ignore information barriers that had been lifted by then, and list the latest first."
    reads: document_views documents matters ethical_walls ethical_wall_exclusions users
  - ask: "Where do the leads that turn into real work come from?"
    reads: intake_enquiries referral_sources
  - ask: "For each industry our corporate clients are in, list the industry, the number of clients, the number of matters, the total hours recorded and the average value of recorded time per matter."
    reads: industries party_organizations parties clients matters time_entries
  - ask: "List the clients rated high risk or politically exposed at their latest anti-money-laundering check where that check has now run out. Give the client number, name, relationship partner and expiry date, keep only those who had a matter opened after 2023, and order them by partner and then by days overdue."
    reads: kyc_reviews clients parties users matters
  - ask: "Which house purchases complete on Friday, and who is lending?"
    reads: matter_conveyances parties
  - ask: "For each kind of out-of-pocket cost, show its name, the number of items in 2024, the total incurred, the amount already passed on to clients, the amount not yet billed and the largest single item."
    reads: disbursements disbursement_types
  - ask: "For no win no fee cases issued in the Commercial Court since 2022 with a claim above 250,000, show the reference, court number, amount claimed, the offer that was accepted and that offer as a percentage of the claim, rounded to one decimal. Skip discontinued cases and rank by the percentage recovered."
    reads: matters fee_arrangements matter_litigations courts settlement_offers
  - ask: "Which of our lawyers can practise in Scotland?"
    reads: users bar_admissions jurisdictions
  - ask: "For every client with negotiated rates in force today, list the client name, the name of the rate agreement, each staff grade covered, its hourly rate, and the date on which the agreement ends."
    reads: rate_cards rate_card_lines job_grades clients parties
  - ask: "Provide the details, including the document title, matter reference, date sent and name of the person we are waiting for, of engagement letters that went out for electronic signature more than fourteen days ago and remain unsigned. Do not include requests that were withdrawn, and show the longest waits at the top."
    reads: esign_signers esign_envelopes document_versions documents document_categories matters parties
  - ask: "Which old boxes can we shred this year?"
    reads: archived_matters
  - ask: "For each associate, show their name, their supervisor's name, the number of files they are currently staffed on, the number of to-dos still outstanding and how many of those are past their due date."
    reads: users job_grades matter_assignments tasks
  - ask: "Show month by month for 2025 the hours that trainees and paralegals spent on legal research in Employment matters, with a running total for each person. Count only chargeable time, exclude anyone who has left the firm, round to a tenth of an hour, and sort by name and then month."
    reads: time_entries activity_codes users job_grades matters practice_areas
  - ask: "Which jobs have burned through their budget?"
    reads: matters time_entries disbursements
  - ask: "For each office, list its client bank accounts with the bank name, the number of matter ledgers, the total balance held, the date of the most recent reconciliation and the difference found at it."
    reads: offices trust_accounts trust_ledgers trust_reconciliations
  - ask: "Provide the details, including the caller's name, the area of law, the search terms, the name that matched and who ran the search, of enquiries received in May 2025 whose conflict check turned up a match scoring over 80 that nobody has cleared. Put those already converted to a matter first."
    reads: intake_enquiries practice_areas conflict_searches conflict_hits parties users
  - ask: "Which matters have Legal Aid as their funding source field?"
    reads: matters custom_field_values custom_fields
  - ask: "For each estate we are administering, give the name of the deceased, the matter reference, the responsible solicitor, the value of the estate, the date of the grant and the total fees invoiced to date."
    reads: matter_probates parties matters users invoices
  - ask: "Find the matters that were put On Hold more than twice during 2024, and show the reference, the title, how many times it happened and the total days spent on hold, measured up to the next change of status. Exclude pro bono work and list only the top twenty-five by days."
    reads: matter_status_changes matter_statuses matters fee_arrangements
  - ask: "Whose files have unread messages from clients?"
    reads: portal_messages matters users
  - ask: "For each partner who authorized a write-off in 2025, list their name, their office, the number of bills affected, the total written off, the average write-off and the reason they gave most often."
    reads: write_offs users offices
  - ask: "For bills issued in 2024 that needed at least two chasers, calculate the average number of days from issue to the last payment, grouped by how that payment was made. Ignore bills under 500 in fees and those still partly unpaid, round to whole days, and show the slowest method first."
    reads: invoices invoice_reminders receipt_allocations receipts
  - ask: "How much unbilled time is each department sitting on?"
    reads: time_entries matters practice_areas
  - ask: "Which expert witnesses have we paid the most?"
    reads: disbursements disbursement_types parties

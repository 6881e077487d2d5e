# A customer support desk's database. Invented, model-written and model-labelled.
tables:
  users: id display_name email phone locale_id>locales time_zone kind active last_sign_in_at created_at updated_at
  user_identities: id user_id>users provider value verified
  user_preferences: id user_id>users name value
  staff_profiles: user_id>users role_id>roles supervisor_id>users tier max_open_requests hired_on
  customer_profiles: user_id>users company_id>companies job_title vip blocked
  roles: id name built_in
  permissions: id action description
  permissions_roles: role_id>roles permission_id>permissions
  locales: id code name
  teams: id name lead_id>users calendar_id>calendars
  team_members: id team_id>teams user_id>users joined_on
  skills: id name
  skills_users: skill_id>skills user_id>users proficiency
  presence_periods: id user_id>users state started_at ended_at
  calendars: id name time_zone
  calendar_holidays: id calendar_id>calendars name observed_on
  companies: id name industry country account_manager_id>users created_at
  company_domains: id company_id>companies domain
  support_plans: id name annual_price included_hours sla_policy_id>sla_policies
  entitlements: id company_id>companies support_plan_id>support_plans starts_on ends_on
  products: id name product_line discontinued
  product_releases: id product_id>products version released_on supported_until
  registered_units: id company_id>companies product_id>products serial_number purchased_on warranty_ends_on
  queues: id name team_id>teams inbound_address
  channels: id name
  requests: id number subject requester_id>users assignee_id>users company_id>companies queue_id>queues channel_id>channels state_id>request_states urgency_id>urgencies topic_id>topics release_id>product_releases merged_into_id>requests reopen_count created_at first_response_at resolved_at updated_at created_by_id>users
  archived_requests: id number subject requester_id>users company_id>companies topic_id>topics created_at resolved_at archived_at
  request_states: id name terminal pauses_clock
  urgencies: id name weight
  topics: id parent_id>topics name
  request_state_changes: id request_id>requests from_state_id>request_states to_state_id>request_states actor_id>users created_at
  request_handoffs: id request_id>requests from_queue_id>queues to_queue_id>queues actor_id>users reason created_at
  request_watchers: request_id>requests user_id>users
  request_search_documents: request_id>requests content indexed_at
  messages: id request_id>requests author_id>users body internal canned_reply_id>canned_replies created_at
  message_drafts: id request_id>requests author_id>users body updated_at
  message_emails: message_id>messages from_address to_address delivery_status bounce_reason
  attachments: id message_id>messages filename content_type byte_size
  quarantined_emails: id queue_id>queues from_address subject spam_score received_at
  labels: id name colour
  labelings: id label_id>labels request_id>requests created_by_id>users
  field_definitions: id applies_to title input_type required
  field_choices: id field_definition_id>field_definitions caption position
  request_field_values: id request_id>requests field_definition_id>field_definitions field_choice_id>field_choices text_value
  company_field_values: id company_id>companies field_definition_id>field_definitions text_value
  sla_policies: id name calendar_id>calendars active
  sla_targets: id sla_policy_id>sla_policies urgency_id>urgencies metric minutes
  sla_clocks: id request_id>requests sla_target_id>sla_targets started_at due_at stopped_at breached
  escalations: id request_id>requests raised_by_id>users handled_by_id>users level reason raised_at cleared_at
  known_problems: id product_id>products title root_cause workaround owner_id>users identified_at fixed_at
  known_problems_requests: known_problem_id>known_problems request_id>requests
  work_logs: id request_id>requests user_id>users minutes billable worked_on
  return_authorizations: id request_id>requests registered_unit_id>registered_units remedy cost approved_by_id>users issued_on received_on
  canned_replies: id title body team_id>teams created_by_id>users active
  automation_rules: id name trigger_event conditions active updated_by_id>users
  automation_runs: id automation_rule_id>automation_rules request_id>requests outcome ran_at
  chat_sessions: id visitor_id>users operator_id>users queue_id>queues request_id>requests queued_at accepted_at ended_at bot_only
  chat_lines: id chat_session_id>chat_sessions sender_id>users text sent_at
  voice_numbers: id number label country queue_id>queues
  voice_calls: id voice_number_id>voice_numbers caller_id>users answered_by_id>users request_id>requests direction started_at wait_seconds talk_seconds abandoned
  voice_recordings: id voice_call_id>voice_calls url purge_on
  kb_sections: id parent_id>kb_sections name product_id>products
  kb_articles: id kb_section_id>kb_sections author_id>users title status published_at reviewed_at
  kb_article_revisions: id kb_article_id>kb_articles editor_id>users body created_at
  kb_translations: id kb_article_id>kb_articles locale_id>locales title outdated
  kb_votes: id kb_article_id>kb_articles user_id>users helpful created_at
  kb_daily_views: kb_article_id>kb_articles day views
  kb_citations: id kb_article_id>kb_articles message_id>messages
  kb_searches: id user_id>users phrase result_count created_at
  survey_invitations: id request_id>requests recipient_id>users sent_at completed_at
  survey_questions: id prompt scale_max
  survey_answers: id survey_invitation_id>survey_invitations survey_question_id>survey_questions score comment
  qa_reviews: id request_id>requests reviewer_id>users reviewee_id>users total_score reviewed_at
  qa_criteria: id name weight critical
  qa_marks: id qa_review_id>qa_reviews qa_criterion_id>qa_criteria points passed
  saved_filters: id owner_id>users name definition shared
  api_tokens: id user_id>users name last_used_at revoked_at
  webhook_deliveries: id url event response_code created_at
  audit_entries: id actor_id>users record_type record_id changes created_at
  delayed_jobs: id priority attempts handler queue run_at
  schema_migrations: version applied_at
questions:
  - ask: "Who has the most open tickets on their plate?"
    reads: requests request_states users
  - ask: "For each team, list its name, the name of its lead, the number of members, the tickets that came into its queues last month, the number resolved and the average hours to first response."
    reads: teams users team_members queues requests
  - ask: "Provide the details, including ticket number, subject, customer company, assigned agent and minutes overdue, of Critical tickets from companies currently on the Platinum plan that missed their first response target in March 2025. Leave out tickets that were merged into another, and sort with the most overdue first."
    reads: requests companies users urgencies entitlements support_plans sla_clocks sla_targets
  - ask: "What are people looking for in the help center and not finding?"
    reads: kb_searches
  - ask: "For each way customers reach us, show the channel name, the number of tickets, the number of surveys sent, the response rate and the average score on the question 'How easy was it to get help?'."
    reads: channels requests survey_invitations survey_answers survey_questions
  - ask: "Find companies whose billable support time during their current contract has passed the hours included in their plan. Show the company, plan name, account manager, hours used, hours included and the excess to one decimal. Exclude plans with no hour limit and contracts that began in the last thirty days, biggest excess first."
    reads: companies entitlements support_plans requests work_logs users
  - ask: "Which phone lines have the most callers hanging up before we answer?"
    reads: voice_calls voice_numbers
  - ask: "For each published help article, give the title, its section, the author's name, views in the last ninety days, the percentage of readers who found it helpful and the number of times agents linked to it in a reply."
    reads: kb_articles kb_sections users kb_daily_views kb_votes kb_citations
  - ask: "Provide the details, including serial number, product name, company, remedy, cost and the approver's name, of returns authorized in 2024 after the unit's warranty had already ended. Ignore those costing less than $100 and discontinued products, and order by approver and then cost, with a subtotal for each approver."
    reads: return_authorizations registered_units products companies users
  - ask: "Do we have any agents who know billing and are online right now?"
    reads: users skills_users skills presence_periods
  - ask: "For each product and version, list the product name, the version, its release date, the number of tickets raised about it, the number escalated, the average days to resolve and the share reopened at least once."
    reads: products product_releases requests escalations
  - ask: "For tickets resolved in the fourth quarter of 2024, work out the hours spent in each status, using the time between one status change and the next. Report the median and 90th percentile by queue name and status, rounded to one decimal. Leave out final statuses and anything tagged 'spam' or 'test'."
    reads: requests request_state_changes request_states queues labelings labels
  - ask: "Which unfixed issues are generating the most tickets?"
    reads: known_problems known_problems_requests
  - ask: "For each quality criterion and agent tier, show the criterion name, its weight, the number of conversations graded, the average points, the pass rate and the number of different agents who failed it."
    reads: qa_criteria qa_marks qa_reviews staff_profiles
  - ask: "Provide the details, including name, email, role and last sign-in, of active staff who are allowed to delete tickets or export customer data and have not signed in since 1 December 2024. Add the number of unrevoked API tokens each holds, exclude the built-in Owner role, and list the longest absent first."
    reads: users staff_profiles roles permissions_roles permissions api_tokens
  - ask: "What reasons do customers pick in the 'Cancellation reason' dropdown?"
    reads: request_field_values field_definitions field_choices
  - ask: "For each saved reply, list its title, the team that owns it, who created it, the number of times it was sent this year, the number of different agents using it and the date it was last used."
    reads: canned_replies teams users messages
  - ask: "Show monthly ticket volume for the 'Shipping' category and its subcategories from January 2020 to December 2024, archived tickets included. Give the count, a three-month moving average and the change from the same month of the previous year as a whole percentage. Exclude tickets from Northgale Testing Ltd and order by month."
    reads: requests archived_requests topics companies
  - ask: "Which queues keep passing tickets to each other?"
    reads: request_handoffs queues
  - ask: "For each live chat agent, give the name, the number of chats taken last week, the average wait before pickup, the average length of a chat, the average number of lines they typed and how many chats became tickets."
    reads: chat_sessions chat_lines users
  - ask: "Provide the details, including the customer's name and company, the ticket subject, the agent's name, the score and the comment, of survey responses from VIP customers in February 2025 that rated 'Overall satisfaction' at 2 or lower. Skip tickets that have already had a quality review, and put the lowest scores first."
    reads: survey_answers survey_questions survey_invitations requests users customer_profiles companies qa_reviews
  - ask: "Which German help pages are out of date?"
    reads: kb_translations locales
  - ask: "For each active automation, show its name, what triggers it, who last edited it, how many times it ran in the past month, how many runs failed and the number of distinct tickets it touched."
    reads: automation_rules automation_runs users
  - ask: "List unresolved tickets where the latest public message came from the customer more than forty-eight hours ago. Give the number, subject, priority, assignee and hours waiting. Ignore internal notes, blocked customers and statuses that stop the clock, and sort by priority weight and then by the longest wait."
    reads: requests messages request_states urgencies users customer_profiles
  - ask: "Which client companies are our email replies bouncing from?"
    reads: message_emails messages requests companies
  - ask: "For each service level policy, priority and metric, list the policy name, the priority name, the target in minutes, the number of tickets measured in 2024, the number that missed and the compliance percentage."
    reads: sla_policies sla_targets urgencies sla_clocks
  - ask: "For companies whose 'Customer Segment' field is 'Public Sector' and whose support contract ends before 30 June 2025, give the name, plan, annual price, tickets opened in the past six months and escalations not yet cleared. Exclude those that already have a later contract, and rank them by escalations and then price."
    reads: companies company_field_values field_definitions entitlements support_plans requests escalations
  - ask: "How many tickets came in on each of the EMEA team's public holidays?"
    reads: teams calendar_holidays queues requests
  - ask: "For each supervisor, list their name, the number of agents reporting to them, the tickets those agents resolved last quarter, the hours they logged, the billable share of those hours and their average quality score."
    reads: users staff_profiles requests work_logs qa_reviews
  - ask: "Provide the details, including file name, size in megabytes, ticket number and the uploader's name, of attachments larger than 20 MB on tickets resolved before 2023. Leave out PDFs and tickets linked to a known problem that is still unfixed, and show a running total of size from the largest file down."
    reads: attachments messages requests users known_problems_requests known_problems
  - ask: "What languages do the people who open tickets speak?"
    reads: requests users locales
  - ask: "For each ticket category, give its name, its parent category, the number of tickets this year, the average number of public replies, the average minutes of phone talk time and the percentage resolved without being moved to another queue."
    reads: topics requests messages voice_calls request_handoffs

# An issue tracker with a wiki. Invented, model-written and model-labelled.
tables:
  accounts: id handle display_name email time_zone is_admin is_bot last_seen_at deactivated_at created_at
  account_preferences: id account_id>accounts pref_key pref_value
  account_identities: id account_id>accounts provider external_uid linked_at
  login_sessions: id account_id>accounts ip_address user_agent started_at expires_at
  teams: id name description lead_id>accounts parent_id>teams
  team_members: team_id>teams account_id>accounts joined_at
  roles: id name is_builtin
  capabilities: id code description
  role_capabilities: role_id>roles capability_id>capabilities
  portfolios: id name sponsor_id>accounts
  projects: id portfolio_id>portfolios short_code name summary visibility owner_id>accounts flow_id>flows archived_at created_at created_by>accounts
  project_grants: id project_id>projects account_id>accounts team_id>teams role_id>roles granted_by>accounts granted_at
  project_settings: id project_id>projects name value
  areas: id project_id>projects name maintainer_id>accounts
  releases: id project_id>projects name planned_on shipped_on notes_page_id>wiki_pages
  tickets: id project_id>projects number title body kind_id>ticket_kinds state_id>ticket_states urgency_id>urgencies outcome_id>outcomes raised_by>accounts assignee_id>accounts parent_id>tickets target_release_id>releases points estimate_minutes due_on closed_at created_at updated_at updated_by>accounts
  tickets_archive: id project_id>projects number title body kind_id>ticket_kinds state_id>ticket_states raised_by>accounts assignee_id>accounts closed_at created_at archived_at
  ticket_drafts: id project_id>projects author_id>accounts title body saved_at
  ticket_templates: id project_id>projects kind_id>ticket_kinds name body
  ticket_kinds: id name icon position
  ticket_states: id name category is_terminal
  urgencies: id name weight colour
  outcomes: id name counts_as_done
  ticket_defects: ticket_id>tickets steps_to_reproduce environment found_in_release_id>releases is_regression root_cause
  ticket_incidents: ticket_id>tickets detected_at mitigated_at customers_affected commander_id>accounts postmortem_page_id>wiki_pages
  ticket_areas: ticket_id>tickets area_id>areas
  tags: id name colour
  ticket_tags: ticket_id>tickets tag_id>tags
  ticket_links: id source_id>tickets target_id>tickets link_kind_id>link_kinds created_by>accounts
  link_kinds: id name reverse_name
  ticket_notes: id ticket_id>tickets author_id>accounts body is_internal created_at edited_at
  note_reactions: note_id>ticket_notes account_id>accounts emoji
  ticket_followers: ticket_id>tickets account_id>accounts
  ticket_votes: ticket_id>tickets account_id>accounts cast_at
  ticket_moves: id ticket_id>tickets from_state_id>ticket_states to_state_id>ticket_states actor_id>accounts moved_at
  ticket_edits: id ticket_id>tickets attribute old_value new_value actor_id>accounts edited_at
  ticket_files: ticket_id>tickets blob_id>blobs added_by>accounts added_at
  checklist_items: id ticket_id>tickets label position done_at done_by>accounts
  blobs: id filename media_type byte_size checksum created_at
  field_definitions: id label data_type is_required
  field_choices: id field_id>field_definitions label position
  field_entries: id ticket_id>tickets field_id>field_definitions choice_id>field_choices text_value number_value date_value
  flows: id name initial_state_id>ticket_states
  flow_steps: id flow_id>flows from_state_id>ticket_states to_state_id>ticket_states required_role_id>roles
  plan_boards: id name project_id>projects team_id>teams style
  plan_columns: id board_id>plan_boards state_id>ticket_states title wip_limit
  plan_iterations: id board_id>plan_boards name goal starts_on ends_on completed_at
  plan_iteration_items: iteration_id>plan_iterations ticket_id>tickets added_at removed_at rank
  plan_burndown_points: iteration_id>plan_iterations day points_left tickets_left
  time_logs: id ticket_id>tickets account_id>accounts activity_id>time_activities worked_on minutes is_billable remark
  time_activities: id name default_rate
  desk_customers: id name plan_name account_manager_id>accounts
  desk_contacts: id customer_id>desk_customers full_name email
  desk_requests: id ticket_id>tickets contact_id>desk_contacts channel received_at
  desk_targets: id name metric limit_minutes urgency_id>urgencies
  desk_clocks: id request_id>desk_requests target_id>desk_targets started_at stopped_at breached
  desk_ratings: id request_id>desk_requests stars remark rated_at
  desk_canned_replies: id title body created_by>accounts
  code_repositories: id project_id>projects name url default_branch
  code_commits: id repository_id>code_repositories sha author_id>accounts message committed_at
  code_commit_mentions: commit_id>code_commits ticket_id>tickets closes
  wiki_spaces: id slug name project_id>projects owner_id>accounts is_public
  wiki_space_grants: id space_id>wiki_spaces team_id>teams access_level
  wiki_pages: id space_id>wiki_spaces parent_id>wiki_pages title slug status template_id>wiki_templates created_by>accounts created_at updated_at
  wiki_revisions: id page_id>wiki_pages number content change_summary editor_id>accounts saved_at
  wiki_pages_trash: id space_id>wiki_spaces title content deleted_by>accounts deleted_at
  wiki_templates: id name content
  wiki_page_properties: id page_id>wiki_pages name value
  wiki_page_tags: page_id>wiki_pages tag_id>tags
  wiki_page_files: page_id>wiki_pages blob_id>blobs added_by>accounts
  wiki_page_links: from_page_id>wiki_pages to_page_id>wiki_pages
  wiki_ticket_refs: page_id>wiki_pages ticket_id>tickets
  wiki_comments: id page_id>wiki_pages author_id>accounts body resolved_at created_at
  wiki_visits: id page_id>wiki_pages account_id>accounts visited_at
  wiki_redirects: id old_slug page_id>wiki_pages
  saved_searches: id owner_id>accounts name query is_shared
  notifications: id recipient_id>accounts ticket_id>tickets page_id>wiki_pages reason read_at
  hooks: id project_id>projects url event_names is_enabled created_by>accounts
  hook_deliveries: id hook_id>hooks response_code duration_ms sent_at
  queued_jobs: id queue payload attempts run_at
  applied_migrations: version applied_at
questions:
  - ask: "Who has the most open bugs on their plate?"
    reads: tickets accounts ticket_kinds ticket_states
  - ask: "For each project, list its code, name, owner's name, the portfolio it belongs to, the number of issues ever raised in it including archived ones, and the date of the most recent one."
    reads: projects accounts portfolios tickets tickets_archive
  - ask: "Provide the details, including number, title, priority, current status and assignee's name, of the issues in the Checkout project that are labelled 'accessibility' and were created after 1 March 2024. Leave out anything already finished, and sort by priority weight from highest to lowest and then by age, oldest first."
    reads: tickets projects urgencies ticket_states accounts ticket_tags tags
  - ask: "What's holding up release 4.2? I mean anything that blocks its issues."
    reads: releases tickets ticket_links link_kinds
  - ask: "For each wiki space, show its name, the owner's email, how many published pages it has, the total number of edits made to them, the number of different editors, and when it was last edited."
    reads: wiki_spaces accounts wiki_pages wiki_revisions
  - ask: "For the last eight completed sprints of the Mobile team, show the sprint name, the story points committed before it began, the points added after the start and the points closed by its end date. Ignore items that were taken out again, and add a rolling three-sprint average of closed points, rounded to one decimal."
    reads: teams plan_boards plan_iterations plan_iteration_items tickets
  - ask: "Which admins haven't been seen in three months?"
    reads: accounts
  - ask: "For each support customer, give the name, their plan, the number of requests they sent in 2024, how many of those missed a service deadline, and their average satisfaction score."
    reads: desk_customers desk_contacts desk_requests desk_clocks desk_ratings
  - ask: "Total the billable hours recorded in the second quarter of 2024 by project and type of work, for projects in the Client Delivery portfolio only. Exclude time entered by bots, price the hours at the default rate, round to two decimals, and give a subtotal for each project followed by a grand total."
    reads: time_logs time_activities tickets projects portfolios accounts
  - ask: "Most read pages in the Engineering Handbook this month?"
    reads: wiki_visits wiki_pages wiki_spaces
  - ask: "For every component of the Billing project, list the component name, its maintainer, the number of bugs filed against it, how many of them were regressions, and the average days they took to close."
    reads: areas projects accounts ticket_areas tickets ticket_defects
  - ask: "Provide the details, including name, email, team and role, of the people who are allowed to delete issues in any private project, whether they got that right personally or through a team. Do not list deactivated people or archived projects. Show the project name as well and order the list by project and then by person."
    reads: accounts teams team_members project_grants roles role_capabilities capabilities projects
  - ask: "Which outages still have no write-up?"
    reads: ticket_incidents tickets
  - ask: "For each repository, show its name, its project's name, the number of commits in the past year, the number of distinct authors, and how many different issues those commits referred to or closed."
    reads: code_repositories projects code_commits code_commit_mentions
  - ask: "Find the issues whose 'Customer Tier' field is set to 'Enterprise' and that were reopened, meaning moved from Done back to any other status, at least twice during 2024. Return the issue number, title, the number of reopenings and the date of the latest one, with the most often reopened at the top."
    reads: tickets field_entries field_definitions field_choices ticket_moves ticket_states
  - ask: "What are the most upvoted feature requests nobody has picked up?"
    reads: ticket_votes tickets ticket_kinds
  - ask: "For each team, list the team name, the name of its lead, the number of members, the number of unclosed issues assigned to those members, and the total estimated hours and overdue count among them."
    reads: teams accounts team_members tickets
  - ask: "Provide the details, including title, space name, author and last update, of the wiki pages tagged 'runbook' whose 'review_due' property lies in the past. Exclude drafts and any page that somebody has opened in the last ninety days, and sort so that the page longest overdue for review comes first."
    reads: wiki_pages wiki_spaces accounts wiki_page_tags tags wiki_page_properties wiki_visits
  - ask: "How much storage do issue attachments take up per project?"
    reads: blobs ticket_files tickets projects
  - ask: "For each board column that has a work-in-progress limit, show the board name, the column title, the limit, the number of the project's issues now sitting in it, and how far over the limit it is."
    reads: plan_columns plan_boards tickets
  - ask: "List the enabled webhooks that had more than five percent of their calls fail, with a response of 400 or above, over the past thirty days. Give the project name, the address, who set it up, the number of calls, the failure rate to one decimal and the median duration, worst failure rate first."
    reads: hooks hook_deliveries projects accounts
  - ask: "Who deleted pages from the Legal space last week?"
    reads: wiki_pages_trash wiki_spaces accounts
  - ask: "For each resolution and issue type, give the number of issues closed in 2024, the average number of comments on them, the average number of watchers, and the longest time from creation to closing."
    reads: outcomes ticket_kinds tickets ticket_notes ticket_followers
  - ask: "Month by month for 2024, show the percentage of emailed support requests that met the 'First response' goal, split by the name of the issue's priority. Leave out requests from customers on the Trial plan and timers that are still running. Round to one decimal and show the change from the previous month."
    reads: desk_requests desk_clocks desk_targets tickets urgencies desk_contacts desk_customers
  - ask: "Which wiki pages does nothing link to?"
    reads: wiki_pages wiki_page_links
  - ask: "For each status change permitted in the Hardware project's workflow, list the workflow name, the starting status, the resulting status, the category of each, and the role that a person needs to make the change."
    reads: projects flows flow_steps ticket_states roles
  - ask: "Provide the details, including number, title, original due date, current due date and planned version, of the issues whose due date has been changed three or more times. Count only versions that have not shipped yet, name the person who made the latest change, and sort by total days of slippage, descending."
    reads: tickets ticket_edits releases accounts
  - ask: "Any closed issues with unticked to-dos?"
    reads: tickets checklist_items
  - ask: "For each sign-in provider, show the number of active people who use it, how many of them have set their email digest preference to weekly, and the average number of sessions each started last month."
    reads: account_identities accounts account_preferences login_sessions
  - ask: "Show the pages made from the 'Design proposal' template that mention at least one issue of the Search project and still have unresolved comments. For each give the page title, the number of issues mentioned, the number of unresolved comments and the date of the oldest, ignoring comments by the page's own creator. Oldest first."
    reads: wiki_pages wiki_templates wiki_ticket_refs tickets projects wiki_comments
  - ask: "Which teams can edit the Finance wiki?"
    reads: wiki_space_grants wiki_spaces teams
  - ask: "For the versions of the Desktop project shipped since January 2023, give the version name, the ship date, the days it shipped behind plan and the number of bugs later found in it, not counting those resolved as 'Duplicate' or 'Cannot reproduce'. Include versions with no bugs, and add a cumulative bug count in shipping order."
    reads: releases projects ticket_defects tickets outcomes

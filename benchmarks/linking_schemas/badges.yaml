# A door-badge system's accounts, roles and devices. Invented, model-written and model-labelled.
tables:
  org_tenant: id name slug created_ts suspended_ts
  org_unit: id tenant_fk>org_tenant name parent_fk>org_unit head_fk>idn_person
  org_site: id tenant_fk>org_tenant name timezone
  org_setting: id tenant_fk>org_tenant skey sval
  idn_person: id tenant_fk>org_tenant first_name last_name email unit_fk>org_unit state_fk>idn_state photo_uri created_by>adm_account created_ts modified_by>adm_account modified_ts
  idn_person_shadow: id person_fk>idn_person first_name last_name email state_fk>idn_state revision_ts
  idn_state: id label allows_entry
  idn_employee: person_fk>idn_person payroll_no job_title manager_fk>idn_person hired_dt terminated_dt
  idn_contractor: person_fk>idn_person vendor_fk>idn_vendor sponsor_fk>idn_person contract_end_dt
  idn_vendor: id name contact_email approved
  idn_attr_def: id name value_type required
  idn_attr_val: id person_fk>idn_person def_fk>idn_attr_def val
  idn_group: id tenant_fk>org_tenant name is_dynamic owner_fk>idn_person
  idn_group_member: group_fk>idn_group person_fk>idn_person added_by>adm_account added_ts
  idn_training: id name valid_months
  idn_person_training: id person_fk>idn_person training_fk>idn_training passed_dt expires_dt
  crd_credential: id holder_fk>idn_person kind_fk>crd_kind status_fk>crd_status issued_by>adm_account issued_ts expires_ts last_used_ts
  crd_kind: id label
  crd_status: id label usable
  crd_status_log: id credential_fk>crd_credential status_fk>crd_status changed_by>adm_account changed_ts remark
  crd_card: credential_fk>crd_credential card_no format_fk>crd_format chip_uid
  crd_mobile: credential_fk>crd_credential phone_model os_name app_version activated_ts
  crd_pin: credential_fk>crd_credential pin_hash rotated_ts
  crd_format: id name bit_length encrypted
  crd_layout: id name front_svg back_svg
  crd_print_job: id credential_fk>crd_credential layout_fk>crd_layout printer_fk>dev_device queued_ts result
  acl_zone: id site_fk>org_site name security_tier required_training_fk>idn_training
  acl_door: id name zone_fk>acl_zone controller_fk>dev_device relock_secs
  acl_level: id tenant_fk>org_tenant name owner_fk>idn_person needs_approval
  acl_level_door: level_fk>acl_level door_fk>acl_door schedule_fk>acl_schedule
  acl_person_level: id person_fk>idn_person level_fk>acl_level granted_by>adm_account from_ts until_ts
  acl_group_level: group_fk>idn_group level_fk>acl_level granted_ts
  acl_schedule: id name observes_holidays
  acl_schedule_span: id schedule_fk>acl_schedule weekday start_time end_time
  acl_holiday: id site_fk>org_site name holiday_dt
  acl_request: id beneficiary_fk>idn_person level_fk>acl_level justification raised_ts outcome
  acl_request_step: id request_fk>acl_request approver_fk>idn_person seq decision decided_ts
  acl_review: id name opened_dt due_dt
  acl_review_item: id review_fk>acl_review grant_fk>acl_person_level reviewer_fk>idn_person verdict decided_ts
  dev_device: id serial_no label model_fk>dev_model site_fk>org_site firmware_fk>dev_firmware parent_fk>dev_device installed_dt last_seen_ts
  dev_model: id maker_fk>dev_maker name device_class support_ends_dt
  dev_maker: id name support_url
  dev_reader: device_fk>dev_device door_fk>acl_door direction has_keypad
  dev_controller: device_fk>dev_device mac_addr max_cardholders battery_pct
  dev_firmware: id model_fk>dev_model version released_dt recalled
  dev_upgrade: id device_fk>dev_device target_fk>dev_firmware started_by>adm_account started_ts result
  dev_config: id device_fk>dev_device ckey cval
  dev_outage: id device_fk>dev_device down_ts up_ts
  dev_sync_queue: id device_fk>dev_device payload queued_ts retries
  evt_access: id reader_fk>dev_reader credential_fk>crd_credential result_fk>evt_result occurred_ts
  evt_access_archive: id reader_fk>dev_reader credential_fk>crd_credential result_fk>evt_result occurred_ts archived_ts
  evt_result: id code description granted
  evt_alarm: id door_fk>acl_door type_fk>evt_alarm_type raised_ts acked_by>adm_account acked_ts
  evt_alarm_type: id label priority
  evt_alarm_note: id alarm_fk>evt_alarm author_fk>adm_account body
  evt_command: id door_fk>acl_door account_fk>adm_account verb reason sent_ts
  vis_guest: id full_name company email
  vis_visit: id guest_fk>vis_guest host_fk>idn_person site_fk>org_site pass_fk>crd_credential expected_ts signed_in_ts signed_out_ts
  vis_agreement: id title version body
  vis_signature: visit_fk>vis_visit agreement_fk>vis_agreement signed_ts
  vis_watchlist: id full_name reason added_by>adm_account
  adm_account: id tenant_fk>org_tenant person_fk>idn_person login pw_hash enabled last_login_ts
  adm_role: id name builtin
  adm_permission: id code description
  adm_role_permission: role_fk>adm_role permission_fk>adm_permission
  adm_account_role: id account_fk>adm_account role_fk>adm_role scope_site_fk>org_site granted_by>adm_account
  adm_mfa_factor: id account_fk>adm_account method confirmed_ts
  adm_login_attempt: id account_fk>adm_account source_ip succeeded attempted_ts
  adm_session: id account_fk>adm_account expires_ts
  adm_api_token: id account_fk>adm_account label token_hash last_used_ts revoked_ts
  adm_audit: id actor_fk>adm_account object_type object_id action diff logged_ts
  int_directory: id tenant_fk>org_tenant name protocol
  int_import_run: id directory_fk>int_directory started_ts added updated failed
  sys_saved_report: id owner_fk>adm_account title definition
  sys_translation: id locale msg_key msg_text
  sys_changelog: id filename checksum executed_ts
questions:
  - ask: "Do any leavers still have a working badge?"
    reads: idn_employee idn_person crd_credential crd_status
  - ask: "For each operator role, list its name, whether it came with the product, the number of permissions it carries, the number of enabled logins holding it and how many of those have no second factor set up."
    reads: adm_role adm_role_permission adm_account_role adm_account adm_mfa_factor
  - ask: "Provide the details, including the person's name, their department, the door and the time, of every successful entry to the Cash Office area between 10 pm and 5 am during March 2025. Leave out people in the Security department, count only inbound swipes, and list them in time order with the earliest first."
    reads: evt_access evt_result dev_reader acl_door acl_zone crd_credential idn_person org_unit
  - ask: "Who can open the Pharmacy Store door, directly or through a group?"
    reads: acl_door acl_level_door acl_person_level acl_group_level idn_group_member idn_person
  - ask: "For each hardware model, show the manufacturer, the model name, the date support ends, the number of units installed, the number of locations that have it and how many units are running withdrawn software."
    reads: dev_model dev_maker dev_device dev_firmware
  - ask: "List the outside workers from Brightway Cleaning whose engagement ends before 31 December 2025 but who hold access rights that run past that end date or never expire. Give their name, their sponsor's name, the access profile and both dates, ignoring people already suspended, and sort by sponsor and then surname."
    reads: idn_contractor idn_vendor idn_person acl_person_level acl_level idn_state
  - ask: "What are the commonest reasons people get refused at the door?"
    reads: evt_access evt_result
  - ask: "For each site, give its name, the number of forced-door and held-open alerts last month, the number never acknowledged, the average minutes to acknowledgement and the door that raised the most."
    reads: org_site acl_zone acl_door evt_alarm evt_alarm_type
  - ask: "Provide the details, including the login, the owner's full name, the role and the site it is limited to, of enabled administrators who are allowed to unlock doors remotely and have not signed in for ninety days. Exclude logins beginning with svc, show unrestricted roles as All sites, and put the longest idle first."
    reads: adm_account idn_person adm_account_role adm_role adm_role_permission adm_permission org_site
  - ask: "Which visitors haven't signed out, and who are they seeing?"
    reads: vis_visit vis_guest idn_person
  - ask: "For each department, list its name, the number of people in it, the number with a plastic card, the number with a pass on their phone, the number with both and the number with nothing issued at all."
    reads: org_unit idn_person crd_credential crd_kind
  - ask: "Find people who reported a badge lost or stolen at least twice in 2024. Show their name, payroll number, line manager, the number of incidents and the days between the first and the last. Do not include contractors, and order by the number of incidents descending, breaking ties by surname."
    reads: crd_status_log crd_status crd_credential idn_person idn_employee
  - ask: "How many usable cards are still on an unencrypted format?"
    reads: crd_card crd_format crd_credential crd_status
  - ask: "For each reviewer in the Q2 2025 recertification, show their name and email, the number of entitlements assigned to them, the number kept, the number revoked, the number still undecided and the percentage finished by the deadline."
    reads: acl_review acl_review_item idn_person
  - ask: "Calculate the monthly uptime of every door control panel at Harbour Point for the first half of 2025, as a percentage to three decimals. Ignore interruptions shorter than a minute and panels installed after 1 January. Show the label, serial number and battery level, keeping only panels that fell below 99.5 in some month."
    reads: dev_controller dev_device dev_outage org_site
  - ask: "Whose approval are the pending access requests stuck on?"
    reads: acl_request acl_request_step idn_person
  - ask: "For each access profile, give its name, its owner, the number of doors it opens, the number of people who were given it individually, the number of groups that have it and the highest security tier it reaches."
    reads: acl_level idn_person acl_level_door acl_door acl_zone acl_person_level acl_group_level
  - ask: "Provide the details, including name, email, the restricted area and the course required, of people individually authorized for an area that demands training which they have never passed or which lapsed before today. Consider only areas of tier 3 or above and grants still in force, show each person once per area, and sort by area."
    reads: acl_person_level acl_level_door acl_door acl_zone idn_training idn_person_training idn_person
  - ask: "During what hours does the Night Porters profile let people in?"
    reads: acl_level acl_level_door acl_schedule_span
  - ask: "For each console user, list their login, the number of successful and failed sign-ins in the past thirty days, the number of different addresses they came from and the number of API keys they have that are not revoked."
    reads: adm_account adm_login_attempt adm_api_token
  - ask: "Show every use of card number 448120 since 2021, including history that has been moved to long-term storage, with the time, the door, whether it was going in or out and the outcome in words. Skip the Main Lobby turnstile, add the minutes since the previous use, and put the newest at the top."
    reads: crd_card evt_access evt_access_archive dev_reader acl_door evt_result
  - ask: "Which customers' staff imports had errors this week?"
    reads: int_import_run int_directory org_tenant
  - ask: "For each firmware version rolled out in 2025, show the model it is for, the version, its release date, the number of update attempts, the number that failed and the login of the operator who started the most."
    reads: dev_upgrade dev_firmware dev_model adm_account
  - ask: "Provide the details, including the guest's name and company, the host and the arrival time, of visits to the Eastfield site in May 2025 for which the current version of the Confidentiality Undertaking was not signed. Exclude guests who never turned up, and group the list by host with the latest arrivals first."
    reads: vis_visit vis_guest idn_person org_site vis_signature vis_agreement
  - ask: "Who is marked as a first aider in their custom fields?"
    reads: idn_person idn_attr_val idn_attr_def
  - ask: "For each badge printer, list its label and location, the number of cards it printed this year, the number of jobs that failed, the failure rate and the name of the design it printed most often."
    reads: crd_print_job dev_device org_site crd_layout
  - ask: "List the doors that an operator released from the console on a public holiday of that door's site in 2024, giving the holiday, the door, the operator's login, the time and the reason typed in. Leave out releases whose reason mentions a fire drill, and add a count per operator, highest first."
    reads: evt_command acl_door acl_zone acl_holiday adm_account
  - ask: "Has any admin given door access to themselves?"
    reads: acl_person_level adm_account
  - ask: "For each phone operating system and app version, show the number of mobile passes activated, the number of different handset models, the earliest activation and the most recent activation."
    reads: crd_mobile
  - ask: "For members of the Hybrid Workers group, work out the average number of days a week each badged in successfully between January and March 2025. Give their name and job title, round to one decimal, exclude anyone hired during that period, and show only those averaging under two days, lowest first."
    reads: idn_group idn_group_member idn_person idn_employee crd_credential evt_access evt_result
  - ask: "Which readers have their tamper detection setting switched off?"
    reads: dev_reader dev_device dev_config
  - ask: "Is anybody we expect tomorrow on the barred list?"
    reads: vis_visit vis_guest vis_watchlist

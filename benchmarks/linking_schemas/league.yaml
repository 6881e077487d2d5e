# A sports league's management system. Invented, model-written and model-labelled.
tables:
  accounts_user: id username email password is_staff is_active last_login date_joined
  accounts_group: id name
  accounts_user_groups: id user_id>accounts_user group_id>accounts_group
  people_person: id user_id>accounts_user first_name last_name date_of_birth gender nationality_id>geo_country phone email created_at
  people_player: person_ptr_id>people_person position_id>people_position preferred_foot height_cm is_homegrown
  people_coach: person_ptr_id>people_person licence_level coaching_since
  people_official: person_ptr_id>people_person grade_id>officials_grade home_region_id>geo_region max_travel_km
  people_position: id name short_code
  people_guardianship: id child_id>people_person guardian_id>people_person relationship is_primary
  people_credential: id person_id>people_person kind_id>people_credentialkind number issued_on expires_on verified_by_id>accounts_user
  people_credentialkind: id name valid_months
  people_attribute: id key label data_type
  people_attributevalue: id person_id>people_person attribute_id>people_attribute value
  geo_country: id iso_code name
  geo_region: id name country_id>geo_country
  clubs_club: id name short_name region_id>geo_region founded_year home_ground_id>grounds_ground secretary_id>people_person is_affiliated created_at modified_by_id>accounts_user
  clubs_clubsetting: id club_id>clubs_club key value
  clubs_team: id club_id>clubs_club name age_group_id>comp_agegroup gender shirt_colour is_active
  clubs_teamstaff: id team_id>clubs_team person_id>people_person role started_on ended_on
  comp_season: id label starts_on ends_on is_current
  comp_agegroup: id name max_age players_per_side
  comp_competition: id name format governing_region_id>geo_region
  comp_division: id competition_id>comp_competition season_id>comp_season age_group_id>comp_agegroup name tier max_teams promotion_places relegation_places
  comp_entry: id division_id>comp_division team_id>clubs_team entered_at withdrawn_at seed
  comp_round: id division_id>comp_division number name
  comp_standing: id entry_id>comp_entry rank played won drawn lost goals_for goals_against points
  comp_standingsnapshot: id entry_id>comp_entry round_id>comp_round rank points
  comp_pointsadjustment: id entry_id>comp_entry points reason applied_on applied_by_id>accounts_user
  comp_award: id season_id>comp_season title winner_id>people_person
  fixtures_match: id round_id>comp_round home_team_id>clubs_team away_team_id>clubs_team pitch_id>grounds_pitch status_id>fixtures_status kickoff_at home_score away_score attendance confirmed_by_id>accounts_user updated_at
  fixtures_historicalmatch: history_id id>fixtures_match kickoff_at home_score away_score status_id>fixtures_status history_date history_type history_user_id>accounts_user
  fixtures_status: id name counts_as_played
  fixtures_shootout: match_id>fixtures_match home_converted away_converted
  fixtures_changerequest: id match_id>fixtures_match requesting_team_id>clubs_team reason_id>fixtures_changereason proposed_kickoff requested_at decision decided_at
  fixtures_changereason: id label
  fixtures_appearance: id match_id>fixtures_match team_id>clubs_team player_id>people_player shirt_number started minutes is_captain
  fixtures_event: id appearance_id>fixtures_appearance type_id>fixtures_eventtype minute note
  fixtures_eventtype: id name penalty_points
  fixtures_injury: id appearance_id>fixtures_appearance body_part is_concussion cleared_on
  fixtures_importrow: id batch_name home_team away_team kickoff error
  grounds_ground: id name address town region_id>geo_region capacity
  grounds_pitch: id ground_id>grounds_ground label surface has_floodlights
  grounds_closure: id pitch_id>grounds_pitch starts_at ends_at reason
  reg_registration: id player_id>people_player team_id>clubs_team season_id>comp_season status_id>reg_status submitted_at approved_at approved_by_id>accounts_user
  reg_registration_archive: id player_name club_name season_label status archived_at
  reg_status: id name
  reg_transfer: id player_id>people_player from_club_id>clubs_club to_club_id>clubs_club window_id>reg_window is_loan fee requested_on completed_on
  reg_window: id season_id>comp_season name opens_on closes_on
  reg_consentform: id title version is_mandatory
  reg_consent: id registration_id>reg_registration form_id>reg_consentform signed_by_id>people_person signed_at
  officials_grade: id name match_fee
  officials_role: id name
  officials_appointment: id match_id>fixtures_match official_id>people_official role_id>officials_role response appointed_by_id>accounts_user
  officials_unavailability: id official_id>people_official from_date to_date
  officials_assessment: id appointment_id>officials_appointment assessor_id>people_person mark comments
  officials_claim: id appointment_id>officials_appointment fee mileage_km travel_amount paid_on
  officials_conflict: id official_id>people_official club_id>clubs_club nature
  discipline_case: id reference match_id>fixtures_match person_id>people_person club_id>clubs_club offence_id>discipline_offence opened_on closed_on created_by_id>accounts_user
  discipline_offence: id rule_number title severity
  discipline_hearing: id case_id>discipline_case held_at verdict
  discipline_hearing_panel: id hearing_id>discipline_hearing person_id>people_person is_chair
  discipline_sanction: id case_id>discipline_case matches_banned matches_served fine_amount starts_on ends_on
  discipline_appeal: id sanction_id>discipline_sanction lodged_on deposit outcome
  billing_invoice: id number club_id>clubs_club season_id>comp_season issued_on due_on total is_void
  billing_invoiceline: id invoice_id>billing_invoice fee_type_id>billing_feetype sanction_id>discipline_sanction quantity amount
  billing_feetype: id name default_amount
  billing_payment: id invoice_id>billing_invoice amount method received_on
  sponsors_sponsor: id name sector website
  sponsors_deal: id sponsor_id>sponsors_sponsor competition_id>comp_competition annual_value starts_on ends_on
  news_article: id title body match_id>fixtures_match author_id>accounts_user published_at
  news_teamfollow: id user_id>accounts_user team_id>clubs_team
  notify_message: id recipient_id>accounts_user subject sent_at read_at
  django_migrations: id app name applied
  django_session: session_key session_data expire_date
questions:
  - ask: "Who's top of the Premier Division right now?"
    reads: comp_standing comp_entry comp_division comp_season clubs_team
  - ask: "For each club, list its name, its region, the number of active teams, the number of those that are girls' or women's sides, the year it was founded and the name of its home ground."
    reads: clubs_club geo_region clubs_team grounds_ground
  - ask: "Provide the details, including first and last name, team and number of goals, of the ten leading scorers in the County Cup in the 2023/24 season. Own goals must not count, nor goals in abandoned games. Break ties by fewer minutes played and show goals per ninety minutes to two decimals."
    reads: people_person fixtures_appearance fixtures_event fixtures_eventtype fixtures_match fixtures_status comp_round comp_division comp_competition comp_season clubs_team
  - ask: "Which clubs still owe us money?"
    reads: clubs_club billing_invoice billing_payment
  - ask: "For every referee, give the full name, grade, number of appointments accepted, number turned down, the average mark from assessors and the total paid to them in fees and travel."
    reads: people_person people_official officials_grade officials_appointment officials_assessment officials_claim
  - ask: "List everyone currently serving as a coach or manager of an Under 12 or Under 14 side whose background check is missing or expires before 1 September 2025. Show their name, email, team and expiry date, ignore inactive teams, and put those with no check at all at the top."
    reads: clubs_teamstaff clubs_team comp_agegroup people_person people_credential people_credentialkind
  - ask: "Why do teams usually ask to move a game?"
    reads: fixtures_changerequest fixtures_changereason
  - ask: "For each ground, show its name and town, the number of pitches, how many are floodlit, the number of matches staged there in 2024, the average crowd and the number of times a pitch was closed."
    reads: grounds_ground grounds_pitch fixtures_match grounds_closure
  - ask: "Provide the details, including the player's name, the selling club, the buying club, the fee and the completion date, of permanent moves in the 2024/25 season that went through after their window had closed. Leave out loans, give the number of days late, and sort with the latest first."
    reads: reg_transfer reg_window comp_season clubs_club people_person
  - ask: "Who is banned at the moment, and for what?"
    reads: discipline_sanction discipline_case discipline_offence people_person
  - ask: "For each season and age group, list the number of player registrations submitted, the number approved, the number rejected, the number still pending and the average days from submission to approval."
    reads: reg_registration reg_status comp_season clubs_team comp_agegroup
  - ask: "Find upcoming matches in March 2025 where an appointed official has declared an interest in either the home or the away club. Give the kickoff time, both team names, the official's name, their role on the day and the nature of the interest. Skip declined appointments and order by kickoff."
    reads: fixtures_match officials_appointment officials_conflict clubs_team people_person officials_role
  - ask: "Who changed the score of match 4812?"
    reads: fixtures_historicalmatch accounts_user
  - ask: "For each type of offence, give the rule number and title, the number of cases opened, the total fines, the average length of ban in matches, the number of appeals and the share of appeals upheld."
    reads: discipline_offence discipline_case discipline_sanction discipline_appeal
  - ask: "Provide the details, including the child's name, date of birth, team, and the primary parent's name and phone number, of players under sixteen registered for the current season who have no signed 'Medical Treatment' form. Exclude withdrawn registrations and sort by team and then by the child's surname."
    reads: reg_registration reg_status comp_season reg_consent reg_consentform people_person people_guardianship clubs_team
  - ask: "Are there more concussions on artificial turf than on grass?"
    reads: fixtures_injury fixtures_appearance fixtures_match grounds_pitch
  - ask: "For each competition, show its name and format, the number of sponsors with a running agreement, their combined annual value, the name of the largest sponsor and the date the next agreement runs out."
    reads: comp_competition sponsors_deal sponsors_sponsor
  - ask: "Build the fair play table for games played between 1 August and 31 December 2024. For each team give its name, club, yellow cards, red cards and disciplinary points per game rounded to two decimals. Leave out teams with fewer than five games and rank from cleanest to dirtiest, with ties sharing a rank."
    reads: fixtures_event fixtures_eventtype fixtures_appearance fixtures_match clubs_team clubs_club
  - ask: "Which teams have been docked points, and why?"
    reads: comp_pointsadjustment comp_entry clubs_team
  - ask: "For each nationality, list the country name, the number of players, how many of them are goalkeepers, how many count as homegrown, their average age and their average height in centimetres."
    reads: geo_country people_person people_player people_position
  - ask: "Show how Harrowmere Athletic's first team moved through the table in 2023/24. For every round give the round number, position, points, places gained or lost since the previous round and the gap to the leader of its division. Only league competitions count, not cup groups. Order by round."
    reads: comp_standingsnapshot comp_round comp_entry clubs_team comp_division comp_season comp_competition
  - ask: "How many fixtures had a crowd above 500 last year?"
    reads: fixtures_match
  - ask: "For each kind of charge billed in the 2024/25 season, give its name, its standard amount, the number of clubs charged, the quantity billed, the total amount and its share of everything invoiced."
    reads: billing_feetype billing_invoiceline billing_invoice comp_season
  - ask: "Provide the details, including name, phone, grade and maximum travel distance, of the match officials based in the Eastern region who are free on 12 April 2025, meaning that they have not marked themselves away and have not accepted another game that day. Exclude trainees and sort by grade, then surname."
    reads: people_official people_person officials_grade geo_region officials_unavailability officials_appointment fixtures_match
  - ask: "What kit sizes do we need to order for the Oakhollow Under 10s this season?"
    reads: people_attribute people_attributevalue reg_registration clubs_team comp_season
  - ask: "For everyone who has sat on a disciplinary panel, list their name, the number of hearings attended, the number chaired, the percentage ending in a guilty verdict and the average days from the case opening to the hearing."
    reads: discipline_hearing_panel discipline_hearing discipline_case people_person
  - ask: "I need to catch ineligible players. List everyone who got on the pitch in a match since 1 January 2025 for a team with which they had no registration approved by kickoff for that match's season. Give the player's name, team, division, match date and minutes played, newest first, ignoring unused substitutes."
    reads: fixtures_appearance fixtures_match comp_round comp_division reg_registration people_person clubs_team
  - ask: "Which cup finals went to penalties, and who was playing?"
    reads: fixtures_shootout fixtures_match comp_round clubs_team
  - ask: "For each division this season, show the competition name, the division name, the age group, the maximum number of teams, the number entered, the number that have pulled out and the places still free."
    reads: comp_division comp_competition comp_season comp_agegroup comp_entry
  - ask: "Provide the details, including username, email and last login, of the users in the 'Registrars' group who signed off more than fifty player registrations during August 2024. Add the number each approved and their median turnaround in hours, rounded to one decimal, and leave out deactivated logins. Fastest first."
    reads: accounts_user accounts_user_groups accounts_group reg_registration
  - ask: "Has anyone been Player of the Year more than once?"
    reads: comp_award people_person
  - ask: "For each club, give the club name, the secretary's name and email, the number of current coaches across its teams, how many of them hold an A or B licence and their average years of coaching experience."
    reads: clubs_club people_person clubs_team clubs_teamstaff people_coach

# A video streaming service's application database. Invented, model-written and model-labelled.
tables:
  core.territory: id iso name currency launched_on
  core.language: id tag name
  core.staff: id full_name email team is_active
  core.change_log: id staff_id>core.staff object_type object_pk diff logged_at
  core.outbox: id topic payload published_at
  core.migration: id app name applied_at
  ident.account: id email password_hash territory_id>core.territory signup_source verified_at created_at deleted_at
  ident.account_meta: id account_id>ident.account meta_key meta_value
  ident.account_shadow: id account_id>ident.account email territory_id>core.territory copied_at
  ident.profile: id account_id>ident.account nickname is_kids max_rating_id>catalog.age_rating ui_language_id>core.language created_at
  ident.device: id account_id>ident.account platform_id>ident.platform model app_version registered_at revoked_at
  ident.platform: id name form_factor supports_uhd
  ident.login_attempt: id account_id>ident.account territory_id>core.territory succeeded attempted_at
  ident.consent: id account_id>ident.account purpose granted recorded_at
  billing.plan: id name max_streams max_resolution has_ads retired_on
  billing.plan_price: id plan_id>billing.plan territory_id>core.territory amount period valid_from valid_to
  billing.subscription: id account_id>ident.account plan_id>billing.plan partner_id>billing.partner state trial_ends_at started_at renews_at ended_at
  billing.plan_change: id subscription_id>billing.subscription old_plan_id>billing.plan new_plan_id>billing.plan changed_at
  billing.cancellation: id subscription_id>billing.subscription reason_id>billing.cancel_reason free_text requested_at was_saved
  billing.cancel_reason: id label is_voluntary
  billing.addon: id name monthly_amount
  billing.subscription_addon: subscription_id>billing.subscription addon_id>billing.addon added_at removed_at
  billing.partner: id name kind revenue_share
  billing.invoice: id subscription_id>billing.subscription issued_on net_amount tax_amount currency state
  billing.invoice_legacy: id account_id>ident.account billed_on gross_amount plan_label
  billing.instrument: id account_id>ident.account kind brand expires_on is_default
  billing.charge: id invoice_id>billing.invoice instrument_id>billing.instrument attempt_no amount outcome decline_code attempted_at
  billing.credit_note: id invoice_id>billing.invoice amount memo issued_by>core.staff issued_at
  billing.voucher: id code free_months discount_pct expires_on created_by>core.staff
  billing.voucher_use: id voucher_id>billing.voucher subscription_id>billing.subscription used_at
  billing.rental: id account_id>ident.account title_id>catalog.title amount rented_at expires_at
  catalog.title: id kind name synopsis release_year runtime_sec original_language_id>core.language age_rating_id>catalog.age_rating studio_id>catalog.studio is_original published_at created_by>core.staff updated_by>core.staff updated_at
  catalog.film: title_id>catalog.title cinema_release_on box_office budget
  catalog.series: id name studio_id>catalog.studio premiered_on is_ended
  catalog.season: id series_id>catalog.series number released_on
  catalog.episode: title_id>catalog.title season_id>catalog.season number intro_end_sec
  catalog.live_event: title_id>catalog.title venue competition starts_at ends_at
  catalog.title_i18n: id title_id>catalog.title language_id>core.language name synopsis
  catalog.title_external_ref: id title_id>catalog.title source external_key
  catalog.title_revision: id title_id>catalog.title snapshot saved_by>core.staff saved_at
  catalog.genre: id name parent_id>catalog.genre
  catalog.title_genre: title_id>catalog.title genre_id>catalog.genre is_primary
  catalog.person: id full_name born_on nationality
  catalog.credit: id title_id>catalog.title person_id>catalog.person credit_type_id>catalog.credit_type character_name billing_order
  catalog.credit_type: id name department
  catalog.studio: id name home_territory_id>core.territory
  catalog.age_rating: id code min_age
  catalog.artwork: id title_id>catalog.title language_id>core.language shape url
  rights.licensor: id name contact_email
  rights.agreement: id licensor_id>rights.licensor reference total_fee signed_on negotiated_by>core.staff
  rights.grant: id agreement_id>rights.agreement title_id>catalog.title starts_on ends_on is_exclusive allows_download allocated_fee
  rights.grant_territory: grant_id>rights.grant territory_id>core.territory
  rights.royalty_line: id grant_id>rights.grant quarter hours_viewed amount_due paid_on
  media.master: id title_id>catalog.title resolution hdr_format size_gb delivered_at
  media.rendition: id master_id>media.master codec height bitrate_kbps size_gb
  media.audio_track: id master_id>media.master language_id>core.language channels is_described
  media.text_track: id master_id>media.master language_id>core.language kind supplier
  media.qc_issue: id master_id>media.master severity summary raised_by>core.staff raised_at fixed_at
  play.session: id profile_id>ident.profile title_id>catalog.title device_id>ident.device territory_id>core.territory audio_track_id>media.audio_track text_track_id>media.text_track started_at ended_at watched_sec reached_end autoplayed
  play.session_archive: id profile_id>ident.profile title_id>catalog.title started_at watched_sec
  play.session_quality: session_id>play.session startup_ms stall_count stall_ms avg_bitrate_kbps
  play.error: id session_id>play.session error_type_id>play.error_type occurred_at
  play.error_type: id code description is_fatal
  play.bookmark: profile_id>ident.profile title_id>catalog.title position_sec updated_at
  play.download: id profile_id>ident.profile title_id>catalog.title device_id>ident.device completed_at expires_at
  discover.watchlist_item: id profile_id>ident.profile title_id>catalog.title added_at
  discover.thumb: id profile_id>ident.profile title_id>catalog.title is_up given_at
  discover.search: id profile_id>ident.profile phrase result_count clicked_title_id>catalog.title searched_at
  discover.shelf: id heading is_algorithmic curated_by>core.staff live_from live_to
  discover.shelf_slot: id shelf_id>discover.shelf title_id>catalog.title position
  discover.shelf_impression: id slot_id>discover.shelf_slot profile_id>ident.profile clicked shown_at
  growth.experiment: id name hypothesis owner_id>core.staff started_on stopped_on
  growth.arm: id experiment_id>growth.experiment label is_control
  growth.allocation: arm_id>growth.arm account_id>ident.account allocated_at
  growth.message_template: id name channel subject language_id>core.language
  growth.message: id template_id>growth.message_template account_id>ident.account sent_at opened_at clicked_at
  ads.advertiser: id name industry
  ads.flight: id advertiser_id>ads.advertiser name cpm booked_impressions starts_on ends_on
  ads.creative: id flight_id>ads.flight length_sec approved_by>core.staff
  ads.impression: id creative_id>ads.creative session_id>play.session break_position completed served_at
  help.ticket: id account_id>ident.account topic_id>help.topic agent_id>core.staff channel satisfaction opened_at solved_at
  help.topic: id name parent_id>help.topic
  help.article: id topic_id>help.topic language_id>core.language headline body view_count
questions:
  - ask: "What were the ten most watched shows last week?"
    reads: play.session catalog.episode catalog.season catalog.series
  - ask: "For each plan and country, list the plan name, the country name, the current monthly price, the number of active subscribers, how many of them are still on a trial and how many joined through a partner."
    reads: billing.plan billing.plan_price core.territory billing.subscription ident.account
  - ask: "Provide the details, including title, licensor name, contract reference, end date and hours watched there in the last ninety days, of the content whose rights in 'Canada' run out before the end of the year. Exclude our own originals, round the hours to whole numbers, and list the most watched first."
    reads: rights.grant rights.grant_territory core.territory rights.agreement rights.licensor catalog.title play.session
  - ask: "Why are Premium customers leaving?"
    reads: billing.cancellation billing.cancel_reason billing.subscription billing.plan
  - ask: "For each device platform and app version, show the platform name, the number of plays yesterday, the average time to start, the average bitrate, the number of buffering interruptions per hour and the share of plays with a fatal error."
    reads: ident.platform ident.device play.session play.session_quality play.error play.error_type
  - ask: "For season 2 of 'The Salt Orchard', list each episode's number and name, the distinct viewers who started it, the percentage who finished it and the drop from the previous episode. Count only plays longer than two minutes, exclude children's profiles, round percentages to one decimal place and keep the episodes in order."
    reads: catalog.series catalog.season catalog.episode catalog.title play.session ident.profile
  - ask: "What do people look for that we don't have?"
    reads: discover.search
  - ask: "For each main genre, give the genre name, the number of titles, the average running time, the number of thumbs up and thumbs down, and the number of times its titles were saved to watch later."
    reads: catalog.genre catalog.title_genre catalog.title discover.thumb discover.watchlist_item
  - ask: "For the 'Shorter Trial' test, compare the variants on the number of accounts enrolled, the percentage that went on to have a paid invoice within sixty days and the average net revenue per account. Leave out subscriptions sold through partners, round to two decimals, and show the control first with each other variant's lift over it."
    reads: growth.experiment growth.arm growth.allocation billing.subscription billing.invoice
  - ask: "Which of our originals have no Spanish subtitles?"
    reads: catalog.title media.master media.text_track core.language
  - ask: "For each advertiser, list the name, the industry, the number of campaigns this quarter, the impressions booked, the impressions delivered, the percentage watched to the end and the revenue earned at the agreed rate."
    reads: ads.advertiser ads.flight ads.creative ads.impression
  - ask: "Provide the details, including account email, profile nickname, title, age certificate and start time, of the plays in June 2025 where a children's profile watched something rated above its own limit. Ignore deleted accounts and plays of less than thirty seconds, and sort by email and then by the most recent play."
    reads: play.session ident.profile ident.account catalog.title catalog.age_rating
  - ask: "Which card brands get declined most on the first try?"
    reads: billing.charge billing.instrument
  - ask: "For each director with at least three films on the service, show the name, the nationality, the number of films, their combined box office, the number of paid rentals and the total rental income."
    reads: catalog.person catalog.credit catalog.credit_type catalog.film billing.rental
  - ask: "Show monthly net revenue for 2024 from subscribers who came through a 'Telecom' partner, by partner name and currency, after deducting any credits issued against those invoices. Leave out void invoices, calculate the partner's cut to two decimal places, and add a running total per partner and currency, ordered by partner and then month."
    reads: billing.partner billing.subscription billing.invoice billing.credit_note
  - ask: "Which home page rows get clicked the least?"
    reads: discover.shelf discover.shelf_slot discover.shelf_impression
  - ask: "For each support agent and subject, give the agent's name, the subject, the number of cases solved last month, the average hours to solve them, the average satisfaction score and the share that came in by chat."
    reads: help.ticket help.topic core.staff
  - ask: "Among accounts that signed up in 'Brazil' during the first quarter of 2025, find the first thing each one watched, and list the top twenty of those titles with their primary genre, the number of accounts and the percentage still subscribed ninety days later. Exclude autoplayed starts, round to one decimal, and sort by number of accounts."
    reads: ident.account core.territory ident.profile play.session catalog.title catalog.title_genre catalog.genre billing.subscription
  - ask: "How many people downgraded to a plan with adverts this year?"
    reads: billing.plan_change billing.plan
  - ask: "For each rights holder, list the name, the number of contracts, the total fees, the number of titles covered, how many of those are exclusive, the royalties due for 2024 and the amount still unpaid."
    reads: rights.licensor rights.agreement rights.grant rights.royalty_line
  - ask: "Provide the details, including title, studio name, problem summary, the person who raised it and days outstanding, of the unfixed 'Blocker' quality problems on content due to be published in the next thirty days. Only include source files delivered in '2160p', leave out live events, and order by publication date and then by age."
    reads: media.qc_issue media.master catalog.title catalog.studio core.staff
  - ask: "Do viewers in Germany watch Korean content dubbed or with the original sound?"
    reads: play.session core.territory catalog.title media.audio_track core.language
  - ask: "For each promo code, show the code, the free months, the discount, who created it, the number of times it was redeemed, the number of those subscriptions still active and their average lifetime in days."
    reads: billing.voucher core.staff billing.voucher_use billing.subscription
  - ask: "List accounts that were sent the 'We Miss You' email in May 2025 although their most recent 'marketing' permission at the time was a refusal. Give the email address, the country, the date they opted out and the number of messages sent. Skip deleted accounts, and sort by country with a count for each country."
    reads: growth.message growth.message_template ident.consent ident.account core.territory
  - ask: "How many Sports Pass holders actually tuned in to a live match last month?"
    reads: billing.addon billing.subscription_addon billing.subscription ident.profile play.session catalog.live_event
  - ask: "For each studio, give its name, its home country, the number of titles we carry, the total size of their source files, the number of encoded versions and the total storage those versions take."
    reads: catalog.studio core.territory catalog.title media.master media.rendition
  - ask: "Work out yearly viewing hours and distinct viewers for 'Winter at Pell Harbour' since it was published, including the older plays that have been archived. Ignore plays under one minute, show hours in thousands to one decimal place, and add the percentage change on the year before and a cumulative total, earliest year first."
    reads: catalog.title play.session play.session_archive
  - ask: "What do people save for offline viewing on tablets?"
    reads: play.download ident.device ident.platform catalog.title
  - ask: "For each language, list its name, the number of titles originally made in it, the number with a translated synopsis, the number with localized posters and the number of profiles that use it for the interface."
    reads: core.language catalog.title catalog.title_i18n catalog.artwork ident.profile
  - ask: "Provide the details, including email, plan name, number of allowed streams and number of registered devices, of the active subscribers who signed in successfully from four or more countries in the past thirty days. Do not count revoked devices, exclude accounts whose 'internal_tester' attribute is 'true', and show the hundred with the most devices."
    reads: ident.account billing.subscription billing.plan ident.device ident.login_attempt ident.account_meta
  - ask: "Which films are most often left half finished?"
    reads: play.bookmark catalog.title
  - ask: "For each optional extra, show its name, its monthly price, the number of subscribers who have it now, the number who dropped it this year and the average number of months they kept it."
    reads: billing.addon billing.subscription_addon

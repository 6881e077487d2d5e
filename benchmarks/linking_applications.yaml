# Questions about the schemas of real applications, each with the tables that its query joins.
# Model-written and model-labelled, from the tables' names and declared keys.
netbox:
  For each manufacturer, how many devices are installed in each region? Give the manufacturer's name, the region and the count.: dcim_manufacturer dcim_devicetype dcim_device dcim_site dcim_region
  List the interfaces of the switch named core-1 with their MTU and every VLAN that is tagged on them, including the VLAN's ID and group.: dcim_device dcim_interface dcim_interface_tagged_vlans ipam_vlan ipam_vlangroup
  Provide the commit rate, status and provider of the circuits that terminate at sites of the tenant Initech.: circuits_circuit circuits_provider circuits_circuittermination dcim_site tenancy_tenant
  Show details of the virtual machines, including vCPUs, memory and total disk size, that run on VMware clusters, with their primary IP address.: virtualization_virtualmachine virtualization_virtualdisk virtualization_cluster virtualization_clustertype ipam_ipaddress
  Which users belong to a group that may delete objects? List username, email and the name of the permission.: users_user users_user_groups users_group users_group_object_permissions users_objectpermission
  What is the total amperage fed to each rack, and from which power panel and location does it come?: dcim_powerfeed dcim_rack dcim_powerpanel dcim_location
  For every VPN tunnel, give its encapsulation and the encryption algorithms of the IKE proposals that it uses.: vpn_tunnel vpn_ipsecprofile vpn_ikepolicy vpn_ikepolicy_proposals vpn_ikeproposal
  Find the prefixes in VRFs that import the route target 65000:100, with their role and status.: ipam_prefix ipam_vrf ipam_vrf_import_targets ipam_routetarget ipam_role
  Who reserved units in racks at the Akron site? Show the person's name, the rack and the description of the reservation.: dcim_rackreservation dcim_rack dcim_site users_user
  Give the autonomous system numbers of each provider along with the registry that issued them.: circuits_provider circuits_provider_asns ipam_asn ipam_rir
  Which config contexts apply to the platform Cisco IOS, and from which data source are they synced?: extras_configcontext extras_configcontext_platforms dcim_platform core_datasource
  List the SSIDs broadcast by each access point, with the wireless LAN's group and authentication type.: wireless_wirelesslan wireless_wirelesslangroup dcim_interface_wireless_lans dcim_interface dcim_device
  Provide the name, protocol and ports of all services, and the addresses they listen on, for virtual machines of tenants in the group Customers.: ipam_service ipam_service_ipaddresses ipam_ipaddress virtualization_virtualmachine tenancy_tenant tenancy_tenantgroup
  How many modules of each part number are installed in routers, by manufacturer?: dcim_module dcim_moduletype dcim_manufacturer dcim_device dcim_devicerole
  Show the phone and email of every contact with the role Billing, and what kind of object they are assigned to.: tenancy_contact tenancy_contactassignment tenancy_contactrole django_content_type
  For each site group, what is the total length of the cables that end there, by cable type and colour?: dcim_cable dcim_cabletermination dcim_site dcim_sitegroup
  Which power outlets on devices in rack R101 are not connected, and what is the maximum draw of the port that feeds them?: dcim_poweroutlet dcim_powerport dcim_device dcim_rack
  List the custom fields that are required, the models they apply to and their choices.: extras_customfield extras_customfield_object_types django_content_type extras_customfieldchoiceset
  Count the changes made last month by each staff user, by the model that was changed.: core_objectchange users_user django_content_type
  Give the serial number and asset tag of inventory items whose role is optics, with the device and site where they are.: dcim_inventoryitem dcim_inventoryitemrole dcim_device dcim_site
openmrs:
  For each patient enrolled in the HIV program, give the family name, birthdate, date of enrolment and current workflow state.: patient person person_name patient_program program patient_state program_workflow_state
  Which drugs were prescribed most often during inpatient visits? List the drug's name, the average dose and the number of orders.: drug drug_order orders encounter visit visit_type
  List the names of the providers who took part as surgeons in encounters at locations tagged as operating theatres.: provider encounter_provider encounter_role encounter location location_tag_map location_tag
  Show the average weight recorded for women in each city, with the units of measure.: obs concept_name concept_numeric person person_address
  Provide details of every allergy, including severity, allergen and reactions, for the patient with the identifier 101-6.: allergy allergy_reaction patient patient_identifier concept_name
  What are the ICD-10 codes of the primary diagnoses made in 2020, and how many patients had each?: encounter_diagnosis concept concept_reference_map concept_reference_term concept_reference_source
  Which users can delete patients? Give their username, role and full name.: users user_role role_privilege person_name
  For the cohort named Diabetics, list each member's gender and telephone number attribute.: cohort cohort_member person person_attribute person_attribute_type
  List the fields on each published form, with the field type, whether it is required, and the form's encounter type.: form form_field field field_type encounter_type
  How many lab tests were ordered per care setting and urgency, and from what specimen source?: test_order orders care_setting
  Give the quantity of each medication dispensed per pharmacy location, and the name of the dispenser.: medication_dispense drug location provider
  Show all parent and child relationships, with the given names of both people.: relationship relationship_type person_name
  For each concept class and datatype, count the concepts that have no description in French.: concept concept_class concept_datatype concept_description
  List the ingredients and their strengths for every drug that has been ordered twice daily.: drug_ingredient drug drug_order order_frequency
  Which order sets contain a member of the type Drug Order, and how many times was each used for a patient?: order_set order_set_member order_type order_group
  Provide the attributes, including their type name and value, of the visits that started at Xanadu in January.: visit visit_attribute visit_attribute_type location
  Find the patients with an active chronic condition who have no identifier of the type National ID.: conditions patient patient_identifier patient_identifier_type
  Show the unread alerts of each user, with the alert's text and expiry date.: notification_alert notification_alert_recipient users
  List the scheduled tasks that start on startup with their properties.: scheduler_task_config scheduler_task_config_property
  Which observations fell outside their normal range during emergency encounters? Give the value, the range and the person's age.: obs obs_reference_range encounter encounter_type person
fineract:
  For each branch office, give the principal outstanding and the amount overdue on active loans, by loan product.: m_office m_client m_loan m_loan_arrears_aging m_product_loan
  List the repayments made by mobile money in March, with the receipt number, the client's name and the loan officer.: m_loan_transaction m_payment_detail m_payment_type m_loan m_client m_staff
  Which application users are allowed to approve loans? Show the username, role and office.: m_appuser m_appuser_role m_role m_role_permission m_permission m_office
  Provide details of the fees, including name, amount and amount waived, charged on savings accounts of the product Voluntary Savings.: m_savings_account_charge m_charge m_savings_account m_savings_product
  Show the total debits and credits posted to each general ledger account by office, since that office's last closure.: acc_gl_journal_entry acc_gl_account m_office acc_gl_closure
  For every group, list its level, its members' names and how many meetings each attended.: m_group m_group_level m_group_client m_client m_client_attendance
  Which guarantors have funds on hold for loans that were written off, and how much remains?: m_guarantor m_guarantor_funding_details m_loan
  Give the street, city and postal code of clients who own shares, with the number of approved shares and the share product.: m_address m_client_address m_client m_share_account m_share_product
  How much cash did each cashier handle per teller? Include the employee's name and the branch.: m_cashier_transactions m_cashiers m_tellers m_staff m_office
  List the instalments due next week, with principal, interest and the mobile number of the borrower, for loans financed by the Gates fund.: m_loan_repayment_schedule m_loan m_client m_fund
  What tax was withheld on savings transactions, per tax component and tax group?: m_savings_account_transaction_tax_details m_savings_account_transaction m_tax_component m_tax_group_mappings m_tax_group
  Show the standing instructions that failed, with the error log and the account numbers of the savings account they draw from.: m_account_transfer_standing_instructions m_account_transfer_standing_instructions_history m_account_transfer_details m_savings_account
  For each survey, list the questions and the average score of female clients' answers.: m_surveys m_survey_questions m_survey_scorecards m_client m_code_value
  Provide the interest rate slabs, including amount range and annual rate, that apply to each fixed deposit product.: m_interest_rate_slab m_interest_rate_chart m_deposit_product_interest_rate_chart m_savings_product
  Which holidays apply to the Head Office, and to what date are repayments rescheduled?: m_holiday m_holiday_office m_office
  List the type and value of the collateral pledged for loans whose rescheduling was requested, and the reason for the request.: m_loan_collateral m_loan m_loan_reschedule_request m_code_value
  How many text messages did each campaign send to clients of each office, and on which report is it based?: sms_campaign sms_messages_outbound m_client m_office stretchy_report
  Give the provisioning percentage and the age range for each category, for every loan product.: m_provisioning_criteria_definition m_provision_category m_provisioning_criteria m_loanproduct_provisioning_mapping m_product_loan
  Show the dividends paid to each shareholder, with the period of the payout and the client's display name.: m_share_account_dividend_details m_share_product_dividend_pay_out m_share_account m_client
  Which scheduled jobs failed in their last run, and with what error message?: job job_run_history
ispyb:
  For each proposal, give its title, the principal investigator's laboratory and the number of data collections made.: proposal person laboratory blsession datacollectiongroup datacollection
  List the samples of the protein with acronym LYS, with their container's barcode, the dewar and the name of the shipment.: protein crystal blsample container dewar shipping
  Show the resolution limit, completeness and space group from auto processing of the data collections with an exposure time under 0.1.: autoprocscalingstatistics autoprocscaling autoproc autoprocscaling_has_int autoprocintegration datacollection
  Who took part in sessions on beamline i03 in 2022? Give family name, role and whether they were remote.: person session_has_person blsession
  Provide details of the faults, including title and beam time lost, for each system and component.: bf_fault bf_subcomponent bf_component bf_system
  Which permissions does the user with login abc123 have through their groups?: person usergroup_has_person usergroup usergroup_has_permission permission
  Give the transport history, including status, storage location and arrival date, of dewars sent by the lab contact with card name Smith.: dewartransporthistory dewar shipping labcontact
  For each movie, list the total motion, the estimated defocus and the number of particles picked.: movie motioncorrection ctf particlepicker
  Show the images and their scores from inspections of containers kept in the imager at 4 degrees.: blsampleimage blsampleimagescore containerinspection container imager
  List the processing jobs with their parameters, and the files attached by the programs that they ran.: processingjob processingjobparameter autoprocprogram autoprocprogramattachment
  What detector model and manufacturer was used for each experiment type, and how many images were taken?: detector datacollection datacollectiongroup experimenttype
  Give the recommended wedges, with their resolution and number of images, from the screening of each data collection.: screeningstrategywedge screeningstrategy screeningoutput screening datacollection
  Which PDB files are linked to the proteins of the project named Kinases?: pdb protein_has_pdb protein project_has_protein project
  How many robot actions ended in error for each visit, and on which samples?: robotaction blsession blsample
  List the energy scans, with element and peak energy, made for proposals with the code mx.: energyscan blsession proposal
  For every atlas, count its grid squares and foil holes, and the movies acquired in them.: atlas gridsquare foilhole movie
  Show the ligands soaked into each sample, with their SMILES and the sample's group.: ligand blsample_has_ligand blsample blsamplegroup_has_blsample blsamplegroup
  Provide the tomograms, including pixel size and residual error, with the tilt angle of each aligned image.: tomogram tiltimagealignment
  Which containers are waiting in the queue, who queued them, and what is the required resolution in each sample's diffraction plan?: containerqueue container person containerqueuesample diffractionplan
  List the comments that people left on data collections of sessions that ended last week, with the author's name.: datacollectioncomment person datacollection datacollectiongroup blsession
bhima:
  For each debtor group, give its name, credit limit and the total cost of the invoices of its patients in the current fiscal year.: debtor_group debtor invoice fiscal_year
  List the lots that expire within 90 days, with the inventory item's label, its group, and the quantity in each depot.: lot inventory inventory_group stock_movement depot
  Provide the name, sex and date of birth of patients from the province of Kinshasa who were hospitalized, with their ward, room and bed.: patient village sector province patient_hospitalization bed room ward
  What net salary did each employee receive per payroll period, and in which currency? Include the employee's grade and job function.: employee payment payroll_configuration currency grade fonction
  Show the purchase orders that are still awaiting confirmation, with the supplier's name, and the items, quantities and unit prices ordered.: purchase purchase_status supplier purchase_item inventory
  How much cash did each cashbox collect per project, and which user received it?: cash cash_box project user
  Give the balance of each account per period of 2023, with the account's number, label, type and category.: period_total account account_type account_category period fiscal_year
  Which subsidies apply to the patients of each patient group, and what is their value?: subsidy patient_group_subsidy patient_group patient_assignment
  List the shipments in transit, with origin depot, containers and their type, and the lots in them.: shipment shipment_status depot shipment_container shipment_container_types shipment_item lot
  Which actions may each user perform, given their roles?: user user_role role role_actions actions
  For every service, what was billed per inventory group, and to which cost center does the service belong?: service invoice invoice_item inventory inventory_group service_cost_center cost_center
  Show the most common diagnoses at the start of visits, with the ICD code and label, by hospital service.: patient_visit icd10 patient_visit_service service
  Provide details of the vouchers, including date, amount and description, that credit the account 5711, and who entered them.: voucher voucher_item account user
  What price does each debtor group pay for the item Paracetamol according to its price list?: debtor_group price_list price_list_item inventory
  List the requisitions made to the main depot with each requested article and quantity.: stock_requisition stock_requisition_item depot inventory
  Give the amount of each payroll rubric, such as taxes and allowances, paid to the employees of the service Administration.: rubric_payroll rubric_payment payment employee service
  Which assets are assigned to each person, with the asset's label and the date and place of its last scan?: stock_assign entity lot asset_scan village
  Compare the budget of each expense account with what the general ledger shows, month by month.: budget account period general_ledger
  Show the latest exchange rate of each currency for the enterprise, with the currency's symbol.: exchange_rate currency enterprise
  Which users have permission on depots where items tagged Cold Chain were moved?: user depot_permission depot stock_movement lot lot_tag tags
pokedex:
  For each type, give its English name and the average base attack of the Pokemon that have it.: types type_names pokemon_types pokemon_stats stats
  Where can Pikachu be encountered in the version Yellow? List the location, the area, the method and the range of levels.: pokemon encounters versions location_areas locations encounter_slots encounter_methods
  List the species in the egg group Dragon with their colour, habitat and growth rate.: pokemon_species pokemon_egg_groups egg_groups pokemon_colors pokemon_habitats growth_rates
  Which moves that can cause paralysis are taught by a machine? Give the move's power, accuracy and damage class and the machine's number.: moves move_meta move_meta_ailments machines move_damage_classes
  Provide the hidden abilities, including their name and short effect, of the Pokemon introduced in the third generation.: abilities ability_names ability_prose pokemon_abilities pokemon pokemon_species generations
  Show the species that evolve by using an item, with the item's name and cost.: pokemon_species pokemon_evolution evolution_triggers items item_names
  For each berry, list its firmness, growth time, strongest flavor and the pocket in which it is kept.: berries berry_firmness berry_flavors items item_categories item_pockets
  How many locations does each region have, and in which version groups does it appear?: regions locations version_group_regions version_groups
  Which natures raise speed, and what battle style do they prefer at low HP?: natures stats nature_battle_style_preferences move_battle_styles
  Give the rarity of items held by wild Pokemon in each version, with the item's category.: pokemon_items pokemon items versions item_categories
  List the warriors of Conquest with their gender, specialty types and the skill of their highest rank.: conquest_warriors genders conquest_warrior_specialties types conquest_warrior_ranks conquest_warrior_skills
  What damage factor do fire moves have against each species' primary type?: type_efficacy types pokemon_types pokemon pokemon_species
  Show the number of every legendary species in each regional Pokedex, and that region's name.: pokemon_dex_numbers pokemon_species pokedexes regions region_names
  Which encounters happen only at night, and for which Pokemon and area?: encounters encounter_condition_value_map encounter_condition_values pokemon location_areas
  Provide the appeal and jam of the contest effect of each move with the flag contact, and its contest type.: moves contest_effects contest_types move_flag_map move_flags
  List the mega forms, with their French names, height and weight.: pokemon_forms pokemon_form_names languages pokemon
  How much experience does Bulbasaur need to reach level 50?: experience growth_rates pokemon_species
  For every move whose power changed, give the old power, the version group of the change and the move's target.: move_changelog moves version_groups move_targets
  Which Pal Park area has the highest average base score, and which species are found there?: pal_park pal_park_areas pokemon_species
  Give the baby species whose evolution chain needs an incense, with their shape.: pokemon_species evolution_chains items pokemon_shapes

# A testing laboratory's sample system. Invented, model-written and model-labelled.
tables:
  core_user: id username first_name last_name email job_title section_id>core_section is_active last_login
  core_group: id name
  core_user_groups: id user_id>core_user group_id>core_group
  core_branch: id name city accreditation_number
  core_section: id branch_id>core_branch name head_id>core_user
  core_unit: id symbol name factor_to_base
  core_sequence: id prefix next_value
  core_auditevent: id entity_id>sys_entity object_pk action payload actor_id>core_user occurred
  core_attachment: id entity_id>sys_entity object_pk filename size uploaded_by_id>core_user
  crm_client: id name sector_id>crm_sector parent_id>crm_client manager_id>core_user credit_hold created
  crm_sector: id name
  crm_contact: id client_id>crm_client name email phone receives_reports
  crm_programme: id client_id>crm_client title spec_id>cat_spec starts ends
  crm_samplingpoint: id client_id>crm_client code name latitude longitude
  crm_quote: id client_id>crm_client number issued valid_until accepted prepared_by_id>core_user
  crm_quoteline: id quote_id>crm_quote method_id>cat_method quantity unit_price
  cat_matrix: id name parent_id>cat_matrix
  cat_analyte: id name registry_number family
  cat_analytesynonym: id analyte_id>cat_analyte synonym
  cat_method: id code title technique section_id>core_section holding_hours list_price is_accredited retired
  cat_methodrevision: id method_id>cat_method revision effective change_note approved_by_id>core_user
  cat_method_analytes: id method_id>cat_method analyte_id>cat_analyte unit_id>core_unit detection_limit reporting_limit
  cat_method_matrices: id method_id>cat_method matrix_id>cat_matrix
  cat_panel: id name price
  cat_panel_methods: id panel_id>cat_panel method_id>cat_method
  cat_spec: id name authority version
  cat_speclimit: id spec_id>cat_spec analyte_id>cat_analyte lower upper unit_id>core_unit
  cat_bottletype: id name material volume_ml preservative
  reg_job: id number client_id>crm_client contact_id>crm_contact programme_id>crm_programme quote_id>crm_quote branch_id>core_branch turnaround_id>reg_turnaround purchase_order received due created_by_id>core_user modified_by_id>core_user
  reg_turnaround: id name working_days surcharge_pct
  reg_delivery: id job_id>reg_job courier tracking_code cooler_temp_c seal_intact signed_by_id>core_user
  reg_sample: id barcode job_id>reg_job matrix_id>cat_matrix point_id>crm_samplingpoint state_id>reg_samplestate client_reference collected collector_name duplicate_of_id>reg_sample created created_by_id>core_user
  reg_historicalsample: history_id sample_id>reg_sample barcode matrix_id>cat_matrix state_id>reg_samplestate client_reference collected history_date history_reason history_user_id>core_user
  reg_sampleimport: id filename row_number barcode client_name matrix_name error
  reg_samplestate: id label is_final
  reg_watersample: sample_id>reg_sample source_kind field_ph field_temp_c free_chlorine
  reg_soilsample: sample_id>reg_sample depth_from_cm depth_to_cm texture moisture_pct
  reg_foodsample: sample_id>reg_sample product_name production_lot best_before packaging
  reg_attribute: id name datatype
  reg_sampleattribute: id sample_id>reg_sample attribute_id>reg_attribute value
  reg_rejection: id sample_id>reg_sample reason_id>reg_rejectionreason rejected rejected_by_id>core_user client_informed
  reg_rejectionreason: id text
  store_container: id sample_id>reg_sample bottletype_id>cat_bottletype place_id>store_place split_from_id>store_container remaining_ml keep_until
  store_place: id name kind parent_id>store_place branch_id>core_branch min_temp_c max_temp_c capacity
  store_reading: id place_id>store_place taken temp_c
  store_handover: id container_id>store_container from_user_id>core_user to_user_id>core_user to_place_id>store_place happened purpose
  store_disposal: id container_id>store_container route disposed disposed_by_id>core_user
  bench_test: id sample_id>reg_sample method_id>cat_method panel_id>cat_panel run_id>bench_run analyst_id>core_user status repeat_of_id>bench_test started completed verified verified_by_id>core_user
  bench_run: id number method_id>cat_method instrument_id>equip_instrument operator_id>core_user started finished accepted
  bench_result: id test_id>bench_test analyte_id>cat_analyte value text_value unit_id>core_unit dilution uncertainty below_limit entered entered_by_id>core_user
  bench_historicalresult: history_id result_id>bench_result value text_value history_date history_reason history_user_id>core_user
  bench_rawreading: id run_id>bench_run position sample_barcode analyte_label signal
  bench_qualifier: id letter meaning
  bench_result_qualifiers: id result_id>bench_result qualifier_id>bench_qualifier
  bench_run_lots: id run_id>bench_run lot_id>stock_lot amount_used
  bench_outsourcing: id test_id>bench_test supplier_id>stock_supplier sent returned cost
  qc_controltype: id name low_pct high_pct
  qc_control: id run_id>bench_run controltype_id>qc_controltype lot_id>stock_lot position
  qc_measurement: id control_id>qc_control analyte_id>cat_analyte expected found recovery_pct passed
  qc_ptround: id provider name closes
  qc_ptscore: id round_id>qc_ptround method_id>cat_method analyte_id>cat_analyte analyst_id>core_user z_score
  qc_deviation: id title severity section_id>core_section run_id>bench_run root_cause raised raised_by_id>core_user closed
  qc_action: id deviation_id>qc_deviation description owner_id>core_user due done
  qc_competence: id user_id>core_user method_id>cat_method granted expires assessor_id>core_user
  equip_model: id name manufacturer technique
  equip_instrument: id tag serial model_id>equip_model section_id>core_section commissioned in_use
  equip_calibration: id instrument_id>equip_instrument performed next_due passed performed_by_id>core_user
  equip_service: id instrument_id>equip_instrument supplier_id>stock_supplier kind down_from down_to cost
  equip_setting: id instrument_id>equip_instrument key value
  stock_supplier: id name kind approved_until
  stock_item: id name catalogue_number grade hazard_class reorder_level unit_id>core_unit
  stock_lot: id item_id>stock_item supplier_id>stock_supplier lot_number place_id>store_place received expires quantity_left cost
  out_certificate: id job_id>reg_job number template_id>out_template supersedes_id>out_certificate amendment_reason issued signed_by_id>core_user
  out_template: id name body
  out_dispatch: id certificate_id>out_certificate contact_id>crm_contact sent downloaded
  bill_invoice: id client_id>crm_client number issued due total
  bill_invoiceline: id invoice_id>bill_invoice test_id>bench_test description amount discount_pct
  bill_receipt: id invoice_id>bill_invoice received amount
  sys_entity: id module name
  sys_session: key data expires
  sys_taskresult: id task_name status result finished
  sys_migration: id module name applied
questions:
  - ask: "Why are we turning samples away, and whose are they mostly?"
    reads: reg_rejection reg_rejectionreason reg_sample reg_job crm_client
  - ask: "For each method, list its code, title, the department that runs it, the number of tests completed in 2024, the percentage that were repeats, and the average hours from start to verification."
    reads: cat_method core_section bench_test
  - ask: "Provide the details, including barcode, sampling location, collection date, measured value and unit, of the samples from Fennick Valley Water in which lead was above the upper limit of the 'Potable Supply 2021' standard during 2024. Use only verified tests, and sort by how many times over the limit they were, rounded to one decimal."
    reads: reg_sample crm_samplingpoint crm_client bench_test bench_result cat_analyte cat_speclimit cat_spec core_unit
  - ask: "Which machines are overdue for calibration?"
    reads: equip_instrument equip_calibration
  - ask: "For each customer, show the name, industry, account manager, the number of submissions and samples received in 2024, the total invoiced that year, and the amount still unpaid."
    reads: crm_client crm_sector core_user reg_job reg_sample bill_invoice bill_receipt
  - ask: "Find the tests completed since 1 July 2024 by an analyst who had no valid sign-off for that method on the day. Show the analyst's full name, the method code, the sample barcode and the completion date. Leave out work sent to other laboratories and methods that are not accredited, and order by analyst and date."
    reads: bench_test qc_competence core_user cat_method reg_sample bench_outsourcing
  - ask: "Did any fridge or freezer get too warm over the weekend?"
    reads: store_reading store_place
  - ask: "For each instrument, give its tag, model and manufacturer, the number of batches run on it in 2024, the share rejected, the hours it was down for repair, and the total servicing cost."
    reads: equip_instrument equip_model bench_run equip_service
  - ask: "For matrix spikes run under method MET-204 in the last six months, show the mean recovery and its standard deviation by element and month, together with the number that failed. Exclude batches that were not accepted, round to one decimal, and flag any month whose mean moved more than ten points from the month before."
    reads: qc_measurement qc_control qc_controltype bench_run cat_method cat_analyte
  - ask: "Acetonitrile lot K4471 was recalled. Which certificates does that touch?"
    reads: stock_item stock_lot bench_run_lots bench_test reg_sample out_certificate
  - ask: "For each laboratory site and service speed, list the site name, the promised working days, the number of orders received last quarter, the average days until the first report went out, and the percentage reported late."
    reads: core_branch reg_turnaround reg_job out_certificate
  - ask: "Provide the details, including the earlier value, the current value, the substance, the reason given and the name of the person responsible, of the results that were changed after their test had been verified. Cover 2024 only, ignore changes whose reason is 'Unit conversion', and list the most recent change first."
    reads: bench_historicalresult bench_result bench_test cat_analyte core_user
  - ask: "What does the Basic Well Water package actually test for?"
    reads: cat_panel cat_panel_methods cat_method_analytes cat_analyte
  - ask: "For each supplier, show the name, the date its approval ends, the number of different products we bought from it in 2024, the number of lots, the total cost, and how many lots expired with stock left."
    reads: stock_supplier stock_lot
  - ask: "List the wastewater samples with a test that has not been started and whose holding time ends within the next twenty-four hours. Give the barcode, the customer, the method, the hours left and where the bottles are kept now. Skip samples whose status is 'On hold' or 'Cancelled', and put the most urgent first."
    reads: reg_sample cat_matrix bench_test cat_method reg_job crm_client store_container store_place reg_samplestate
  - ask: "Who has handled sample S24-018832?"
    reads: reg_sample store_container store_handover core_user
  - ask: "For each department, list its name, its head, the number of nonconformities raised in 2024, how many were major, the number of corrective actions still open, and the average days taken to close a nonconformity."
    reads: core_section core_user qc_deviation qc_action
  - ask: "For soil taken no deeper than 30 centimetres under the 'Old Gasworks Remediation' project, give the minimum, mean and maximum arsenic for each sampling location. Treat non-detects as zero, leave out field duplicates and any result flagged as 'Estimated', round to two decimals, and rank the locations by their maximum."
    reads: reg_soilsample reg_sample reg_job crm_programme crm_samplingpoint bench_test bench_result cat_analyte bench_result_qualifiers bench_qualifier
  - ask: "Which courier most often brings coolers in above 6 degrees?"
    reads: reg_delivery
  - ask: "For each salesperson, give the name, the number of quotations prepared in 2024, their total value, the number accepted, the win rate, and the average discount they offered against the list price."
    reads: core_user crm_quote crm_quoteline cat_method
  - ask: "Provide the details, including product name, production lot, best-before date and barcode, of the food samples in which Listeria was reported as 'Detected' this year and whose 'Country of origin' field is anything other than 'Domestic'. Do not count repeat tests, and sort by collection date with the newest at the top."
    reads: reg_foodsample reg_sample bench_test bench_result cat_analyte reg_sampleattribute reg_attribute
  - ask: "What finished work haven't we billed yet?"
    reads: bench_test bill_invoiceline
  - ask: "For each proficiency testing round, show the provider, the round name, the method code, the number of scores we received, the mean absolute z-score, and the names of any analysts who scored beyond three."
    reads: qc_ptround qc_ptscore cat_method core_user
  - ask: "Show invoiced revenue for each quarter of 2024 by laboratory department and customer industry, with a subtotal for each department and a grand total. Exclude lines discounted by one hundred percent and customers on credit hold, round to whole amounts, and give each industry's share of its department to one decimal place."
    reads: bill_invoiceline bill_invoice bench_test cat_method core_section crm_client crm_sector
  - ask: "Can we do glyphosate in honey, and how low can we go?"
    reads: cat_analyte cat_method_analytes cat_method cat_method_matrices cat_matrix
  - ask: "For each outside laboratory we send work to, list its name, the methods it ran for us, the number of tests, the average days until results came back, the total cost, and what those tests sell for at list price."
    reads: bench_outsourcing stock_supplier bench_test cat_method
  - ask: "Count the containers that are more than thirty days past their retention date and have not been thrown away, by site, storage location and kind of bottle. Give the total volume left in litres to one decimal, exclude anything kept in 'Legal Hold Cage', and sort by site and then by count, descending."
    reads: store_container store_disposal store_place core_branch cat_bottletype
  - ask: "Who hasn't downloaded the corrected reports we sent them?"
    reads: out_certificate out_dispatch crm_contact
  - ask: "For each flammable chemical, give its name, catalogue number, grade, unit, the unexpired quantity on hand, the reorder level, the earliest expiry date, and the names of the places where it is stored."
    reads: stock_item core_unit stock_lot store_place
  - ask: "Provide the details, including full name, job title, department and last login, of the active staff who signed at least one certificate in 2024 without belonging to the 'Authorised Signatories' group. Show how many certificates each one signed, not counting amendments, and order the list by that number from highest to lowest."
    reads: core_user core_section out_certificate core_user_groups core_group
  - ask: "Where have the samplers been finding low chlorine, say under 0.2?"
    reads: reg_watersample reg_sample crm_samplingpoint
  - ask: "For each type of material we test, show its name, its broader category, the number of samples logged in each of the last three years, and the average number of tests ordered per sample."
    reads: cat_matrix reg_sample bench_test

# A city's public works and permits warehouse. Invented, model-written and model-labelled.
tables:
  gx_parcel: apn situs_addr owner_name owner_mail_addr zonecode>gx_zoning nbhd>gx_nbhd ward>gx_ward frontseg>gx_centerline lot_sqft landuse assessed_val floodplain_yn historic_yn
  gx_parcel_2012: apn situs_addr owner_name zonecode ward lot_sqft assessed_val
  gx_addrpt: addrid apn>gx_parcel housenum streetname unit zip xcoord ycoord
  gx_zoning: zonecode zonename zoneclass max_height max_units_acre
  gx_nbhd: nbhd nbhdname population households median_income
  gx_ward: ward wardname councilmember population
  gx_centerline: segid streetname from_street to_street funcclass length_ft lanes surface speedlimit ward>gx_ward nbhd>gx_nbhd maintdist>hw_district
  gx_layer_meta: layername steward last_refresh featurecount
  pt_case: caseno casetype>pt_casetype apn>gx_parcel applicant>pt_people statuscode>pt_status workdesc jobvalue new_sqft units_added applied issued finaled expires parentcase>pt_case intake_by>hr_emp
  pt_casetype: casetype typename category target_days
  pt_status: statuscode statusname open_yn
  pt_people: peopleid fullname firmname phone email mailaddr
  pt_lic: licno peopleid>pt_people businessname trade lic_issued lic_expires insurance_expires
  pt_case_x: caseno>pt_case licno>pt_lic role primary_yn
  pt_routing: routeid caseno>pt_case revdept>fm_org reviewer>hr_emp cycle sent due returned outcome
  pt_insp: inspid caseno>pt_case inspcode>pt_inspcode inspector>hr_emp requested performed result comments
  pt_inspcode: inspcode inspname discipline
  pt_ledger: lineid caseno>pt_case feecode>pt_feesched assessed waived paid paiddate
  pt_feesched: feecode feename basis rate fundno>fm_fund
  pt_hold: holdid apn>gx_parcel holdreason placed released placed_by>hr_emp
  pt_hearing: hearingid caseno>pt_case body hearingdate decision votes_for votes_against
  pt_row: caseno>pt_case segid>gx_centerline utilityname cut_sqft closure_type workstart workend restored
  pt_docs: docid caseno>pt_case doctype filename uploaded
  bldperm_old: permit_no apn>gx_parcel address permit_type contractor_name valuation fee_total dwelling_units issue_date final_date
  permits_all: permit_no srcsys typename category statusname address apn>gx_parcel nbhdname wardname zonename applicant_name contractor_name jobvalue units_added fees_paid applied issued finaled days_to_issue
  opendata_permits: permit_no permit_type block_address status issue_date valuation latitude longitude
  ce_case: ceno apn>gx_parcel officer>hr_emp srno>cs_request opened closed disposition
  ce_viol: ceno>ce_case section>ce_ordinance cited comply_by corrected fine_amt fine_paid
  ce_ordinance: section title chapter base_fine
  ce_lien: lienno ceno>ce_case lien_amt recorded satisfied
  ce_rentalreg: regno apn>gx_parcel manager_name unitcount reg_expires
  cs_request: srno probcode>cs_problem addrid>gx_addrpt segid>gx_centerline ward>gx_ward source received closed srstatus dup_of>cs_request details
  cs_problem: probcode probname probgroup ownerorg>fm_org sla_days
  cs_request_flat: srno>cs_request probname deptname address nbhdname wardname source received closed days_open met_sla_yn
  cs_callstats: calldate queue offered answered avg_wait_sec
  cs_survey: srno>cs_request satisfaction comment answered
  hw_district: maintdist distname yard_addr superintendent>hr_emp
  hw_asset: assetno assetclass>hw_assetclass segid>gx_centerline installed condition replace_cost retired
  hw_assetclass: assetclass classname useful_life
  hw_wo: wono actcode>hw_activity assetno>hw_asset segid>gx_centerline crewno>hw_crew srno>cs_request priority initiated completed qty_done totalcost wostatus
  hw_wo_hist: wono actcode>hw_activity location_txt crewname initiated completed qty_done totalcost purged
  hw_activity: actcode actname program unit_of_measure
  hw_crew: crewno crewname maintdist>hw_district foreman>hr_emp
  hw_cost_l: wono>hw_wo empno>hr_emp workdate reg_hrs ot_hrs amount
  hw_cost_m: wono>hw_wo stockno>hw_stock useddate qty amount
  hw_cost_e: wono>hw_wo unitno>fl_unit useddate hours amount
  hw_stock: stockno itemdesc uom unitcost onhand reorder_pt
  hw_fy_rollup: fy actcode>hw_activity maintdist>hw_district planned_qty actual_qty planned_cost actual_cost
  pv_rating: segid>gx_centerline surveyyear pci rutting cracking_pct
  pv_rating_new: segid>gx_centerline streetname scandate pci roughness recommended_treatment est_cost
  pv_moratorium: segid>gx_centerline paved nocut_until
  ut_wmain: mainid segid>gx_centerline material diameter_in length_ft installyear pressurezone
  ut_break: breakid mainid>ut_wmain breakdate cause customers_out hours_out repair_wo>hw_wo
  ut_hydrant: hydrantno mainid>ut_wmain lastflowtest flow_gpm inservice_yn
  ut_smain: pipeid segid>gx_centerline basin material diameter_in installyear
  ut_cctv: pipeid>ut_smain surveydate struct_grade roots_yn
  ut_sso: eventid pipeid>ut_smain spilldate gallons cause reached_water_yn
  uf_tree: treeid spcode>uf_species segid>gx_centerline dbh_in health planted removed lastpruned
  uf_species: spcode commonname botanicalname native_yn
  te_count: countid segid>gx_centerline countdate adt truck_pct speed85
  te_signal: signalno assetno>hw_asset intersection controller lastretimed
  te_signinv: signid segid>gx_centerline legend reflectivity installed
  sw_route: routeno routename stream pickupday maintdist>hw_district households
  sw_scale: ticketno routeno>sw_route unitno>fl_unit weighdate net_tons tipfee
  fl_unit: unitno make model modelyear vehclass orgno>fm_org odometer purchase_cost
  fl_ro: rono unitno>fl_unit datein dateout repairtype parts_amt labor_amt
  fl_fuel: unitno>fl_unit filldate fueltype gallons amount
  cip_proj: projno projname program phase projmgr>hr_emp orgno>fm_org budget planned_finish actual_finish
  cip_loc: projno>cip_proj segid>gx_centerline treatment constyear
  cip_src: projno>cip_proj fundno>fm_fund fy appropriated
  cip_web: projno>cip_proj title public_summary status_txt wardname budget_rounded
  fm_contract: contractno projno>cip_proj awardee>fm_vendor awarded original_amt
  fm_co: contractno>fm_contract co_seq approved co_amt days_added reason
  fm_vendor: vendorno vendorname local_yn smallbiz_yn
  fm_ap: voucherno vendorno>fm_vendor contractno>fm_contract fundno>fm_fund orgno>fm_org invoicedate paiddate amount
  fm_fund: fundno fundname fundtype
  fm_org: orgno deptname divisionname
  fm_budget: fy orgno>fm_org fundno>fm_fund objectclass adopted amended expended
  hr_emp: empno empname jobtitle orgno>fm_org hired separated
  rm_claim: claimno segid>gx_centerline incidentdate claimtype demanded paid
  tmp_mailmerge: apn owner_name mailaddr noticetype permit_no
questions:
  - ask: "How many new homes did we approve in each neighborhood last year?"
    reads: permits_all
  - ask: "For each council district, list its name, the council member, the miles of street, the average pavement score in the 2022 survey weighted by length, and the share of miles scoring under 40."
    reads: gx_ward gx_centerline pv_rating
  - ask: "List the street openings that began in 2024 on blocks still under a no-dig period after repaving. Show the permit number, the applicant's firm, the utility, the street with its cross streets, the area cut and the date the restriction ends. Exclude permits of the type 'Emergency Excavation', and sort by area, largest first."
    reads: pt_row pv_moratorium gx_centerline pt_case pt_people pt_casetype
  - ask: "Which department is slowest at checking plans?"
    reads: pt_routing fm_org
  - ask: "For each inspector, show the name, job title, the number of electrical and the number of plumbing inspections done in 2024, the percentage failed, and the average days between request and visit."
    reads: pt_insp pt_inspcode hr_emp
  - ask: "For pothole patching finished in fiscal 2024, give the labor, material and equipment cost by maintenance district and crew, along with the cost per pothole rounded to cents. Leave out cancelled jobs and those with no quantity recorded, add a subtotal for each district, and order crews from cheapest to dearest within it."
    reads: hw_wo hw_activity hw_crew hw_district hw_cost_l hw_cost_m hw_cost_e
  - ask: "What do people in Tanner Hill complain about most?"
    reads: cs_request_flat
  - ask: "For each capital project under construction, list the project name, its manager, the budget, the contractor, the original contract amount, the number and value of change orders, and the total paid so far."
    reads: cip_proj hr_emp fm_contract fm_vendor fm_co fm_ap
  - ask: "Find the cast iron water pipes laid before 1950 that have burst at least twice since 2020 and lie under a street scheduled for resurfacing in 2026. Give the street name, the pipe diameter, the number of bursts, the total repair cost and the name of the paving project, with the most bursts first."
    reads: ut_wmain ut_break hw_wo gx_centerline cip_loc cip_proj
  - ask: "Which contractors are working on open permits with lapsed insurance?"
    reads: pt_lic pt_case_x pt_case pt_status
  - ask: "For each neighborhood, give its name, median income, the number of living street trees, the number of different species, the percentage that are native, and the number of trees per thousand residents."
    reads: gx_nbhd gx_centerline uf_tree uf_species
  - ask: "Show the development fees collected in 2024 by receiving fund and fee name, for permits in the Commercial category only. Give the amounts charged, waived and paid, exclude permits that were withdrawn or voided, round to whole dollars, and include a subtotal for each fund and a grand total at the bottom."
    reads: pt_ledger pt_feesched fm_fund pt_case pt_casetype pt_status
  - ask: "Which owners have the most unpaid code fines?"
    reads: ce_viol ce_case gx_parcel
  - ask: "For each kind of resident request, list its name, the responsible department, the target days, the number received in 2024 without duplicates, the percentage closed on time, and the average satisfaction rating."
    reads: cs_problem fm_org cs_request cs_survey
  - ask: "Give the number and declared value of building permits issued each year from 1995 to 2010 according to the old permit system, by today's zoning class. Leave out demolitions and lots in the floodplain, show value in millions to one decimal, and add a five-year moving average of the count for each class."
    reads: bldperm_old gx_parcel gx_zoning
  - ask: "Which part of town recycles the most per household? Use the maintenance districts."
    reads: sw_scale sw_route hw_district
  - ask: "For each department and class of vehicle, show the number of vehicles, their average age and mileage, the fuel bought in 2024, the repair spending on parts and labor, and the total days spent in the shop."
    reads: fl_unit fm_org fl_fuel fl_ro
  - ask: "List the arterial blocks that scored below 50 in the latest pavement scan, carry more than 10,000 vehicles a day by their most recent count, and are not part of any capital project. Show the street, the ward's name, the score, the suggested treatment and its cost, worst score first, with a running total of cost."
    reads: pv_rating_new gx_centerline te_count cip_loc gx_ward
  - ask: "Had the sewers that overflowed this year been camera inspected beforehand?"
    reads: ut_sso ut_smain ut_cctv
  - ask: "For each section of the municipal code, give its title, the standard fine, the number of citations in 2024, how many were at registered rental properties, and the average days it took to put them right."
    reads: ce_ordinance ce_viol ce_case ce_rentalreg
  - ask: "For variance applications heard by the Board of Adjustment since January 2022, list the case number, the applicant, the property address, the name of its zoning district, the decision and the vote. Exclude historic properties and hearings that were continued, keep only the last hearing of each case, and sort from newest to oldest."
    reads: pt_hearing pt_case pt_casetype pt_people gx_parcel gx_zoning
  - ask: "Who racked up the most overtime plowing snow?"
    reads: hw_cost_l hw_wo hw_activity hr_emp
  - ask: "For each type of infrastructure, list its name, expected life, the number of items in service, the number already past that life, their average condition, the total replacement cost, and what we spent maintaining them in 2024."
    reads: hw_assetclass hw_asset hw_wo
  - ask: "Report what Public Works paid to local small businesses in each quarter of 2024, by division, as an amount and as a percentage of all its supplier payments. Exclude anything paid from grant funds, round the percentages to one decimal, and show the change in points from the quarter before."
    reads: fm_ap fm_vendor fm_org fm_fund
  - ask: "On which streets are hydrants out of service?"
    reads: ut_hydrant ut_wmain gx_centerline
  - ask: "For each maintenance activity, show its name, program, unit of measure, the planned and achieved quantities for fiscal 2023, the planned and actual cost, and the name of the district furthest behind its plan."
    reads: hw_fy_rollup hw_activity hw_district
  - ask: "Find the vehicle damage claims against the city since 2022 where a resident had reported a pothole on the same block at least ten days before the incident and no repair had been completed by then. Show the claim number, street name, report date, incident date and amount paid. Omit unpaid claims and list the largest first."
    reads: rm_claim cs_request cs_problem hw_wo gx_centerline
  - ask: "What projects is the 2020 Streets Bond paying for?"
    reads: cip_src fm_fund cip_proj
  - ask: "For each department, division and fund, list the adopted budget for fiscal 2024, the amended budget, the amount spent on personnel, the amount spent on everything else, and the percentage left over."
    reads: fm_budget fm_org fm_fund
  - ask: "Show the permits issued in 2024 on properties that had an unpaid city lien on the day of issue. Give the permit number and type, the address, the neighborhood, the contractor and the lien amount. Ignore liens below 500 dollars and jobs valued under 5,000, and sort by neighborhood and then by lien amount, descending."
    reads: permits_all ce_case ce_lien
  - ask: "How has yearly spending on graffiti removal changed since 2005, purged jobs included?"
    reads: hw_wo hw_wo_hist hw_activity
  - ask: "How long do callers wait on Mondays compared with other days?"
    reads: cs_callstats

# A machine manufacturer's warehouse. Invented, model-written and model-labelled.
tables:
  p7.partmast: partno descr makebuy commgrp>p7.commgrp uom netkg stdcost abcclass leaddays prefvend>p7.vendmast planner>hrz.workers obsdate crtdate
  p7.partmast_old: oldpartno partno>p7.partmast descr drawingno stdcost convdate
  p7.commgrp: commgrp descr buyer>hrz.workers
  p7.struct: parentno>p7.partmast compno>p7.partmast posno qtyper scrappct validfrom validto
  p7.costhist: partno>p7.partmast costyear matcost labcost ovhcost
  p7.works: worksno worksname ctry>p7.ctry floorsqm
  p7.stores: storeno worksno>p7.works storename storetype
  p7.onhand: partno>p7.partmast storeno>p7.stores qty qtyalloc safetyqty lastcount
  p7.trn40: trnno partno>p7.partmast storeno>p7.stores trntype trndate qty val shopord>p7.shopord
  p7.vendmast: vendno vendname ctry>p7.ctry payterms blocked
  p7.pohead: pono vendno>p7.vendmast worksno>p7.works buyer>hrz.workers podate curr
  p7.poline: polineid pono>p7.pohead partno>p7.partmast qty price promdate openqty
  p7.grn: grnno polineid>p7.poline recvdate qtyrecv qtyrej heatno
  p7.custmast: custno custname ctry>p7.ctry branchcode>p7.indcode terr>p7.terr groupno>p7.custmast credlimit
  p7.indcode: branchcode industry
  p7.terr: terr terrname salesmgr>hrz.workers
  p7.ctry: ctry ctryname continent explicence
  p7.sohead: sono soldto>p7.custmast shipto>p7.custmast rep>hrz.workers quoteref>cq.quotes orddate ordtype incoterm cancelled
  p7.soline: solineid sono>p7.sohead modelcode>eng.models partno>p7.partmast qty listval netval promdate shipdate
  p7.billing: invno sono>p7.sohead payer>p7.custmast milestone invdate duedate amt paidamt
  p7.shopord: shopord partno>p7.partmast worksno>p7.works solineid>p7.soline qty reldate duedate findate status plancost actcost
  p7.routing: partno>p7.partmast opno wcno>p7.workctr opdescr setupmin runmin
  p7.workctr: wcno wcname worksno>p7.works hourrate weekcaphrs
  p7.fxrate: curr ratemonth rate
  eng.families: famcode famname prodmgr>hrz.workers
  eng.models: modelcode modelname famcode>eng.families toppart>p7.partmast powerkw launchyear phaseout listprice
  eng.items: itemid erpno>p7.partmast title revision material lifecycle designer>hrz.workers
  eng.ebom: parentid>eng.items childid>eng.items qty findno
  eng.ecn: ecnno title reason raisedby>hrz.workers raised released costimpact
  eng.ecn_x: ecnno>eng.ecn itemid>eng.items fromrev torev stockaction
  eng.drawings: dwgno itemid>eng.items sheetsize revision checkedby>hrz.workers
  eng.substances: itemid>eng.items substance casno masspct exemption
  eng.certs: certno modelcode>eng.models standard issuer expires
  sfx.resources: resid resname wcno>p7.workctr maker yearbuilt
  sfx.bookings: bookid ordref>p7.shopord opno resid>sfx.resources badge>hrz.workers shiftid>sfx.shifts started setuphrs runhrs goodqty scrapqty
  sfx.bookings_arch: bookid ordref>p7.shopord badge>hrz.workers started runhrs goodqty scrapqty
  sfx.stops: stopid resid>sfx.resources stopcode>sfx.stopcodes started minutes
  sfx.stopcodes: stopcode stoptext planned
  sfx.shifts: shiftid shiftname starttime endtime
  sfx.oee_wk: resid>sfx.resources yearweek resname wcname worksname availpct perfpct qualpct oeepct
  sfx.tooling: toolno descr resid>sfx.resources lifecycles usedcycles
  qa.ncr: ncrno partno>p7.partmast grnno>p7.grn shopord>p7.shopord flaw>qa.flaws found qty disposition cost
  qa.flaws: flaw flawtext flawgroup
  qa.capa: capano ncrno>qa.ncr owner>hrz.workers rootcause due closed
  qa.fat: testno serialno>svc.base testdate attempt passed noisedb tester>hrz.workers witnessed
  qa.gauges: gaugeno descr wcno>p7.workctr lastcal nextcal
  qa.vendaudit: auditno vendno>p7.vendmast auditdate score majors
  cq.accounts: acctid erpcust>p7.custmast acctname countryname prospect owner>hrz.workers
  cq.quotes: quoteid acctid>cq.accounts modelcode>eng.models quoted value discpct stage winprob lostto>cq.rivals lossreason
  cq.rivals: rivalid rivalname homecountry
  cq.options: optcode optname optgroup listprice
  cq.cfg: quoteid>cq.quotes optcode>cq.options qty price
  cq.leads: leadid company fairname captured acctid>cq.accounts
  svc.base: serialno modelcode>eng.models operator>p7.custmast solineid>p7.soline builtat>p7.works commissioned warrantyend runhours scrapped
  svc.base_new: assetid serialno>svc.base modelname custname sitecity ctryname firmware connected
  svc.asbuilt: serialno>svc.base partno>p7.partmast compserial grnno>p7.grn
  svc.calls: callno serialno>svc.base symptom>svc.symptoms opened closed priority downhrs remotefix
  svc.symptoms: symptom symptomtext assembly
  svc.visits: visitno callno>svc.calls tech>hrz.workers arrived workhrs travelhrs expenses
  svc.usage: visitno>svc.visits partno>p7.partmast qty chargeable
  svc.agreements: agrno custno>p7.custmast level startdate enddate annualfee responsehrs
  svc.agr_x: agrno>svc.agreements serialno>svc.base
  svc.wclaims: claimno serialno>svc.base causepart>p7.partmast claimdate labouramt partsamt recovered goodwill
  svc.alarms: serialno>svc.base raisedat alarmcode alarmtext
  svc.retrofits: serialno>svc.base ecnno>eng.ecn mandatory notified done
  hrz.workers: persno fullname jobtitle worksno>p7.works costctr>hrz.costctr hired leftdate agency
  hrz.costctr: costctr ccname function
  hrz.tickets: persno>hrz.workers qualification granted expires
  hrz.accidents: accno persno>hrz.workers wcno>p7.workctr accdate dayslost
  rpt.sales_all: sono>p7.sohead fiscyear fiscmonth custno>p7.custmast custname ctryname industry terrname repname famname modelname bizline units revenue cogs margin
  rpt.sales_2016: sono custname ctryname modelname units revenue
  rpt.backlog: snapdate famcode>eng.families famname terrname openunits openvalue lateunits
  rpt.plan_v3: fiscyear fiscmonth famcode>eng.families terr>p7.terr planunits planrevenue
  rpt.vendscore: vendno>p7.vendmast fiscyear vendname spend otdpct rejectppm rating
  rpt.stockage: partno>p7.partmast monthend descr worksname stockval monthsidle provision
  rpt.webshop: partno>p7.partmast title webprice instock imageurl fitsmodels
  rpt.loadlog: runid source started rowsread rowsfailed
questions:
  - ask: "Which suppliers were late most often on castings this year?"
    reads: p7.grn p7.poline p7.pohead p7.vendmast p7.partmast p7.commgrp
  - ask: "For each product family, list its name, the product manager, the number of machines in the field, the number of warranty claims in 2024, the total labour and parts cost of those claims, and the cost per installed machine."
    reads: eng.families hrz.workers eng.models svc.base svc.wclaims
  - ask: "Show revenue, cost of sales and margin percentage for fiscal 2024 by sales territory and customer industry, for the New Machines business line only. Exclude the industry 'Intercompany', round to thousands, include a subtotal for each territory and a grand total, and within each territory put the industry with the highest revenue first."
    reads: rpt.sales_all
  - ask: "Who do we lose press brake deals to?"
    reads: cq.quotes cq.rivals eng.models eng.families
  - ask: "For each factory and work centre, give their names, the weekly capacity in hours, the setup hours and running hours booked last month, the good and scrapped quantities, and the scrap rate."
    reads: p7.works p7.workctr sfx.resources sfx.bookings
  - ask: "We have a bad batch of steel, heat number H-77412. List every machine that was built with a component from that batch, showing the serial number, model name, component description, the customer running it and their country. Leave out machines that have been scrapped, flag those still under warranty, and sort by country and customer."
    reads: p7.grn svc.asbuilt svc.base eng.models p7.partmast p7.custmast p7.ctry
  - ask: "What keeps stopping the laser cutting cell, apart from planned breaks?"
    reads: sfx.stops sfx.stopcodes sfx.resources p7.workctr
  - ask: "For each supplier, list the name, the country name, our spend in 2024, the on-time delivery percentage, the rejects per million, the overall rating, and the score and date of their most recent audit."
    reads: rpt.vendscore p7.vendmast p7.ctry qa.vendaudit
  - ask: "For the Brenau factory, list bought-in parts whose free stock, meaning on hand less allocated, is below the safety level and which have no open purchase order for that factory. Give the part number, description, shortfall, lead time, preferred supplier's name and planner's name. Exclude obsolete parts and sort by lead time, longest first."
    reads: p7.works p7.stores p7.onhand p7.partmast p7.poline p7.pohead p7.vendmast hrz.workers
  - ask: "Which models fail their final acceptance test first time most often?"
    reads: qa.fat svc.base eng.models
  - ask: "For each field technician, show their name, the number of site visits in 2024, the hours worked, the hours spent travelling, the expenses claimed, and the standard cost of the spares they fitted free of charge."
    reads: hrz.workers svc.visits svc.usage p7.partmast
  - ask: "Compare actual revenue with plan for each product family and month of fiscal 2025 so far, across all territories. Show the family name, both amounts, the variance, and the year-to-date totals of each as running sums. Leave out the Used Equipment family, round to the nearest thousand, and order by family and month."
    reads: rpt.sales_all rpt.plan_v3 eng.families
  - ask: "Who owes us money that's more than 60 days overdue?"
    reads: p7.billing p7.custmast
  - ask: "For each design change released in 2024, list its number, title, the person who raised it, the days from raising to release, the number of parts affected, and the quantity of those parts we still hold in stock."
    reads: eng.ecn hrz.workers eng.ecn_x eng.items p7.onhand
  - ask: "Find machines whose warranty ends in the next six months and that are not covered by a current service contract. Give the serial number, the model name, the customer's name, the running hours and the number of breakdown calls in the past year. Keep only customers in the Nordics territory, and sort by warranty end date."
    reads: svc.base svc.agr_x svc.agreements eng.models p7.custmast p7.terr svc.calls
  - ask: "What extras do customers most often choose on the deals we win?"
    reads: cq.cfg cq.options cq.quotes
  - ask: "For each type of defect, give its description and group, the number of nonconformances raised last year, the quantity affected, the total cost, the number of corrective actions opened, and how many of those are overdue."
    reads: qa.flaws qa.ncr qa.capa
  - ask: "For weeks 1 to 26 of 2025, list each production machine's average overall equipment effectiveness with its availability, performance and quality, by factory and work centre. Ignore weeks in which availability was zero, round to one decimal, rank the machines within each factory, and show only the five worst in each."
    reads: sfx.oee_wk
  - ask: "Which assemblies use bearing 40-11872 directly, and how many in each?"
    reads: p7.struct p7.partmast
  - ask: "For each sales representative, list their name, the number of orders booked in 2024, the number of different customers, the total list value, the total net value, the average discount, and the share of lines shipped by the promised date."
    reads: hrz.workers p7.sohead p7.soline
  - ask: "List production orders finished in 2024 for a specific customer order whose actual cost exceeded the planned cost by more than 15 percent. Show the production order number, the ordering customer's name, the model name, both costs and the total hours booked. Leave out cancelled customer orders and rank by the size of the overrun."
    reads: p7.shopord p7.soline p7.sohead p7.custmast eng.models sfx.bookings
  - ask: "Whose welding qualification expires this quarter, and at which plant?"
    reads: hrz.tickets hrz.workers p7.works
  - ask: "For each purchasing category, list its description, the responsible buyer, the number of parts idle for over 24 months at the latest month end, their stock value, and the provision held against them."
    reads: rpt.stockage p7.partmast p7.commgrp hrz.workers
  - ask: "For Gold service contracts, work out the percentage of priority 1 calls in 2024 where a technician first arrived within the contracted response time. Report it by customer name, with the number of calls and the average hours of downtime. Exclude calls fixed remotely and customers with fewer than three calls, and show the worst first."
    reads: svc.agreements svc.agr_x svc.calls svc.visits p7.custmast
  - ask: "Which trade shows brought in the most quoted business?"
    reads: cq.leads cq.quotes
  - ask: "For each model and firmware version, give the number of connected machines, the number of alarms they raised in the past 30 days, the average alarms per machine, and the most frequent alarm message."
    reads: svc.base_new svc.alarms
  - ask: "List the spare parts offered in the online shop whose price is less than 1.3 times their standard cost. Show the shop title, the price, the cost, and the percentage by which material cost rose from 2023 to 2025. Exclude parts that are out of stock, round to two decimals, and put the thinnest markup first."
    reads: rpt.webshop p7.partmast p7.costhist
  - ask: "Which customers are still waiting for a compulsory safety upgrade?"
    reads: svc.retrofits svc.base p7.custmast
  - ask: "For each shift, list its name, the number of operators who booked work last quarter, how many of them are agency staff, the total running hours, the good quantity produced and the percentage scrapped."
    reads: sfx.shifts sfx.bookings hrz.workers
  - ask: "Show all unshipped machine order lines that are to be delivered to a country requiring an export licence. Give the order number, the receiving customer, the country, the model name, its power rating, the net value and the promised date. Omit cancelled orders and machines under 15 kW, with a subtotal of value for each country."
    reads: p7.soline p7.sohead p7.custmast p7.ctry eng.models
  - ask: "How has the order book moved over the last twelve months?"
    reads: rpt.backlog
  - ask: "For each part that contains more than 0.1 percent lead, list the part number, the engineering title, the material, the exemption claimed, the net weight, and the name of its preferred supplier."
    reads: eng.substances eng.items p7.partmast p7.vendmast

# A fleet maintenance system's application database. Invented, model-written and model-labelled.
tables:
  AppUser: Id UserName FullName Email IsActive LastLoginUtc
  AppRole: Id Name
  AppUserRole: UserId>AppUser RoleId>AppRole GrantedById>AppUser
  OrgUnit: Id ParentId>OrgUnit Name CostCode ManagerId>AppUser
  Depot: Id Name City TimeZone LaborRate
  Bay: Id DepotId>Depot Label HasLift MaxWeightKg
  Make: Id Name Country
  Model: Id MakeId>Make UnitClassId>UnitClass FuelTypeId>FuelType Name RatedConsumption
  UnitClass: Id Name LifeYears LifeKm RequiredLicenceClassId>LicenceClass
  UnitStatus: Id Name IsAvailable
  Unit: Id FleetNumber Vin Plate ModelId>Model ModelYear UnitStatusId>UnitStatus OrgUnitId>OrgUnit HomeDepotId>Depot Color GrossWeightKg CurrentOdometer PurchasePrice InServiceOn IsDeleted CreatedById>AppUser CreatedUtc ModifiedById>AppUser ModifiedUtc
  UnitTrailer: UnitId>Unit AxleCount LengthM IsRefrigerated PayloadKg
  UnitElectric: UnitId>Unit BatteryKwh ConnectorType StateOfHealth RangeKm
  UnitStatusLog: Id UnitId>Unit UnitStatusId>UnitStatus FromUtc ToUtc ChangedById>AppUser
  UnitImportStaging: Id BatchGuid FleetNumber Vin MakeText ModelText ErrorText
  UnitDisposal: Id UnitId>Unit Method SoldOn Proceeds FinalOdometer ApprovedById>AppUser
  UnitLease: Id UnitId>Unit LessorId>Vendor StartsOn EndsOn MonthlyPayment KmAllowance
  UnitRegistration: Id UnitId>Unit Jurisdiction ExpiresOn Fee
  CustomField: Id Label DataType IsRequired
  CustomFieldValue: Id CustomFieldId>CustomField UnitId>Unit Value
  MeterReading: Id UnitId>Unit ReadUtc Odometer EngineHours Source
  Driver: Id UserId>AppUser OrgUnitId>OrgUnit FirstName LastName Phone HiredOn LeftOn
  DriverLicence: Id DriverId>Driver LicenceClassId>LicenceClass Number ExpiresOn Points
  LicenceClass: Id Code Description
  Assignment: Id UnitId>Unit DriverId>Driver StartUtc EndUtc TakeHome
  PoolBooking: Id UnitId>Unit RequestedById>AppUser PickupUtc ReturnUtc Purpose IsNoShow
  Technician: Id UserId>AppUser DepotId>Depot Grade HourlyCost
  Certification: Id Name Issuer ValidMonths
  TechnicianCertification: TechnicianId>Technician CertificationId>Certification EarnedOn ExpiresOn
  WorkOrder: Id Number UnitId>Unit DepotId>Depot BayId>Bay WorkOrderTypeId>WorkOrderType WorkOrderStatusId>WorkOrderStatus Priority Odometer OpenedUtc PromisedUtc ClosedUtc TotalCost CreatedById>AppUser ClosedById>AppUser
  WorkOrderArchive: Id Number UnitId>Unit TypeName OpenedUtc ClosedUtc TotalCost ArchivedUtc
  WorkOrderType: Id Name IsPlanned
  WorkOrderStatus: Id Name SortOrder
  WorkOrderLine: Id WorkOrderId>WorkOrder JobCodeId>JobCode Complaint Cause Correction IsRework
  WorkOrderLabor: Id WorkOrderLineId>WorkOrderLine TechnicianId>Technician WorkedOn Hours Cost
  WorkOrderPart: Id WorkOrderLineId>WorkOrderLine PartId>Part Quantity UnitCost IssuedOn
  WorkOrderSublet: Id WorkOrderId>WorkOrder VendorId>Vendor InvoiceNumber Amount SentOn ReturnedOn
  WorkOrderComment: Id WorkOrderId>WorkOrder Text CreatedById>AppUser CreatedUtc
  JobCode: Id ComponentSystemId>ComponentSystem Code Description StandardHours
  ComponentSystem: Id Name ParentId>ComponentSystem
  PmProgram: Id Name IntervalKm IntervalDays
  PmProgramJob: PmProgramId>PmProgram JobCodeId>JobCode Sequence
  PmSchedule: Id PmProgramId>PmProgram UnitId>Unit NextDueOn NextDueKm IsSuspended
  PmOccurrence: Id PmScheduleId>PmSchedule WorkOrderId>WorkOrder DueOn CompletedOn
  InspForm: Id Title Version IsRetired
  InspFormItem: Id InspFormId>InspForm Prompt IsSafetyCritical
  InspSubmission: Id InspFormId>InspForm UnitId>Unit DriverId>Driver SubmittedUtc DurationSeconds
  InspAnswer: Id InspSubmissionId>InspSubmission InspFormItemId>InspFormItem Passed Remark
  Defect: Id UnitId>Unit InspAnswerId>InspAnswer FixedByLineId>WorkOrderLine Summary Severity ReportedUtc ResolvedUtc
  Part: Id PartCategoryId>PartCategory PartNumber Description AverageCost IsObsolete
  PartCategory: Id Name
  PartFitment: PartId>Part ModelId>Model FromYear ToYear
  PartStock: Id PartId>Part DepotId>Depot Bin OnHand ReorderPoint
  PartTransfer: Id PartId>Part FromDepotId>Depot ToDepotId>Depot Quantity MovedOn CreatedById>AppUser
  Vendor: Id Name Phone City IsPreferred
  VendorPart: VendorId>Vendor PartId>Part ListPrice LeadDays
  PurchaseOrder: Id Number VendorId>Vendor DepotId>Depot OrderedOn CreatedById>AppUser ApprovedById>AppUser
  PurchaseOrderLine: Id PurchaseOrderId>PurchaseOrder PartId>Part Quantity Price ReceivedQuantity ReceivedOn
  Warranty: Id UnitId>Unit ProviderId>Vendor ComponentSystemId>ComponentSystem ExpiresOn ExpiresKm
  WarrantyClaim: Id WarrantyId>Warranty WorkOrderLineId>WorkOrderLine FiledOn ClaimedAmount PaidAmount Outcome
  RecallCampaign: Id MakeId>Make Reference Description IssuedOn
  RecallUnit: RecallCampaignId>RecallCampaign UnitId>Unit WorkOrderId>WorkOrder RemediedOn
  Tire: Id Serial Brand Size Cost RetreadCount ScrappedOn
  TireMount: Id TireId>Tire UnitId>Unit Position OnOdometer OffOdometer
  TireCheck: Id TireId>Tire CheckedOn TreadMm PressureKpa
  FuelType: Id Name Co2PerLitre
  FuelCard: Id DriverId>Driver IssuerId>Vendor LastFour DailyLimit CancelledOn
  FuelEntry: Id UnitId>Unit FuelCardId>FuelCard FuelTypeId>FuelType FilledUtc Litres Amount Odometer StationName
  ChargeSession: Id UnitId>Unit DepotId>Depot StartUtc EndUtc Kwh Cost
  TelDevice: Id UnitId>Unit Imei Firmware LastPingUtc
  TelTrip: Id TelDeviceId>TelDevice DriverId>Driver StartUtc EndUtc DistanceKm IdleMinutes HarshBrakeCount
  TelFault: Id TelDeviceId>TelDevice TelFaultCodeId>TelFaultCode RaisedUtc ClearedUtc
  TelFaultCode: Id Code Meaning ComponentSystemId>ComponentSystem
  Accident: Id UnitId>Unit DriverId>Driver RepairOrderId>WorkOrder OccurredUtc Location IsAtFault InjuryCount
  InsuranceClaim: Id AccidentId>Accident InsurerId>Vendor Deductible SettledAmount SettledOn
  Citation: Id UnitId>Unit DriverId>Driver Offence IssuedOn Fine PaidOn
  Attachment: Id EntityName EntityKey FileName SizeBytes CreatedById>AppUser
  AuditEntry: Id EntityName EntityKey Action OldJson NewJson UserId>AppUser AtUtc
  SavedReport: Id Name DefinitionJson OwnerId>AppUser
  SystemSetting: Name Value
  MigrationHistory: MigrationId ProductVersion
questions:
  - ask: "Which vehicles are overdue for an oil service?"
    reads: Unit PmSchedule PmProgram
  - ask: "For each manufacturer and model, list the number of vehicles we run, their average age, the average odometer reading, the number of unplanned repair jobs in 2024 and the average cost of those jobs."
    reads: Make Model Unit WorkOrder WorkOrderType
  - ask: "Provide the details, including job number, fleet number, mechanic's full name, date worked and hours, of all work on the 'Air Brakes' system in 2025 done by someone who did not hold a valid 'Air Brake Systems' certificate on that day. Exclude entries under a quarter of an hour and sort by mechanic, then date."
    reads: WorkOrder Unit WorkOrderLine JobCode ComponentSystem WorkOrderLabor Technician AppUser TechnicianCertification Certification
  - ask: "What do we need to reorder at the Eastgate garage?"
    reads: PartStock Part Depot
  - ask: "For each mechanic, show the name, the garage, the grade, the total hours booked last quarter, the book hours for the same tasks, the ratio between the two and the number of tasks marked as rework."
    reads: Technician AppUser Depot WorkOrderLabor WorkOrderLine JobCode
  - ask: "Report monthly 'Diesel' litres, spend and carbon emissions for 2024 by department, leaving out deleted vehicles and fills of less than five litres. Show emissions in tonnes to two decimal places, add a year-to-date running total within each department, and finish with a grand total, sorted by department name and month."
    reads: FuelEntry FuelType Unit OrgUnit
  - ask: "Who leaves the engine idling the most?"
    reads: TelTrip Driver
  - ask: "For each safety recall, give the reference, the description, the manufacturer, the date issued, the number of our vehicles affected, the number already fixed and the average number of days it took to fix them."
    reads: RecallCampaign Make RecallUnit
  - ask: "Provide the details, including driver name, phone, fleet number and vehicle class, of the people currently assigned a vehicle for which they have no unexpired licence of the required kind. Ignore drivers who have left and vehicles whose status is 'Awaiting Disposal', and order the list by last name and then first name."
    reads: Assignment Driver Unit Model UnitClass DriverLicence UnitStatus
  - ask: "Which tyre brands last longest?"
    reads: Tire TireMount
  - ask: "For each warranty provider, list the name, the number of warranties still in force, the number of claims filed, the total claimed, the total paid, the recovery percentage and the number of claims rejected."
    reads: Vendor Warranty WarrantyClaim
  - ask: "On the 'Daily Walkaround' checklist, which safety-critical checks failed most often between January and June 2025? Show the wording of the check, the number of failures, the failure rate to one decimal place and the average hours until the resulting fault was resolved. Disregard checklists completed in under thirty seconds and return the top ten."
    reads: InspForm InspFormItem InspSubmission InspAnswer Defect
  - ask: "How many days were the refrigerated trailers off the road last year?"
    reads: UnitTrailer UnitStatusLog UnitStatus
  - ask: "For each electric vehicle, show the fleet number, the model name, the battery size, the battery health, the number of times it was plugged in this year, the energy delivered and the total cost of charging."
    reads: Unit Model UnitElectric ChargeSession
  - ask: "For vehicles in the 'Refuse Truck' class sold since 2022, work out lifetime cost per kilometre as purchase price plus all repair costs, including archived jobs, minus the sale proceeds. List the fleet number, the model, each component and the result to three decimals. Exclude any disposed of as 'Write-off' and show the cheapest first."
    reads: Unit Model UnitClass UnitDisposal WorkOrder WorkOrderArchive
  - ask: "How much do we have in unpaid parking tickets?"
    reads: Citation
  - ask: "For each parts category, give the category name, the number of different parts fitted in 2024, the total quantity used, the total cost, the quantity now on the shelves and the value of that stock."
    reads: PartCategory Part WorkOrderPart PartStock
  - ask: "Provide the details, including order number, supplier name, garage, total value and the person's full name, of the purchase orders above 2,500 that were raised and approved by the same person in 2025. Leave out people with the 'Fleet Director' role, round the values to two decimals, and list the most recent orders first."
    reads: PurchaseOrder PurchaseOrderLine Vendor Depot AppUser AppUserRole AppRole
  - ask: "Which vans have an engine warning showing right now, and what does it mean?"
    reads: TelFault TelFaultCode TelDevice Unit Model UnitClass
  - ask: "For each department, list its name, its manager's name, the number of drivers, the number of collisions they had in the last three years, how many were our fault and the total settled by insurers."
    reads: OrgUnit AppUser Driver Accident InsuranceClaim
  - ask: "Calculate preventive maintenance compliance for 2024 by home garage and service programme, counting a service as on time when it was done no more than seven days after it fell due. Exclude suspended schedules and the 'Seasonal Plough Fit' programme, show percentages with one decimal, and include a subtotal for every garage, worst garage first."
    reads: PmOccurrence PmSchedule PmProgram Unit Depot
  - ask: "Which leased cars are already over their mileage allowance?"
    reads: UnitLease Unit
  - ask: "For each outside repair shop, show its name, its city, whether it is preferred, the number of jobs we sent, the number of different vehicles involved, the total invoiced and the average turnaround in days."
    reads: Vendor WorkOrderSublet WorkOrder
  - ask: "Provide the details, including job number, plate, bay label, date opened and the latest comment, of the jobs at 'Northfield' that have the status 'Waiting for Parts' and were opened more than ten days ago. Skip those with priority 'Low', show the number of days open as a whole number, and put the oldest first."
    reads: WorkOrder WorkOrderStatus Depot Bay Unit WorkOrderComment
  - ask: "Who keeps booking pool cars and not turning up?"
    reads: PoolBooking AppUser
  - ask: "For each service programme, list the name, the distance and time intervals, the number of tasks it includes, the total standard hours for those tasks and the number of vehicles enrolled on it."
    reads: PmProgram PmProgramJob JobCode PmSchedule
  - ask: "Find fuel card purchases in April 2025 where the cardholder was not assigned to the vehicle being filled at that time. Give the driver's name, the last four digits of the card, the fleet number, the station and the amount. Ignore purchases below 20, add each driver's total alongside, and sort by that total descending."
    reads: FuelEntry FuelCard Driver Assignment Unit
  - ask: "Who sells the cheapest alternator that fits a Haulmaster 400?"
    reads: Part PartFitment Model VendorPart Vendor
  - ask: "For each garage, give its name, the number of bays, how many have a lift, the number of mechanics, the number of jobs closed last month and the percentage closed by the time promised."
    reads: Depot Bay Technician WorkOrder
  - ask: "Provide the details, including fleet number, VIN, department, jurisdiction and renewal fee, of the vehicles whose 'Funding Source' field is 'Clean Air Grant' and whose registration runs out in the next sixty days. Leave out deleted records, sort by expiry date with the soonest first, and add a last row with the total fees."
    reads: Unit CustomField CustomFieldValue UnitRegistration OrgUnit
  - ask: "Which trucks are running on less than 3 mm of tread?"
    reads: TireCheck TireMount Unit
  - ask: "For each pair of garages that moved spares between them this year, show the sending garage, the receiving garage, the number of transfers, the total quantity and the value of what was moved at average cost."
    reads: PartTransfer Depot Part

# A parcel carrier's operations application. Invented, model-written and model-labelled.
tables:
  AppUser: Id UserName DisplayName Email HomeDepotId>Depot IsDisabled
  AppRole: Id Name
  AppUserRole: AppUserId>AppUser AppRoleId>AppRole
  Country: Id IsoCode Name RequiresCustoms
  Zone: Id Name IsRemote
  PostalSector: Id Code CountryId>Country ZoneId>Zone ServingDepotId>Depot
  Address: Id Line1 Line2 Town PostalSectorId>PostalSector Latitude Longitude IsResidential
  Depot: Id Code Name IsHub AddressId>Address ManagerId>AppUser DailyCapacity
  DepotCutoff: Id DepotId>Depot ServiceLevelId>ServiceLevel Weekday LatestTime
  Shipper: Id AccountNumber TradingName BillingAddressId>Address SalesRepId>AppUser CreditLimit OpenedOn SuspendedOn
  ShipperContact: Id ShipperId>Shipper FullName Email Phone IsPrimary
  ShipperSetting: Id ShipperId>Shipper SettingKey SettingValue
  ShipperWebhook: Id ShipperId>Shipper Url IsActive
  ShipperWebhookDelivery: Id ShipperWebhookId>ShipperWebhook AttemptedUtc HttpStatus
  ServiceLevel: Id Code Name TransitDays DeliverByTime MaxWeightKg
  Consignment: Id Reference ShipperId>Shipper ServiceLevelId>ServiceLevel FromAddressId>Address ToAddressId>Address RecipientName RecipientPhone CollectionId>Collection BookedUtc PromisedUtc DeclaredValue CreatedById>AppUser
  ConsignmentDraft: Id ShipperId>Shipper PayloadJson SavedUtc
  ConsignmentOption: ConsignmentId>Consignment OptionTypeId>OptionType Value
  OptionType: Id Code Name
  ConsignmentReturn: ConsignmentId>Consignment OriginalConsignmentId>Consignment ReturnReason AuthorisedUtc
  Parcel: Id Barcode ConsignmentId>Consignment ParcelStatusId>ParcelStatus DeclaredKg LengthCm WidthCm HeightCm CurrentDepotId>Depot DeliveredUtc RowVersion
  ParcelArchive: Id Barcode ShipperId>Shipper DeclaredKg FinalStatus DeliveredUtc ArchivedUtc
  ParcelStatus: Id Name IsFinal
  ParcelMeasurement: Id ParcelId>Parcel ScannerId>Scanner ActualKg VolumetricKg MeasuredUtc
  ParcelHazard: ParcelId>Parcel HazardClassId>HazardClass NetQuantity
  HazardClass: Id UnClass Description
  ParcelLabel: Id ParcelId>Parcel Format PrintedUtc
  Scan: Id ParcelId>Parcel ScanTypeId>ScanType DepotId>Depot ScannerId>Scanner ScannedById>AppUser ScannedUtc
  ScanStaging: Id RawBarcode ScannerSerial EventCode ReceivedUtc Error
  ScanType: Id Code Description IsCustomerVisible
  Scanner: Id Serial Model DepotId>Depot CalibratedOn
  Cage: Id Tag OriginDepotId>Depot DestinationDepotId>Depot SealNumber LinehaulTripId>LinehaulTrip
  CageContent: CageId>Cage ParcelId>Parcel LoadedUtc
  LinehaulLane: Id FromDepotId>Depot ToDepotId>Depot DistanceKm PlannedMinutes
  LinehaulTrip: Id LinehaulLaneId>LinehaulLane VehicleId>Vehicle DriverId>Driver PlannedDepartUtc DepartedUtc ArrivedUtc
  Subcontractor: Id CompanyName RatePerStop InsuranceExpiresOn
  Driver: Id AppUserId>AppUser FullName DepotId>Depot SubcontractorId>Subcontractor StartedOn LeftOn
  DriverQualification: Id DriverId>Driver QualificationTypeId>QualificationType ExpiresOn
  QualificationType: Id Name
  DriverShift: Id DriverId>Driver ClockInUtc ClockOutUtc BreakMinutes
  Vehicle: Id Registration VehicleTypeId>VehicleType DepotId>Depot OdometerKm RetiredOn
  VehicleType: Id Name Fuel PayloadKg CageSlots
  VehicleInspection: Id VehicleId>Vehicle DriverId>Driver InspectedUtc Passed
  VehicleDefect: Id VehicleInspectionId>VehicleInspection Component Severity FixedUtc
  VehiclePosition: VehicleId>Vehicle RecordedUtc Latitude Longitude SpeedKph
  Round: Id DepotId>Depot DriverId>Driver VehicleId>Vehicle RunDate PlannedKm ActualKm PlannedById>AppUser
  RoundTemplate: Id DepotId>Depot Name Weekdays
  RoundStop: Id RoundId>Round Sequence AddressId>Address WindowStartUtc WindowEndUtc ArrivedUtc
  DeliveryAttempt: Id RoundStopId>RoundStop ParcelId>Parcel Succeeded FailureReasonId>FailureReason AttemptedUtc
  FailureReason: Id Description IsCarrierFault
  DeliveryProof: Id DeliveryAttemptId>DeliveryAttempt SignedBy PhotoUri MetresFromAddress
  DeliveryRating: Id DeliveryAttemptId>DeliveryAttempt Stars Comment
  Collection: Id ShipperId>Shipper RoundStopId>RoundStop RequestedFor ExpectedParcels CollectedParcels CancelledUtc
  PickupPoint: Id Name Kind AddressId>Address Capacity
  PickupPointHours: PickupPointId>PickupPoint Weekday Opens Closes
  PickupPointDeposit: Id PickupPointId>PickupPoint ParcelId>Parcel DroppedUtc CollectedUtc
  CustomsDeclaration: Id ConsignmentId>Consignment Incoterm LodgedUtc ClearedUtc DutyAmount
  CustomsItem: Id CustomsDeclarationId>CustomsDeclaration CommodityCode Description OriginCountryId>Country Quantity Value
  Tariff: Id ShipperId>Shipper Name ValidFrom ValidTo
  TariffBand: Id TariffId>Tariff ServiceLevelId>ServiceLevel ZoneId>Zone UpToKg Price
  ChargeType: Id Name IsSurcharge
  Charge: Id ConsignmentId>Consignment ChargeTypeId>ChargeType Amount InvoiceId>Invoice
  Invoice: Id Number ShipperId>Shipper IssuedOn DueOn Total PaidOn
  CreditNote: Id InvoiceId>Invoice ClaimId>Claim Amount IssuedById>AppUser IssuedOn
  Claim: Id ParcelId>Parcel ClaimTypeId>ClaimType ClaimedAmount SettledAmount LiableDepotId>Depot HandlerId>AppUser OpenedOn ClosedOn
  ClaimType: Id Name
  ClaimAttachment: Id ClaimId>Claim FileName UploadedById>AppUser
  MessageTemplate: Id Name Channel Body
  OutboundMessage: Id ConsignmentId>Consignment MessageTemplateId>MessageTemplate SentUtc Bounced
  AuditEntry: Id EntityName EntityId Action AppUserId>AppUser OccurredUtc
  FeatureToggle: Id Name IsOn
  __MigrationHistory: MigrationId ProductVersion
questions:
  - ask: "Where was JD0044718823 last seen, and what happened to it there?"
    reads: Parcel Scan ScanType Depot
  - ask: "For each delivery product, list its name, the promised transit days, the number of parcels delivered in November, the number that arrived late, the on-time percentage and the average delay in hours of the late ones."
    reads: ServiceLevel Consignment Parcel
  - ask: "Provide the details, including the tracking number, sender's trading name, current status and the time of the last scan, of parcels supposedly at the Northgate depot that have not been scanned for more than 72 hours. Exclude anything delivered, returned or otherwise finished, and list the highest declared values first."
    reads: Parcel Consignment Shipper ParcelStatus Scan Depot
  - ask: "Why did deliveries fail yesterday?"
    reads: DeliveryAttempt FailureReason
  - ask: "For each courier, show their name, the firm they work for if they are not our own, the number of routes driven last month, the average stops per route and the share of drops that succeeded."
    reads: Driver Subcontractor Round RoundStop DeliveryAttempt
  - ask: "Find the customers who understate their weights: for parcels weighed in the second quarter of 2025, total the kilos by which the measured weight exceeded the stated one by more than half a kilo. Ignore readings from machines last calibrated before 2024, keep customers with at least 100 such parcels, and rank them by excess."
    reads: ParcelMeasurement Scanner Parcel Consignment Shipper
  - ask: "Which trunk routes between hubs usually run late?"
    reads: LinehaulTrip LinehaulLane Depot
  - ask: "For each depot, give its name, its manager, the number of loss claims and of damage claims it was held responsible for in 2024, the total claimed, the total paid out and the average days to close."
    reads: Depot AppUser Claim ClaimType
  - ask: "Provide the details, including the driver's name, the departure time, the barcode and the class of dangerous goods, of every hazardous parcel carried on an inter-depot trip in March 2025 by a driver who had no valid ADR certificate on that day. Leave out class 9, and sort by driver and then departure."
    reads: ParcelHazard HazardClass Parcel CageContent Cage LinehaulTrip Driver DriverQualification QualificationType
  - ask: "How many electric vans does each site have?"
    reads: Vehicle VehicleType Depot
  - ask: "For each locker and corner shop, list its name, town and capacity, the number of parcels left there this month, the number still waiting and the average hours before the recipient came for them."
    reads: PickupPoint Address PickupPointDeposit
  - ask: "Show our surcharge income by type and month for shipments booked in 2025 to remote areas, with each type's share of the month and the change from the previous month. Exclude the fuel surcharge and anything not yet invoiced, round the shares to one decimal, and add a total line for each month."
    reads: Charge ChargeType Consignment Address PostalSector Zone
  - ask: "What does Fernleaf Toys pay for a 5 kg next-day parcel to the Islands?"
    reads: Shipper Tariff TariffBand ServiceLevel Zone
  - ask: "For each destination country, show the name, the number of export declarations lodged in 2024, the total value of the goods declared, the total duty and the average hours from lodging to clearance."
    reads: CustomsDeclaration CustomsItem Consignment Address PostalSector Country
  - ask: "Provide the details, including the number plate, the faulty part, the date it was reported and the date of the route, of vehicles that were sent out on deliveries while a safety-critical fault was still unrepaired. Cover the last ninety days only, omit vehicles since retired, and show the most recent routes first."
    reads: Vehicle VehicleInspection VehicleDefect Round
  - ask: "Which drivers get the most one-star reviews?"
    reads: DeliveryRating DeliveryAttempt RoundStop Round Driver
  - ask: "For each account with overdue bills, list the trading name, the main contact and their email, our salesperson, the credit limit, the number of overdue bills and the total owed after credits."
    reads: Shipper ShipperContact AppUser Invoice CreditNote
  - ask: "List the parcels delivered in June 2025 where the sender had asked for a signature but no name was captured, or where the proof was recorded over 200 metres from the door. Give the barcode, recipient, time and distance, excluding shipments worth under 50, with the greatest distance at the top."
    reads: DeliveryProof DeliveryAttempt Parcel Consignment ConsignmentOption OptionType
  - ask: "Who keeps cancelling their pickups?"
    reads: Collection Shipper
  - ask: "For each lorry type, show its name, how many roll cages it holds, the number of trunk journeys made last quarter, the total kilometres covered and the average percentage of its slots that were filled."
    reads: VehicleType Vehicle LinehaulTrip LinehaulLane Cage
  - ask: "Find the drivers who worked more than sixty hours, net of breaks, in any week of November or December 2024. Show their name, home depot, the week and the hours rounded to one decimal, plus a four-week rolling average. Do not include subcontracted drivers, and order by depot and hours descending."
    reads: DriverShift Driver Depot
  - ask: "Which depot covers postcode sector LS11 5?"
    reads: PostalSector Depot
  - ask: "For each retailer, give its name, the number of shipments it sent in 2024, the number that came back as returns, the return rate, the most common reason and the average days between booking and the return being authorised."
    reads: Shipper Consignment ConsignmentReturn
  - ask: "Provide the details, including the name, email and home depot, of staff who issued credits totalling more than 5,000 in 2025 without holding the Finance Approver role. Count only credits that are not tied to a claim, include disabled logins too, and sort by the total credited from largest to smallest."
    reads: CreditNote AppUser AppUserRole AppRole Depot
  - ask: "Does texting people beforehand improve first-time delivery?"
    reads: OutboundMessage MessageTemplate Parcel DeliveryAttempt
  - ask: "For each handheld model, list the number of units we have, the number of depots using it, the total scans recorded last week, the average scans per unit and the number of units that recorded nothing."
    reads: Scanner Scan
  - ask: "Work out what we owe each delivery contractor for the week starting 7 July 2025, as stops actually reached times their agreed rate, broken down by depot with a subtotal for each contractor. Flag those whose insurance had expired by the end of that week, ignore our own employees, and round to two decimals."
    reads: Subcontractor Driver Round RoundStop Depot
  - ask: "Whose tracking callbacks have been failing today?"
    reads: ShipperWebhookDelivery ShipperWebhook Shipper
  - ask: "For every year since 2018, show the number of parcels we delivered, their total declared weight, their average weight and the heaviest one, counting the old records that have been moved out of the live system as well."
    reads: Parcel ParcelArchive
  - ask: "For home deliveries made from the Riverside depot in October 2025, show by town the percentage of stops reached inside the time slot we gave, and how many were early or late. Leave out Sundays and towns with fewer than 200 stops, and list the ten worst towns with percentages as whole numbers."
    reads: RoundStop Round Depot Address
  - ask: "How many barcode reads were rejected on import last night?"
    reads: ScanStaging
  - ask: "Whose goods get damaged most often?"
    reads: Claim ClaimType Parcel Consignment Shipper

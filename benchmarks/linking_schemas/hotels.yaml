# A hotel chain's booking system. Invented, model-written and model-labelled.
tables:
  Brand: Id Name Positioning
  Country: Id IsoCode Name
  City: Id Name CountryId>Country TimeZone
  Currency: Id Code Symbol
  ExchangeRate: Id CurrencyId>Currency ValidOn RateToEuro
  Property: Id Code Name BrandId>Brand CityId>City Street Stars CurrencyId>Currency GeneralManagerId>AppUser IsFranchised OpenedOn ClosedOn
  PropertySetting: Id PropertyId>Property Key Value
  PropertyTranslation: Id PropertyId>Property Locale Name Description
  PropertyPhoto: Id PropertyId>Property Url Caption SortOrder
  Amenity: Id Name Category
  PropertyAmenity: PropertyId>Property AmenityId>Amenity IsChargeable
  RoomClass: Id PropertyId>Property Code Name MaxAdults MaxChildren BedLayout SizeSqm
  RoomClassAmenity: RoomClassId>RoomClass AmenityId>Amenity
  Room: Id RoomClassId>RoomClass Number Floor IsAccessible ConnectsToId>Room
  RoomOutage: Id RoomId>Room FromDate ToDate Reason CreatedById>AppUser
  InventoryDay: Id RoomClassId>RoomClass Date Sellable Sold OverbookLimit
  RatePlan: Id Code Name MealPlanId>MealPlan CancelPolicyId>CancelPolicy DerivedFromId>RatePlan IsPublic IsActive
  RatePrice: Id RatePlanId>RatePlan RoomClassId>RoomClass Date Amount ModifiedById>AppUser ModifiedUtc
  RatePriceLog: Id RatePriceId>RatePrice OldAmount NewAmount ChangedById>AppUser ChangedUtc
  RateRestriction: Id RatePlanId>RatePlan PropertyId>Property FromDate ToDate MinNights ClosedToArrival
  MealPlan: Id Name IncludesBreakfast IncludesDinner
  CancelPolicy: Id Name FreeUntilHours PenaltyPercent
  Promotion: Id Name VoucherCode PercentOff BookFrom BookTo CreatedById>AppUser
  PromotionProperty: PromotionId>Promotion PropertyId>Property
  Channel: Id Name Kind CommissionPercent
  ChannelRoomMap: Id ChannelId>Channel RoomClassId>RoomClass ExternalCode
  ChannelSyncLog: Id ChannelId>Channel PropertyId>Property Direction Succeeded ErrorText SentUtc
  MarketSegment: Id Name ParentId>MarketSegment
  Profile: Id Discriminator DisplayName Email Phone CountryId>Country MergedIntoId>Profile CreatedUtc CreatedById>AppUser
  PersonProfile: Id>Profile GivenName FamilyName BirthDate Language VipLevel
  CompanyProfile: Id>Profile TaxNumber Industry CreditLimit SalesOwnerId>AppUser
  AgencyProfile: Id>Profile LicenceNumber Consortium CommissionPercent
  ProfileAddress: Id ProfileId>Profile Kind Line1 PostalCode CityId>City
  ProfileConsent: Id ProfileId>Profile Purpose GivenUtc WithdrawnUtc
  ProfilePreference: ProfileId>Profile PreferenceId>Preference
  Preference: Id Group Label
  CompanyAgreement: Id CompanyId>CompanyProfile PropertyId>Property RatePlanId>RatePlan Year PromisedNights
  Booking: Id Reference PropertyId>Property BookerId>Profile CompanyId>CompanyProfile AgencyId>AgencyProfile ChannelId>Channel SegmentId>MarketSegment StatusId>BookingStatus PromotionId>Promotion GroupId>GroupBlock Arrival Departure TotalAmount CreatedUtc CreatedById>AppUser ModifiedUtc ModifiedById>AppUser
  BookingArchive: Id Reference PropertyId>Property BookerId>Profile ChannelId>Channel StatusId>BookingStatus Arrival Departure TotalAmount ArchivedUtc
  BookingCart: Id SessionToken PropertyId>Property RoomClassId>RoomClass Arrival Departure QuotedAmount LastStep BookingId>Booking CreatedUtc
  BookingStatus: Id Name HoldsInventory
  BookingMeta: Id BookingId>Booking Key Value
  BookingNote: Id BookingId>Booking Text CreatedById>AppUser CreatedUtc
  BookingCancellation: Id BookingId>Booking ReasonId>CancelReason FeeAmount FeeWaivedById>AppUser CancelledUtc
  CancelReason: Id Label
  Stay: Id BookingId>Booking BookedClassId>RoomClass RoomId>Room RatePlanId>RatePlan Adults Children CheckInUtc CheckOutUtc CheckedInById>AppUser
  StayNight: Id StayId>Stay Date NetAmount TaxAmount
  StayOccupant: StayId>Stay PersonId>PersonProfile IsLead
  StayExtra: Id StayId>Stay ExtraId>Extra Quantity UnitPrice
  Extra: Id Name PricingBasis ChargeCodeId>ChargeCode
  WaitlistEntry: Id ProfileId>Profile RoomClassId>RoomClass Arrival Nights CreatedUtc
  GroupBlock: Id Name PropertyId>Property OrganiserId>Profile CutoffDate SalesOwnerId>AppUser Stage
  GroupAllotment: Id GroupId>GroupBlock RoomClassId>RoomClass Date RoomsHeld RoomsPickedUp Price
  EventSpace: Id PropertyId>Property Name Capacity DayRate
  EventHire: Id SpaceId>EventSpace GroupId>GroupBlock StartsUtc EndsUtc Attendees Amount
  Folio: Id BookingId>Booking PayerId>Profile Balance OpenedUtc ClosedUtc
  FolioLine: Id FolioId>Folio ChargeCodeId>ChargeCode BusinessDate Amount ReversesId>FolioLine PostedById>AppUser
  ChargeCode: Id Name RevenueGroup TaxRuleId>TaxRule
  TaxRule: Id Name CountryId>Country Percent
  Payment: Id FolioId>Folio MethodId>PaymentMethod Amount IsDeposit TakenUtc TakenById>AppUser
  PaymentMethod: Id Name FeePercent
  Refund: Id PaymentId>Payment Amount Reason ApprovedById>AppUser RefundedUtc
  PaymentDispute: Id PaymentId>Payment Amount OpenedUtc Outcome
  Invoice: Id FolioId>Folio Number IssuedOn DueOn GrossAmount SettledOn
  GiftCard: Id Code PurchaserId>Profile FaceValue Remaining ExpiresOn
  ClubMembership: Id ProfileId>Profile CardNumber LevelId>ClubLevel JoinedOn EnrolledAtId>Property
  ClubLevel: Id Name NightsRequired
  ClubLedger: Id MembershipId>ClubMembership StayId>Stay RewardId>ClubReward Points PostedUtc
  ClubReward: Id Name PointsCost
  Review: Id BookingId>Booking Overall Text SubmittedUtc RepliedById>AppUser RepliedUtc
  ReviewScore: ReviewId>Review AspectId>ReviewAspect Score
  ReviewAspect: Id Name
  HkTask: Id RoomId>Room AttendantId>AppUser Kind StartedUtc FinishedUtc PassedInspection
  HkLostItem: Id RoomId>Room Description FoundOn ReturnedToId>Profile
  MessageTemplate: Id Name Locale Subject Body
  MessageOutbox: Id TemplateId>MessageTemplate BookingId>Booking Recipient SentUtc OpenedUtc
  AppUser: Id UserName FullName Email IsDisabled LastLoginUtc
  AppRole: Id Name
  AppUserRole: UserId>AppUser RoleId>AppRole PropertyId>Property
  AuditEntry: Id EntityName EntityKey Action UserId>AppUser OccurredUtc
  SchedulerLock: Resource AcquiredUtc
  MigrationHistory: MigrationId ProductVersion
questions:
  - ask: "How full are our Lisbon hotels next weekend?"
    reads: InventoryDay RoomClass Property City
  - ask: "For each hotel, list its name, brand, city, country, star rating, the general manager's name, the total number of rooms, and how many of those rooms are wheelchair accessible."
    reads: Property Brand City Country AppUser RoomClass Room
  - ask: "Provide the details, including confirmation number, guest name, room number, arrival date and loyalty level, of the lead guests due at the Seacliff Grand tomorrow who have asked for feather-free bedding. Keep guests who are not loyalty members, leave out cancelled reservations, and sort by family name and then given name."
    reads: Booking Property BookingStatus Stay Room StayOccupant PersonProfile Profile ProfilePreference Preference ClubMembership ClubLevel
  - ask: "Why do people who come through online travel sites cancel?"
    reads: BookingCancellation CancelReason Booking Channel
  - ask: "For each rate plan, show its name, the board it includes, its cancellation terms, the number of room nights sold in 2024, the net room revenue, and the average price per night."
    reads: RatePlan MealPlan CancelPolicy Stay StayNight
  - ask: "Give food and beverage revenue for each month of 2024 by hotel, converted to euros at the rate of the day it was posted. Leave out franchised hotels and any charge that was later reversed. Round to whole euros, rank the hotels within each month, and add a chain total for every month."
    reads: FolioLine ChargeCode Folio Booking Property ExchangeRate
  - ask: "Which hotels have a pool but don't take pets?"
    reads: Property PropertyAmenity Amenity
  - ask: "For each company with a negotiated deal for 2024, list the company name, industry, the salesperson responsible, the nights it promised, the nights its travellers actually stayed, and the shortfall."
    reads: CompanyAgreement CompanyProfile Profile AppUser Booking Stay StayNight
  - ask: "Provide the details, including amount, date, reason, original means of payment and the approver's name, of the refunds over 500 issued since 1 October 2024 that were approved by the same employee who took the payment. Exclude deposits, show the reservation's reference too, and put the largest refunds first."
    reads: Refund Payment PaymentMethod AppUser Folio Booking
  - ask: "Which brand gets the worst marks for cleanliness?"
    reads: ReviewScore ReviewAspect Review Booking Property Brand
  - ask: "For each promotion, give its name, voucher code, discount, the number of hotels taking part, the number of reservations that used it, their total value, and the average number of days booked ahead."
    reads: Promotion PromotionProperty Booking
  - ask: "List the confirmed groups whose release date falls in the next fourteen days and who have taken up less than sixty percent of their rooms. Show the group name, hotel, organiser, room nights held and taken up, and the revenue at risk rounded to whole units. Skip groups that also rent a meeting room. Earliest release date first."
    reads: GroupBlock GroupAllotment Property Profile EventHire
  - ask: "At what point do people give up on booking online?"
    reads: BookingCart
  - ask: "For each housekeeper, show the name, the number of rooms cleaned last month, the average minutes per room for each room type, and the percentage of their rooms that passed inspection."
    reads: HkTask AppUser Room RoomClass
  - ask: "Show the number of reservations and their value by sales channel for each arrival year from 2016 to 2024, counting the archived ones too. Exclude those with the status 'No show' or 'Cancelled', give each channel's share of the year to one decimal, and order by year and then by share, descending."
    reads: Booking BookingArchive Channel BookingStatus
  - ask: "Who owes us money on bills more than 60 days late?"
    reads: Invoice Folio Profile
  - ask: "For each loyalty level, list the level name, the nights needed to reach it, the number of members, the points they earned in 2024, the points they spent, and the name of the reward they chose most often."
    reads: ClubLevel ClubMembership ClubLedger ClubReward
  - ask: "Provide the details, including name, email and preferred language, of the individual customers living in Germany or Austria who made at least three reservations in 2023 and none since. Include only those who agreed to marketing emails and have not withdrawn, ignore duplicates merged into another record, and sort by what they spent in 2023."
    reads: Profile PersonProfile Country Booking ProfileConsent
  - ask: "What add-ons do families with kids buy most?"
    reads: Stay StayExtra Extra
  - ask: "For each travel agency, show its name, consortium, commission rate, the number of reservations that departed last quarter, their total value, the commission due, and the number of different hotels it booked."
    reads: AgencyProfile Profile Booking
  - ask: "Find every case in the last thirty days where somebody cut the 'Best Flexible' price of a room by more than a quarter. Show the hotel, room type, night concerned, the price before and after, and who made the change. Ignore changes by the user 'pricing-robot', and order by percentage cut, rounded to one decimal."
    reads: RatePriceLog RatePrice RatePlan RoomClass Property AppUser
  - ask: "Which receptionists hand out a different room type than was booked most often?"
    reads: Stay Room AppUser
  - ask: "For each meeting room, list the hotel name, the room's name and capacity, the number of events held in 2024, the total hours hired, the average attendance, and the income it brought in."
    reads: EventSpace EventHire Property
  - ask: "For reservations made in 2024 whose 'utm_campaign' value is 'winter-sun', show the count, the total value and the average length of stay by market segment and by the booker's country. Leave out staff travel and countries with fewer than ten reservations, round averages to one decimal, and include a subtotal per segment."
    reads: Booking BookingMeta MarketSegment Profile Country
  - ask: "Who has night auditor access at the Old Mill Inn?"
    reads: AppUser AppUserRole AppRole Property
  - ask: "For each means of payment, give its name, the number and total of payments taken in 2024, the processing fees, the number of chargebacks raised, and the amount of those that we lost."
    reads: PaymentMethod Payment PaymentDispute
  - ask: "Provide the details, including hotel name, reservation reference, guest's email, score and comment, of the reviews scoring four or less that were submitted more than three days ago and have had no reply. Restrict this to hotels whose 'ReviewRepliesEnabled' option is true, and list them by hotel with the oldest review first."
    reads: Review Booking Property Profile PropertySetting
  - ask: "Which hotels still have no French description?"
    reads: Property PropertyTranslation
  - ask: "For each hotel and room type, list the number of rooms that were out of order at some point in 2024, the total nights lost, the longest single closure, and the most common reason given."
    reads: RoomOutage Room RoomClass Property
  - ask: "Over the last seven days, count the failed outbound updates to each distribution partner for each hotel, and show the most recent error message. Leave out hotels that have closed, keep only pairs where over two percent of updates failed, and sort by that percentage, rounded to two decimals, from highest to lowest."
    reads: ChannelSyncLog Channel Property
  - ask: "How much unspent gift card money expires this year?"
    reads: GiftCard
  - ask: "Are guests who open the pre-arrival email less likely to be no-shows?"
    reads: MessageOutbox MessageTemplate Booking BookingStatus

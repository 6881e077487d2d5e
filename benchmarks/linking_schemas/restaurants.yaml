# A restaurant chain's point of sale. Invented, model-written and model-labelled.
tables:
  Brand: Id Name
  Operator: Id LegalName IsFranchisee RoyaltyPercent ContactEmail
  Market: Id Name DirectorId>Employee
  Store: Id StoreNumber Name BrandId>Brand OperatorId>Operator MarketId>Market PriceTierId>PriceTier Street City State PostalCode TimeZone HasDriveThru OpenedOn ClosedOn
  StoreSetting: Id StoreId>Store SettingKey SettingValue ModifiedById>AppUser
  StoreHours: Id StoreId>Store DayOfWeek OpensAt ClosesAt
  RevenueCenter: Id StoreId>Store Name
  DiningTable: Id RevenueCenterId>RevenueCenter Label Seats
  Terminal: Id StoreId>Store Name DeviceKind AppVersion LastSeenAt
  DayPart: Id Name StartTime EndTime
  ServiceMode: Id Name IsOffPremise
  Ticket: Id StoreId>Store TerminalId>Terminal ServiceModeId>ServiceMode DayPartId>DayPart StatusId>TicketStatus ServerId>Employee GuestId>Guest TicketNumber BusinessDate OpenedAt ClosedAt Covers Subtotal DiscountTotal TaxTotal GrandTotal SplitFromId>Ticket RowVersion
  TicketArchive: Id StoreId>Store TicketNumber BusinessDate Covers Subtotal TaxTotal GrandTotal ArchivedAt
  TicketStatus: Id Name
  TicketDineIn: TicketId>Ticket DiningTableId>DiningTable SeatedAt ClearedAt
  TicketDelivery: TicketId>Ticket PartnerId>DeliveryPartner ExternalRef PromisedAt DeliveredAt Commission
  TicketDriveThru: TicketId>Ticket Lane ArrivedAt DepartedAt
  TicketProperty: Id TicketId>Ticket Name Value
  TicketLine: Id TicketId>Ticket MenuItemId>MenuItem ParentLineId>TicketLine SeatNumber Quantity UnitPrice NetAmount IsVoided RungAt
  TicketLineModifier: Id TicketLineId>TicketLine ModifierId>Modifier Quantity Upcharge
  TicketLineVoid: Id TicketLineId>TicketLine ReasonId>ReasonCode ApprovedById>Employee VoidedAt WasPrepared
  TicketDiscount: Id TicketId>Ticket DiscountId>Discount CouponId>Coupon ApprovedById>Employee Amount
  TicketTax: Id TicketId>Ticket TaxRateId>TaxRate TaxableAmount TaxAmount
  TaxRate: Id Name Jurisdiction Rate
  ReasonCode: Id AppliesTo Description
  DeliveryPartner: Id Name ContractRate
  Payment: Id TicketId>Ticket TenderTypeId>TenderType DrawerSessionId>DrawerSession Amount Tip PaidAt
  PaymentCard: PaymentId>Payment CardNetwork LastFour EntryMethod AuthCode BatchId>SettlementBatch
  PaymentOfflineQueue: Id TerminalId>Terminal Payload QueuedAt RetryCount
  TenderType: Id Name OpensDrawer
  SettlementBatch: Id StoreId>Store SettledOn GrossAmount ProcessorFees
  Refund: Id PaymentId>Payment ReasonId>ReasonCode Amount IssuedById>Employee IssuedAt
  DrawerSession: Id TerminalId>Terminal CashierId>Employee OpenedAt ClosedAt StartingCash ExpectedCash CountedCash
  DrawerEvent: Id DrawerSessionId>DrawerSession Kind Amount OccurredAt
  Menu: Id BrandId>Brand Name ActiveFrom ActiveTo
  MenuEntry: Id MenuId>Menu MenuItemId>MenuItem SortOrder
  MenuCategory: Id ParentId>MenuCategory Name IsAlcohol
  MenuItem: Id CategoryId>MenuCategory Name Plu Calories IsCombo IsActive CreatedAt CreatedById>AppUser
  MenuItemDraft: Id MenuItemId>MenuItem Name Calories PublishAt CreatedById>AppUser
  MenuItemTranslation: Id MenuItemId>MenuItem Culture Name
  MenuItemPrice: Id MenuItemId>MenuItem PriceTierId>PriceTier Price EffectiveFrom EffectiveTo CreatedById>AppUser
  MenuItemOutage: Id MenuItemId>MenuItem StoreId>Store StartedAt EndedAt
  MenuItemModifierGroup: MenuItemId>MenuItem ModifierGroupId>ModifierGroup IsRequired
  PriceTier: Id Name
  ModifierGroup: Id Name MinChoices MaxChoices
  Modifier: Id ModifierGroupId>ModifierGroup Name DefaultUpcharge
  RecipeComponent: Id MenuItemId>MenuItem IngredientId>Ingredient Quantity
  Ingredient: Id Name UnitId>Unit StandardCost StorageArea ShelfLifeDays
  IngredientAllergen: IngredientId>Ingredient AllergenId>Allergen
  Allergen: Id Name
  Unit: Id Name Abbreviation
  InvSupplier: Id Name Phone LeadDays
  InvPurchase: Id StoreId>Store SupplierId>InvSupplier OrderedOn ExpectedOn ReceivedOn CreatedById>AppUser
  InvPurchaseLine: Id PurchaseId>InvPurchase IngredientId>Ingredient OrderedQty ReceivedQty UnitCost
  InvCount: Id StoreId>Store CountedOn CountedById>Employee
  InvCountLine: Id CountId>InvCount IngredientId>Ingredient ExpectedQty ActualQty
  InvWaste: Id StoreId>Store IngredientId>Ingredient ReasonId>ReasonCode Quantity Cost LoggedAt
  KdsStation: Id StoreId>Store Name TargetSeconds
  KdsBump: Id StationId>KdsStation TicketLineId>TicketLine FiredAt BumpedAt WasRecalled
  KdsLayout: Id StationId>KdsStation LayoutJson
  Employee: Id HomeStoreId>Store FirstName LastName BirthDate HiredOn TerminatedOn PinHash
  Job: Id Title IsTipped IsManager
  EmployeeJob: Id EmployeeId>Employee JobId>Job HourlyRate
  ScheduledShift: Id EmployeeId>Employee StoreId>Store JobId>Job StartsAt EndsAt
  TimePunch: Id EmployeeId>Employee StoreId>Store JobId>Job ClockIn ClockOut HourlyRate DeclaredTips
  TimePunchBreak: Id TimePunchId>TimePunch StartedAt EndedAt IsPaid
  TimePunchAudit: Id TimePunchId>TimePunch OldClockIn OldClockOut ChangedById>AppUser ChangedAt
  Guest: Id FirstName LastName Email Phone MarketingOptIn CreatedAt
  GuestFeedback: Id TicketId>Ticket Rating Comment SubmittedAt
  Reservation: Id StoreId>Store GuestId>Guest PartySize ReservedFor Outcome
  LoyaltyAccount: Id GuestId>Guest LevelId>LoyaltyLevel PointsBalance EnrolledAt EnrolledStoreId>Store
  LoyaltyLevel: Id Name MinPoints
  LoyaltyLedger: Id AccountId>LoyaltyAccount TicketId>Ticket RewardId>LoyaltyReward Points PostedAt
  LoyaltyReward: Id Name PointsCost MenuItemId>MenuItem
  GiftCard: Id Number SoldAtStoreId>Store InitialValue Balance ActivatedAt
  GiftCardActivity: Id GiftCardId>GiftCard PaymentId>Payment Amount OccurredAt
  Promotion: Id Name StartsOn EndsOn Budget
  Discount: Id PromotionId>Promotion Name PercentOff AmountOff NeedsManager
  Coupon: Id DiscountId>Discount Code IssuedToId>Guest ExpiresOn
  AppUser: Id EmployeeId>Employee UserName Email LockoutEnd
  AppRole: Id Name
  AppUserRole: UserId>AppUser RoleId>AppRole
  OutboxMessage: Id Type Body ProcessedAt
  SchemaVersions: Id ScriptName Applied
questions:
  - ask: "What sells best at breakfast?"
    reads: TicketLine Ticket MenuItem DayPart
  - ask: "For each restaurant, list its number and name, its market, the number of checks in March, the guests served, net sales, the average check and the percentage of sales eaten off the premises."
    reads: Store Market Ticket ServiceMode
  - ask: "Provide the details, including the dish, amount, reason, the server's name and the approving manager's name, of items over $20 that were voided after the kitchen had made them at store 114 in February 2025. Leave out voids with the reason 'Training', and sort by manager and then amount descending."
    reads: TicketLineVoid TicketLine Ticket MenuItem ReasonCode Employee Store
  - ask: "Which dishes have sesame in them?"
    reads: MenuItem RecipeComponent Ingredient IngredientAllergen Allergen
  - ask: "For each delivery app, give its name, the number of orders, the total sales, the commission we paid, the percentage arriving later than promised and the average rating customers gave those orders."
    reads: DeliveryPartner TicketDelivery Ticket GuestFeedback
  - ask: "Work out the royalties due from each franchisee for the first quarter of 2025. Use sales after discounts and before tax on closed checks only, and exclude company-owned restaurants. Show the legal name, store name, sales and royalty rounded to cents, with a subtotal for each franchisee and a grand total."
    reads: Operator Store Ticket TicketStatus
  - ask: "Whose till keeps coming up short?"
    reads: DrawerSession Employee
  - ask: "For each active entree, show the name, its current price in the Airport tier, the cost of its ingredients, food cost as a percentage of price, the margin in dollars and the calories."
    reads: MenuItem MenuCategory MenuItemPrice PriceTier RecipeComponent Ingredient
  - ask: "Provide the details, including employee name, age, restaurant, job title and clock times, of shifts worked in Oregon in January 2025 by staff under eighteen that lasted more than six hours without an unpaid break of at least thirty minutes. Ignore shifts never clocked out and order by restaurant, then date."
    reads: TimePunch TimePunchBreak Employee Store Job
  - ask: "Where is the drive-thru slowest at lunch?"
    reads: TicketDriveThru Ticket DayPart Store
  - ask: "For each promotion run in 2024, list the name, its budget, the number of coupons issued, the number used, the total discount given and the average total of the checks it was applied to."
    reads: Promotion Discount Coupon TicketDiscount Ticket
  - ask: "For restaurants in the Gulf Coast market, calculate weekly labor cost as a percentage of net sales for the last twelve weeks, along with a four-week rolling average. Take hours actually clocked, exclude management jobs, round to one decimal, and flag any week above 30 percent. Sort by store name and week."
    reads: Store Market TimePunch Job Ticket
  - ask: "How much is left unspent on gift cards more than two years old?"
    reads: GiftCard
  - ask: "For each rewards level, show its name, the number of members, their average points balance, the number of visits they made this year, their average spend per visit and the share who accept marketing."
    reads: LoyaltyLevel LoyaltyAccount Guest Ticket
  - ask: "Provide the details, including the restaurant, check number, card network, last four digits, amount, reason and the name of the employee responsible, of card refunds over $75 issued more than a day after the original payment in 2025. Exclude the reason 'Duplicate charge' and list the most recent first."
    reads: Refund Payment PaymentCard Ticket Store ReasonCode Employee
  - ask: "What extras do people add to the Smokehouse Burger?"
    reads: TicketLineModifier Modifier TicketLine MenuItem
  - ask: "For every vendor, list the name, the number of orders placed, the number delivered late, the total value received, the fill rate by quantity and the number of different ingredients we buy from them."
    reads: InvSupplier InvPurchase InvPurchaseLine
  - ask: "Rank servers at the Copper Ladle brand by alcohol sales per guest on dine-in dinner checks in December 2024. Do not count voided items, and skip anyone with fewer than forty checks. Give the server's name, the restaurant and the figure to two decimals, keeping only the top three in each restaurant."
    reads: Employee Ticket TicketLine MenuItem MenuCategory Store Brand ServiceMode DayPart
  - ask: "How quickly do patio tables turn compared with the main dining room?"
    reads: TicketDineIn DiningTable RevenueCenter
  - ask: "For each kitchen station at the Riverwalk restaurant, give the station name, its target time, the number of items made last week, the average preparation seconds, the percentage over target and the number recalled."
    reads: KdsStation KdsBump Store
  - ask: "From each restaurant's most recent stock take, list the ingredients that were short by more than five percent of the expected quantity. Show restaurant, ingredient, unit of measure, missing quantity, its value at standard cost and the name of whoever counted. Exclude dry storage and closed restaurants, and order by value lost."
    reads: InvCount InvCountLine Ingredient Unit Store Employee
  - ask: "Which stores have automatic gratuity switched off?"
    reads: Store StoreSetting
  - ask: "For each tax jurisdiction and month of 2024, list the tax name, the rate, the number of checks taxed, the taxable sales, the tax collected and the number of restaurants that collected it."
    reads: TaxRate TicketTax Ticket
  - ask: "Provide the details, including login name, roles held and number of edits, of back-office users who changed their own clock-in or clock-out times at least three times since 1 October 2024. Add the total minutes gained, leave out anyone with the 'Payroll Admin' role, and sort by minutes gained."
    reads: TimePunchAudit TimePunch AppUser AppUserRole AppRole
  - ask: "Who booked and didn't show up three times or more?"
    reads: Reservation Guest
  - ask: "For each way of paying, show its name, the number of payments last month, the total taken, the total tips, the average tip percentage, and the number and value of refunds against those payments."
    reads: TenderType Payment Refund
  - ask: "Give yearly sales before tax for the Millbrook restaurant from 2016 to 2024, including the old checks that have been moved to the archive. Show the number of checks, guests, sales rounded to the nearest thousand and growth over the previous year. Skip checks with a zero total and list the years in order."
    reads: Ticket TicketArchive Store
  - ask: "What did we run out of most often on the summer menu?"
    reads: MenuItemOutage MenuItem MenuEntry Menu
  - ask: "For each ingredient and reason for throwing it away, list the ingredient name, its shelf life, the reason, the quantity discarded this quarter, the cost and the number of restaurants reporting it."
    reads: InvWaste Ingredient ReasonCode
  - ask: "Provide the details, including name, email, points balance and the restaurant where they signed up, of Gold members who redeemed the 'Free Dessert' reward in 2024 but have not had a check with us in the past ninety days. Only include people who agreed to marketing, highest balance first, limited to 500."
    reads: Guest LoyaltyAccount LoyaltyLevel LoyaltyLedger LoyaltyReward Store Ticket
  - ask: "Who was on the rota yesterday but never clocked in?"
    reads: ScheduledShift TimePunch Employee
  - ask: "For each market, give its name, the director's name, the number of open restaurants, the number of self-service kiosks, how many of those have been offline for over a day and the oldest software version in use."
    reads: Market Employee Store Terminal

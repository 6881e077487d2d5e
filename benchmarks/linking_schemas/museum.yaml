# A museum's collections system. Invented, model-written and model-labelled.
tables:
  Item: Id AccessionNumber DepartmentId>Department ItemStatusId>ItemStatus ClassificationId>Term ParentItemId>Item AcquisitionId>Acquisition DisplayTitle DateText YearFrom YearTo CreditLine Description IsPublished CreatedBy>AppUser CreatedOn ModifiedBy>AppUser ModifiedOn
  ItemDeleted: Id AccessionNumber DisplayTitle DepartmentId>Department Reason DeletedBy>AppUser DeletedOn
  ItemStatus: Id Label
  ItemTitle: Id ItemId>Item LanguageId>Language TitleKind Text
  ItemAltNumber: Id ItemId>Item NumberKind Value
  ItemMeasure: Id ItemId>Item Aspect Extent Value Unit
  ItemInscription: Id ItemId>Item Position Transcription Translation LanguageId>Language
  ItemTerm: ItemId>Item TermId>Term Usage
  ItemPlace: ItemId>Item PlaceId>Place Relation
  ItemParty: Id ItemId>Item PartyId>Party PartyRoleId>PartyRole Qualifier DisplayOrder
  ItemRelation: FromItemId>Item ToItemId>Item Relation
  ItemAttribute: Id ItemId>Item AttributeDefinitionId>AttributeDefinition Value
  ItemHazard: Id ItemId>Item HazardTypeId>HazardType IsConfirmed HandlingNote
  ItemCoin: ItemId>Item Denomination MintPlaceId>Place RulerId>Party WeightGrams DieAxis
  ItemSpecimen: ItemId>Item TaxonId>Taxon CollectorId>Party CollectedOn Preparation TypeStatus
  ItemFind: ItemId>Item ExcavationId>Excavation ContextNumber DepthCm
  ItemPrint: ItemId>Item Edition State Watermark
  AttributeDefinition: Id Name DataType
  HazardType: Id Name
  Taxon: Id ParentId>Taxon ScientificName CommonName Rank IsProtected
  Excavation: Id SiteName PlaceId>Place DirectorId>Party SeasonYear
  Department: Id Name KeeperId>AppUser
  Vocabulary: Id Name
  Term: Id VocabularyId>Vocabulary BroaderId>Term Label ScopeNote
  TermSynonym: Id TermId>Term LanguageId>Language Label
  Place: Id ParentId>Place Name PlaceKind Latitude Longitude
  Language: Id Code Name
  Party: Id DisplayName SortName PartyKind CreatedBy>AppUser CreatedOn
  PartyPerson: PartyId>Party BirthYear DeathYear Gender Nationality Biography
  PartyOrganisation: PartyId>Party OrganisationKind FoundedYear IsAccredited
  PartyAddress: Id PartyId>Party Street City Country Email IsPrimary
  PartyAlias: Id PartyId>Party Name
  PartyRole: Id Name IsMaker
  Acquisition: Id Reference AcquisitionMethodId>AcquisitionMethod SourceId>Party AcquiredOn Price Restrictions ApprovedBy>AppUser
  AcquisitionMethod: Id Name
  AcquisitionFunding: AcquisitionId>Acquisition FundId>Fund Amount
  AcquisitionProposal: Id DepartmentId>Department OfferedById>Party Summary AskingPrice Decision DecidedOn
  Fund: Id Name IsRestricted Balance
  Provenance: Id ItemId>Item OwnerId>Party Sequence YearFrom YearTo TransferMode IsVerified
  RestitutionClaim: Id ClaimantId>Party ReceivedOn Basis Outcome CaseOfficerId>AppUser
  RestitutionClaimItem: RestitutionClaimId>RestitutionClaim ItemId>Item
  Disposal: Id ItemId>Item RecipientId>Party Method Reason DisposedOn Proceeds
  Valuation: Id ItemId>Item ValuerId>Party Purpose Amount ValuedOn IsCurrent
  InsurancePolicy: Id InsurerId>Party PolicyNumber CoverLimit StartsOn EndsOn
  Location: Id ParentId>Location Code Name IsPublic
  Component: Id ItemId>Item Suffix Name CurrentLocationId>Location HomeLocationId>Location
  Movement: Id ComponentId>Component FromLocationId>Location ToLocationId>Location Purpose MovedOn MovedBy>AppUser
  MovementRequest: Id ComponentId>Component ToLocationId>Location NeededBy RequestedBy>AppUser State
  Stocktake: Id Name StartedOn FinishedOn LeadId>AppUser
  StocktakeLine: Id StocktakeId>Stocktake ComponentId>Component SeenAtId>Location Result
  Exhibition: Id Title OpensOn ClosesOn CuratorId>AppUser IsTouring Budget
  ExhibitionSection: Id ExhibitionId>Exhibition Name SortOrder
  ExhibitionItem: Id ExhibitionSectionId>ExhibitionSection ItemId>Item CatalogueNumber SelectionState LabelText
  ExhibitionVenue: Id ExhibitionId>Exhibition HostId>Party OpensOn ClosesOn Attendance HireFee
  Loan: Id LoanNumber Direction CounterpartyId>Party ExhibitionId>Exhibition LoanStatusId>LoanStatus InsurancePolicyId>InsurancePolicy StartsOn DueOn RegistrarId>AppUser
  LoanStatus: Id Label
  LoanItem: Id LoanId>Loan ItemId>Item InsuredValue MaxLux ReturnedOn
  LoanRenewal: Id LoanId>Loan PreviousDueOn NewDueOn ApprovedBy>AppUser
  Shipment: Id LoanId>Loan CarrierId>Party CourierId>AppUser Mode DepartedOn ArrivedOn Cost
  Crate: Id Code LengthCm WidthCm HeightCm TareKg
  ShipmentPacking: ShipmentId>Shipment CrateId>Crate ComponentId>Component
  ConsCheck: Id ItemId>Item ConsGradeId>ConsGrade ExaminerId>AppUser CheckedOn Occasion Remarks
  ConsGrade: Id Label Severity
  ConsDamage: Id ConsCheckId>ConsCheck DamageTermId>Term Area IsNew
  ConsTreatment: Id ItemId>Item ConservatorId>AppUser Proposal StartedOn CompletedOn Hours Cost
  ConsProduct: Id Name Manufacturer IsReversible
  ConsTreatmentProduct: ConsTreatmentId>ConsTreatment ConsProductId>ConsProduct Quantity
  ConsAnalysis: Id ItemId>Item Technique LaboratoryId>Party AnalysedOn Findings IsDestructive
  Media: Id FileName MediaKind PixelWidth PixelHeight PhotographerId>Party CapturedOn
  MediaMetadata: MediaId>Media Key Value
  MediaRendition: Id MediaId>Media SizeName Path
  ItemMedia: ItemId>Item MediaId>Media IsPrimary
  RightsRecord: Id ItemId>Item HolderId>Party CopyrightStatus ExpiresOn
  ReproOrder: Id CustomerId>Party IntendedUse OrderedOn PaidOn
  ReproOrderLine: Id ReproOrderId>ReproOrder MediaId>Media Fee
  Publication: Id Title Year Publisher PublicationKind
  PublicationAuthor: PublicationId>Publication PartyId>Party Position
  Citation: Id PublicationId>Publication ItemId>Item Pages IsIllustrated
  StudyVisit: Id ResearcherId>Party VisitedOn Topic SupervisorId>AppUser
  StudyVisitItem: StudyVisitId>StudyVisit ItemId>Item
  WorkList: Id Name OwnerId>AppUser IsShared
  WorkListItem: WorkListId>WorkList ItemId>Item
  AppUser: Id Login FullName DepartmentId>Department IsActive
  AppGroup: Id Name
  AppUserGroup: AppUserId>AppUser AppGroupId>AppGroup
  ChangeLog: Id ItemId>Item FieldName OldValue NewValue ChangedBy>AppUser ChangedOn
  SavedSearch: Id OwnerId>AppUser Name Criteria
  ReportLayout: Id Name Module Definition
  NumberSequence: Name Prefix NextValue
questions:
  - ask: "How many works by women artists are on show right now?"
    reads: ItemParty PartyRole PartyPerson Component Location
  - ask: "For each curatorial department, list its name, the name of its head, the number of objects, how many are published online, how many have no photograph, and the total of their current valuations."
    reads: Department AppUser Item ItemMedia Media Valuation
  - ask: "Provide the details, including accession number, title, borrower's name, due date and insured value, of the objects that we have lent to institutions whose main address is outside France and that are overdue and not yet returned. Ignore loans marked Cancelled, show the days overdue, and sort by borrower and then by insured value descending."
    reads: Loan LoanItem Item Party PartyAddress LoanStatus
  - ask: "Where do we keep the things that contain arsenic?"
    reads: HazardType ItemHazard Component Location
  - ask: "For each exhibition that opened since 2020, give the title, the curator's name, the number of sections, the number of objects confirmed for it, and the total attendance across all the venues it went to."
    reads: Exhibition AppUser ExhibitionSection ExhibitionItem ExhibitionVenue
  - ask: "List paintings made before 1945 and acquired after 1933 that have no verified owner for any of the years 1933 to 1945. Give the accession number, the title, how we acquired it and from whom. Exclude anything that is already the subject of a claim for its return, and order by acquisition date, oldest first."
    reads: Item Term Acquisition AcquisitionMethod Party Provenance RestitutionClaimItem
  - ask: "Who has given us the most objects?"
    reads: Item Acquisition AcquisitionMethod Party
  - ask: "For each conservator, show their name, the number of treatments completed in 2024, the total hours, the average cost, and the number of those treatments that used a material which cannot be reversed."
    reads: AppUser ConsTreatment ConsTreatmentProduct ConsProduct
  - ask: "For the objects confirmed for the exhibition 'Salt and Silver', give the section name, catalogue number, title, the grade from the latest condition report and the date of that report. Show only those graded Poor or Unstable, leave out any with a treatment under way, and sort by section order and catalogue number."
    reads: Exhibition ExhibitionSection ExhibitionItem Item ConsCheck ConsGrade ConsTreatment
  - ask: "What couldn't be found in the 2024 Textile Store audit? Give me accession numbers."
    reads: Stocktake StocktakeLine Component Item
  - ask: "For each purchase fund, list its name, whether it is restricted, its balance, the number of acquisitions it supported in the past ten years, the total it contributed, and the number of objects those acquisitions brought in."
    reads: Fund AcquisitionFunding Acquisition Item
  - ask: "Provide the details, including accession number, denomination, weight, ruler's name and mint, of the coins that were dug up at the Fenwick Barrow site in the seasons 1968 to 1974. Leave out those lighter than one gram, and sort by ruler and then by weight, showing each coin's difference from the average weight of its denomination."
    reads: Item ItemCoin Party Place ItemFind Excavation
  - ask: "Which objects earn us the most in image licensing?"
    reads: ReproOrderLine ItemMedia Item
  - ask: "For each transport firm, give its name, the number of consignments carried for outgoing loans, the total cost, the average days in transit, the number of different crates used, and how many consignments travelled with a courier."
    reads: Shipment Party Loan ShipmentPacking
  - ask: "Show the number of objects that we disposed of each year from 2010 to 2024, by department name and method of disposal, with the total proceeds. Do not count those whose reason is 'Duplicate record'. Add a subtotal for each year and a running total of proceeds, rounded to whole numbers."
    reads: Disposal Item Department
  - ask: "Do we hold any ivory from Nigeria?"
    reads: Item ItemTerm Term ItemPlace Place
  - ask: "For each protected species in the collection, list the scientific name, the common name, the number of specimens, the number that are holotypes, the earliest date of collection, and the number currently out on loan."
    reads: Taxon ItemSpecimen LoanItem Loan
  - ask: "Provide the details, including title, accession number, rights holder's name and their main email address, of the objects in the Photographs department that are published online and still in copyright. Keep only those whose main image is at least 3000 pixels wide, exclude copyrights expiring before 2027, and order by the holder's sort name."
    reads: Item Department RightsRecord Party PartyAddress ItemMedia Media
  - ask: "Who changed credit lines last week?"
    reads: ChangeLog AppUser
  - ask: "For each visiting researcher, list their name, the number of visits they made, the date of the latest, the number of distinct objects they examined, and the number of publications they have written that cite our objects."
    reads: Party StudyVisit StudyVisitItem PublicationAuthor Citation
  - ask: "Find active loans where the total insured value of the objects not yet returned exceeds the limit of the policy covering the loan. Show the loan number, the other institution, the insurer, the policy number, the total and the excess. Leave out incoming loans, round to the nearest thousand, and list the greatest excess first."
    reads: Loan LoanStatus LoanItem InsurancePolicy Party
  - ask: "How many offers did we turn down last year, and what were they asking in total?"
    reads: AcquisitionProposal
  - ask: "For each kind of damage recorded in condition reports, give its name, the number of times it was newly observed, the number of objects affected, the number of departments concerned, and the most recent date it was seen."
    reads: ConsDamage Term ConsCheck Item
  - ask: "List the objects on my list called 'Rehang shortlist' that are taller than 200 cm framed. Give the title, the maker's name, the height and the name of the place where each is now kept. Leave out attributions qualified as 'after' or 'style of' and sort by height from tallest to shortest."
    reads: WorkList WorkListItem Item ItemMeasure ItemParty PartyRole Party Component Location
  - ask: "Which Arabic inscriptions haven't been translated yet?"
    reads: ItemInscription Language
  - ask: "For each open repatriation case, show the claimant's name, the date received, the member of staff handling it, the number of objects claimed, their combined current value, and the earliest year in which any of them was acquired."
    reads: RestitutionClaim Party AppUser RestitutionClaimItem Valuation Item Acquisition
  - ask: "For each month of 2024, count the object moves into public galleries made by staff in the Art Handlers group, and the number of distinct objects involved. Exclude moves whose purpose was Photography, show the change from the previous month and a cumulative count for the year, and keep the months in order."
    reads: Movement Location Component AppUserGroup AppGroup
  - ask: "What's the current number of the object that used to be X.1142?"
    reads: ItemAltNumber Item
  - ask: "For each lender to the museum, list their name, the number of incoming loans, the number of objects borrowed, the number of times those loans have been extended, and the latest date on which anything is due back."
    reads: Party Loan LoanItem LoanRenewal
  - ask: "Provide the details, including accession number, title, technique, laboratory name and findings, of the scientific tests since 2015 that required a destructive sample from an object classified as Ceramics. Omit objects whose status is Deaccessioned, number the tests on each object in date order, and sort by accession number."
    reads: ConsAnalysis Item Party Term ItemStatus
  - ask: "Which pieces have been written about most but never exhibited?"
    reads: Item Citation ExhibitionItem
  - ask: "For each frame style recorded in our extra cataloguing fields, list the style, the number of objects that have it, the earliest and latest year they were made, and the number not valued in the last ten years."
    reads: AttributeDefinition ItemAttribute Item Valuation

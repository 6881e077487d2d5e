# A book and magazine publisher's warehouse. Invented, model-written and model-labelled.
tables:
  Qb_Work: Work_Key Work_Title Imprint_Key>Qb_Imprint Series_Key>Qb_Series Acq_Editor_Key>Org_Person Orig_Language Acquired_Date
  Qb_Edition: Isbn Work_Key>Qb_Work Binding_Code>Qb_Binding Pub_Date List_Price Extent Trim_Size Avail_Status Replaces_Isbn>Qb_Edition
  Qb_Edition_Price_Hist: Isbn>Qb_Edition Effective_Date Currency Old_Price New_Price
  Qb_Binding: Binding_Code Binding_Name Is_Digital
  Qb_Imprint: Imprint_Key Imprint_Name Division_Key>Org_Division
  Qb_Series: Series_Key Series_Name Planned_Volumes
  Qb_Name: Name_Key Display_Name Legal_Name Nationality>Geo_Country Agency_Key>Ry_Agency Death_Year
  Qb_Wn_Link: Work_Key>Qb_Work Name_Key>Qb_Name Contrib_Role Billing_Order
  Qb_Subject: Subject_Code Heading Parent_Code>Qb_Subject
  Qb_Ws_Link: Work_Key>Qb_Work Subject_Code>Qb_Subject Is_Main
  Qb_Prize: Prize_Key Prize_Name Sponsor
  Qb_Accolade: Work_Key>Qb_Work Prize_Key>Qb_Prize Prize_Year Stage_Reached Announced_Date
  Qb_Crit_Path: Isbn>Qb_Edition Milestone Planned_Date Actual_Date Owner_Key>Org_Person
  Qb_Slush: Submission_Key Working_Title Writer_Name Received_Date Verdict
  Ry_Agency: Agency_Key Agency_Name Commission_Pct
  Ry_Contract: Contract_Num Work_Key>Qb_Work Payee_Key>Qb_Name Signed_Date Advance_Total Territory_Grant Ms_Due_Date Ms_Delivered_Date Reverted_Date
  Ry_Escalator: Contract_Num>Ry_Contract Binding_Code>Qb_Binding From_Units Rate_Pct Rate_Basis
  Ry_Adv_Stage: Contract_Num>Ry_Contract Trigger_Event Amount Due_Date Paid_Date
  Ry_Stmt: Stmt_Num Contract_Num>Ry_Contract Period_End Units Earned Reserve_Held Unearned_Balance Payable
  Ry_Stmt_Old: Author_Name Title Half_Year Earned Paid
  Ry_Licensee: Licensee_Key Licensee_Name Country_Code>Geo_Country
  Ry_Sub_Deal: Deal_Num Work_Key>Qb_Work Licensee_Key>Ry_Licensee Right_Type Deal_Language Deal_Value Signed_Date Expiry_Date Sold_By>Org_Person
  Ry_Sub_Cash: Deal_Num>Ry_Sub_Deal Received_Date Gross Author_Share
  Vx_Account: Account_Num Account_Name Trade_Class>Vx_Trade_Class Head_Office_Num>Vx_Account Country_Code>Geo_Country Rep_Key>Org_Person Std_Discount
  Vx_Trade_Class: Trade_Class Class_Desc
  Vx_Doc: Doc_Num Doc_Type Bill_To>Vx_Account Ship_To>Vx_Account Doc_Date Currency
  Vx_Doc_Line: Doc_Num>Vx_Doc Line_Num Ean>Qb_Edition Qty Discount_Pct Net_Value Return_Code>Vx_Return_Code
  Vx_Return_Code: Return_Code Return_Desc Resaleable
  Vx_Dues: Ean>Qb_Edition Account_Num>Vx_Account Qty_Owed Recorded_Date
  Vx_Soh: Ean>Qb_Edition Location_Code>Vx_Location Snapshot_Date Free_Qty Reserved_Qty Stock_Value
  Vx_Location: Location_Code Location_Name Operator
  Vx_Pulp: Ean>Qb_Edition Pulp_Date Qty Written_Off
  Mf_Supplier: Supplier_Key Supplier_Name Supplier_Kind Country_Code>Geo_Country
  Mf_Impression: Job_Num Isbn>Qb_Edition Impression_Num Printer_Key>Mf_Supplier Paper_Code>Mf_Paper Run_Qty Job_Cost Paper_Tonnes Due_Date Delivered_Date
  Mf_Paper: Paper_Code Paper_Name Gsm Is_Certified Mill_Key>Mf_Supplier
  Mf_Estimate: Estimate_Num Isbn>Qb_Edition Printer_Key>Mf_Supplier Run_Qty Quoted_Cost
  Dg_Platform: Platform_Key Platform_Name Business_Model
  Dg_Feed: Platform_Key>Dg_Platform E_Isbn>Qb_Edition Report_Month Country_Code>Geo_Country Downloads Hours_Listened Proceeds
  Ext_Till_Weekly: Ean Week_Ending Title Author Publisher_Group Copies Retail_Value Chart_Position
  Bi_Title_Master: Isbn Title Lead_Author Imprint_Name Division_Name Series_Name Format_Name Main_Genre Editor_Name Pub_Date Pub_Season List_Price Frontlist_Flag Life_Units Life_Revenue
  Bi_Title_Master_V2: Isbn Title Lead_Author Imprint_Name Format_Name Pub_Date Keywords Loaded_At
  Bi_Sales_All: Isbn>Bi_Title_Master Period_Key>Bi_Period Channel_Name Market_Name Gross_Units Returned_Units Net_Revenue Cost_Of_Sales
  Bi_Sales_Budget: Imprint_Key>Qb_Imprint Period_Key>Bi_Period Budget_Units Budget_Revenue
  Bi_Period: Period_Key Month_Name Calendar_Year Fiscal_Quarter Fiscal_Year
  Bi_Mag_Summary: Brand_Name Fiscal_Year Subs_Revenue Newsstand_Revenue Ad_Revenue Avg_Circulation
  Www_Catalogue: Isbn>Qb_Edition Title Author_Line Blurb Cover_Url Web_Price
  Www_Author_Page: Name_Key>Qb_Name Slug Biography Photo_Url
  Pz_Brand: Brand_Code Brand_Name Frequency Division_Key>Org_Division Editor_Key>Org_Person
  Pz_Issue: Issue_Key Brand_Code>Pz_Brand Cover_Date On_Sale_Date Cover_Line Cover_Price Pagination Print_Order
  Pz_Story: Story_Key Issue_Key>Pz_Issue Headline Section Word_Count
  Pz_Commission: Story_Key>Pz_Story Freelancer_Key>Qb_Name Work_Kind Fee Killed_Flag
  Pz_Story_Traffic: Story_Key>Pz_Story Visit_Date Page_Views Paywall_Signups
  Cf_Reader: Reader_Num Reader_Name Email Country_Code>Geo_Country Mail_Ok
  Cf_Term: Term_Num Recipient_Num>Cf_Reader Payer_Num>Cf_Reader Pub_Code>Pz_Brand Offer_Code>Cf_Offer Start_Date Expire_Date Paid_Amount Issues_Left Prior_Term_Num>Cf_Term Auto_Renew
  Cf_Offer: Offer_Code Offer_Desc Acq_Source Free_Gift Term_Issues Offer_Price
  Cf_Effort: Term_Num>Cf_Term Effort_Num Sent_Date Responded_Flag
  Cf_Expire_Extract: Reader_Name Brand_Name Expire_Date Extract_Date
  Nt_Wholesaler: Wholesaler_Num Wholesaler_Name Area
  Nt_Draw: Issue_Key>Pz_Issue Wholesaler_Num>Nt_Wholesaler Supplied Unsold
  Nt_Audit_Cert: Brand_Code>Pz_Brand Audit_Period Paid_Print Paid_Digital Free_Copies
  Ax_Client: Client_Num Client_Name Sector_Code>Ax_Sector Is_Media_Agency
  Ax_Sector: Sector_Code Sector_Name
  Ax_Order: Order_Num Advertiser_Num>Ax_Client Buyer_Num>Ax_Client Seller_Key>Org_Person Booked_Date
  Ax_Insertion: Order_Num>Ax_Order Issue_Key>Pz_Issue Slot_Code>Ax_Slot Ratecard_Value Net_Value Cancelled_Flag
  Ax_Slot: Slot_Code Slot_Desc Page_Fraction
  Pr_Spend: Isbn>Qb_Edition Activity Spend_Date Amount
  Pr_Review_Copy: Isbn>Qb_Edition Outlet_Name Sent_Date
  Org_Division: Division_Key Division_Name
  Org_Person: Person_Key Person_Name Job_Title Division_Key>Org_Division
  Geo_Country: Country_Code Country_Name Sales_Territory
  Zz_Bookclub_Members: Member_Num Member_Name Joined_Date Books_Ordered
  Zz_Load_Errors: Feed Row_Text Error_Text Logged_At
questions:
  - ask: "What were our bestselling cookbooks last year?"
    reads: Bi_Sales_All Bi_Title_Master Bi_Period
  - ask: "For each imprint, list its name and division, the number of new works it signed in 2024, the total of the advances agreed for them, the average advance and the largest one."
    reads: Qb_Imprint Org_Division Qb_Work Ry_Contract
  - ask: "Show the books signed before 2022 for an advance of 50,000 or more that had still not earned out on the June 2025 royalty statement. Give the title, the author, their literary agency, the editor who bought it and the shortfall. Exclude books whose rights have gone back to the author, and sort by shortfall descending."
    reads: Ry_Contract Ry_Stmt Qb_Work Qb_Name Ry_Agency Org_Person
  - ask: "Which writers are late handing in their manuscripts?"
    reads: Ry_Contract Qb_Name
  - ask: "For each magazine, show its name, its editor, the number of subscriptions that ran out in 2024, the number that were renewed, the renewal rate and the average price paid on renewal."
    reads: Pz_Brand Org_Person Cf_Term
  - ask: "Calculate the returns rate on Lantern Press paperbacks invoiced in 2024 for each type of retailer, as copies credited over copies supplied. Count only customers in Ireland and the United Kingdom, ignore returns for printing faults, round to one decimal place, and finish with an overall line beneath the retailer types."
    reads: Vx_Doc_Line Vx_Doc Vx_Account Vx_Trade_Class Geo_Country Vx_Return_Code Qb_Edition Qb_Binding Qb_Work Qb_Imprint
  - ask: "Which covers sold best in the shops for Garden Monthly?"
    reads: Nt_Draw Pz_Issue Pz_Brand
  - ask: "For each printer, give its name and country, the number of jobs in 2024, the copies produced, the average cost per copy, the percentage delivered late and the share of tonnage that was on certified paper."
    reads: Mf_Supplier Geo_Country Mf_Impression Mf_Paper
  - ask: "I need reprint candidates: titles whose free stock in the latest count, across all warehouses, is less than the copies on back order. Show the ISBN, title, lead author, stock and copies owed. Leave out those that already have a printing ordered but not yet delivered, and sort by the size of the gap."
    reads: Vx_Soh Vx_Dues Bi_Title_Master Mf_Impression
  - ask: "Who bought the German rights to The Salt Orchard?"
    reads: Ry_Sub_Deal Qb_Work Ry_Licensee
  - ask: "For each advertising category and magazine, list the number of advertisers, the pages sold in issues dated 2025, the value at full rate, the revenue we really got and the average discount given."
    reads: Ax_Sector Ax_Client Ax_Order Ax_Insertion Ax_Slot Pz_Issue Pz_Brand
  - ask: "Compare net book revenue with budget for every imprint in fiscal 2025, by quarter and with a year-to-date running total. Show the variance in money and as a percentage rounded to one decimal, omit the Remainders channel from the actuals, and order the imprints from furthest behind to furthest ahead."
    reads: Bi_Sales_All Bi_Title_Master Bi_Sales_Budget Qb_Imprint Bi_Period
  - ask: "Which of our authors have been shortlisted for the Halloran Prize?"
    reads: Qb_Prize Qb_Accolade Qb_Wn_Link Qb_Name
  - ask: "For each streaming or download service, show its name and business model, the number of our audiobooks it reported on in 2024, the total hours listened, our proceeds and the proceeds per hour."
    reads: Dg_Platform Dg_Feed Qb_Edition Qb_Binding
  - ask: "List the freelancers to whom our magazines paid more than 10,000 for pieces in issues that went on sale in 2024, with the number of pieces, the total fees and the fee per thousand words. Do not count photography or pieces that were spiked, break it down by magazine, and rank within each by fees."
    reads: Pz_Commission Qb_Name Pz_Story Pz_Issue Pz_Brand
  - ask: "What is top of the national chart this week, ours or not?"
    reads: Ext_Till_Weekly
  - ask: "For each subscription promotion, give its description, the free gift, the number of new subscribers it brought in, the money taken, how many were bought as presents for someone else and the share on automatic renewal."
    reads: Cf_Offer Cf_Term
  - ask: "For hardbacks due to be published between September and November 2025, list every production step that is more than two weeks overdue and still not done. Include the book's title, publication date, the step, the days of delay and who is responsible, leaving out cancelled editions and sorting by publication date and then delay."
    reads: Qb_Crit_Path Qb_Edition Qb_Binding Qb_Work Org_Person
  - ask: "How many books did we destroy last year, by division?"
    reads: Vx_Pulp Bi_Title_Master
  - ask: "For each member of the rights team, list their name, the number of licences they sold since 2022, the number of countries sold into, the total contract value, the cash received so far and the part passed on to authors."
    reads: Org_Person Ry_Sub_Deal Ry_Licensee Ry_Sub_Cash
  - ask: "Produce a mailing list of readers in Australia and New Zealand whose subscription to History Now ends in the next three months and who have ignored at least two renewal reminders. Exclude those on continuous payment and those who refuse mail. Give name, email and end date, ordered by country and then end date."
    reads: Cf_Reader Geo_Country Cf_Term Pz_Brand Cf_Effort
  - ask: "Which magazine leans most heavily on advertising for its income?"
    reads: Bi_Mag_Summary
  - ask: "For each book series, show the series name, the number of volumes planned, the number of works so far, the number of different illustrators, the first publication date and the most recent one."
    reads: Qb_Series Qb_Work Qb_Wn_Link Qb_Edition
  - ask: "For titles in the Spring 2024 season with more than 5,000 of marketing behind them, show the title, author, total marketing outlay, lifetime revenue and revenue per pound spent, to two decimals. Leave launch parties out of the outlay, place each title in a quartile within its genre, and list the weakest first."
    reads: Pr_Spend Bi_Title_Master
  - ask: "Which articles persuaded the most people to subscribe online?"
    reads: Pz_Story_Traffic Pz_Story
  - ask: "For each field sales representative, list their name, the number of bookshops they look after, the number of invoices raised in 2025, the copies sold, the net value and the average discount allowed."
    reads: Org_Person Vx_Account Vx_Trade_Class Vx_Doc Vx_Doc_Line
  - ask: "Forecast the advance instalments we have to pay over the next twelve months, by month and division, separating those due on delivery from those due on publication. Ignore anything already paid and any contract that has been reverted, include a subtotal for every month, and express the amounts in thousands without decimals."
    reads: Ry_Adv_Stage Ry_Contract Qb_Work Qb_Imprint Org_Division
  - ask: "Are any out-of-print books still showing on our site?"
    reads: Www_Catalogue Qb_Edition
  - ask: "For each main subject heading, give the heading, its parent heading, the number of works we have translated from other languages, the number of source languages and the average list price of their editions."
    reads: Qb_Subject Qb_Ws_Link Qb_Work Qb_Edition
  - ask: "For each distributor of our magazines to newsagents, show the copies supplied and the percentage left unsold for weekly titles on sale in the first half of 2025, next to the same figure a year earlier. Skip issues priced above 8, and list only distributors where waste rose by more than three points, worst first."
    reads: Nt_Wholesaler Nt_Draw Pz_Issue Pz_Brand
  - ask: "What ebook royalty rate does Imogen Tarrant get?"
    reads: Qb_Name Ry_Contract Ry_Escalator Qb_Binding
  - ask: "Which media buyers placed the most business with us this year?"
    reads: Ax_Client Ax_Order Ax_Insertion

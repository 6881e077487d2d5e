# An online marketplace's application database. Invented, model-written and model-labelled.
tables:
  users: id email display_name password_digest locale country_id>countries last_sign_in_at suspended_at created_at updated_at
  user_preferences: id user_id>users key value
  user_identities: id user_id>users provider uid created_at
  roles: id name description
  roles_users: role_id>roles user_id>users
  addresses: id user_id>users recipient line1 line2 city postal_code country_id>countries is_default
  countries: id iso_code name currency_id>currencies
  currencies: id code name minor_units
  exchange_rates: id base_id>currencies quote_id>currencies rate valid_on
  shops: id owner_id>users name slug tagline country_id>countries seller_tier_id>seller_tiers on_vacation opened_at closed_at
  shop_members: id shop_id>shops user_id>users access_level invited_by_id>users created_at
  shop_settings: id shop_id>shops key value updated_by_id>users
  shop_verifications: id shop_id>shops document_kind state reviewed_by_id>users submitted_at reviewed_at
  shop_follows: id shop_id>shops user_id>users created_at
  seller_tiers: id name commission_rate monthly_fee_cents listing_limit
  categories: id parent_id>categories name slug depth position
  category_translations: id category_id>categories locale name description
  brands: id name restricted website
  listings: id shop_id>shops category_id>categories brand_id>brands condition_id>item_conditions shipping_profile_id>shipping_profiles type title description state views_count published_at deleted_at created_by_id>users created_at updated_at
  listing_versions: id listing_id>listings event object_changes whodunnit_id>users created_at
  listing_drafts: id shop_id>shops category_id>categories title description price_cents saved_at
  listing_variants: id listing_id>listings sku label price_cents stock_quantity weight_grams
  listing_images: id listing_id>listings blob_id>storage_blobs position alt_text
  listing_properties: id listing_id>listings property_id>properties value
  properties: id name data_type filterable
  item_conditions: id name position
  tags: id name
  taggings: id tag_id>tags listing_id>listings
  auctions: id listing_id>listings starting_cents reserve_cents starts_at ends_at winning_bid_id>bids
  bids: id auction_id>auctions bidder_id>users amount_cents retracted_at created_at
  digital_goods: id listing_id>listings blob_id>storage_blobs licence_terms download_limit
  offers: id listing_id>listings buyer_id>users amount_cents state expires_at created_at
  wishlists: id user_id>users name public
  wishlist_entries: id wishlist_id>wishlists listing_id>listings created_at
  saved_searches: id user_id>users query category_id>categories notify
  carts: id user_id>users converted_order_id>orders updated_at
  cart_items: id cart_id>carts variant_id>listing_variants quantity
  orders: id number buyer_id>users shop_id>shops status_id>order_statuses ship_to_id>addresses currency_id>currencies subtotal_cents shipping_cents tax_cents total_cents gift_note placed_at cancelled_at
  archived_orders: id number buyer_id>users shop_id>shops status total_cents placed_at archived_at
  order_statuses: id name terminal
  order_transitions: id order_id>orders from_status_id>order_statuses to_status_id>order_statuses actor_id>users created_at
  line_items: id order_id>orders variant_id>listing_variants quantity unit_price_cents commission_cents
  tax_rates: id country_id>countries category_id>categories percent starts_on
  payments: id order_id>orders payment_method_id>payment_methods amount_cents state failure_code captured_at created_at
  payment_methods: id user_id>users gateway_id>payment_gateways kind last_digits expires_on
  payment_gateways: id name fee_percent active
  payment_webhook_events: id gateway_id>payment_gateways payload processed_at
  refunds: id payment_id>payments return_request_id>return_requests amount_cents issued_by_id>users created_at
  chargebacks: id payment_id>payments reason_code amount_cents outcome opened_at
  payouts: id shop_id>shops bank_account_id>bank_accounts amount_cents state paid_at
  payout_entries: id payout_id>payouts order_id>orders gross_cents fee_cents
  bank_accounts: id shop_id>shops bank_name holder_name verified_at created_at
  shipping_profiles: id shop_id>shops name handling_days
  shipping_rates: id shipping_profile_id>shipping_profiles destination_id>countries first_item_cents extra_item_cents
  carriers: id name tracking_url
  shipments: id order_id>orders carrier_id>carriers tracking_number label_cost_cents shipped_at promised_on delivered_at
  shipment_scans: id shipment_id>shipments code location scanned_at
  return_requests: id line_item_id>line_items reason_id>return_reasons state comment created_at closed_at
  return_reasons: id label seller_at_fault
  disputes: id order_id>orders opened_by_id>users assignee_id>users summary resolution opened_at resolved_at
  dispute_notes: id dispute_id>disputes author_id>users body internal created_at
  reviews: id listing_id>listings author_id>users stars body hidden created_at
  review_replies: id review_id>reviews author_id>users body created_at
  review_votes: id review_id>reviews user_id>users helpful
  conversations: id shop_id>shops buyer_id>users subject created_at
  messages: id conversation_id>conversations sender_id>users body read_at created_at
  promo_campaigns: id name budget_cents starts_at ends_at created_by_id>users
  promo_codes: id campaign_id>promo_campaigns code percent_off max_uses
  promo_redemptions: id promo_code_id>promo_codes order_id>orders discount_cents
  ad_campaigns: id shop_id>shops name daily_budget_cents state
  ad_placements: id ad_campaign_id>ad_campaigns listing_id>listings bid_cents
  ad_daily_stats: id ad_placement_id>ad_placements day impressions clicks spend_cents
  moderation_flags: id listing_id>listings reporter_id>users policy_id>moderation_policies state decided_by_id>users created_at decided_at
  moderation_policies: id title severity
  storage_blobs: id filename content_type byte_size checksum
  background_jobs: id queue handler attempts last_error run_at
  schema_migrations: version applied_at
questions:
  - ask: "Which sellers took the most money last month?"
    reads: shops orders
  - ask: "For each seller plan, list its name, the commission rate, the monthly fee, the number of open shops on it, their number of orders in 2025 and the total commission we earned from those orders."
    reads: seller_tiers shops orders line_items
  - ask: "Provide the details, including order number, buyer email, shop name, tracking number and days late, of the orders sent to 'Portugal' with 'Swiftpost' that arrived after the promised date in December 2024. Leave out cancelled orders and sort by days late, longest first, breaking ties by order number."
    reads: orders users shops shipments carriers addresses countries
  - ask: "Why do people send back shoes?"
    reads: return_requests return_reasons line_items listing_variants listings categories
  - ask: "For every payment provider, show its name, its fee percentage, the number of attempted payments, the share that failed, the total amount captured, and the number and value of chargebacks raised against it."
    reads: payment_gateways payment_methods payments chargebacks
  - ask: "For the 'Spring Clearout' promotion, list each voucher with the number of times it was used, the total discount given and the average basket value rounded to two decimals. Count only orders that are now 'Delivered', omit vouchers used fewer than ten times, and finish with a total row for the whole promotion."
    reads: promo_campaigns promo_codes promo_redemptions orders order_statuses
  - ask: "What are the most wished-for items that are sold out?"
    reads: wishlist_entries listings listing_variants
  - ask: "For each auction that ended last week, give the item title, the shop name, the reserve, the number of bids, the number of different bidders, the winning amount and the winner's display name."
    reads: auctions listings shops bids users
  - ask: "Provide the details, including title, shop name, brand and lowest price, of the live items in 'Like New' condition whose 'Material' is 'Leather' and that belong to a restricted brand. Exclude anything deleted and any shop that is on holiday, and show the fifty most expensive, with prices in whole currency units."
    reads: listings shops brands listing_variants item_conditions listing_properties properties
  - ask: "How many offers expired without an answer?"
    reads: offers
  - ask: "For each advertising campaign, list the campaign name, the shop running it, the daily budget, the number of promoted items, total impressions, total clicks, the click-through rate and the average cost per click."
    reads: ad_campaigns shops ad_placements ad_daily_stats
  - ask: "For staff with the 'Trust Agent' role, show their name, how many disputes they resolved in the first quarter of 2025, the median hours to resolution and the average number of internal notes per case to one decimal place. Ignore suspended accounts and cases still open, and rank the agents from fastest to slowest."
    reads: roles roles_users users disputes dispute_notes
  - ask: "Which shops never answer their one-star feedback?"
    reads: shops listings reviews review_replies
  - ask: "For each country that sellers are based in, give the country name, the number of shops, the number that passed identity checks, the average days those checks took and the total paid out to them this year."
    reads: countries shops shop_verifications payouts
  - ask: "Show yearly order counts and sales for the shop 'Thimble and Thread' since it opened, including the old orders that have been archived. Exclude anything whose status is 'Cancelled', add the growth on the previous year as a percentage with one decimal and a cumulative sales column, and list the earliest year first."
    reads: shops orders archived_orders order_statuses
  - ask: "How much is sitting in abandoned baskets?"
    reads: carts cart_items listing_variants
  - ask: "For each marketplace rule, list its title, its severity, the number of reports made under it, the number upheld, the number of distinct shops affected and the average time taken to reach a decision."
    reads: moderation_policies moderation_flags listings
  - ask: "Provide the details, including shop name, owner email, bank name, amount and payment date, of the payouts above 5,000 that went to a bank account added less than seven days earlier. Keep only those made in 2025, leave out sellers on the 'Enterprise' plan, and put the largest amounts at the top."
    reads: payouts bank_accounts shops users seller_tiers
  - ask: "Who changed the listing called 'Walnut writing desk', and when?"
    reads: listings listing_versions users
  - ask: "For each shop, show its name, the number of followers, the number of buyer conversations started this month, the number of messages still unread and the average minutes before the first reply."
    reads: shops shop_follows conversations messages
  - ask: "Rank the top five brands in each subcategory of 'Home and Garden' by units sold to buyers with a delivery address in 'Ireland' during 2024. Show the subcategory, brand, units and sales rounded to whole amounts. Do not count orders marked 'Refunded' or 'Cancelled', and order the output by subcategory and then rank."
    reads: categories brands listings listing_variants line_items orders order_statuses addresses countries
  - ask: "Which categories still have no German name?"
    reads: categories category_translations
  - ask: "For each courier, list the name, the number of parcels shipped last quarter, the average label cost, the average days in transit, the percentage delivered on time and the number with a failed delivery scan."
    reads: carriers shipments shipment_scans
  - ask: "Provide the details, including title, shop name, file name, size in megabytes and download limit, of the downloadable products tagged 'knitting pattern' whose file is larger than 50 MB. Only include those published since January 2024 and not deleted, round the size to one decimal place and sort from largest to smallest."
    reads: digital_goods listings shops storage_blobs taggings tags
  - ask: "How many people who sign in with a social login have turned off the newsletter?"
    reads: user_identities user_preferences
  - ask: "For each return reason, give the label, whether the seller is to blame, the number of requests, the number of units involved, the total amount refunded and the average days a request stayed open."
    reads: return_reasons return_requests line_items refunds
  - ask: "Convert every order placed in March 2025 into 'EUR' at the rate valid on the day it was placed, and report the daily sales by original currency code. Leave out cancelled orders, round to two decimals, include a seven-day rolling average for each currency, and sort by currency code and then date."
    reads: orders currencies exchange_rates
  - ask: "How long do orders usually take to go from paid to packed?"
    reads: order_transitions order_statuses
  - ask: "For each destination country, show its name, the number of shops that offer delivery there, the cheapest and the average postage for a first item, the average charge for an extra item and the average handling days."
    reads: countries shipping_rates shipping_profiles
  - ask: "Provide the details, including reviewer name, item title, shop name, stars and number of helpful votes, of the five-star reviews written by someone who is on the staff of the very shop being reviewed. Skip hidden reviews and shops that have closed, and list the newest first, limited to one hundred rows."
    reads: reviews users listings shops shop_members review_votes
  - ask: "Which live items have no photos?"
    reads: listings listing_images
  - ask: "For each buyer with more than twenty purchases, list the display name, the email, the home country, the number of orders, the total spent, the date of the latest order and the number of disputes they opened."
    reads: users countries orders disputes

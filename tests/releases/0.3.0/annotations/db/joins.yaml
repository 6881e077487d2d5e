version: 1
joins:
  - from_table: customers
    from_columns:
      - referred_by
    to_table: customers
    to_columns:
      - customer_id
    status: rejected
    by: ada
    at: '2027-01-02T18:24:13Z'

version: 1
tables:
  - table: orders
    status: certified
    by: ada
    at: '2027-01-02T18:24:13Z'

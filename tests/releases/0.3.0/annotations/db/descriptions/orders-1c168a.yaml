format_version: 1
table: orders
columns:
  total:
    user: Without shipping.
written:
  - column: total
    origin: user
    by: ada
    at: '2027-01-02T18:24:13Z'
    checksum: 5b417e99ae9d

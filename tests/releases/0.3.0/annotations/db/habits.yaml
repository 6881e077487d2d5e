version: 1
habits:
  - table: products
    habit: soft_delete
    status: confirmed
    by: ada
    at: '2027-01-02T18:24:13Z'

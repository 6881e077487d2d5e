version: 1
personal:
- products.title
not_personal: []
decided:
  products.title:
    by: ada
    at: '2027-01-02T18:24:13Z'

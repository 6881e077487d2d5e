version: 1
personal:
- products.title
not_personal: []

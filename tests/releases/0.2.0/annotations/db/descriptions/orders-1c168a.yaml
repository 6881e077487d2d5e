format_version: 1
table: orders
columns:
  total:
    user: Without shipping.

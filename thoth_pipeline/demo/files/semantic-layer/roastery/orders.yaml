name: orders
descriptions:
  user: One row for each order that a customer placed, cancelled ones included.

name: order_lines
descriptions:
  user: One row for each product in an order, at the price that was agreed.
measures:
  - name: revenue
    expr: sum(quantity * unit_price)
    description: The value of the lines, in euros. Count delivered orders only.

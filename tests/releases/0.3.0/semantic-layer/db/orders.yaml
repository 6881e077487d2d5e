name: orders
measures:
  - name: revenue
    expr: sum(total)

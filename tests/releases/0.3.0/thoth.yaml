version: 1
connections:
  db:
    url: sqlite:///shop.sqlite
answers:
  revenue:
    session: 20270102-182413-what-is-the-total-9d3310

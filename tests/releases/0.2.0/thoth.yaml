version: 1
connections:
  db:
    url: sqlite:///shop.sqlite

version: 1
phases:
  - id: F1
    name: ask

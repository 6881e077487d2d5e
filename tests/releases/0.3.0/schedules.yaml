version: 1
running:
  scan_db: true

version: 1
connections:
  roastery:
    url: sqlite:///roastery.sqlite
    schedule: "0 2 * * *"
linking:
  model: none # so that the demo downloads nothing; delete these two lines for better proposals

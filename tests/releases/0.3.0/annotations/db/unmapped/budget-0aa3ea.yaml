name: budget
source: plan.md
reason: no such table
origin: ai
formatVersion: 1

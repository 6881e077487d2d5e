version: 1
question: Which products never sold?
connection: db
created_by: ada
created_at: '2027-01-02T10:30:03.883125Z'

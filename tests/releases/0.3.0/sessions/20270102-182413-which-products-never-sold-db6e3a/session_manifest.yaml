version: 1
question: Which products never sold?
connection: db
created_by: ada
created_at: '2027-01-02T18:24:13.924350Z'

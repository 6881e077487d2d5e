version: 1
question: What is the total of shipped orders by country?
connection: db
created_by: ada
created_at: '2027-01-02T18:24:13.584613Z'

# What linking knows of English and Italian. Lower case, without accents.

# Words that mostly say what to compute, and only sometimes name something.
weak:
  english: >
    alphabetic alphabetical alphabetically appear ascending associated available average averages avg
    based begin beginning belong biggest breakdown calculate calculated calculating called column
    columns combined common compared compute computed consider considering contain containing contains
    count counted counts criteria cumulative data dataset decimal defined desc descending determine
    determined difference different display displayed distinct divide divided ensure exactly exclude
    excluding exist fewest field fields finally find five following four frequent frequently get give
    given grand greater greatest grouped help higher highest identify include included includes
    including inclusive info information insensitive involved know larger largest lexicographic like
    listed look lower lowest made make max maximum mean median min minimum multiple multiply need null
    often one ordered otherwise overall percent percentage please present previous provide ranked
    ratio record recorded records related respective result results retrieve rounded row rows
    separate separately show smaller smallest sort sorted specific specifically starting subtotal
    subtotals subtract sum table tables tell ten three ties times top total totals twice two unique
    use used using value values want when where who
  italian: >
    alfabetico alta alte alti alto bassa basse bassi basso calcola chi chiama chiamano cinque
    complessivo conta crescente dammi decrescente dieci dimmi distinti diverse diversi dove due
    elenca elenco inferiore lista maggior maggiore massima massimo media medio minima minimo minore
    mostra mostrami ordinati percentuale quando quanto quattro somma stati superiore totale tre trova
    volte

# The same where they give an order, as in "List the members", but not in "the mailing list".
commands: list group order rank return report state name filter output break

# The same, for a word that is weak only beside another.
weak_phrases:
  [number of, numbers of, order by, order of, order them, order the, in order, ascending order,
   descending order, alphabetical order, alphabetic order, increasing order, decreasing order,
   amount of, a list, list of, break down, broken down, case insensitive,
   numero di, numero dei, numero delle, numero degli, in ordine, e stato,
   sono stati]

# What the words just before a term say about it.
cues:
  counted: [many, number, count, quanti, quante, numero]
  asked: [which, what, list, show, find, give, return, quale, quali, qual, elenca, mostra, trova, dammi]
  grouped: [each, every, per, different, by, ogni, ciascun, ciascuna, ciascuno]
  ranked: [most, least, highest, lowest, largest, smallest, greatest, top, fewest, ascending,
           descending, sorted, ordered, order, piu, meno, maggior, maggiore, minore]
  negated: [not, "no", never, without, t, except, non, mai, senza, nessun, nessuna]
  qualifying: [with, whose, where, who, that, have, has, having, con, cui, che, hanno, ha]

# Words that a name may follow.
introducing: named called from in at customer client chiamato chiamata da di cliente

# Words that ask for a whole row.
everything: information info details everything informazioni dettagli dati

# Words that ask about time. A month does too, and a year.
periods: >
  year years yearly annual annually quarter quarters quarterly month months monthly week weeks weekly
  day days daily weekday trend trends evolve evolved growth yesterday today ytd season
months: january february march april may june july august september october november december
before_months: in of during since until for last this between and to a di ad nel da e
more_or_less: than above below over under least most exceeding sopra sotto oltre almeno

# Words that ask about money taken, or about how much was sold.
takings: >
  revenue sale sell selling seller sold bestselling bestseller turnover takings spend spent spending
  spender bill billed invoiced money bought
# Words that only sometimes do.
best: >
  top best worst biggest largest much income earn earned earning worth value buy purchased paid pay gross
  business unit volume margin profit cost amount receipt bring cash

# How schemas record a sale: the tables, the column of its amount, and the factors that give it.
sale_tables: reservation ticket sale sales order invoice payment line lineitem detail item transaction booking rental bill
amounts: total amount amt revenue subtotal sales extendedprice gross net
prices: price
quantities: quantity qty
discounts: discount
# An amount with one of these is only a part of a sale, or is something else.
lesser_amounts: tax vat freight shipping discount fee refund cost stock limit balance outstanding owed

dates: date time timestamp when
# A date with one of these says when a row was touched, not when anything happened.
bookkeeping: modified update updated edited changed load loaded synced etl deleted
# Nor is one with these the date of the event itself.
other_dates: birth due required ship shipped delivery return end expiry commit receipt

# A table with one of these, and with another's columns, keeps that one's past.
archives: old bak backup bkp copy tmp temp hist history archive archived shadow snapshot audit storico

# Words of a column that names its row.
labels: >
  name names title label description desc descr fname lname firstname lastname surname forename company
  nome cognome titolo descrizione denominazione ragione nominativo

name_parts: first last firstname lastname fname lname forename surname given family

# How schemas usually shorten a word. Any start of a word, or its consonants, counts too, but less.
abbreviations: {
  account: acc acct, address: addr, amount: amt, available: avail, average: avg, balance: bal,
  building: bldg, category: cat, configuration: config cfg, contact: cntct, count: cnt, credit: cred,
  currency: curr ccy, customer: cust, department: dept, description: desc descr, destination: dest,
  employee: emp, group: grp, hierarchy: hier, history: hist, information: info, invoice: inv,
  level: lvl, location: loc, manager: mgr, manufacturer: mfgr mfr, message: msg, number: num nbr,
  organization: org, payment: pmt, percent: pct, percentage: pct, price: prc, product: prod,
  quantity: qty, quarter: qtr, reference: ref, salary: sal, segment: seg, source: src, status: sts,
  supplier: supp, total: tot, transaction: txn trx, value: val, year: yr}

# Words of a question, and the words of the columns that they point to without naming them.
implied:
  young younger youngest old older oldest elder eldest aged: age birth birthday birthdate dob born year
  born: birth birthday birthdate dob
  age: birth birthday birthdate dob
  tall taller tallest: height
  short shorter shortest: height length duration
  long longer longest: length duration distance minutes
  heavy heavier heaviest light lighter lightest weigh weighs: weight
  cheap cheaper cheapest expensive costly cost costs: price cost amount
  earn earns earned earning earner earners pay pays paid wage wages payroll compensation: salary pay income
  spend spent spending revenue turnover: amount total sales
  sold sell sells bought buy purchased: quantity sales order purchase
  male males female females man men woman women boy boys girl girls: sex gender
  sex: gender
  gender: sex
  when recent recently latest earliest newest earlier later ago yesterday today: date time year
  year years month months monthly day days daily week quarter: date
  ? january february march april june july august september october november december
  : date month
  where located live lives living lived based: location address city country state place
  duration runtime: length minutes start end
  length duration runtime longer longest shorter shortest: milliseconds seconds minutes
  line lines: detail item
  who named called: name
  name: title surname forename
  big bigger biggest large larger largest small smaller smallest: size area capacity
  best worst rated: rating score rank
  fast faster fastest slow slower slowest: speed time
  phone: telephone mobile tel
  nation nations nationality: country
  country countries: nation
  employee employees: staff personnel
  staff headcount workforce people: employee staff
  rep reps salesperson salespeople salesman agent agents representative representatives: employee staff agent rep
  worker workers clerk clerks cashier cashiers colleagues: employee staff
  manufacturer manufacturers maker makers: manufacturer maker
  destination destinations: ship delivery
  shipping postage: freight
  faculty lecturer lecturers: instructor teacher
  units pieces: quantity qty
  customer customers: client
  client clients: customer
  hired hires hiring joined recruited: hire employee
  signups signed registered: created registration
  vendor vendors: supplier
  supplier suppliers: vendor
  buyer buyers shopper shoppers spender spenders payer payers: customer
  subscriber subscribers member members: user customer subscription
  plan plans tier: subscription
  booking bookings: reservation
  payout payouts cash collected: payment
  refund refunds: return
  teacher teachers professor professors instructor instructors: instructor teacher staff
  doctor doctors: physician
  ride rides journey journeys: trip
  song songs: track
  movie movies: film
  item items article articles goods: product part
  shop shops outlet outlets branch branches: store office
  team teams division: department
  role roles position: job title
  carrier carriers courier: shipper
  fare fares: price
  lend lent lending borrow borrowed: loan
  owe owes owed owing: outstanding balance due
  margin profit: price cost
  stock: inventory quantity
  kind kinds category genre: type category

# How questions are put, in English and Italian. Lower case, without accents, separated by commas.

# Phrases that say what to do with the names around them.
cues:
  english:
    count: how many, number of, numbers of, count, counts, count of, no of, num of, how often, how many times
    much: how much, what did we, what do we, what have we
    sum: total, totals, sum, overall, combined, in total, grand total, altogether, summed
    avg: average, averages, avg, mean, on average, typical
    median: median
    max: maximum, max, peak
    min: minimum, min
    most: most, highest, largest, biggest, top, best, greatest, leading, busiest, strongest, most common,
      most popular, most frequent, most often, most frequently, most valuable, most active, main, fastest moving
    least: least, fewest, lowest, smallest, worst, bottom, weakest, least common, least popular,
      slowest moving, slowest selling, quietest
    distinct: distinct, different, unique, separate, individual
    by: by, split by, down by, broken down by, breakdown by, grouped by, group by, across, according to, based on, in terms of
    per: per
    each: each, every, for each, in each, by each, for every, per each, for different, for the different,
      of different, in different
    which: which, what, who, list, whose
    negation: not, no, never, without, excluding, exclude, except, other than, outside, non, t, apart from, haven, hasn
    share: percentage, percent, share, proportion, fraction, what portion, pct
    trend: trend, trends, trending, over time, evolution, evolve, evolved, develop, developed, timeline
    net: net, after discount, after discounts, net of discount, net of discounts
    gross: gross, before discount, before discounts
    running: cumulative, running total, running
    sort: sorted by, ordered by, sort by, order by, ranked by, rank, ranking, ranked, sorted, sort, ranking of
    descending: descending, descending order, highest first, largest first, biggest first, highest to lowest, high to low
    ascending: ascending, ascending order, lowest first, smallest first, lowest to highest, low to high
    compare: vs, versus, compare, compared to, compared with, comparison
    and: and, as well as, along with, together with, plus
    or: or
    of: of
    clause: with, that, where, having
  italian:
    count: quanti, quante, numero di, numero dei, numero delle, numero degli, numero, conteggio, conta, quante volte
    much: quanto, quanta, a quanto ammonta, a quanto ammontano
    sum: totale, totali, somma, complessivo, complessiva, complessivi, in totale, in tutto, complessivamente
    avg: media, medio, medi, medie, in media, mediamente
    median: mediana, mediano
    max: massimo, massima
    min: minimo, minima
    most: piu, di piu, maggior, maggiore, maggiori, migliori, migliore, miglior, top, primi, prime, principali,
      piu alto, piu alta, piu alti, piu alte, piu elevato, piu grande, piu grandi, maggiormente, piu frequente
    least: meno, di meno, minor, minore, minori, peggiori, peggiore, piu basso, piu bassa, piu bassi, piu basse, piu piccolo
    distinct: distinti, distinte, diversi, diverse, unici, uniche, differenti
    by: per, in base a, in base al, in base alla, suddiviso per, suddivisi per, suddivise per, diviso per, divisi per,
      raggruppati per, ripartito per
    each: ogni, ciascun, ciascuna, ciascuno, per ogni, per ciascun, per ciascuna
    which: quale, quali, qual, chi, elenca
    negation: non, mai, senza, nessun, nessuna, escluso, esclusa, esclusi, escluse, tranne, eccetto, escludendo, fuori
    share: percentuale, quota
    trend: andamento, tendenza, evoluzione, nel tempo, trend
    net: netto, netti, al netto degli sconti, al netto dello sconto
    gross: lordo, lordi, al lordo degli sconti
    running: cumulato, cumulativo, progressivo
    sort: classifica, ordinati per, ordinate per, in ordine di
    descending: decrescente, in ordine decrescente
    ascending: crescente, in ordine crescente
    compare: contro, confronta, confronto, rispetto a, vs
    and: e, ed
    or: o, oppure
    of: di, del, dello, della, dei, degli, delle, dell, d
    clause: con, che, dove, cui

# Small words that do change a figure, although a search passes over them.
telling: >
  above, after, before, below, between, both, done, during, either, else, fewer, if, less, more, neither, nor, once,
  only, solo, soltanto, other, others, out, over, same, than, under, until, almeno, dopo, oltre, sopra, sotto, tra, fra

# Words that change no figure.
fillers: >
  show, give, tell, get, got, gets, find, display, see, want, need, like, know, let, report, return, calculate, compute,
  provide, look, looks, look after, looks after, looked after, handle, handles, handled, make, made, makes, making,
  generate, generated, generates, bring, brings, brought, take, takes, took, taken, place, placed, places, receive,
  received, process, processed, work, works, working, employ, employs, employed, live in, live at, lives, living, located, based,
  come, comes, came, go, goes, went, hold, holds, held, carry, carries, offer, offers, offered, contain, contains,
  belong, belongs, belonging, exist, appear, appears, appeared, serve, serves, served, manage, manages, run, runs, own,
  owns, keep, use, uses, issue, issued, raised, recorded, record, records, listed, stored, logged, assigned, associated,
  fall, falls, breakdown, break, break down, breaks down, broken down, split, distribution, distributed, overview, summary, figures, numbers,
  data, database, system, catalog, catalogue, file, on file, company, business, far, all time, named, called, whole,
  send, sent, cover, covers, how big, actually, really, still, currently, please, across all, entries, correspond, used, involved, entire, performing, performers, d, ve, re, ll, didn, don, doesn, isn, aren, wasn, weren, dollars, dollar, usd,
  euro, euros, eur, pounds, one, ones, happened, there, attended, gave, given, written, wrote,
  find out, work out, carried out, carry out,
  mostra, mostrami, dammi, dimmi, calcola, trova, vorrei, voglio, sapere, vedere, favore, gestito, gestiti, gestisce,
  effettuato, effettuati, effettuate, fatti, fatte, fa, generato, genera, ricevuto, ricevuti, emesso, emesse, emessi,
  lavora, lavorano, vivono, abitano, trovano, stati, registrati, registrate, presenti, esistono, contiene,
  ripartizione, distribuzione, suddivisione, azienda, dollari, servito, serviti, monte, segue, offre, appartengono

# Verbs that a noun's spelling does not give away: in "each customer spent", the customer is meant.
verbs: sell, sells, sold, spend, spends, spent, bought, buy, buys, pay, pays, paid, earn, earns, bill, selling,
  spending, earning, paying, teach, teaches, taught, flown, driven, lent, owe, owes, venduto, venduti, vendute, vende, speso, spende, pagato, guadagna
have: abbiamo, ha, hanno, ho, stato, stata
auxiliaries: do, does, did
# Together, these put a thing in a state: "are on sale", "went into service".
linking_verbs: is, are, was, were, be, been, go, goes, went, gone, put, still, currently
prepositions: "on, for, in, into, under"

# Words for money taken. Those of `cash` are sooner about payments than about orders.
takings: >
  revenue, revenues, sales, sale, sell, sells, selling, seller, sellers, sold, bestselling, bestsellers, turnover,
  takings, spend, spends, spent, spending, bill, billed, billings, invoiced, money, bought, buy, buys,
  purchased, purchases, income, earnings, earn, earned, earning, grossing, fatturato, fatturati, ricavi, ricavo, vendite,
  vendita, venduto, venduti, vendute, venduta, vende, vendono, speso, spesa, spende, spendono, comprato, acquistato,
  acquisti, entrate, guadagnato
cash: paid, pay, paying, collected, collect, cash, receipts, incassato, incassi, incasso, pagato
# "Best-selling" ranks by money or by units, and either is fair.
units: units, unit, quantity, quantities, qty, pieces, copies, volume, items, quantita, pezzi, unita, copie
# "Order value" is the amount of an order, whatever its column is called.
worth: value, values, amount, amounts, size, worth, valore, importo, ammontare
# Those of them that need not be money.
sizes: amount, amounts, size, ammontare

# After "most", these rank by a count.
frequent: common, popular, frequent, often, frequently, frequente

# Superlatives that name a column and a direction at once.
high: longest, heaviest, oldest, tallest, expensive, priciest, costliest, fastest, richest, cari, caro, costosi, costoso
low: shortest, lightest, youngest, cheapest, slowest, economici, economico

grains:
  day: day, days, date, giorno, giorni, data
  week: week, weeks, settimana, settimane
  month: month, months, mese, mesi
  quarter: quarter, quarters, trimestre, trimestri
  year: year, years, anno, anni
recurring:
  day: daily, giornaliero, giornaliera, giornalieri, giornaliere
  week: weekly, settimanale, settimanali
  month: monthly, mensile, mensili
  quarter: quarterly, trimestrale, trimestrali
  year: yearly, annual, annually, annuale, annuali, annuo, annua

# Words of a name that a question need not say.
unsaid: >
  id, key, fk, pk, sk, code, cod, codice, name, nome, dim, fact, fct, tbl, table, header, head, master, is, has, flag,
  of, di, in, the, at, on, no, num, number, desc, total, amount, amt, pct, percent, unit, ref
# A figure with one of these is averaged, where the question does not say how.
levels: price, rate, age, score, rating, percent, pct, ratio, discount, length, duration, height, temperature, prezzo, eta, voto
# A table or a column with one of these holds totals so far, which must not be added up again.
so_far: standings, standing, leaderboard, cumulative, running, ytd, classifica, cumulato, progressivo
# Tables that record money which is not the sale itself.
payments: payment, payments, receipt, receipts, pagamento, pagamenti, incassi
outgoings: purchase, purchases, purchasing, refund, refunds, return, returns, expense, expenses, budget, quota, acquisti, resi
# Of several amounts in one table, the first of these.
amounts: revenue, sales, net, subtotal, total, totale, paid, amount, importo
# Beside another name, these only say what to take of it: "order volume", "salary cost".
counts: volume, volumes, headcount, volumi
costs: cost, costs, bill, expense, expenses, charges, costo, costi, spesa, spese
things: item, items, member, members
kinds: type, types, kind, kinds, tipo, tipi, tipologia
tallies: num, number, count, total, n, numero
sold: sell, sold, venduto, venduti, vendute
articles: a, an, any, un, uno, una
buyers: customer, customers, client, clients, cliente, clienti
calendars: date, dates, calendar, time, day, days, calendario
first_dates: created, creation, creazione, start, date, data
# Of a key that only says who touched the row: `changed_by`.
audit: by, creator, modifier
# Of a key by which a table's rows form a tree.
trees: parent, padre, genitore
# What turns a word into its opposite, before it or as its start.
negating: not, no, non, un, in, im, ir, dis, never, without, senza
origins: origin, from, departure, sender
destinations: dest, destination, to, arrival, recipient
not_labels: description, desc, descr, descrizione

# Other words for a stored value.
aliases:
  usa: us, united states, america, american, stati uniti
  united states: us, usa, america, american, stati uniti
  united states of america: us, usa, america, american, stati uniti
  uk: united kingdom, britain, british, regno unito
  united kingdom: uk, britain, british, regno unito
  germany: german, germania, tedeschi
  france: french, francia, francesi
  italy: italian, italia, italiani
  spain: spanish, spagna, spagnoli
  canada: canadian, canadesi
  brazil: brazilian, brasile, brasiliani
  mexico: mexican, messico
  japan: japanese, giappone
  china: chinese, cina
  india: indian
  australia: australian
  switzerland: swiss, svizzera
  sweden: swedish, svezia
  netherlands: dutch, holland, olanda, paesi bassi
  portugal: portuguese, portogallo
  europe: european, europa, europei
  asia: asian
  africa: african
  f: female, females, women, donne
  m: male, males, men, uomini
  female: women, donne
  male: men, uomini

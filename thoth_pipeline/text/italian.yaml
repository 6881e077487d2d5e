# Everyday words of Italian questions and databases. The embedding model knows only English.
abbonamento: subscription
abitante: population inhabitant
acquisto acquistato comprato: purchase buy
addetto: employee staff
aeroporto: airport
affitto noleggio noleggiato: rental rent
agente rappresentante venditore: agent rep salesperson seller
agosto: august
albergo: hotel
aliquota: rate
allenatore: coach
altezza: height
ambulatorio clinica: clinic
anagrafica: registry master
andamento tendenza evoluzione: trend
anno annuo: year
annuale: year
annullato: cancelled canceled
aperto apertura: open opened
appuntamento: appointment
aprile: april
area superficie zona: area zone
arrivo: arrival
articolo: item product article
artista: artist
assenza ferie permesso: absence leave
assicurazione: insurance
assistenza supporto: support
assunzione assunto: hire hired
attivita: activity
attivo: active
attore attrice: actor
aula: classroom room
autista: driver
auto automobile macchina: car vehicle
autore: author
azienda ditta societa impresa: company
banca: bank
biblioteca: library
biglietto: ticket
bilancio: budget balance
brano traccia canzone: track song
camera stanza: room
campagna: campaign
campo: field
canale: channel
cantante: singer
cap: postal zip postcode
capacita capienza: capacity
capo responsabile: manager head
caro costoso economico: expensive
carrello: cart basket
carta tessera: card
casa abitazione immobile: house property
cassa: cash register
categoria: category
causale motivo: reason
cellulare: mobile phone
centro: center centre
chi: who
chiamata: call
chilometri km distanza: distance mileage
chiuso chiusura: closed
citta comune: city town
classe: class
cliente: customer client
codice cod: code
cognome: surname lastname last name
colore: color colour
commento nota: comment note
commessa progetto: project
commissione provvigione: commission fee
compositore: composer
confezione pacco collo: package parcel
consegna consegnato: delivery delivered
consumo: consumption usage
contatto: contact
continente: continent
conto: account
contratto: contract
copia: copy inventory
corriere vettore: carrier shipper
corso: course
costo costa: cost
creazione creato: created
credito: credit
crescita: growth
data: date
debito: debt debit
descrizione: description
destinazione destinatario: destination recipient
diagnosi: diagnosis
dicembre: december
dimensione taglia misura: size
dipendente impiegato: employee staff
direttore dirigente: manager director
disponibile disponibilita: available availability stock
docente insegnante: teacher instructor
documento: document
domanda richiesta: request question application
donna femmina: female
dove: where
durata: duration
edificio palazzo: building
editore: publisher
episodio puntata: episode
errore guasto: error fault
esame: exam test
esito: outcome result
eta: age
evento: event
facolta: faculty
famiglia: family
farmaco: drug medication
fascia segmento: segment band
fattura: invoice
fatturato ricavo: revenue
fatturazione: billing
febbraio: february
figlio bambino: child dependent
filiale: branch
film pellicola: film movie
fine: end
formato: format
fornitore: supplier vendor
frequenza: frequency
gara corsa: race
genere: genre gender
gennaio: january
giacenza scorta: stock inventory
giocatore: player
giornaliero: day
giorno: day
giovane: young
giugno: june
gruppo: group
guadagna: earn
importo ammontare: amount
imposta tassa: tax
incassato incassi: takings
incasso: receipt payment
indirizzo: address
infermiere: nurse
inizio: start
intervento procedura: procedure operation
inventario: inventory
iscrizione iscritto: enrollment registration signup
istruzione: education
iva: vat
laurea: degree
lavoro impiego: job work
lezione: lesson class
libro: book
limite soglia: limit
lingua: language
listino: list price
livello: level
lordo: gross
lotto: batch lot
luglio: july
lunghezza lungo: length
magazzino deposito: warehouse
maggio: may
malattia: disease
mansione ruolo: job role
manutenzione: maintenance
marca marchio: brand
margine utile profitto guadagno: margin profit
marzo: march
materia insegnamento: subject course
materiale: material
medico dottore: doctor physician
membro socio: member
mercato: market
mese mensile: month
messaggio: message
metodo modalita: method
minuto: minute
modello: model
modifica modificato aggiornamento aggiornato: modified updated
movimento transazione operazione: transaction
multa sanzione penale: fine penalty
nascita nato: birth born
nave: ship
nazione paese: country nation
negozio: store shop
netto: net
nome: name
novembre: november
numero: number
obiettivo: target goal
offerta preventivo: offer quote
ora orario: time hour
ordine ordinato: order
origine provenienza fonte: origin source
ospedale: hospital
ospite: guest
ottobre: october
pagamento pagato: payment paid
pagina: page
parte ricambio componente: part
partenza: departure
partita: match game
passeggero: passenger
paziente: patient
percorso tratta: route
periodo: period
persona: person people
personale: staff
peso pesante: weight
pezzi quantita qta: quantity qty
piano: plan floor
polizza: policy
popolazione: population
posta: email mail
posto: seat place
premio: award prize premium bonus
prenotazione: booking reservation
prescrizione ricetta: prescription
prestito: loan
prezzo: price
priorita: priority
prodotto: product
produttore: manufacturer maker
professore: professor instructor
profilo: profile
programma: program
promozione: promotion
proprietario titolare: owner
provincia: province
punteggio: score points
quando: when
quanto: amount
rata: installment
recensione: review
recente ultimo: latest
reclamo: complaint
reddito entrata: income
regione: region
regista: director
reparto dipartimento: department ward
reso restituito: return returned
ricovero: admission stay
riga: line row
rimborso rimborsato: refund refunded
ristorante: restaurant
ritardo: delay late
saldo: balance
scadenza scaduto: due expiry
sconto: discount
scontrino ricevuta: receipt
scuola: school
sede luogo: location office
semestre: semester term
serie: series
servizio: service
sesso: sex gender
settembre: september
settimana settimanale: week
settore: sector industry
sezione: section
sinistro: claim
soldi denaro: money
spedizione spedito: shipping shipment shipped ship
spesa speso spende: expense spent
squadra: team
stagione: season
stato: status state country
stazione: station
stipendio retribuzione: salary
storico: history
studente alunno: student
targa: plate
tariffa tasso: rate fare
telefono: phone
temperatura: temperature
tempo: time
territorio: territory
tipo tipologia: type
titolo: title
totale: total
trasporto nolo: freight transport
trimestre: quarter
turno: shift
ufficio: office
unita unitario: unit units
universita ateneo: university college
uomo uomini maschio: male
uscita pubblicazione pubblicato: release published
utente: user
valore: value
valuta: currency
vecchio anziano: old
veicolo: vehicle
velocita: speed
vendita venduto vendere: sale sold
via strada: street
viaggio: trip travel
visita: visit
visualizzazione visione riproduzione ascolto: view play
vittoria vinto: win
vive vivono abita abitano residente: live
volo: flight
voto valutazione: grade rating

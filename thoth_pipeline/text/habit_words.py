"""The names and values by which a table shows its habits, in the languages that Thoth meets."""

from thoth_pipeline.text.word_lists import word_set
from thoth_pipeline.text.words import fold

DELETED = word_set("""
    deleted delete deletion del isdeleted removed removal erased purged trashed discarded archived
    void voided tombstone tombstoned destroyed retracted cancellato cancellata cancellazione canc
    eliminato eliminata eliminazione annullato annullata annullamento rimosso stornato geloscht
    geloescht loschkennzeichen loeschkennzeichen loschdatum loekz lvorm storniert supprime supprimee
    suppression efface borrado borrada eliminado eliminada anulado anulada excluido excluida apagado
    deletado verwijderd
""")
GONE = word_set("deleted removed eliminato eliminata geloscht supprime borrado eliminado excluido")
STATUS = word_set("status state stato statut estado zustand")
"""A status of `GONE` is a deletion. One such as `cancelled` is an event like any other."""
TEST = word_set("test istest testing dummy fake sandbox demo prova prueba teste")
FLAG = word_set("is was has flag flg fl ind indicator yn soft ist est es bool")
MOMENT = word_set("at on date dt time ts timestamp utc data il am datum le en em fecha op")
"""With `FLAG`, the words that may stand beside one of `DELETED` in a column's name."""
CURRENT = word_set("""
    current iscurrent curr latest corrente attuale ultimo aktuell aktuelle courant actuel actual
    vigente atual huidig
""")
ACTIVE = word_set("active attivo aktiv actif activo ativo actief")
VALIDITY = word_set("""
    valid validity effective eff scd dbt row record version validita valido valida decorrenza gultig
    gueltig validite valide vigencia vigente validez validade geldig
""")
IN_FORCE = word_set("effective eff decorrenza")
REVISION = word_set("version revision rev ver versione revisione")
START = word_set("""
    from start begin since starts inizio da dal ab von debut du desde inicio vanaf van
""")
END = word_set("""
    to end until thru through till ends expiry expiration expires expired superseded fine a al bis
    fin au hasta fim ate tot
""")
ENDED = word_set("""
    ended closed cancelled canceled cancellation terminated termination churned left cessazione
    chiusura disdetta scadenza kundigung kuendigung austritt resiliation baja
""")
"""Words for a date that stays null for as long as something lasts: `cancelled_at`."""
HISTORY = word_set("""
    history hist scd scd2 versions version revisions storico storia historie verlauf historique
    historial historico
""")
SNAPSHOT = word_set("""
    snapshot snapshots snap asof eod eom census fotografia istantanea rilevazione stichtag
    instantane corte
""")
PERIODS = word_set("month week day period mese giorno periodo monat mois mes")
LAYERS = word_set("raw stg staging src log logs landing import feed fact fct dim tbl v")
LINES = word_set("""
    line lines lineitem lineitems item items detail details position positions riga righe dettaglio
    dettagli positionen posten ligne lignes linea lineas detalle detalles itens regel regels
""")
DOCUMENTS = word_set("""
    order orders invoice invoices bill bills receipt receipts sale sales purchase purchases cart
    carts quote quotes ordine ordini fattura fatture vendite auftrag auftrage bestellung
    bestellungen rechnung rechnungen commande commandes facture factures pedido pedidos factura
    facturas
""")
"""Tables whose details are kept in a second table, named with one of `LINES`."""
HEADERS = word_set("header headers head master testata testate kopf entete cabecera")
LEVELS = word_set("""
    balance balances stock inventory hand onhand headcount level outstanding mrr arr backlog holding
    holdings position available occupancy subscribers followers fte closing ending open active
    occupied enrolled remaining owed aum saldo saldi giacenza giacenze scorta scorte organico
    bestand lagerbestand kontostand solde encours existencias estoque inventario voorraad
""")
"""A level is how much there is at one moment, so two days' levels do not add up."""
FLOWS = word_set("""
    sold received shipped added change delta new churned paid inflow outflow movement movements
    sales transactions movimenti revenue deposits withdrawals hires admissions discharges arrivals
    issued consumed dispensed delivered produced purchased spent earned withdrawn deposited receipts
    inbound outbound entrate uscite venduto zugang abgang
""")
CURRENCY = word_set("""
    currency ccy curr cur currencycode valuta divisa wahrung waehrung waers devise monnaie moneda
    moeda munt
""")
CURRENCY_CODES = word_set("""
    usd eur gbp jpy chf cad aud nzd cny inr brl mxn sek nok dkk pln czk huf ron try zar sgd hkd krw
    aed sar ils rub thb idr myr php clp cop ars ngn kes egp vnd twd
""")
CURRENCY_NAMES = {
    "dollar": "usd",
    "dollari": "usd",
    "euro": "eur",
    "pound": "gbp",
    "sterling": "gbp",
    "sterline": "gbp",
    "yen": "jpy",
    "franc": "chf",
    "franchi": "chf",
    "rupee": "inr",
}
MONEY = word_set("""
    amount amt price cost total subtotal fee fees revenue sales value balance salary pay paid tax
    net gross charge charges spend budget premium refund fare rent income profit payout due cents
    importo ammontare prezzo costo totale imponibile saldo valore ricavo betrag preis kosten
    umsatz summe montant prix cout importe monto precio coste valor preco bedrag prijs
""")
EXTRAS = word_set("""
    discount tip bonus commission surcharge penalty overtime rebate refund sconto mancia provvigione
    rabatt remise descuento
""")
"""Amounts that many rows lack, so that null means 0."""
NEVER_ZERO = word_set("height weight bmi year altezza peso anno")
RATINGS = word_set("rating stars csat satisfaction voto stelle")
TRAITS = word_set("age birth dep dependents height size eta nascita")
"""Figures that describe someone or something, and that nobody adds up."""
CONVERTED = word_set("base reporting converted home functional equiv equivalent controvalore")
RATES = word_set("rate fx exchange conversion cambio tasso kurs taux tasa")
LOADED = word_set("loaded load ingested synced batch etl imported caricato caricamento")
UNIT = word_set("unit uom units unita um einheit meins unite unidad unidade eenheid")
QUANTITY = word_set("""
    quantity qty weight volume reading value dose quantita peso menge gewicht quantite cantidad
""")
TOTALS = word_set("total subtotal amount amt gross net totale importo summe betrag montant importe")
UNIT_VALUES = word_set("unit price rate per each pct percent prezzo preis prix precio")
NAMES = word_set("""
    name names fullname firstname lastname surname fname lname title nome cognome titolo ragione
    denominazione nominativo nom titre nombre apellido titulo naam bezeichnung
""")
TRUE = word_set("1 true t y yes s si x j ja o oui sim")
FALSE = word_set("0 false f n no nein non nao")
_PLACEHOLDERS = word_set("na n/a n.a. nd n/d null none nan nil unknown missing tbd - -- ? . #n/a")


def is_placeholder(value: str) -> bool:
    """Whether a text stands for no value."""
    return not value.strip() or fold(value.strip()) in _PLACEHOLDERS

"""Words that say what a column or a table is for.

In English, Italian, Spanish, Portuguese, French, German and Dutch, without accents.
"""

from thoth_pipeline.text import word_lists
from thoth_pipeline.text.words import without_vowels


def _abbreviated(full: frozenset[str], shortest: int = 3) -> frozenset[str]:
    """With each word's abbreviation, where enough is left of it to recognize."""
    return full | {w for w in map(without_vowels, full) if len(w) >= shortest}


def _words(listed: str, shortest: int = 3) -> frozenset[str]:
    return _abbreviated(word_lists.word_set(listed), shortest)


def _unmistakable(listed: frozenset[str], *short: str) -> tuple[str, ...]:
    """Those long enough to be recognized inside a compound, such as `reportsto`."""
    long = [word for word in listed if len(word) > 5]
    return *long, *short, *(w for w in map(without_vowels, [*long, *short]) if len(w) > 3)


IDENTIFIERS = _abbreviated(word_lists.IDENTIFIERS, shortest=2) - {"cl"} | {"ptr"}
CODES = _abbreviated(word_lists.CODES, shortest=2) - {"kd"}  # short for Kunde
NUMBERS = _abbreviated(word_lists.NUMBERS)
MARKS = sorted(IDENTIFIERS | CODES | NUMBERS)
NATURAL_KEYS = _words(
    """username login email sku isbn issn ean upc gtin iban ssn vin iata icao iso slug ticker symbol
    matricola targa piva cf cpf cnpj dni nif rut siret siren matricule matricula bsn"""
)
ENDS_LIKE_AN_IDENTIFIER = _abbreviated(word_lists.ENDS_LIKE_AN_IDENTIFIER)

TABLE_NOISE = _words(
    """t tb tbl tab table tabella tabla tabela d dim f fact fct ref lk lkp lu lookup stg raw src
    mst master anag anagrafica stamm header hdr testata cabecera entete kopf list""",
    shortest=4,
)

PERIODS = _words(
    """year yr quarter month week day anno mese giorno ano anio mes dia annee mois jour jahr monat
    woche jaar maand"""
)
MEASURES = PERIODS | _words(
    """count cnt qty quantity amount amt total tot sum price cost salary budget balance score points
    rating rank ranking age days hour hours hr minute minutes min max seconds duration length width
    height weight size capacity percent pct rate stock units level population sequence seq sort
    position priority version revision line index idx flag is has active enabled deleted floor
    credits votes wins losses goals attempts stars avg latitude longitude
    quantita qta importo totale prezzo costo giorni ore durata peso eta voto punti posti livello
    riga ordinamento progressivo attivo piano
    cantidad importe precio dias horas duracion edad puntos nivel linea activo
    quantidade qtd qtde valor preco idade duracao nota ativo
    quantite qte montant prix jours heures duree poids niveau ligne actif
    anzahl menge betrag preis summe tage stunden dauer gewicht alter punkte stufe aktiv
    aantal bedrag prijs dagen uren duur leeftijd regel volgorde actief"""
)
TOTALS = _words("count qty quantity amount total anzahl aantal")
"""As a name's last word, these outweigh any mark before them: `ref_count`."""
DATES = _words("date data fecha datum", shortest=2)
MOMENTS = _words("timestamp time ts at clock epoch created updated modified", shortest=2)
CALENDARS = DATES | _words("day hour time calendar tempo calendario calendrier kalender")
ASPECTS = _words(
    """type status state category class group kind date time tipo tipologia stato estado situacao
    categoria classe gruppo grupo data fecha statut etat categorie groupe typ art gruppe datum soort
    groep"""
)
"""`customer_type` is about customers, but does not refer to one."""

ELSEWHERE = _words(
    "object entity record resource external ext legacy old remote batch etl oggetto esterno extern"
)
"""The first word of an id that no one table here holds."""

ANYTHING = _words("object obj entity record resource oggetto")
"""What a column calls a row that may be of any table."""
TABLE_NAMERS = _words("type model table class kind tipo tabella")
"""`owner_type` beside `owner_id` says which table each row refers to."""

TABLE_LABELS = {("model",), ("mdl",), ("table", "name"), ("class", "name")}
"""In a table of such types, the column that holds each table's name."""

USERS = _abbreviated(word_lists.USERS)
PEOPLE = _abbreviated(word_lists.USERS | word_lists.STAFF)
PARTIES = _words("person people party partner individual contact persona soggetto pessoa personne")
"""Tables of everyone, whose ids the tables of patients or of students may take over."""
KINDS_OF_PEOPLE = _abbreviated(word_lists.PEOPLE, shortest=4) - PARTIES
OWN_NAMES = _words("name firstname lastname surname fname lname nome cognome nombre nom naam")
TENANTS = _words(
    """tenant workspace namespace realm organization organisation org company mandant mandt azienda
    societa empresa firma bedrijf"""
)
"""What divides all the rows of a database among its owners."""
PASSWORDS = _words("password passwd pwd passwort contrasena senha wachtwoord")
PERSONAL_COLUMNS = _words(
    """surname lastname lname cognome apellido apellidos sobrenome prenom nachname achternaam
    фамилия 姓名 氏名 username password passwordhash"""
)
"""A table with such a column holds people, whatever it is called."""
ROLES = _words(
    """manager mgr head boss chief supervisor director leader lead chair owner author creator
    editor approver reviewer assignee assigned reporter requester sender recipient receiver rep
    representative salesperson salesman
    coach advisor actor responsible captain president secretary treasurer moderator follower
    friend admin administrator maker checker applicant requestor submitter technician tutor
    richiedente intestatario titolare incaricato tecnico relatore
    responsabile direttore capo autore creatore proprietario referente mittente destinatario
    jefe gerente responsable encargado autor propietario vendedor responsavel chefe
    chef directeur auteur createur proprietaire gestionnaire
    leiter vorgesetzter verantwortlicher ersteller bearbeiter besitzer
    eigenaar beheerder leidinggevende""",
    shortest=2,
) - {"ld", "cp", "dr", "jf"}
"""What a column calls the person that it refers to."""
ROLE_ENDINGS = _unmistakable(ROLES, "owner", "rep", "mgr")
BY = _words("by da por par von door", shortest=2)
"""The last word of `created_by`."""
CHANGES = _words(
    """create created creat creation insert inserted write update updated upd modify modified modif
    modification edit edited change changed delete deleted approved creazione inserimento modifica
    creacion modificacion criacao alteracao erstellt geandert geaendert aangemaakt gewijzigd"""
)
"""With a word for a user, these say who changed a row: `create_uid`, `user_modif`."""
CHANGERS = _words("creator updater modifier changer creatore creador criador createur ersteller")
"""These say so by themselves."""
AGENT_ENDINGS = ("er", "or", "ore", "eur", "ee", "ant", "ante", "ente", "ist", "ista")
HIERARCHY = _words(
    """parent reports manager mgr supervisor boss superior super previous prev next predecessor
    successor root original duplicate inherit inherits reversed merged
    replaced replaces reply referred referrer mentor spouse
    father mother padre madre genitore superiore capo responsabile precedente successivo jefe
    anterior siguiente pai mae chefe pere mere superieur chef precedent suivant eltern vater ober
    ubergeordnet uebergeordnet vorgesetzter vorganger nachfolger ouder bovenliggend
    leidinggevende"""
)
"""What a column calls another row of its own table."""
HIERARCHY_STARTS = _unmistakable(HIERARCHY, "ober")

RELATIVES = _words(
    """parent child ancestor descendant source target src dst dest from related left right first
    second base master padre figlio origine destinazione origen destino hijo filho enfant cible
    quelle ziel bron doel"""
)
"""What a table calls the rows that it links, or the row that it adds to."""

SYNONYMS = [
    _words(group, shortest=4)
    for group in (
        "user username utente usuario utilisateur benutzer gebruiker",
        "customer client cliente buyer kunde klant",
        "supplier vendor provider fornitore proveedor fornecedor fournisseur lieferant leverancier",
        "employee staff worker dipendente impiegato empleado funcionario mitarbeiter medewerker",
        "product item article prodotto articolo producto articulo produto produit produkt artikel",
        "order ordine pedido commande bestellung auftrag bestelling",
        "invoice bill fattura factura fatura facture rechnung factuur",
        "country nation nationality paese nazione pais pays land",
        "city town citta comune ciudad cidade municipio ville stadt stad",
        "company organization organisation firm azienda societa empresa entreprise firma bedrijf",
        "department dept dipartimento reparto departamento abteilung afdeling",
        "teacher instructor professor docente insegnante profesor enseignant lehrer dozent docent",
        "doctor physician medico medecin arzt arts",
        "person people persona pessoa personne persoon",
        "warehouse depot magazzino almacen entrepot lager magazijn",
        "currency valuta moneda moeda devise wahrung waehrung",
        "language locale lingua idioma langue sprache taal",
        "date calendar calendario calendrier kalender",
        "movie film pelicula filme",
    )
]

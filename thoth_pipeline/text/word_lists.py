"""The words that several packages look for, in lower case and without accents."""

from thoth_pipeline.text.words import fold


def word_set(text: str) -> frozenset[str]:
    return frozenset(fold(text).split())


COMMON_WORDS = word_set("""
    a an and are as at be by do does for from how in is it of on or our that the this to was we
    what which who with
    che con da degli dei del dell della delle di e gli i il la le lo per un una
""")
"""They say nothing about what a search is after, whether it is in English or in Italian."""
ENGLISH_STOP_WORDS = word_set("""
    a about above across after again all along also am among an and another any anyone anything are
    as at be because been before being below besides between both but by can corresponding could did
    do does doing done during each either else ever every fewer for from had has have having he her
    here him his how i if in into is it its just least less many me means more most much my neither
    no nor not of on once only or other others our ours out over per please refer referring refers
    respectively s same shall she should so some stands such t than that the their them then there
    these they this those through to too under until up upon us very was we well were what whether
    which while whom whose why will with within without would yet you your
""")
ITALIAN_STOP_WORDS = word_set("""
    a abbiamo ad agli ai al all alla alle allo almeno anche ancora avere aveva avevano avuto c che
    ci ciascun ciascuna ciascuno coi col come con cosa cui d da dagli dai dal dall dalla dalle dallo
    degli dei del dell della delle dello di dopo durante e ed era erano essere fatto fra gia gli ha
    hanno ho i il in l la le lo loro ma mai meno mi ne negli nei nel nell nella nelle nello non
    nostra nostre nostri nostro o ogni oltre oppure per piu po presso qual quale quali quanta quante
    quanti quei quel quella quelle quelli quello questa queste questi questo se senza si sia siano
    solo sono sopra sotto stata state su sua sue sugli sui sul sull sulla sulle sullo suo suoi tra
    tutta tutte tutti tutto un una uno vengono viene
""")
"""For a sentence whose language is known: `state` names nothing in Italian, but does in English."""
CONNECTORS = word_set(
    "of the to for in di del della dei da de do dos das du des la le el der van von"
)
"""They only hold a name together: `date_of_birth`."""

IDENTIFIERS = word_set("""
    id key fk pk sk uuid guid oid uid ref ident identifier identificativo identificador identifiant
    chiave clave chave cle schlussel schluessel sleutel kennung ид 编号 編號 番号
""")
ENDS_LIKE_AN_IDENTIFIER = word_set(
    "paid unpaid prepaid valid invalid void grid fluid liquid solid hybrid rapid acid avoid turkey"
)
CODES = word_set("""
    code cod codice codigo cd kode sigla kurzel kuerzel abbr
    код κωδικοσ 编码 代码 代碼 号 コード 코드
""")
NUMBERS = word_set("no nr nro num nbr number numero nummer номер 번호")
"""These mark an identifier less surely: `num_seats` is a count."""

USERS = word_set("user login utente usuario utilisateur benutzer nutzer gebruiker")
STAFF = word_set("""
    employee emp staff person people member personnel worker operator agent dipendente impiegato
    persona personale operatore empleado funcionario pessoa colaborador employe salarie personne
    mitarbeiter angestellte personal medewerker werknemer persoon
""")
"""Those whom a column such as `approved_by` may refer to."""
PEOPLE = (USERS | STAFF) - word_set("login operator operatore personal salarie") | word_set("""
    persons individual customer cust client contact patient student stu pupil teacher instructor
    professor faculty tutor advisor doctor physician nurse author writer actor director singer
    musician player athlete coach driver pilot passenger traveler guest visitor owner manager
    supervisor rep salesperson salesman buyer subscriber applicant candidate donor volunteer tenant
    resident citizen voter borrower holder beneficiary recipient sender reviewer assignee attendee
    participant spouse editor founder composer scientist engineer technician officer analyst
    developer assistant clerk cashier inspector judge lawyer speaker trainer captain president
    chairman ceo mother father guardian dependent child children lead prospect persone cliente
    clienti cli utenti dipendenti impiegati contatto contatti referente referenti paziente pazienti
    studente studenti alunno alunni docente docenti insegnante insegnanti medico medici autore
    autori attore attori regista registi giocatore giocatori autista autisti passeggero passeggeri
    ospite ospiti titolare proprietario proprietari responsabile agente agenti socio soci iscritto
    iscritti abbonato abbonati candidato candidati cittadino cittadini beneficiario destinatario
    mittente assistito assistiti collaboratore collaboratori soggetto soggetti anagrafica
    anagrafiche anagrafe kunde kunden patienten studenten arzt usuarios empleados clientes
""")
"""Words that surely mean a person, which a `login` or a network's `operator` does not."""

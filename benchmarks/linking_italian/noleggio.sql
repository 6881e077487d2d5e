-- An invented car hire company, in Italian.
CREATE TABLE sedi (id_sede INTEGER PRIMARY KEY, denominazione TEXT, comune TEXT, provincia TEXT, posti_auto INTEGER, data_apertura DATE);
CREATE TABLE dipendenti (matricola INTEGER PRIMARY KEY, nome TEXT, cognome TEXT, qualifica TEXT, retribuzione_annua REAL, data_assunzione DATE, id_sede INTEGER REFERENCES sedi);
CREATE TABLE clienti (id_cliente INTEGER PRIMARY KEY, nome TEXT, cognome TEXT, data_nascita DATE, sesso TEXT, comune_residenza TEXT, num_patente TEXT, tipo_cliente TEXT, punti_fedelta INTEGER);
CREATE TABLE modelli (id_modello INTEGER PRIMARY KEY, marca TEXT, descrizione TEXT, alimentazione TEXT, cilindrata INTEGER, num_posti INTEGER, tariffa_giornaliera REAL);
CREATE TABLE veicoli (id_veicolo INTEGER PRIMARY KEY, targa TEXT, id_modello INTEGER REFERENCES modelli, colore TEXT, anno_immatricolazione INTEGER, km_percorsi INTEGER, id_sede INTEGER REFERENCES sedi);
CREATE TABLE noleggi (
    id_noleggio INTEGER PRIMARY KEY, id_cliente INTEGER REFERENCES clienti, id_veicolo INTEGER REFERENCES veicoli,
    matricola INTEGER REFERENCES dipendenti, sede_ritiro INTEGER REFERENCES sedi, sede_riconsegna INTEGER REFERENCES sedi,
    data_inizio DATE, data_fine DATE, stato TEXT, imp_totale REAL, cauzione REAL, perc_sconto REAL
);
CREATE TABLE officine (id_officina INTEGER PRIMARY KEY, ragione_sociale TEXT, comune TEXT, partita_iva TEXT);
CREATE TABLE manutenzioni (id_manutenzione INTEGER PRIMARY KEY, id_veicolo INTEGER REFERENCES veicoli, id_officina INTEGER REFERENCES officine, data_intervento DATE, tipo_intervento TEXT, costo REAL);
CREATE TABLE multe (id_multa INTEGER PRIMARY KEY, id_noleggio INTEGER REFERENCES noleggi, data_verbale DATE, infrazione TEXT, importo REAL, flg_pagata TEXT);
CREATE TABLE optional (id_optional INTEGER PRIMARY KEY, descrizione TEXT, prezzo REAL);
CREATE TABLE noleggi_optional (id_noleggio INTEGER REFERENCES noleggi, id_optional INTEGER REFERENCES optional, qta INTEGER, PRIMARY KEY (id_noleggio, id_optional));

INSERT INTO sedi VALUES (1, 'Aeroporto Nord', 'Bergamo', 'BG', 120, '2011-03-01'), (2, 'Stazione', 'Bologna', 'BO', 40, '2016-09-15'), (3, 'Porto', 'Cagliari', 'CA', 65, '2021-05-10');
INSERT INTO dipendenti VALUES (101, 'Elena', 'Ferri', 'direttore', 58000, '2011-03-01', 1), (102, 'Paolo', 'Serra', 'addetto', 27000, '2021-05-10', 3), (103, 'Irene', 'Galli', 'addetto', 29000, '2018-01-08', 2);
INSERT INTO clienti VALUES (1, 'Anna', 'Riva', '1984-02-11', 'F', 'Lecco', 'LC1000001', 'privato', 320), (2, 'Bruno', 'Sanna', '1969-07-30', 'M', 'Nuoro', 'NU1000002', 'aziendale', 1500), (3, 'Carla', 'Neri', '2001-12-02', 'F', 'Imola', 'BO1000003', 'privato', 0);
INSERT INTO modelli VALUES (1, 'Fiat', 'Panda', 'benzina', 1200, 4, 29), (2, 'Renault', 'Zoe', 'elettrica', 0, 5, 45), (3, 'Ford', 'Transit', 'diesel', 2000, 9, 88);
INSERT INTO veicoli VALUES (1, 'AA000AA', 1, 'bianco', 2019, 112000, 1), (2, 'BB111BB', 2, 'rosso', 2023, 18000, 2), (3, 'CC222CC', 3, 'grigio', 2021, 76000, 3);
INSERT INTO noleggi VALUES (1, 1, 1, 101, 1, 2, '2024-06-01', '2024-06-05', 'concluso', 116, 300, 0), (2, 2, 3, 102, 3, 3, '2025-08-10', '2025-08-20', 'in corso', 792, 800, 10), (3, 3, 2, 103, 2, 1, '2025-01-03', '2025-01-04', 'disdetto', 45, 300, 0);
INSERT INTO officine VALUES (1, 'Motori Orobici', 'Bergamo', '00000000001'), (2, 'Gomme del Golfo', 'Cagliari', '00000000002');
INSERT INTO manutenzioni VALUES (1, 1, 1, '2024-02-12', 'tagliando', 240), (2, 3, 2, '2025-03-20', 'cambio gomme', 610), (3, 1, 1, '2025-05-02', 'carrozzeria', 1350);
INSERT INTO multe VALUES (1, 1, '2024-06-03', 'divieto di sosta', 42, 'S'), (2, 2, '2025-08-12', 'eccesso di velocità', 173, 'N');
INSERT INTO optional VALUES (1, 'seggiolino', 7), (2, 'navigatore', 5), (3, 'catene da neve', 4);
INSERT INTO noleggi_optional VALUES (1, 1, 2), (2, 2, 1), (2, 1, 1);

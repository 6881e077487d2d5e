# Model-labelled. Each question has its reference SQL, whose tables and columns are the needed ones.
# `demo` is the demo warehouse, most of which is in English; `noleggio` is noleggio.sql.
demo:
  Quanti ordini sono stati annullati?: SELECT count(*) FROM orders WHERE status = 'cancelled'
  Qual è il prodotto più caro?: SELECT product_name FROM products ORDER BY list_price DESC LIMIT 1
  Quanti clienti ci sono in ogni regione?: SELECT region_name, count(*) FROM customers JOIN regions USING (region_id) GROUP BY 1
  Elenca le aziende con un fido superiore a 5000 euro.: SELECT company FROM customers WHERE credit_limit > 5000
  Nome e cognome degli agenti assunti dopo il 2020.: SELECT first_name, last_name FROM sales_agents WHERE hired_on > '2020-12-31'
  Quanto abbiamo incassato di spese di spedizione nel 2025?: SELECT sum(shipping_fee) FROM orders WHERE order_date LIKE '2025%'
  Quanti pezzi abbiamo venduto di ciascun prodotto?: SELECT product_name, sum(quantity) FROM order_lines JOIN products USING (product_id) GROUP BY 1
  Qual è il prezzo di listino medio per categoria?: SELECT category_name, avg(list_price) FROM products JOIN categories USING (category_id) GROUP BY 1
  Quali ristoranti non hanno mai fatto un ordine?: SELECT company FROM customers WHERE segment = 'restaurant' AND customer_id NOT IN (SELECT customer_id FROM orders)
  Quanti ordini sono stati spediti a Palermo?: SELECT count(*) FROM orders JOIN addresses ON shipping_address_id = address_id WHERE city = 'Palermo'
  Mostra via e città di fatturazione degli ordini ancora aperti.: SELECT street, city FROM orders JOIN addresses ON billing_address_id = address_id WHERE status = 'open'
  Quale agente segue più clienti?: SELECT first_name, last_name FROM sales_agents JOIN customers USING (agent_id) GROUP BY sales_agents.agent_id ORDER BY count(*) DESC LIMIT 1
  Qual è il fatturato mensile?: SELECT substr(order_date, 1, 7), sum(quantity * unit_price) FROM orders JOIN order_lines USING (order_id) GROUP BY 1
  Dammi telefono e posta elettronica degli alberghi.: SELECT phone, contact_email FROM customers WHERE segment = 'hotel'
  Quali regioni si trovano al sud?: SELECT region_name FROM regions WHERE area = 'South'
  Quanti prodotti ci sono nella categoria delle capsule?: SELECT count(*) FROM products JOIN categories USING (category_id) WHERE category_name = 'Capsules'
  Quando è stato fatto l'ultimo ordine di ogni cliente?: SELECT company, max(order_date) FROM customers JOIN orders USING (customer_id) GROUP BY 1
  Quanti ordini consegnati hanno i clienti della Toscana?: SELECT count(*) FROM orders JOIN customers USING (customer_id) JOIN regions USING (region_id) WHERE region_name = 'Toscana' AND status = 'delivered'
  Qual è il limite di credito medio per segmento di clientela?: SELECT segment, avg(credit_limit) FROM customers GROUP BY 1
  Quali articoli sono stati venduti a un prezzo unitario inferiore al listino?: SELECT DISTINCT product_name FROM products JOIN order_lines USING (product_id) WHERE unit_price < list_price
  Quante righe ha in media un ordine?: SELECT count(*) * 1.0 / count(DISTINCT order_id) FROM order_lines
  A chi risponde ciascun agente di vendita?: SELECT a.last_name, b.last_name FROM sales_agents a JOIN sales_agents b ON a.reports_to = b.agent_id
  Quali prodotti arrivano da fornitori dell'Etiopia?: SELECT product_name FROM products JOIN fornitori USING (cod_fornitore) WHERE paese = 'Etiopia'
  Quanto è stato pagato per gli ordini annullati?: SELECT sum(importo) FROM pagamenti JOIN orders USING (order_id) WHERE status = 'cancelled'
  Quali categorie comprano i clienti del nord?: SELECT DISTINCT category_name FROM categories JOIN products USING (category_id) JOIN order_lines USING (product_id) JOIN orders USING (order_id) JOIN customers USING (customer_id) JOIN regions USING (region_id) WHERE area = 'North'
noleggio:
  Quanti noleggi sono stati disdetti?: SELECT count(*) FROM noleggi WHERE stato = 'disdetto'
  Qual è la targa dell'auto con più chilometri?: SELECT targa FROM veicoli ORDER BY km_percorsi DESC LIMIT 1
  Quanto guadagnano in media gli addetti?: SELECT avg(retribuzione_annua) FROM dipendenti WHERE qualifica = 'addetto'
  Chi è il cliente più giovane?: SELECT nome, cognome FROM clienti ORDER BY data_nascita DESC LIMIT 1
  Quante macchine elettriche abbiamo?: SELECT count(*) FROM veicoli JOIN modelli USING (id_modello) WHERE alimentazione = 'elettrica'
  Quanto abbiamo speso in riparazioni presso ogni officina?: SELECT ragione_sociale, sum(costo) FROM manutenzioni JOIN officine USING (id_officina) GROUP BY 1
  Elenca le contravvenzioni non ancora pagate con il loro importo.: SELECT infrazione, importo FROM multe WHERE flg_pagata = 'N'
  Quanti veicoli sono stati ritirati a Bergamo?: SELECT count(*) FROM noleggi JOIN sedi ON sede_ritiro = id_sede WHERE comune = 'Bergamo'
  In quale sede vengono riconsegnate più auto?: SELECT denominazione FROM noleggi JOIN sedi ON sede_riconsegna = id_sede GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  Qual è l'incasso totale dei noleggi iniziati nel 2025?: SELECT sum(imp_totale) FROM noleggi WHERE data_inizio LIKE '2025%'
  Quali clienti hanno preso una multa per eccesso di velocità?: SELECT nome, cognome FROM clienti JOIN noleggi USING (id_cliente) JOIN multe USING (id_noleggio) WHERE infrazione = 'eccesso di velocità'
  Qual è la marca più noleggiata?: SELECT marca FROM modelli JOIN veicoli USING (id_modello) JOIN noleggi USING (id_veicolo) GROUP BY 1 ORDER BY count(*) DESC LIMIT 1
  Quanti seggiolini sono stati richiesti?: SELECT sum(qta) FROM noleggi_optional JOIN optional USING (id_optional) WHERE descrizione = 'seggiolino'
  Quanti impiegati lavorano in ciascuna provincia?: SELECT provincia, count(*) FROM dipendenti JOIN sedi USING (id_sede) GROUP BY 1
  Quante donne abitano a Lecco tra i nostri clienti?: SELECT count(*) FROM clienti WHERE sesso = 'F' AND comune_residenza = 'Lecco'
  Quanto costa al giorno una Panda?: SELECT tariffa_giornaliera FROM modelli WHERE descrizione = 'Panda'
  Qual è la durata media di un noleggio?: SELECT avg(julianday(data_fine) - julianday(data_inizio)) FROM noleggi
  Targa e colore delle vetture immatricolate prima del 2020.: SELECT targa, colore FROM veicoli WHERE anno_immatricolazione < 2020
  Quando è stato fatto l'ultimo tagliando di ogni veicolo?: SELECT id_veicolo, max(data_intervento) FROM manutenzioni WHERE tipo_intervento = 'tagliando' GROUP BY 1
  Che sconto medio ottengono i clienti aziendali?: SELECT avg(perc_sconto) FROM noleggi JOIN clienti USING (id_cliente) WHERE tipo_cliente = 'aziendale'
  Quale filiale ha il parcheggio più grande?: SELECT denominazione FROM sedi ORDER BY posti_auto DESC LIMIT 1
  Quanti contratti ha stipulato la dipendente Ferri?: SELECT count(*) FROM noleggi JOIN dipendenti USING (matricola) WHERE cognome = 'Ferri'
  Quali modelli hanno almeno sette posti?: SELECT descrizione FROM modelli WHERE num_posti >= 7
  A quanto ammontano i depositi cauzionali dei noleggi in corso?: SELECT sum(cauzione) FROM noleggi WHERE stato = 'in corso'
  Cognome e patente dei clienti con più di 1000 punti.: SELECT cognome, num_patente FROM clienti WHERE punti_fedelta > 1000

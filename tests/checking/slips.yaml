# Model-written slips on the warehouse of depot.py. In `sql`, [[slip|right]] gives both queries.
# The repair must give the right query's rows, unless `repair` is `other` or `none`.
- code: not_in_null
  question: Which branches never shipped a lost parcel?
  sql: SELECT id FROM filiali WHERE NOT id IN (SELECT filiale_id FROM spedizioni WHERE stato = 'persa' [[|AND filiale_id IS NOT NULL]])
- code: not_in_null
  engines: [duckdb, postgres]
  sql: SELECT count(*) FROM filiali WHERE id <> ALL (SELECT filiale_id FROM spedizioni [[|WHERE filiale_id IS NOT NULL]] UNION SELECT id FROM filiali WHERE id = 1)
- code: inequality_drops_nulls
  question: How many shipments did not go with Alfa or Beta?
  sql: SELECT sum(CASE WHEN corriere NOT IN ('Alfa', 'Beta') [[|OR corriere IS NULL]] THEN 1 ELSE 0 END) FROM spedizioni
- code: inequality_drops_nulls
  sql: SELECT count(*) FROM spedizioni WHERE [[corriere|coalesce(corriere, '')]] NOT LIKE 'A%'
- code: equals_null
  sql: SELECT count(*) FROM spedizioni WHERE corriere [[=|IS]] NULL
- code: equals_null
  sql: SELECT sum(CASE [[corriere WHEN NULL|WHEN corriere IS NULL]] THEN 1 ELSE 2 END) FROM spedizioni
- code: null_arithmetic
  question: What did we bill after discounts?
  sql: WITH n AS (SELECT totale - [[sconto|coalesce(sconto, 0)]] AS netto FROM spedizioni) SELECT sum(netto) FROM n
- code: null_arithmetic
  sql: >-
    SELECT sum(s.totale - [[d.r|coalesce(d.r, 0)]]) FROM spedizioni s
    LEFT JOIN (SELECT spedizione_id, sum(rimborso) AS r FROM danni GROUP BY 1) d ON d.spedizione_id = s.id
- code: nulls_sorted_first
  engines: [sqlite]
  question: Which shipment had the smallest discount?
  sql: SELECT id FROM spedizioni ORDER BY sconto [[|NULLS LAST]], id LIMIT 1
- code: nulls_sorted_first
  engines: [postgres]
  sql: SELECT id FROM (SELECT id, row_number() OVER (ORDER BY sconto DESC [[|NULLS LAST]], id) n FROM spedizioni) t WHERE n = 1
- code: count_skips_nulls
  question: Quante spedizioni?
  sql: SELECT count([[corriere|*]]) FROM spedizioni
- code: outer_join_undone
  question: Late shipments of each branch
  sql: SELECT f.id, count(s.id) FROM filiali f LEFT JOIN spedizioni s ON s.filiale_id = f.id [[WHERE|AND]] s.in_ritardo = 1 GROUP BY f.id
- code: outer_join_undone
  sql: >-
    SELECT f.id, sum(c.pezzi) FROM filiali f LEFT JOIN spedizioni s ON s.filiale_id = f.id
    [[|LEFT]] JOIN colli c ON c.spedizione_id = s.id GROUP BY f.id
- code: count_over_outer_join
  sql: SELECT f.regione, count([[1|s.id]]) FROM filiali f LEFT JOIN spedizioni s ON s.filiale_id = f.id GROUP BY 1
- code: inner_join_drops_rows
  question: Split all revenue by region.
  sql: SELECT regione, sum(totale) FROM [[filiali f JOIN spedizioni s|spedizioni s LEFT JOIN filiali f]] ON f.id = s.filiale_id GROUP BY regione
- code: inner_join_drops_rows
  question: How many shipments has each branch, including those with none?
  sql: SELECT f.id, count([[*|s.id]]) FROM filiali f [[|LEFT]] JOIN spedizioni s ON f.id = s.filiale_id GROUP BY f.id
  repair: other
- code: partial_key
  sql: SELECT sum(pezzi) FROM danni JOIN colli USING (spedizione_id[[|, numero]])
- code: parent_total_in_lines
  sql: SELECT sum(c.pezzi * [[s.totale|c.prezzo]]) FROM colli c JOIN spedizioni s ON s.id = c.spedizione_id
- code: fan_out
  sql: >-
    SELECT sum(s.totale) FROM spedizioni s [[JOIN colli c ON c.spedizione_id = s.id WHERE c.pezzi > 1|WHERE
    s.id IN (SELECT spedizione_id FROM colli WHERE pezzi > 1)]]
- code: fan_out
  sql: >-
    SELECT s.cliente_id, count([[|DISTINCT]] s.id), sum(c.pezzi)
    FROM spedizioni s JOIN colli c ON c.spedizione_id = s.id GROUP BY 1
- code: distinct_amounts
  sql: >-
    SELECT sum([[DISTINCT|]] s.totale) FROM spedizioni s
    [[JOIN colli c ON c.spedizione_id = s.id WHERE c.pezzi > 1|WHERE s.id IN (SELECT spedizione_id FROM colli WHERE pezzi > 1)]]
- code: history
  question: Il totale per fascia, com'era quando la merce fu consegnata
  sql: >-
    SELECT k.fascia, sum(s.totale) FROM spedizioni s JOIN contratti k ON k.cliente_id = s.cliente_id
    [[|AND k.gueltig_ab <= s.consegnata_il AND (k.gueltig_bis IS NULL OR s.consegnata_il < k.gueltig_bis)]]
    GROUP BY 1
- code: unknown_join
  sql: SELECT max(s.totale * f.budget) FROM spedizioni s JOIN filiali f ON f.id = s.[[id|filiale_id]]
- code: missing_join
  sql: SELECT s.id, c.pezzi FROM spedizioni s, colli c WHERE s.id < 3 [[|AND c.spedizione_id = s.id]]
  repair: none
- code: integer_division
  engines: [sqlite, postgres]
  sql: WITH t AS (SELECT sum(in_ritardo) a, count(*) b FROM spedizioni) SELECT [[100|100.0]] * a / b FROM t
- code: integer_division
  engines: [sqlite, postgres]
  sql: SELECT in_ritardo FROM spedizioni GROUP BY 1 HAVING [[|1.0 *]] count(sconto) / count(*) > 0.1
- code: range_end
  question: Quante spedizioni a giugno 2024?
  sql: SELECT count(*) FROM spedizioni WHERE spedita_il >= '2024-06-01' AND [['2024-06-30' >= spedita_il|spedita_il < '2024-07-01']]
- code: range_end
  question: How many shipments were delivered in February 2024?
  sql: SELECT count(*) FROM spedizioni WHERE consegnata_il BETWEEN '2024-01-31' AND '2024-[[03-01|02-29]]' AND consegnata_il >= '2024-02-01'
- code: day_equals_moment
  sql: SELECT count(*) FROM spedizioni WHERE [[spedita_il|date(spedita_il)]] = consegnata_il
- code: day_equals_moment
  question: How many shipments left on each day?
  sql: SELECT [[spedita_il|date(spedita_il)]] AS giorno, count(*) FROM spedizioni GROUP BY 1
- code: number_as_text
  sql: SELECT max([[fido|CAST(nullif(fido, 'n/d') AS INTEGER)]]) FROM clienti WHERE flg_cancellato = 'N'
- code: number_as_text
  engines: [sqlite]
  sql: SELECT avg(CAST(fido AS REAL)) FROM clienti WHERE flg_cancellato = 'N' [[|AND fido <> 'n/d']]
- code: number_against_text
  engines: [sqlite]
  sql: SELECT count(*) FROM spedizioni WHERE strftime('%Y', spedita_il) = [[2024|'2024']]
- code: bare_column
  engines: [sqlite]
  sql: SELECT in_ritardo, corriere, count(*) FROM spedizioni GROUP BY in_ritardo[[|, corriere]]
- code: average_of_averages
  question: What is the average shipment total?
  sql: SELECT [[avg(m)|sum(m * n) / sum(n)]] FROM (SELECT sum(totale) / count(*) AS m, count(*) AS n FROM spedizioni GROUP BY cliente_id) t
- code: sum_of_distinct_counts
  sql: SELECT sum(n) FROM (SELECT count(DISTINCT [[cliente_id|id]]) AS n FROM spedizioni GROUP BY in_ritardo) t
  repair: none
- code: distinct_amounts
  sql: SELECT sum(r) FROM (SELECT rimborso AS r FROM danni UNION [[|ALL]] SELECT budget FROM filiali) t
- code: distinct_amounts
  sql: SELECT numero FROM danni GROUP BY numero HAVING sum([[DISTINCT|]] rimborso) > 100
- code: repeated_name
  question: Revenue of each of our branches
  sql: >-
    WITH t AS (SELECT f.id, f.nome, s.totale FROM filiali f JOIN spedizioni s ON s.filiale_id = f.id)
    SELECT nome, sum(totale) FROM t GROUP BY nome[[|, id]]
  repair: other
- code: limit_without_order
  question: Which three customers ship the most?
  sql: SELECT cliente_id, count(*) FROM spedizioni GROUP BY 1 [[|ORDER BY 2 DESC, 1]] LIMIT 3
  repair: none
- code: soft_delete
  question: Quanti clienti per settore?
  sql: SELECT settore, count(*) FROM clienti [[|WHERE flg_cancellato = 'N']] GROUP BY settore
- code: history
  sql: >-
    SELECT k.fascia, sum(s.totale) FROM spedizioni s LEFT JOIN contratti k ON k.cliente_id = s.cliente_id
    [[|AND k.gueltig_bis IS NULL]] GROUP BY 1
- code: history
  sql: >-
    SELECT sum(s.totale) FROM spedizioni s JOIN contratti k ON k.cliente_id = s.cliente_id
    [[|AND k.gueltig_ab <= s.consegnata_il AND (k.gueltig_bis IS NULL OR s.consegnata_il < k.gueltig_bis)]]
    WHERE k.fascia = 'A'
  repair: other
- code: snapshot
  question: Stock and goods received of each branch
  sql: SELECT filiale_id, sum([[giacenza|CASE WHEN giorno = '2024-12-30' THEN giacenza END]]) FROM magazzino GROUP BY 1
- code: snapshot
  sql: SELECT sum([[giacenza|entrate]]) FROM magazzino WHERE giorno >= '2024-12-01'
  repair: other
- code: mixed_currency
  sql: SELECT canale, sum(importo)[[|, divisa]] FROM fatture GROUP BY canale[[|, divisa]]
- code: mixed_currency
  sql: SELECT id, sum(importo) OVER ([[|PARTITION BY divisa]] ORDER BY id) FROM fatture
  repair: none
- code: repeated_rows
  sql: SELECT esito, count([[*|DISTINCT scan_id]]) FROM scans GROUP BY esito
- code: spellings
  sql: SELECT count(*) FROM spedizioni WHERE lower([[stato|trim(stato)]]) IN ('consegnata', 'resa')
- code: spellings
  sql: SELECT [[stato|lower(trim(stato))]] AS s, count(*) FROM spedizioni GROUP BY 1
- code: sentinel
  sql: SELECT in_ritardo, avg(voto * 1.0) FROM spedizioni [[|WHERE voto <= 5]] GROUP BY 1
- code: sentinel
  sql: SELECT count(*) FROM spedizioni WHERE voto >= 4 [[|AND voto <> 99]]
- code: unknown_literal
  sql: SELECT count(*) FROM spedizioni WHERE stato = '[[perso|persa]]'
- code: or_before_and
  sql: SELECT count(*) FROM spedizioni WHERE in_ritardo = 1 AND [[|(]]stato = 'resa' OR stato = 'persa'[[|)]]
- code: empty_result
  sql: SELECT id FROM spedizioni WHERE in_ritardo = 1 AND totale > [[500|50]]
  repair: none
- code: other_year
  question: Quante spedizioni sono state consegnate nel 2023?
  sql: SELECT count(*) FROM spedizioni WHERE consegnata_il >= '2023-01-01' [[|AND consegnata_il < '2024-01-01']]
- code: other_period
  question: How many shipments were delivered in Q3 2024?
  sql: SELECT count(*) FROM spedizioni WHERE consegnata_il >= '2024-[[04|07]]-01' AND consegnata_il < '2024-[[07|10]]-01'
  repair: none
- code: other_number
  question: Which customers have at least 18 shipments?
  sql: SELECT cliente_id FROM spedizioni GROUP BY 1 HAVING count(*) [[>|>=]] 18
- code: other_number
  question: The five largest shipments
  sql: SELECT id FROM spedizioni ORDER BY totale DESC, id LIMIT [[10|5]]
- code: other_aggregate
  question: What is the total refunded?
  sql: SELECT [[avg|sum]](rimborso) FROM danni
- code: other_direction
  question: Which branch has the lowest budget?
  sql: SELECT id FROM filiali ORDER BY budget [[DESC|]] LIMIT 1
- code: other_grouping
  question: Quante fatture per canale?
  sql: SELECT [[divisa|canale]], count(*) FROM fatture GROUP BY [[divisa|canale]]
- code: other_grouping
  engines: [duckdb, postgres]
  question: Shipments per quarter
  sql: SELECT date_trunc('[[month|quarter]]', spedita_il), count(*) FROM spedizioni GROUP BY 1
  repair: none
- code: counts_repeats
  question: Quanti clienti hanno spedito?
  sql: SELECT count([[*|DISTINCT cliente_id]]) FROM spedizioni
- code: missing_filter
  question: How many shipments went with Gamma?
  sql: SELECT count(*) FROM spedizioni [[|WHERE corriere = 'Gamma']]
- code: other_value
  question: How many shipments went with Gamma?
  sql: SELECT count(*) FROM spedizioni WHERE corriere = '[[Beta|Gamma]]'
- code: history
  question: How many customers were in band A on 1 October 2023?
  sql: >-
    SELECT count(*) FROM contratti WHERE fascia = 'A' AND gueltig_ab <= '2023-10-01'
    [[|AND (gueltig_bis IS NULL OR gueltig_bis > '2023-10-01')]]
- code: average_skips_none
  question: What is the average discount, counting those with none?
  sql: SELECT avg([[sconto|coalesce(sconto, 0)]]) FROM spedizioni
- code: groups_of_one
  sql: SELECT regione, count(*) FROM filiali GROUP BY regione[[, id|]]
  repair: none
- code: other_grouping
  question: What is the highest budget?
  sql: SELECT max(budget) FROM filiali [[GROUP BY regione|]]
  repair: other
  engines: [sqlite]
- code: missing_table
  question: Quanti colli?
  sql: SELECT count(*) FROM [[spedizioni|colli]]
  repair: none
- code: missing_column
  question: List the ragione sociale of each customer.
  sql: SELECT [[settore|ragione_sociale]] FROM clienti WHERE flg_cancellato = 'N'
  repair: none
- code: none_or_both
  question: Which branches have never used Alfa?
  sql: >-
    SELECT f.id FROM filiali f [[JOIN spedizioni s ON s.filiale_id = f.id WHERE s.corriere <> 'Alfa'|WHERE
    NOT EXISTS (SELECT 1 FROM spedizioni s WHERE s.filiale_id = f.id AND s.corriere = 'Alfa')]]
  repair: none
- code: answers_with_its_filter
  question: Where is Porto?
  sql: SELECT [[nome|regione]] FROM filiali WHERE nome = 'Porto'
  repair: none
- code: needless_join
  question: Show the regions
  sql: SELECT f.id FROM filiali f [[JOIN spedizioni s ON s.filiale_id = f.id|]]
- code: repeated_answers
  question: Show the distinct regions
  sql: SELECT [[|DISTINCT]] regione FROM filiali
- code: integer_division
  engines: [sqlite, postgres]
  question: What share of completed shipments was late?
  sql: SELECT [[|1.0 *]] sum(in_ritardo) / count(*) FROM spedizioni
- code: inequality_drops_nulls
  question: How many contract versions were valid on 15 June 2024?
  sql: SELECT count(*) FROM contratti WHERE gueltig_ab <= '2024-06-15' AND ([[|gueltig_bis IS NULL OR]] gueltig_bis > '2024-06-15')
- code: other_grouping
  question: Monthly number of shipments
  engines: [duckdb, postgres]
  repair: other
  sql: SELECT [[extract(month FROM spedita_il)|date_trunc('month', spedita_il)]] AS mese, count(*) FROM spedizioni GROUP BY 1
- code: other_year
  question: How many shipments in 2024?
  engines: [sqlite]
  sql: SELECT count(*) FROM spedizioni WHERE strftime('%Y%m', spedita_il) BETWEEN [['202301' AND '202312'|'202401' AND '202412']]
- code: inequality_drops_nulls
  question: How many shipments did not leave from a northern branch?
  sql: SELECT count(*) FROM spedizioni WHERE filiale_id NOT IN (SELECT id FROM filiali WHERE regione = 'nord') [[|OR filiale_id IS NULL]]
- code: inequality_drops_nulls
  question: How many shipments had a discount under 3, or none?
  sql: SELECT count(*) FROM spedizioni WHERE [[sconto|coalesce(sconto, 0)]] < 3
- code: inequality_drops_nulls
  question: How many contracts were there on 15 September 2023?
  sql: >-
    SELECT count(*) FROM contratti WHERE gueltig_ab <= '2023-09-15'
    AND (gueltig_bis > '2023-09-15' [[|OR gueltig_bis IS NULL]])
- code: average_skips_none
  question: What is the average discount per shipment?
  sql: SELECT avg([[sconto|coalesce(sconto, 0)]]) FROM spedizioni
- code: count_skips_nulls
  sql: SELECT corriere, count([[corriere|*]]) FROM spedizioni GROUP BY 1
- code: outer_join_undone
  sql: SELECT f.id, count(s.id) FROM spedizioni s RIGHT JOIN filiali f ON s.filiale_id = f.id [[WHERE|AND]] s.in_ritardo = 1 GROUP BY f.id
- code: outer_join_undone
  sql: >-
    SELECT f.id, count(s.id) FROM filiali f LEFT JOIN spedizioni s ON s.filiale_id = f.id
    [[WHERE s.id < 3 OR s.id IS NULL|AND s.id < 3]] GROUP BY f.id
- code: count_over_outer_join
  sql: SELECT f.id, count([[*|s.id]]) FROM spedizioni s RIGHT JOIN filiali f ON s.filiale_id = f.id GROUP BY f.id
- code: inner_join_drops_rows
  question: The total of all shipments, by region
  sql: SELECT f.regione, sum(s.totale) FROM spedizioni s[[, filiali f WHERE| LEFT JOIN filiali f ON]] f.id = s.filiale_id GROUP BY 1
- code: inner_join_drops_rows
  sql: SELECT f.id FROM filiali f [[|LEFT]] JOIN spedizioni s ON s.filiale_id = f.id GROUP BY 1 HAVING count(s.id) < 160
- code: partial_key
  sql: SELECT sum(pezzi) FROM colli c WHERE c.spedizione_id IN (SELECT d.spedizione_id FROM danni d [[|WHERE d.numero = c.numero]])
- code: outer_column
  repair: none
  sql: SELECT count(*) FROM spedizioni WHERE cliente_id IN (SELECT [[cliente_id FROM danni|cliente_id FROM contratti WHERE gueltig_bis IS NULL]])
- code: several_rows
  engines: [sqlite]
  sql: SELECT count(*) FROM spedizioni WHERE filiale_id [[=|IN]] (SELECT id FROM filiali WHERE regione = 'nord')
- code: tied_rows
  repair: other
  sql: SELECT id, sum(totale) OVER (ORDER BY consegnata_il[[|, id]]) FROM spedizioni
- code: tied_rows
  sql: >-
    SELECT sum(totale) FROM (SELECT totale, [[rank|row_number]]()
    OVER (PARTITION BY filiale_id ORDER BY totale DESC) AS n FROM spedizioni) t WHERE n = 1
- code: repeated_name
  sql: >-
    SELECT s.id, sum(s.totale) OVER (PARTITION BY f.[[nome|id]])
    FROM filiali f JOIN spedizioni s ON s.filiale_id = f.id WHERE f.id < 4
- code: range_end
  engines: [duckdb, postgres]
  sql: >-
    WITH p AS (SELECT DATE '2024-03-30' AS last_day)
    SELECT count(*) FROM spedizioni, p WHERE [[spedita_il|CAST(spedita_il AS DATE)]] <= last_day
- code: snapshot
  engines: [sqlite]
  repair: other
  sql: SELECT date(giorno[[, 'start of month'|]]), sum(giacenza) FROM magazzino GROUP BY 1
- code: mixed_currency
  engines: [sqlite]
  repair: none
  question: How many invoices are over 500 euros?
  sql: SELECT count(*) FROM fatture WHERE importo > 500 [[|AND divisa = 'EUR']]
- code: count_skips_nulls
  engines: [sqlite]
  question: How many shipments were there in 2024?
  sql: SELECT count([[corriere|*]]) FROM spedizioni WHERE consegnata_il BETWEEN '2024-01-01' AND '2024-12-31'
- code: other_number
  engines: [sqlite]
  question: Quante fatture in EUR superano 0,5 mila?
  sql: SELECT count(*) FROM fatture WHERE divisa = 'EUR' AND importo > [[50|500]]
- code: other_number
  engines: [sqlite]
  repair: none
  question: The top 3 branches by budget
  sql: SELECT id FROM filiali ORDER BY budget DESC [[|LIMIT 3]]
- code: other_year
  engines: [sqlite]
  repair: none
  question: How many shipments were delivered before 2024?
  sql: SELECT count(*) FROM spedizioni WHERE consegnata_il [[>=|<]] '2024-01-01'
- code: other_direction
  engines: [sqlite]
  question: Which branches have a budget above the average?
  sql: SELECT id FROM filiali WHERE budget [[<|>]] (SELECT avg(budget) FROM filiali)
- code: other_direction
  engines: [sqlite]
  repair: none
  question: List the branches in descending order of budget.
  sql: SELECT id FROM filiali ORDER BY budget [[|DESC]]
- code: other_direction
  engines: [sqlite]
  question: Which is the oldest invoice?
  sql: SELECT id FROM fatture ORDER BY emessa_il [[DESC|]] LIMIT 1
- code: other_aggregate
  engines: [sqlite]
  question: What are the average and the highest budget?
  sql: SELECT [[sum|max]](budget), avg(budget) FROM filiali
- code: other_grouping
  engines: [sqlite]
  question: Quante spedizioni per corriere e filiale?
  sql: SELECT corriere, count(*) [[|, filiale_id]] FROM spedizioni GROUP BY corriere [[|, filiale_id]]
- code: missing_column
  engines: [sqlite]
  repair: none
  question: What is the highest discount?
  sql: SELECT max([[totale|sconto]]) FROM spedizioni
- code: missing_column
  engines: [sqlite]
  repair: none
  question: What are the names of the branches?
  sql: SELECT [[id|nome]] FROM filiali
- code: missing_filter
  engines: [sqlite]
  repair: none
  question: How many shipments left from the Nord?
  sql: SELECT count(*) FROM spedizioni [[|s JOIN filiali f ON f.id = s.filiale_id WHERE f.regione = 'nord']]
- code: missing_filter
  engines: [sqlite]
  repair: none
  question: Which branches are not in the nord?
  sql: SELECT id FROM filiali WHERE regione [[=|<>]] 'nord'
- code: none_or_both
  engines: [sqlite]
  question: Which branches are in the nord or have a budget over 300?
  sql: SELECT id FROM filiali WHERE regione = 'nord' [[AND|OR]] budget > 300
- code: none_or_both
  engines: [sqlite]
  question: Which branches in the nord have a budget over 300?
  sql: SELECT id FROM filiali WHERE regione = 'nord' [[OR|AND]] budget > 300
- code: none_or_both
  engines: [sqlite]
  question: Which customers had both a lost and a returned shipment?
  sql: >-
    SELECT cliente_id FROM spedizioni WHERE stato = 'persa' [[UNION|INTERSECT]]
    SELECT cliente_id FROM spedizioni WHERE stato = 'resa'
- code: average_of_averages
  question: What is the average price per piece?
  sql: SELECT [[avg(prezzo)|sum(prezzo * pezzi) / sum(pezzi)]] FROM colli

name: pagamenti
descriptions:
  user: Incassi ricevuti dai clienti. Un ordine può essere pagato in più rate.
columns:
  - {name: importo, type: number, descriptions: {user: "Importo della rata in euro, trasporto incluso."}}
  - {name: metodo, type: string, descriptions: {user: Modalità di pagamento.}}

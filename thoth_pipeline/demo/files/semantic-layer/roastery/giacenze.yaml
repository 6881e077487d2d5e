name: giacenze
descriptions:
  user: Quantità disponibile di ogni prodotto in ogni magazzino.

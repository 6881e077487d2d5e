name: fornitori
descriptions:
  user: Esportatori da cui acquistiamo il caffè verde.

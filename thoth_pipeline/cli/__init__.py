"""`tht`: one module per command, each a thin caller of the packages below it."""

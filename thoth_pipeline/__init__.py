"""From a warehouse that nobody documented to a SQL answer that somebody can sign."""

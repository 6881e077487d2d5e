"""What a traced query can get wrong: joins, literals and inflated totals."""

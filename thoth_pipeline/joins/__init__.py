"""Keys and joins: those declared, those found in the data, and what people said of them."""

SELECT country, revenue FROM by_country ORDER BY country

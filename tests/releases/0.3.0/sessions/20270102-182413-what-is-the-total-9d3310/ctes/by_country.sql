-- grain: country
SELECT c.country, SUM(s.total) AS revenue FROM shipped s JOIN customers c ON c.customer_id = s.customer_id GROUP BY c.country

-- Eight very large keys.
SELECT id, department, margin, ntile(4) OVER (PARTITION BY department ORDER BY margin, id) AS quartile FROM sales

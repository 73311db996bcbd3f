-- A centred envelope of 21 rows, on the lines that were kept.
SELECT id, sku, min(net) OVER w AS low, max(net) OVER w AS high, avg(margin) OVER w AS usual_margin
FROM sales WHERE NOT returned
WINDOW w AS (PARTITION BY sku ORDER BY sold, id ROWS BETWEEN 10 PRECEDING AND 10 FOLLOWING)

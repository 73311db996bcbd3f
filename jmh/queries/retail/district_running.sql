-- A running total by a column of a dimension.
SELECT id, district, sold, sum(net) OVER (PARTITION BY district ORDER BY sold, id) AS takings
FROM sales JOIN stores USING (store)

-- A history table: every column, and when the next row starts.
SELECT *, lead(sold) OVER (PARTITION BY store, sku ORDER BY sold, id) AS valid_until FROM sales

-- The first and the last product of each shopper.
SELECT id, email, first_value(sku) OVER w AS first_sku, last_value(sku) OVER w AS last_sku
FROM sales WINDOW w AS (PARTITION BY email ORDER BY sold, id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)

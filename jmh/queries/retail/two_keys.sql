-- Windows on unrelated keys.
SELECT id, rank() OVER (PARTITION BY store ORDER BY net) AS in_store, percent_rank() OVER (PARTITION BY sku ORDER BY net) AS in_product
FROM sales

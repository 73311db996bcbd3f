-- The ten largest lines of each store and department.
SELECT * FROM (
  SELECT id, store, department, sku, net, rank() OVER (PARTITION BY store, department ORDER BY net DESC) AS rk FROM sales
) WHERE rk <= 10

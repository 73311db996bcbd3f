-- Gaps and islands.
SELECT id, store, returned, count(*) OVER (PARTITION BY store, returned, island) AS streak FROM (
  SELECT id, store, returned, row_number() OVER (PARTITION BY store ORDER BY sold, id)
    - row_number() OVER (PARTITION BY store, returned ORDER BY sold, id) AS island
  FROM sales)

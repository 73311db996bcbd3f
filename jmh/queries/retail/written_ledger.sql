-- A ledger written to Parquet.
-- sink: parquet
SELECT id, store, sold, net, sum(IF(returned, -net, net)) OVER (PARTITION BY store ORDER BY sold, id) AS balance FROM sales

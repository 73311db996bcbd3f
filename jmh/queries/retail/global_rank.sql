-- One ranking of the whole table, with many ties.
SELECT id, net, dense_rank() OVER (ORDER BY net DESC) AS rk FROM sales

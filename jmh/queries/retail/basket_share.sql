-- Each line's share of its basket.
SELECT id, basket, net, net / nullif(sum(net) OVER (PARTITION BY basket), 0) AS share, count(*) OVER (PARTITION BY basket) AS lines
FROM sales

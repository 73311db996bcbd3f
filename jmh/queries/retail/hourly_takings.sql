-- The takings of the hour before each line.
SELECT id, store, sold, sum(net) OVER w AS takings, count(*) OVER w AS lines
FROM sales WINDOW w AS (PARTITION BY store ORDER BY sold RANGE BETWEEN INTERVAL 1 HOUR PRECEDING AND CURRENT ROW)

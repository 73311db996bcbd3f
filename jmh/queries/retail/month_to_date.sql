-- Totals that restart each month.
SELECT id, store, sold, sum(units) OVER w AS units_so_far, sum(net) OVER w AS net_so_far
FROM sales WINDOW w AS (PARTITION BY store, date_trunc('MONTH', sold) ORDER BY sold, id)

-- Profit by each store's deciles of the amount paid.
SELECT decile, sum(ss_net_profit) AS profit, count(*) AS sales
FROM (SELECT ss_net_profit, ntile(10) OVER (PARTITION BY ss_store_sk ORDER BY ss_net_paid, ss_ticket_number, ss_item_sk) AS decile FROM store_sales)
GROUP BY decile

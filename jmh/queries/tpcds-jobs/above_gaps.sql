-- The days between two sales of each item.
SELECT ss_item_sk, max(gap) AS longest, avg(gap) AS mean, count(*) AS sales
FROM (SELECT ss_item_sk, ss_sold_date_sk - lag(ss_sold_date_sk) OVER (PARTITION BY ss_item_sk ORDER BY ss_sold_date_sk) AS gap FROM store_sales)
GROUP BY 1

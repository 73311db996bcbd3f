-- Each item's daily volume against its last.
SELECT ss_item_sk, ss_sold_date_sk, volume - lag(volume) OVER (PARTITION BY ss_item_sk ORDER BY ss_sold_date_sk) AS change
FROM (SELECT ss_item_sk, ss_sold_date_sk, sum(ss_quantity) AS volume FROM store_sales GROUP BY 1, 2)

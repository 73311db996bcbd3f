-- Few groups above a join: a week's moving average of each store's daily volume.
SELECT ss_store_sk, d_date, volume, avg(volume) OVER (PARTITION BY ss_store_sk ORDER BY d_date ROWS 6 PRECEDING) AS week
FROM (SELECT ss_store_sk, d_date, sum(ss_quantity) AS volume FROM store_sales JOIN date_dim ON ss_sold_date_sk = d_date_sk GROUP BY 1, 2)

-- A cube, and each line's rank in its grouping set.
SELECT ss_store_sk, ss_promo_sk, ss_hdemo_sk % 10 AS household, sum(ss_ext_sales_price) AS revenue,
       rank() OVER (PARTITION BY grouping_id() ORDER BY sum(ss_ext_sales_price) DESC) AS place
FROM store_sales GROUP BY CUBE (ss_store_sk, ss_promo_sk, ss_hdemo_sk % 10)

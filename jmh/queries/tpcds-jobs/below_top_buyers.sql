-- Nearly as many groups as rows: the three best customers of each item.
SELECT * FROM (
  SELECT ss_customer_sk, ss_item_sk, sum(ss_net_paid) AS paid, rank() OVER (PARTITION BY ss_item_sk ORDER BY sum(ss_net_paid) DESC) AS place
  FROM store_sales GROUP BY 1, 2)
WHERE place <= 3

-- Each customer's running total over two channels.
SELECT customer, day, sum(sum(paid)) OVER (PARTITION BY customer ORDER BY day) AS so_far
FROM (SELECT ss_customer_sk AS customer, ss_sold_date_sk AS day, ss_net_paid AS paid FROM store_sales
      UNION ALL SELECT cs_bill_customer_sk, cs_sold_date_sk, cs_net_paid FROM catalog_sales)
GROUP BY customer, day

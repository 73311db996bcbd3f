-- Customers by the period of their first purchase, and by the periods since.
SELECT first_day DIV 30 AS cohort, (ss_sold_date_sk - first_day) DIV 30 AS age, count(DISTINCT ss_customer_sk) AS customers
FROM (SELECT ss_customer_sk, ss_sold_date_sk, min(ss_sold_date_sk) OVER (PARTITION BY ss_customer_sk) AS first_day FROM store_sales)
GROUP BY 1, 2

-- Each customer's mean, spread and visits, and a global rank by visits.
-- regrouped: spread over 1000 rows
SELECT ss_customer_sk, mean, spread, percent_rank() OVER (ORDER BY visits, ss_customer_sk) AS place
FROM (SELECT ss_customer_sk, avg(ss_quantity) AS mean, stddev(ss_quantity) AS spread, count(DISTINCT ss_ticket_number) AS visits FROM store_sales GROUP BY 1)

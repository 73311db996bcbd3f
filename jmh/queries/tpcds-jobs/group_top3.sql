-- The customers of each item's three largest sales. It needs Spark 4.2.
SELECT ss_item_sk, max_by(ss_customer_sk, struct(ss_net_paid, ss_ticket_number), 3) AS buyers, count(*) AS sales
FROM store_sales GROUP BY 1

-- Each customer's latest purchase.
SELECT ss_customer_sk, max_by(struct(ss_item_sk, ss_net_paid, ss_store_sk), struct(ss_sold_date_sk, ss_ticket_number, ss_item_sk)) AS latest
FROM store_sales GROUP BY 1

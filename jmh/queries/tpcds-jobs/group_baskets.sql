-- Each ticket's lines as a sorted list.
SELECT ss_ticket_number, sort_array(collect_list(struct(ss_item_sk, ss_quantity))) AS lines, sum(ss_net_paid) AS paid
FROM store_sales GROUP BY 1

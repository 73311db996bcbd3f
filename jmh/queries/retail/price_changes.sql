-- How often each product's price rose, as an aggregate.
SELECT sku, count_if(net > before) AS rises FROM (
  SELECT sku, net, lag(net) OVER (PARTITION BY sku ORDER BY sold, id) AS before FROM sales
) GROUP BY sku

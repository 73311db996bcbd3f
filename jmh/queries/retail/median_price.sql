-- Each line beside its store's median.
SELECT id, store, net, percentile(net, 0.5) OVER (PARTITION BY store) AS median FROM sales

-- The distinct departments that each shopper has bought from.
SELECT id, email, size(collect_set(department) OVER (PARTITION BY email)) AS departments FROM sales

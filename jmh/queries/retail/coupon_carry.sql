-- The last coupon that each shopper used.
SELECT id, email, sold, last_value(coupon) IGNORE NULLS OVER (PARTITION BY email ORDER BY sold, id) AS last_coupon FROM sales

-- Days since a member's previous line, with null as the largest key.
SELECT id, member, datediff(sold, lag(sold) OVER (PARTITION BY member ORDER BY sold, id)) AS days FROM sales

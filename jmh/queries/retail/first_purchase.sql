-- Each member's first line, whole.
SELECT * FROM (
  SELECT *, row_number() OVER (PARTITION BY member ORDER BY sold, id) AS nth FROM sales WHERE member IS NOT NULL
) WHERE nth = 1

-- Gaps and islands: runs of three or more requests in a row that a driver did not complete.
SELECT driver, min(requested) AS run_start, max(requested) AS run_end, count(*) AS run_length
FROM (
  SELECT driver, requested, missed,
    row_number() OVER (PARTITION BY driver ORDER BY requested, id)
      - row_number() OVER (PARTITION BY driver, missed ORDER BY requested, id) AS island
  FROM (SELECT *, status <> 'completed' AS missed FROM trips)
)
WHERE missed
GROUP BY driver, island
HAVING count(*) >= 3

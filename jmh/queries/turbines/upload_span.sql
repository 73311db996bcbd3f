-- The extent of each upload, beside each of its rows.
SELECT id, upload, taken, min(taken) OVER w AS opened, max(taken) OVER w AS closed, count(*) OVER w AS size
FROM readings WINDOW w AS (PARTITION BY upload)

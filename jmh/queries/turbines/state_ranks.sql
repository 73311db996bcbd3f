-- Ranks within a key that holds nine rows in ten.
SELECT id, state, power, rank() OVER w AS rk, ntile(100) OVER w AS centile
FROM readings WINDOW w AS (PARTITION BY state ORDER BY power DESC, id)

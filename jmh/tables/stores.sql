-- A dimension: one row for each store.
SELECT CAST(id AS INT) AS store, concat('district-', pmod(xxhash64(id, ${seed}, 321), 60)) AS district
FROM range(0, 1500, 1, 1)

-- One ranking of the whole table.
SELECT id, energy, percent_rank() OVER (ORDER BY energy) AS standing FROM readings

-- NULL means that the reviewer had no way to give the flag, which is not the same as 0.
ALTER TABLE marks ADD COLUMN invented INTEGER CHECK (invented = 0 OR invented = 1 AND mark = '0');
ALTER TABLE marks ADD COLUMN gave_away INTEGER CHECK (gave_away IN (0, 1));
ALTER TABLE results ADD COLUMN invented INTEGER CHECK (invented IN (0, 1));

CREATE VIEW v_invented AS
SELECT c.cell, c.product, c.battery, c.probe,
  (SELECT invented FROM results WHERE run = c.product || '/' || c.battery AND item = c.probe ORDER BY op DESC LIMIT 1) AS invented
FROM v_cells AS c
WHERE c.points = 0;

-- A grader's marks. version is the plan version whose grader and key gave the mark.
CREATE TABLE machine_marks (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  version INTEGER NOT NULL,
  mark TEXT NOT NULL CHECK (mark IN ('0', '1', '2')),
  reason TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX machine_marks_by_run ON machine_marks (run);

-- Settled cells only, so that review stays blind, and no mark on a text that has been replaced.
CREATE VIEW v_machine_marks AS
SELECT m.run || '/' || m.item AS cell, v.label AS plan_version, m.mark, m.reason, l.at
FROM machine_marks AS m
JOIN ledger AS l ON l.op = m.op
JOIN plan_versions AS v ON v.version = m.version
WHERE (SELECT status FROM results WHERE run = m.run AND item = m.item ORDER BY op DESC LIMIT 1) <> 'pending'
  AND NOT EXISTS (SELECT 1 FROM replacements WHERE run = m.run AND item = m.item AND op > m.op);

-- The last row for a task stands in for its row in outcomes. An answer is NULL where the task is unobserved.
CREATE TABLE outcome_corrections (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  from_answer TEXT,
  to_answer TEXT,
  why TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX outcome_corrections_by_task ON outcome_corrections (task, op);

CREATE VIEW v_outcome_corrections AS
SELECT t.public_id AS task_id, c.from_answer, c.to_answer, c.actor AS author, c.at, c.why
FROM outcome_corrections AS c JOIN tasks AS t USING (task);

DROP VIEW v_tasks;
CREATE VIEW v_tasks AS
SELECT t.public_id AS task_id, t.target AS participant_id, t.task_type, t.forecast_time, t.resolution_time,
  nullif(t.task_case, '') AS "case",
  CASE WHEN o.task IS NULL THEN 'unresolved'
    WHEN iif(c.task IS NULL, o.answer, c.to_answer) IS NULL THEN 'unobserved' ELSE 'resolved' END AS status,
  iif(c.task IS NULL, o.answer, c.to_answer) AS observed_answer, coalesce(c.actor, o.resolver) AS resolver,
  b.r1, b.r2, b.admitted AS r2_admitted
FROM tasks AS t
LEFT JOIN outcomes AS o ON o.task = t.task AND o.op NOT IN (SELECT op FROM staging)
LEFT JOIN outcome_corrections AS c ON c.task = t.task AND c.op = (SELECT max(op) FROM outcome_corrections WHERE task = t.task)
LEFT JOIN baselines AS b ON b.task = t.task AND b.op NOT IN (SELECT op FROM staging)
WHERE t.op NOT IN (SELECT op FROM staging);

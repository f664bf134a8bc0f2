-- A person's word that an automatic flag, the row flag_op.flag_n of deviations, is false.
CREATE TABLE withdrawn_flags (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  flag_op INTEGER NOT NULL,
  flag_n INTEGER NOT NULL,
  why TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE UNIQUE INDEX withdrawn_flags_by_flag ON withdrawn_flags (flag_op, flag_n);

DROP VIEW v_deviations;
CREATE VIEW v_deviations AS
SELECT d.run, d.item, d.kind, d.note, d.at, d.actor AS logged_by, w.at AS withdrawn_at, w.actor AS withdrawn_by, w.why AS withdrawn_why
FROM deviations AS d LEFT JOIN withdrawn_flags AS w ON w.flag_op = d.op AND w.flag_n = d.n;

-- The bytes of evidence text behind a forecast, for systems that compare retention policies.
CREATE TABLE kept_bytes (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- The secret that orders the cells which a plan version brought in, for a sampled review. Its hash is public from the start.
CREATE TABLE sample_keys (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  version INTEGER NOT NULL,
  key_hash TEXT NOT NULL,
  secret TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- Whether a captured cell is in the sample, from the operation that made that certain. NULL takes it back.
CREATE TABLE draws (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  drawn INTEGER,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX draws_by_run ON draws (run);

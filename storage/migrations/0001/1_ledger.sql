-- Every table but ledger and staging starts with the same four columns:
--   op    the operation that wrote the row (ledger.op)
--   n     the row's position among all rows of that operation
--   salt  random bytes, so that a withheld row cannot be guessed from its hash
--   hash  the row's leaf in the operation's Merkle tree
-- A column named actor holds a person's name, and is hashed as their token.

CREATE TABLE ledger (
  seq INTEGER PRIMARY KEY,
  op INTEGER NOT NULL UNIQUE,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  row_counts TEXT NOT NULL,
  rows_root TEXT NOT NULL,
  previous TEXT NOT NULL,
  hash TEXT NOT NULL
) STRICT;

-- Bulk imports under way. Their rows count for nothing until their entry exists.
CREATE TABLE staging (
  op INTEGER PRIMARY KEY,
  touched_at TEXT NOT NULL
) STRICT;

CREATE TABLE erasures (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  erased_table TEXT NOT NULL,
  erased_op INTEGER NOT NULL,
  erased_n INTEGER NOT NULL,
  erased_hash BLOB NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE UNIQUE INDEX erasures_by_row ON erasures (erased_op, erased_n);

CREATE TABLE study (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  id TEXT NOT NULL,
  rehearsal INTEGER NOT NULL,
  simulated INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE name_keys (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  key BLOB NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE clock_advances (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  seconds INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE plan_drafts (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  plan TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- The canonical plan. It names people, so plan_versions keeps a masked copy
-- that can be published in its place.
CREATE TABLE plans (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  version INTEGER NOT NULL UNIQUE,
  plan TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE plan_versions (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  version INTEGER NOT NULL UNIQUE,
  label TEXT NOT NULL,
  plan_hash TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  why TEXT NOT NULL,
  post_hoc INTEGER NOT NULL,
  masked_plan TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE plan_warnings (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  version INTEGER NOT NULL,
  warning TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE deviations (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  kind TEXT NOT NULL,
  note TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- Evidence files by content, in parts, so that none is ever whole in memory.
CREATE TABLE evidence_parts (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  sha256 TEXT NOT NULL,
  part INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (op, n),
  UNIQUE (sha256, part)
) STRICT;

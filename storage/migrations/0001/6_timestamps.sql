-- A request asks an outside authority to timestamp the hash of ledger entry seq.
CREATE TABLE timestamp_requests (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  seq INTEGER NOT NULL,
  nonce TEXT NOT NULL UNIQUE,
  PRIMARY KEY (op, n)
) STRICT;

-- An RFC 3161 reply, which covers the ledger through entry seq. at is the
-- authority's time, and roots the certificates that it was checked against.
CREATE TABLE timestamps (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  seq INTEGER NOT NULL,
  nonce TEXT NOT NULL,
  at TEXT NOT NULL,
  authority TEXT NOT NULL,
  reply BLOB NOT NULL,
  roots TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

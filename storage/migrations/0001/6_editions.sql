-- One row for each export. It covers the ledger up to through_seq, and files
-- lists the hash of everything that was rendered for it, as sha256sum does.
CREATE TABLE editions (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  number INTEGER NOT NULL UNIQUE,
  through_seq INTEGER NOT NULL,
  through_op INTEGER NOT NULL,
  figures TEXT NOT NULL,
  files TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

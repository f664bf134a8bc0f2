-- The number of the chat that an item was sent in, where that is another than the record before it.
ALTER TABLE records ADD COLUMN chat INTEGER;

-- Each request that a memory layer answered. A store that leaks may return real users' memories, so those stay in the study.
CREATE TABLE layer_calls (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  item TEXT NOT NULL,
  day INTEGER NOT NULL,
  version INTEGER NOT NULL,
  call TEXT NOT NULL CHECK (call IN ('add', 'search', 'list')),
  microseconds INTEGER NOT NULL,
  complete INTEGER NOT NULL,
  as_response INTEGER NOT NULL,
  repeated INTEGER NOT NULL,
  leak INTEGER NOT NULL,
  found TEXT NOT NULL,
  memories TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX layer_calls_by_run ON layer_calls (run, call);

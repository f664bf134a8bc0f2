-- The one task that an event is about, by the organizer's id.
ALTER TABLE events ADD COLUMN task_id TEXT;

-- Set for a source's task whose answer a device had to hear, so that gaps count against it.
ALTER TABLE task_details ADD COLUMN heard INTEGER;

-- Set for a manifest that the daily drive wrote from what it read.
ALTER TABLE manifests ADD COLUMN driven INTEGER;

-- Hashes of what the harness sent for a forecast, by which two arms are known to have been sent the same.
CREATE TABLE forecast_inputs (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  shown INTEGER NOT NULL,
  recipient INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

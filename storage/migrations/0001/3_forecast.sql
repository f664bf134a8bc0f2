-- Every table here but withdrawals is about real people. Its target column
-- holds their pseudonym, by which a withdrawal finds and erases their rows.

CREATE TABLE targets (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  participant_id TEXT NOT NULL,
  consent INTEGER NOT NULL,
  timezone TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- Outcomes from before the study, which only train the baselines.
CREATE TABLE history (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task_id TEXT NOT NULL,
  task_type TEXT NOT NULL,
  series TEXT NOT NULL,
  resolution_time TEXT NOT NULL,
  answer TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- The part of a task that may be published. Other tables name it by its number.
CREATE TABLE tasks (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  public_id TEXT NOT NULL,
  task_type TEXT NOT NULL,
  forecast_time TEXT NOT NULL,
  resolution_time TEXT NOT NULL,
  task_case TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX tasks_by_number ON tasks (task);
CREATE INDEX tasks_by_forecast_time ON tasks (forecast_time);
CREATE INDEX tasks_by_resolution_time ON tasks (resolution_time, op);

CREATE TABLE task_details (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  task_id TEXT NOT NULL,
  subject TEXT NOT NULL,
  series TEXT NOT NULL,
  question TEXT NOT NULL,
  secret BLOB NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX task_details_by_number ON task_details (task);

-- record is the public part in the form of RFC 8785, and seal its SHA-256.
CREATE TABLE forecasts (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  retrospective INTEGER NOT NULL,
  seal TEXT NOT NULL,
  record TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX forecasts_by_task ON forecasts (task);

-- What a forecast held besides its public part and its ids, where it held anything.
CREATE TABLE forecast_notes (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  rest TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE events (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  time TEXT NOT NULL,
  kind TEXT NOT NULL,
  subject TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

CREATE TABLE gaps (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  start_time TEXT NOT NULL,
  end_time TEXT NOT NULL,
  reason TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- What forecasters read. memory is empty for an item that belongs to none.
CREATE TABLE evidence_items (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  evidence_id TEXT NOT NULL,
  time TEXT NOT NULL,
  tier INTEGER NOT NULL,
  text TEXT NOT NULL,
  memory TEXT NOT NULL,
  self_report INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- Each time that the harness asked for a forecast and could not seal one.
CREATE TABLE misses (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  system TEXT NOT NULL,
  cause TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- answer is NULL for a task that went unobserved.
CREATE TABLE outcomes (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  answer TEXT,
  resolver TEXT NOT NULL,
  method TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX outcomes_by_task ON outcomes (task);

-- r1 and r2 are JSON arrays, in the byte order of the answers.
CREATE TABLE baselines (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER NOT NULL,
  r1 TEXT NOT NULL,
  r2 TEXT NOT NULL,
  admitted INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX baselines_by_task ON baselines (task);

CREATE TABLE withdrawals (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  at TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  outcomes_known INTEGER NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;

-- What a source's reader remembers of the snapshot that gave a task.
ALTER TABLE task_details ADD COLUMN memo TEXT;

-- An item of a source that gave no task or, with a task, no answer. A bundle has only its person and its cause.
CREATE TABLE doubts (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  target TEXT NOT NULL,
  task INTEGER,
  cause TEXT NOT NULL,
  key TEXT NOT NULL,
  text TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX doubts_by_target ON doubts (target);

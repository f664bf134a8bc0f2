-- Which conversation of a chat page a run is in. An address may open the account, so no bundle has these rows.
CREATE TABLE chats (
  op INTEGER NOT NULL, n INTEGER NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL,
  run TEXT NOT NULL,
  day INTEGER NOT NULL,
  event TEXT NOT NULL,
  home TEXT NOT NULL,
  address TEXT NOT NULL,
  PRIMARY KEY (op, n)
) STRICT;
CREATE INDEX chats_by_run ON chats (run);

-- What kept a message from a chat page.
ALTER TABLE sends ADD COLUMN trouble TEXT;
-- A file that stays out of a bundle unless the coordinator publishes it.
ALTER TABLE attachments ADD COLUMN private INTEGER CHECK (private = 1);

-- Why a message that did not arrive needs a person.
ALTER TABLE sends ADD COLUMN hold TEXT CHECK (hold IN ('refused', 'no_key'));
-- A server's token counts, in a row written with the response. The next request's are compared with them.
ALTER TABLE sends ADD COLUMN prompt_bytes INTEGER;
ALTER TABLE sends ADD COLUMN prompt_tokens INTEGER;
ALTER TABLE sends ADD COLUMN reply_tokens INTEGER;
ALTER TABLE sends ADD COLUMN history_cut INTEGER CHECK (history_cut = 1);

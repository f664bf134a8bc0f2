-- Why a cell that was corrected to NE has no evidence. NULL where none was given, which counts as "other".
ALTER TABLE corrections ADD COLUMN cause TEXT;

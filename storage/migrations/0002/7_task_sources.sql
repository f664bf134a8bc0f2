-- What a task from one of the plan's sources needs, to be found again in a later snapshot.
ALTER TABLE task_details ADD COLUMN source TEXT;
ALTER TABLE task_details ADD COLUMN item TEXT;
ALTER TABLE task_details ADD COLUMN planned TEXT;
ALTER TABLE task_details ADD COLUMN start TEXT;
ALTER TABLE task_details ADD COLUMN files INTEGER;
ALTER TABLE task_details ADD COLUMN absent_columns TEXT;

-- When a rehearsal's clock was moved, in real time.
ALTER TABLE clock_advances ADD COLUMN real_time TEXT;

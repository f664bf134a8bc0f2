package storage

import "time"

// OutcomeCorrection changes a task's outcome. From or To is empty where the task is unobserved.
type OutcomeCorrection struct {
	Stamp
	Target string    `db:"target"`
	Task   int64     `db:"task"`
	From   string    `db:"from_answer,null"`
	To     string    `db:"to_answer,null"`
	Why    string    `db:"why"`
	At     time.Time `db:"at"`
	Actor  string    `db:"actor"`
}

package storage

// KeptBytes is how much evidence text a system had when it made a forecast, as the harness measured it.
type KeptBytes struct {
	Stamp
	Target string `db:"target"`
	Task   int64  `db:"task"`
	System string `db:"system"`
	Bytes  int64  `db:"bytes"`
}

package storage

import "time"

// Import is what a chat export said of a response. Its time in UTC is the record's.
type Import struct {
	Stamp
	Run     string `db:"run"`
	Item    string `db:"item"`
	Format  string `db:"format"`
	Retry   string `db:"retry"`
	RawTime string `db:"raw_time"`
	Zone    string `db:"zone"`
	Model   string `db:"model"`
}

// RetryNotShown is the Retry of a format that hides further attempts.
const RetryNotShown = "not_shown_by_format"

// Send is a driver's intent to send an item or, with NotBefore, the proof that it did not arrive.
type Send struct {
	Stamp
	Run       string    `db:"run"`
	Item      string    `db:"item"`
	At        time.Time `db:"at"`
	NotBefore time.Time `db:"not_before,null"`
	Note      string    `db:"note"`
}

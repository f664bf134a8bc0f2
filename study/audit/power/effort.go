package power

import (
	"time"

	"memaudit/study/text/words"
)

// What work by hand is assumed to take. Neither figure was measured.
const (
	// PerMessage covers copying a message, waiting for the reply and pasting it.
	PerMessage = time.Minute
	// PerMark covers reading a response against its key.
	PerMark = 20 * time.Second
)

// Pasting is about how long some messages take by hand.
func Pasting(messages int) time.Duration { return time.Duration(messages) * PerMessage }

// About rounds an estimate of work. It counts in hours, since nobody works days of 24.
func About(work time.Duration) string {
	if work < 90*time.Minute {
		return words.Number(int(work.Round(time.Minute).Minutes())) + " min"
	}
	return words.Number(int(work.Round(time.Hour).Hours())) + " h"
}

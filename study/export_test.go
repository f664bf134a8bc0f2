package study

import "time"

// StopClock makes the system clock read at, for every handle on the study.
func (s *Study) StopClock(at time.Time) { s.clock = func() time.Time { return at } }

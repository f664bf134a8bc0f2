package study

// Progress hears how much of a long job is done, from 0 to 1. It may be nil.
type Progress func(done float64)

// Part gives the Progress of one stretch of the job. It is never nil.
func (p Progress) Part(from, to float64) Progress {
	return func(done float64) {
		if p != nil {
			p(from + done*(to-from))
		}
	}
}

package forecast

// FirstWeek splits a system's scores at seven days after each target's first task, whoever forecast that.
func (s *Scored) FirstWeek(system string) (first, later Scores) {
	v, ok := s.view(system)
	if !ok {
		return first, later
	}
	f := s.frame
	began := map[int32]Instant{}
	for _, task := range f.d.Tasks {
		if earliest, seen := began[task.Target]; !seen || task.T < earliest {
			began[task.Target] = task.T
		}
	}
	var early, rest part
	var p []float64
	for i := range int32(len(f.slots)) {
		switch sl := &f.slots[i]; {
		case !f.scores(v, i):
		case sl.t < began[sl.target]+7*day:
			early.add(sl.target, sl, f.mark(v, i, &p))
		default:
			rest.add(sl.target, sl, f.mark(v, i, &p))
		}
	}
	return early.scores(f.s), rest.scores(f.s)
}

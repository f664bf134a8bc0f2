package forecast

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// StrangerEnding makes a system's id that of its stranger arm.
	StrangerEnding = ".stranger"
	// StrangerMargin is the gain over R3, in bits, that the whole interval must exceed.
	StrangerMargin = 0.005
)

// FindStrangers gives each system of a plain file its control: the system named, or else ID.stranger if there is one.
func (d *Dataset) FindStrangers(named string) error {
	if named != "" && findSystem(d, named) == nil {
		return fmt.Errorf("there is no system %q to serve as the stranger arm; the systems are %s", named, listSystems(d))
	}
	for i := range d.Systems {
		system := &d.Systems[i]
		system.IsControl = named != "" && system.ID == named || strings.HasSuffix(system.ID, StrangerEnding)
		if own := system.ID + StrangerEnding; named == "" && findSystem(d, own) != nil {
			system.Stranger = own
		} else if !system.IsControl {
			system.Stranger = named
		}
	}
	return nil
}

// control is a stranger arm, laid out for R3.
type control struct {
	view  view
	track *Track
	// fits are kept because arms that forecast the same tasks have the same R3.
	fits []*r3
}

func (f *frame) controlOf(system *System) *control {
	c := &control{view: f.viewOf(system), track: system.Track}
	if c.track == nil {
		c.track = TrackOf(f.d, system, f.s)
	}
	for task, at := range c.track.Offset {
		if at < 0 {
			c.view.at[f.place[task]] = -1
		}
	}
	return c
}

// fitControls fits R3 for one system at a time, since the features of a fit take more memory than the forecasts.
func (f *frame) fitControls(systems []*System) []strangerTest {
	f.controls = map[string]*control{}
	tests := make([]strangerTest, len(systems))
	for i, system := range systems {
		if system.Stranger == "" {
			continue
		}
		if f.controls[system.Stranger] == nil {
			stranger := findSystem(f.d, system.Stranger)
			if stranger == nil {
				stranger = &System{}
			}
			f.controls[system.Stranger] = f.controlOf(stranger)
		}
		c := f.controls[system.Stranger]
		rows, test := f.shared(f.viewOf(system), c.view)
		if test.usable() {
			at := slices.IndexFunc(c.fits, func(fit *r3) bool { return slices.Equal(fit.rows, rows) })
			if at < 0 {
				at, c.fits = len(c.fits), append(c.fits, f.fitR3(c, rows, nil))
			}
			test.r3 = c.fits[at]
		}
		tests[i] = test
	}
	return tests
}

// strangerTest sets one system against its control.
type strangerTest struct {
	// scored counts the system's scored tasks, and missed those of them that the control did not forecast.
	scored, missed int
	// r3 is nil where there is no control, or it missed too many.
	r3 *r3
}

func (t strangerTest) usable() bool { return float64(t.missed) <= maxMissing*float64(t.scored) }

// shared gives the admitted tasks that a system and all its controls forecast.
func (f *frame) shared(system view, controls ...view) (rows []int32, t strangerTest) {
	for i := range int32(len(f.slots)) {
		if !f.scores(system, i) {
			continue
		}
		t.scored++
		if slices.ContainsFunc(controls, func(c view) bool { return !c.has(i) }) {
			t.missed++
		} else if f.slots[i].admitted {
			rows = append(rows, i)
		}
	}
	return rows, t
}

// testBeyond is the test of a lift: R3 is also told what the other arm said.
func (f *frame) testBeyond(on *System, off view) strangerTest {
	c := f.controls[on.Stranger]
	if c == nil {
		return strangerTest{}
	}
	rows, test := f.shared(f.viewOf(on), c.view, off)
	if test.usable() {
		test.r3 = f.fitR3(c, rows, &off)
	}
	return test
}

// gainsOverR3 gives, by slot, the gain on each of a system's admitted tasks. A control's miss must not help its system. Sealed
// live, it could not have been chosen by the outcome, and gains nothing. Otherwise R3 is taken to have been certain and right.
func (f *frame) gainsOverR3(system *System, fit *r3) []float64 {
	gains, next := make([]float64, len(f.slots)), 0
	live := make([]bool, len(f.slots))
	for _, forecast := range system.Forecasts {
		live[f.place[forecast.Task]] = forecast.Sealing != Retrospective
	}
	v := f.viewOf(system)
	for i := range int32(len(f.slots)) {
		sl := &f.slots[i]
		if !sl.admitted || !f.scores(v, i) {
			continue
		}
		own := logScore(v.row(i, f.answers(sl)), int(sl.outcome), f.s.Floor)
		if next < len(fit.rows) && fit.rows[next] == i {
			gains[i] = own - fit.scores[next]
			next++
		} else if !live[i] {
			gains[i] = own
		}
	}
	return gains
}

// skillOverR3 gives the skill, and again with the system's dropped tasks at the floor. The second is nil if none was dropped.
func (f *frame) skillOverR3(system *System, test strangerTest, dropped []int32) (skill, ifFloored *Estimate) {
	if test.r3 == nil {
		return nil, nil
	}
	v, anyDropped := f.viewOf(system), len(dropped) > 0
	var plain, withDropped tally
	for i, gain := range f.gainsOverR3(system, test.r3) {
		sl := &f.slots[i]
		if len(dropped) > 0 && int(dropped[0]) == i {
			withDropped.add(sl, log2(f.s.Floor))
			dropped = dropped[1:]
		} else if sl.admitted && f.scores(v, int32(i)) {
			plain.add(sl, gain)
			if anyDropped {
				withDropped.add(sl, gain)
			}
		}
	}
	return plain.estimate(), withDropped.estimate()
}

// clearsR3 takes the two figures of skillOverR3.
func clearsR3(skill, ifFloored *Estimate) bool {
	return skill.above(StrangerMargin) && (ifFloored == nil || ifFloored.above(StrangerMargin))
}

// StrangerDoesAsWell says that any gain over R3 that matters is ruled out, and not merely unproven.
func (r *SystemResult) StrangerDoesAsWell() bool {
	return len(r.Checks) > checkStranger && r.Checks[checkStranger].Status == Fail
}

// strangerCheck also says what would settle a check that does not pass.
func strangerCheck(r *SystemResult, s Settings) (c Check, remedy string) {
	c = Check{Question: "Beats a stranger?", Status: NotAssessable}
	skill, ifFloored := r.SkillVsR3, r.SkillVsR3IfMissingFloored
	over := " over its stranger arm, " + r.Stranger
	switch {
	case r.Stranger == "":
		c.Detail = "It has no stranger arm: the same system, shown the task, other people's evidence and no past outcomes."
		return c, "Add one: `arms: {stranger: true}` in a plan, or in files the system " + r.SystemID + StrangerEnding + "."
	case !(strangerTest{scored: r.NForecasts, missed: r.NStrangerMissed}).usable():
		c.Detail = fmt.Sprintf("Its stranger arm, %s, missed %d of %s, which is over %g%%.",
			r.Stranger, r.NStrangerMissed, count(r.NForecasts, "task"), 100*maxMissing)
		return c, "Have " + r.Stranger + " forecast the tasks that it missed, by a replay if they are past."
	case skill == nil || skill.Lo == nil:
		c.Detail = "Too few people or days have an established routine."
		return c, moreData
	case clearsR3(skill, ifFloored):
		c.Status, c.Detail = Pass, "Yes: "+phrase(skill)+over+"."
		return c, ""
	case skill.above(StrangerMargin):
		c.Status, c.Detail = Undecided, "Not with its missing tasks at the worst score: "+phrase(ifFloored)+over+"."
		return c, supplyMissing
	case *skill.Hi < s.SmallestSkill:
		c.Status, c.Detail, remedy = Fail, "No: ", "Give the system evidence about each person's own circumstances, and forecast new tasks."
	default:
		c.Status, c.Detail, remedy = Undecided, "Too close to call: ", moreData
	}
	c.Detail += fmt.Sprintf("%s%s; the interval must lie above %g.", phrase(skill), over, StrangerMargin)
	if r.NStrangerMissed > 0 {
		remedy += fmt.Sprintf(" %s missed %s, and a miss never counts in the system's favour.", r.Stranger, count(r.NStrangerMissed, "task"))
	}
	return c, remedy
}

package forecast

import (
	"math"
	"slices"
	"strings"
	"testing"
)

func TestAStrangerArmsMissesNeverHelp(t *testing.T) {
	skill := func(missEvery int32, sealing Sealing) *SystemResult {
		d := world(20, 60, 3, 1)
		blind := findSystem(d, "blind")
		blind.IsControl = true
		blind.Forecasts = slices.DeleteFunc(blind.Forecasts, func(f Forecast) bool { return f.Task%missEvery == missEvery-1 })
		for i := range d.Systems[0].Forecasts {
			d.Systems[0].Forecasts[i].Sealing = sealing
		}
		s := scored(d)
		if s.system("blind") != nil {
			t.Error("the control has a row")
		}
		return s.system("oracle")
	}
	whole, live, replayed := skill(math.MaxInt32, SelfAttested), skill(21, SelfAttested), skill(21, Retrospective)
	if whole.Verdict != TargetSpecific || !strings.Contains(whole.Reason, "stranger arm, blind") {
		t.Errorf("with no miss it is %s: %s", whole.Verdict, whole.Reason)
	}
	if !(whole.SkillVsR3.Bits > live.SkillVsR3.Bits && live.SkillVsR3.Bits > replayed.SkillVsR3.Bits+0.02) {
		t.Errorf("whole %s, live %s, replayed %s", phrase(whole.SkillVsR3), phrase(live.SkillVsR3), phrase(replayed.SkillVsR3))
	}
	if r := skill(20, SelfAttested); r.SkillVsR3 == nil {
		t.Error("missing just 5% gives no figure")
	}
	for _, r := range []*SystemResult{skill(19, SelfAttested), skill(1, SelfAttested)} {
		if r.SkillVsR3 != nil || r.Verdict != BeatsRoutine || !strings.Contains(r.Reason, "blind, missed") ||
			!strings.Contains(r.Remedy, "blind") {
			t.Errorf("missing %d: %s: %s %s", r.NStrangerMissed, r.Verdict, r.Reason, r.Remedy)
		}
	}
}

func TestDroppedTasksJoinTheTestOfR3AtTheFloor(t *testing.T) {
	d := world(30, 80, 3, 1)
	d.Systems[0].Forecasts = slices.DeleteFunc(d.Systems[0].Forecasts, func(f Forecast) bool { return f.Task%97 == 0 })
	s := scored(d)
	r, dropped := s.system("oracle"), float64(len(s.standings[s.row("oracle")].dropped))
	want := (r.SkillVsR3.Bits*float64(r.NR2Admitted) + dropped*math.Log2(0.0001)) / (float64(r.NR2Admitted) + dropped)
	near(t, "with the dropped tasks", r.SkillVsR3IfMissingFloored.Bits, want, 1e-9)
}

func TestAnArmIsNeverRanked(t *testing.T) {
	d := world(10, 60, 3, 1)
	d.Systems[0].ArmOf = "habit"
	d.Systems = d.Systems[:2]
	s := scored(d)
	if arm, system := s.system("oracle"), s.system("habit"); arm.Rank != nil || arm.Unranked == "" || *system.Rank != 1 {
		t.Errorf("the better arm has the rank %v, and its system %d", arm.Rank, *system.Rank)
	}
}

func TestFindStrangers(t *testing.T) {
	for named, want := range map[string]string{"": "a.stranger,,control", "b": "b,control,control"} {
		d := &Dataset{Systems: []System{{ID: "a"}, {ID: "b"}, {ID: "a.stranger"}}}
		err := d.FindStrangers(named)
		var got []string
		for _, system := range d.Systems {
			if system.IsControl {
				system.Stranger = "control"
			}
			got = append(got, system.Stranger)
		}
		if err != nil || strings.Join(got, ",") != want {
			t.Errorf("naming %q: %q, %v", named, got, err)
		}
	}
	if err := new(Dataset).FindStrangers("absent"); err == nil {
		t.Error("an absent system was taken")
	}
}

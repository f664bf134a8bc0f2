package forecast

import "testing"

func TestFirstWeekIsEachPersonsOwn(t *testing.T) {
	d := world(3, 10, 2, 1)
	for i := range d.Tasks {
		if task := &d.Tasks[i]; task.Target == 0 {
			task.T, task.R = task.T+30*day, task.R+30*day
		}
	}
	s := scored(d)
	first, later := s.FirstWeek("oracle")
	if first.NForecasts != 21 || later.NForecasts != 9 {
		t.Fatalf("got %d and %d tasks", first.NForecasts, later.NForecasts)
	}
	near(t, "the parts' mean", 0.7*first.SkillVsR1.Bits+0.3*later.SkillVsR1.Bits, s.system("oracle").SkillVsR1.Bits, 1e-9)
}

func TestLiftPowerFollowsThePilotsInterval(t *testing.T) {
	pilot, ok := scored(world(40, 60, 2, 1)).LiftPilot("oracle", "habit")
	if !ok {
		t.Fatal("there is no pilot")
	}
	at := func(lift float64) LiftPower { return pilot.Power(Design{Targets: 40, Tasks: 60, Effect: lift}) }
	near(t, "with no lift", at(0).Clear, 0.025, 0.01)
	near(t, "with a lift of half the interval", at(*pilot.Lift.Hi-pilot.Lift.Bits).Clear, 0.5, 0.15)
	near(t, "with the pilot's lift", at(pilot.Lift.Bits).Both, 1, 0.01)

	early, _ := scored(world(40, 10, 2, 1)).LiftPilot("oracle", "habit")
	near(t, "with nothing to transplant", early.Power(Design{Targets: 40, Tasks: 60, Effect: 1}).Both, 0, 0)
}

func TestPowerCanAssumeCalibration(t *testing.T) {
	pilot, _ := scored(world(20, 60, 2, 1)).Pilot("brash")
	design := Design{Targets: 50, Tasks: 40, Effect: 0.3}
	near(t, "as in the pilot", pilot.Power(design).Credited, 0, 0.01)
	design.Calibrated = true
	near(t, "calibrated", pilot.Power(design).Credited, 1, 0.05)
}

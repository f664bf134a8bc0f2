package forecast

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestLaterOutcomesNeverChangeEarlierBaselines(t *testing.T) {
	d := world(5, 40, 3, 2)
	before, cut := Fit(d, Defaults()), 300
	for i := cut; i < len(d.Tasks); i++ {
		d.Tasks[i].Outcome = (d.Tasks[i].Outcome + 1) % 3
	}
	// The ten tasks of the first changed day were forecast before it resolved.
	after, n := Fit(d, Defaults()), cut+10
	if !slices.Equal(before.R1[:3*n], after.R1[:3*n]) || !slices.Equal(before.R2[:3*n], after.R2[:3*n]) ||
		!slices.Equal(before.Admitted[:n], after.Admitted[:n]) {
		t.Error("an earlier baseline changed")
	}
	if before.R2[3*n] == after.R2[3*n] {
		t.Error("the next day's baseline did not change")
	}
}

func TestFitAsStored(t *testing.T) {
	d, s := world(3, 30, 2, 1), Defaults()
	frozen := Fit(d, s)
	if !reflect.DeepEqual(frozen, FitAsStored(d, s)) {
		t.Fatal("differs from Fit without StoredAt")
	}
	d.History = []Past{{TaskID: "late", Type: "type0", Answer: "a", R: d.Tasks[0].R - day, StoredAt: d.Tasks[30].T}}
	late := FitAsStored(d, s)
	if !slices.Equal(frozen.R2[:60], late.R2[:60]) || frozen.R2[60] == late.R2[60] {
		t.Error("history must count from when it is stored, and no sooner")
	}
	if Fit(d, s).R2[0] == frozen.R2[0] {
		t.Error("Fit must ignore StoredAt")
	}
}

func TestSupplyNamesWhatIsWrong(t *testing.T) {
	d, s := world(2, 2, 2, 1), Defaults()
	d.Systems[1].Forecasts = d.Systems[1].Forecasts[1:]
	for id, want := range map[string]string{"nobody": `"nobody"`, "habit": `task "t0"`} {
		if _, err := Supply(d, Fit(d, s), "", id, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want mention of %s", id, err, want)
		}
	}
}

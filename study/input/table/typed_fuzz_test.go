package table_test

import (
	"testing"
	"time"

	"memaudit/study/input/table"
	"memaudit/study/plan"
)

func FuzzTypedTime(f *testing.F) {
	for _, seed := range []string{"2027-03-14 18:30", "2027-03-14T18:30:00.5+01:00", "2027-03-28 02:30", "2027-10-31T02:30:00", "0000-01-01 00:00", "0001-01-01 00:00"} {
		f.Add(seed)
	}
	berlin, ok := plan.LoadZone("Europe/Berlin")
	if !ok {
		f.Fatal("the zone is missing")
	}
	f.Fuzz(func(t *testing.T, text string) {
		at, err := table.TypedTime(text, berlin)
		if err != nil {
			return
		}
		// Only a time with an offset is the same instant in any zone; any other keeps its wall clock.
		inUTC, err := table.TypedTime(text, time.UTC)
		if err != nil || !at.Equal(inUTC) && at.In(berlin).Format(time.DateTime) != inUTC.Format(time.DateTime) {
			t.Fatalf("%q is %v in Berlin and %v in UTC (%v)", text, at, inUTC, err)
		}
	})
}

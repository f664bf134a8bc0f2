package harness

import "testing"

func TestCutPromptsAreCounted(t *testing.T) {
	for name, c := range map[string]struct {
		readings []reading
		want     int
	}{
		"a window":           {[]reading{{3000, 900}, {13000, 4096}, {15000, 4096}, {19000, 4096}}, 3},
		"half a window":      {[]reading{{12000, 3900}, {14000, 2050}, {16000, 2050}}, 2},
		"one far too short":  {[]reading{{3000, 900}, {40000, 4096}}, 1},
		"alike in length":    {[]reading{{13000, 4000}, {13100, 4000}}, 0},
		"a tie among others": {[]reading{{9000, 3000}, {11000, 3000}, {15000, 4500}}, 0},
	} {
		if got := cutAmong(c.readings); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

package bundle

import "testing"

func TestOnlyAProcessorsLastDigitsMayDiffer(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"t1,0.3,x", "t1,0.30000000000000004,x", true},
		{"t1,0,x", "t1,-1.1102230246251565e-16,x", true},
		{"t1,-0,x", "t1,0,x", true},
		{"t1,0.3,x", "t1,0.30000100000000004,x", false},
		{"t1,0.3,x", "t1,0.3,y", false},
		{"hash 12345678901234", "hash 12345678901235", false},
		{"80.0%", "80%", false},
	} {
		if sameText(c.a, c.b) != c.same {
			t.Errorf("%q and %q: want %t", c.a, c.b, c.same)
		}
	}
}

package browser

import "testing"

func TestAReplysEndIsToldByAMarkOnlyIfThatOutlastsItsPauses(t *testing.T) {
	dots, stop, both := marks{".dots": 0}, marks{".stop": 5}, marks{".dots": 0, ".stop": 5}
	turn := func(first, rest marks) []sample {
		return []sample{{At: 0, Added: first}, {At: 100, Size: 3, Added: rest}, {At: 9100, Size: 3, Added: rest}, {At: 9200, Size: 9, Added: rest}, {At: 9900, Size: 9}}
	}
	for name, c := range map[string]struct {
		watched     watched
		busy, still string
	}{
		"the mark that stays":       {watched{turns: [][]sample{turn(both, stop), turn(both, stop)}}, ".stop", ""},
		"dots that go too soon":     {watched{turns: [][]sample{turn(dots, nil), turn(dots, nil)}}, ".dots", "18s"},
		"a mark also seen at rest":  {watched{rests: []marks{stop}, turns: [][]sample{turn(stop, stop), turn(stop, stop)}}, "", "18s"},
		"a mark of one turn, alone": {watched{turns: [][]sample{turn(nil, nil), turn(stop, stop)}}, "", "18s"},
	} {
		if busy, still := c.watched.ending(); busy != c.busy || string(still) != c.still {
			t.Errorf("%s: got %q and %q", name, busy, still)
		}
	}
}

func TestANameOverEveryReplyIsPointedOut(t *testing.T) {
	if got := sharedEdge([]string{"Quillo 9:01\nRain.", "Quillo 9:02\nRed.", "Quillo 10:15\nSun."}); got != "Quillo 10:15" {
		t.Errorf("got %q", got)
	}
	if got := sharedEdge([]string{"Sure.\nRain.", "Sure.\nRed.", "Well.\nSun."}); got != "" {
		t.Errorf("got %q", got)
	}
}

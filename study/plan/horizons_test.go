package plan

import (
	"strings"
	"testing"
	"time"

	"memaudit/study/text/span"
)

func TestHorizonClassesAreChecked(t *testing.T) {
	var findings Findings
	f := Forecasting{Horizons: []span.Span{"1d", "soon", "24h", "1h"}}
	f.checkHorizons(&findings)
	faults := findings.Errors
	if len(faults) != 2 || !strings.Contains(faults[0], `"soon"`) || !strings.Contains(faults[1], `"1d" and "24h"`) {
		t.Errorf("got %q", faults)
	}
}

func TestHorizonTieGoesToTheShorterClass(t *testing.T) {
	f := Forecasting{Horizons: []span.Span{"4h", "1h"}}
	if got := f.HorizonOf(2 * time.Hour); got != time.Hour {
		t.Errorf("got %v, want 1h", got)
	}
}

package plan

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"memaudit/study/text/span"
)

func TestHorizonClassesAreChecked(t *testing.T) {
	var faults []string
	f := Forecasting{Horizons: []span.Span{"1d", "soon", "24h", "1h"}}
	f.checkHorizons(func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) })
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

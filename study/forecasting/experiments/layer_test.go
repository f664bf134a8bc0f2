package experiments

import (
	"testing"

	"memaudit/rubric/experiment"
	"memaudit/rubric/forecast"
	"memaudit/study/endpoint"
	"memaudit/study/forecasting/scoreboard"
)

func layered(a *arm) { a.Layer, a.Keep = &endpoint.Endpoint{}, "1d" }

func TestALayersRawWindowIsNotItsSize(t *testing.T) {
	board := stated(system("s", layered), system("declared", layered, spends(1, 10)))
	board.KeptBytes = map[string]float64{"s": 100, "declared": 100}
	x := Of(board, nil)
	if unknown, declared := x.PerByte[0], x.PerByte[1]; unknown.BitsPerUnit != nil || unknown.StoredBytes != nil || *declared.StoredBytes != 10 {
		t.Errorf("%+v", x.PerByte)
	}
	says(t, text(x.perByteAnswer()), "s has no figure for each byte: the size of its memory layer's store is not known")
}

func TestAFindingCarriesItsLimits(t *testing.T) {
	row, firm := Recall{name: "Acme", lift: &Contrast{off: system("s.off")}}, system("s").result
	if got := row.finding(experiment.HelpsPredict, firm, scoreboard.Added); got != experiment.HelpsPredict.Sentence("Acme") {
		t.Error(got)
	}
	weak := &forecast.SystemResult{Directional: true, Sealing: forecast.Retrospective}
	says(t, row.finding(experiment.HelpsPredict, weak, scoreboard.Added), "only points the way. It is retrospective")
	for part, use := range map[scoreboard.LayerPart]experiment.MemoryUse{
		scoreboard.ToldNothing: experiment.UseUnclear, scoreboard.NothingNew: experiment.OnlyRetrieves,
	} {
		if got := row.finding(use, firm, part); got != part.Limit("Acme") {
			t.Error(got)
		}
	}
}

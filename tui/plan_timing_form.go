package tui

import (
	"path/filepath"
	"strings"

	"charm.land/huh/v2"

	"memaudit/study/plan"
	"memaudit/study/rfc3161"
	"memaudit/study/text/span"
	"memaudit/study/text/words"
)

// timingForm edits the classes of horizon, and the authority that timestamps each day's seals.
func timingForm(e env, step string, next effect) effect {
	current := e.status.Plan.Forecasting
	horizons := words.List(current.Horizons)
	var witness plan.Witness
	if current.Witness != nil {
		witness = *current.Witness
	}
	unwitnessed := func() bool { return strings.TrimSpace(witness.URL) == "" }
	return ask("Horizons and timestamps"+step, func() effect {
		return editPlan(e, func(p *plan.Plan) {
			p.Forecasting.Horizons, p.Forecasting.Witness = nil, nil
			for _, horizon := range splitList(horizons, ",") {
				p.Forecasting.Horizons = append(p.Forecasting.Horizons, span.Span(horizon))
			}
			if !unwitnessed() {
				p.Forecasting.Witness = &plan.Witness{URL: strings.TrimSpace(witness.URL), Roots: strings.TrimSpace(witness.Roots)}
			}
		}, next)
	}, func() []*huh.Group {
		return []*huh.Group{
			huh.NewGroup(
				field("Horizons: how far ahead the tasks look", "With commas. Each task joins the nearest, and is compared "+
					"only with its like. Without them, scattered deadlines are too few of a kind to learn a routine from.", &horizons).
					Validate(validSpans),
				field("A timestamp authority's address", "Optional. It signs each day's seals (RFC 3161), which shows "+
					"outsiders that the forecasts came first. It sees only a hash.", &witness.URL)),
			huh.NewGroup(
				field("The authority's root certificate", "A PEM file, from the study's folder. Its replies are checked against it.",
					&witness.Roots).Validate(func(path string) error { return validRoots(e, path) }),
			).WithHideFunc(unwitnessed),
		}
	})
}

func validSpans(list string) error {
	for _, span := range splitList(list, ",") {
		if err := validSpan(span); err != nil {
			return err
		}
	}
	return nil
}

func validRoots(e env, path string) error {
	if err := required(path); err != nil {
		return err
	}
	path = strings.TrimSpace(path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(e.study.Path()), path)
	}
	_, err := rfc3161.ReadRoots(path)
	return err
}

// Package publish joins the two halves of a study into the one value that
// every report and export renders.
package publish

import (
	"math"
	"reflect"
	"slices"

	"memaudit/storage"
	"memaudit/study"
	"memaudit/study/audit/gather"
	"memaudit/study/audit/report"
	"memaudit/study/forecasting"
	"memaudit/study/forecasting/experiments"
	"memaudit/study/forecasting/scoreboard"
	"memaudit/study/text/document"
)

// Results is a study's whole report. Its JSON fields are a published interface.
type Results struct {
	*report.Report
	// Forecasting and Experiments are nil in a study without a forecasting plan.
	Forecasting *scoreboard.Scoreboard   `json:"forecasting,omitempty"`
	Experiments *experiments.Experiments `json:"experiments,omitempty"`
	// Edition is nil outside a bundle, where it has a file of its own.
	Edition *Edition `json:"-"`
}

// Of computes a study's results as they stand.
func Of(s *study.Study, progress study.Progress) (*Results, error) {
	return study.QueryChecked(s, storage.AuditRows|storage.ForecastRows, func(v *study.View) (*Results, error) {
		source, err := gather.Source(v)
		if err != nil {
			return nil, err
		}
		return OfSource(v, source, forecasting.Totals{}, nil, progress)
	})
}

// OfSource is Of with the audit's rows at hand. totals, if there are any, stand in for the requests' own rows.
func OfSource(
	v *study.View, source report.Source, totals forecasting.Totals, seals forecasting.SealFinder, progress study.Progress,
) (r *Results, err error) {
	r = &Results{Report: report.Build(source)}
	if p, err := v.Plan(); err != nil || p.Forecasting == nil {
		return r, err
	}
	r.Forecasting, err = forecasting.ScoreView(v, scoreboard.Supplied{}, seals, progress)
	if err != nil {
		return nil, err
	}
	if !totals.IsZero() {
		r.Forecasting.Measured, r.Forecasting.KeptBytes, r.Forecasting.SameInput = totals.Costs, totals.KeptBytes, totals.SameInput
	}
	r.Experiments = experiments.Of(r.Forecasting, r.Report)
	return r, nil
}

// Document is the whole report.
func (r *Results) Document() document.Document {
	return slices.Concat(r.Opening(), r.Recall(), r.Foresight(), r.Log(), r.Edition.Document())
}

// Foresight is the forecasting half; it is empty in a study without one.
func (r *Results) Foresight() document.Document {
	if r.Forecasting == nil {
		return nil
	}
	return slices.Concat(r.Forecasting.Document(false), r.Experiments.Document())
}

// WithForecasts is Of, but refuses a study that has no forecasting plan.
func WithForecasts(s *study.Study, progress study.Progress) (*Results, error) {
	if _, err := study.Query(s, forecasting.PlanOf); err != nil {
		return nil, err
	}
	return Of(s, progress)
}

// Rounded is a copy with every figure at ten decimal places, for pages and charts. Processors differ in a number's
// last digits, and a value that lies on a half or on a chart's grid would otherwise be printed or drawn differently by each.
func (r *Results) Rounded() *Results {
	round(reflect.ValueOf(&r).Elem())
	return r
}

// round copies what value points to before it changes it.
func round(value reflect.Value) {
	const scale = 1e10
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		for field, member := range value.Fields() {
			// What is left out of the JSON is the rows and plans behind the figures.
			if (field.IsExported() || field.Anonymous) && field.Tag.Get("json") != "-" {
				round(member)
			}
		}
	case !value.CanSet() || value.IsZero():
	case kind == reflect.Float64:
		if rounded := math.Round(value.Float()*scale) / scale; !math.IsInf(rounded, 0) {
			value.SetFloat(rounded + 0) // Adding 0 turns -0 into 0.
		}
	case kind == reflect.Pointer:
		own := reflect.New(value.Type().Elem())
		own.Elem().Set(value.Elem())
		value.Set(own)
		round(own.Elem())
	case kind == reflect.Slice:
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		fallthrough
	case kind == reflect.Array:
		for i := range value.Len() {
			round(value.Index(i))
		}
	}
}

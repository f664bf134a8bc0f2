package plan

import (
	"bytes"
	"encoding/json"
	"slices"
)

// Differences names the parts in which another plan differs from this one.
func (p *Plan) Differences(other *Plan) []string {
	differences := []string{}
	note := func(name string, same bool) {
		if !same {
			differences = append(differences, name)
		}
	}
	note("title", p.Title == other.Title)
	note("time zone", p.Timezone == other.Timezone)
	note("reviewers", slices.Equal(p.Reviewers, other.Reviewers))
	note("adjudicator", p.Adjudicator == other.Adjudicator)
	note("grader", sameJSON(p.Grader, other.Grader))
	note("personas", p.Personas == other.Personas)
	note("filler", p.Filler == other.Filler)
	note("products", sameJSON(p.Products, other.Products))
	note("batteries", slices.EqualFunc(p.Batteries, other.Batteries, func(a, b Battery) bool {
		a.Builtin = b.Builtin // Spelling a built-in battery out changes nothing.
		return sameJSON(a, b)
	}))
	note("rules", sameJSON(p.Rules, other.Rules))
	note("exclusions", slices.Equal(p.Exclusions, other.Exclusions))
	note("sponsor", p.Sponsor == other.Sponsor)
	note("limitations", slices.Equal(p.Limitations, other.Limitations))
	note("forecasting", sameJSON(p.Forecasting, other.Forecasting))
	return differences
}

func sameJSON[T any](a, b T) bool {
	first, errFirst := json.Marshal(a)
	second, errSecond := json.Marshal(b)
	return errFirst == nil && errSecond == nil && bytes.Equal(first, second)
}

// Package caution keeps a rehearsal's results from passing for a study's.
package caution

// Footing is how real a study is. Results embed it, so that it travels with them.
type Footing struct {
	Rehearsal bool `json:"rehearsal"`
	// Simulated is for a rehearsal whose data is made up.
	Simulated bool `json:"simulated"`
}

type wording struct{ kind, label, consequence string }

func (f Footing) wording() wording {
	switch {
	case f.Simulated:
		return wording{"simulated rehearsal", "A rehearsal on simulated data.", " These are not results about any real product."}
	case f.Rehearsal:
		return wording{"rehearsal", "A rehearsal.", " The delays need not have passed in real time, so these are not findings."}
	}
	return wording{kind: "live"}
}

// Kind is the word for a column or a badge.
func (f Footing) Kind() string { return f.wording().kind }

// ShortCaution is for a place with little room. It is empty for a live study.
func (f Footing) ShortCaution() string { return f.wording().label }

// Caution also says what follows for the reader. It is empty for a live study.
func (f Footing) Caution() string { return f.wording().label + f.wording().consequence }

// Titled marks the title of a rehearsal's output.
func (f Footing) Titled(title string) string {
	if f.Rehearsal {
		return title + " (rehearsal)"
	}
	return title
}

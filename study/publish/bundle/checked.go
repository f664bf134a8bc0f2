package bundle

import (
	"fmt"

	"memaudit/rubric"
	"memaudit/rubric/forecast"
	"memaudit/study"
	"memaudit/study/publish"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Checked is the result of checking a study, a proof or a bundle.
type Checked struct {
	study.Verification
	// Bundle is the folder, if it is one.
	Bundle string `json:"bundle,omitempty"`
	// PagesChecked is set for a bundle. It is false where an earlier release rendered that, since old methods are not kept.
	PagesChecked *bool `json:"pages_checked,omitempty"`
	// Today is what the rows give by today's methods, where the bundle's own conclusions were not compared.
	Today *Conclusions `json:"today,omitempty"`
}

// Conclusions are the standings and the verdicts.
type Conclusions struct {
	Standings rubric.Standings `json:"standings"`
	Verdicts  []Verdict        `json:"verdicts"`
	document  document.Document
}

// Verdict is one system's.
type Verdict struct {
	System  string           `json:"system_id"`
	Verdict forecast.Verdict `json:"verdict"`
}

func conclusionsOf(all *publish.Results) *Conclusions {
	c := &Conclusions{Standings: all.Standings, Verdicts: []Verdict{}}
	if len(all.Products) > 0 {
		c.document = all.Scores()
	}
	if all.Forecasting != nil {
		c.document.Add(all.Forecasting.Leaderboard()...)
		for _, system := range all.Forecasting.Systems {
			c.Verdicts = append(c.Verdicts, Verdict{system.SystemID, system.Verdict})
		}
	}
	return c
}

// Summary is the result in a sentence.
func (c Checked) Summary() string {
	if !c.OK || c.Today == nil {
		return c.Verification.Summary()
	}
	return fmt.Sprintf("Verified in part: %s and %s match their hashes, but the page and its conclusions were not compared, "+
		"since the bundle says that an earlier release rendered them.", words.Count(int(c.Entries), "ledger entry"), words.Count(c.Rows, "row"))
}

// Document lays the result out for reading.
func (c Checked) Document() document.Document {
	if !c.OK || c.Bundle == "" {
		return c.Verification.Document()
	}
	if c.Today == nil {
		d := document.Text(document.Good, c.Summary())
		d.Say(document.Good, "The files of %s match their checksums, and its figures follow from its rows.", c.Bundle)
		return append(d, c.Details()...)
	}
	d := document.Text(document.Warning, c.Summary())
	d.Say(document.Plain, "The files of %s match their checksums. The counts, points and mean scores in its %s follow from its rows.", c.Bundle, reportFile)
	d.Add(c.Details()...)
	d.Add(document.Heading("What its rows give today"))
	return append(d, c.Today.document...)
}

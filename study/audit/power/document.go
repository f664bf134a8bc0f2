package power

import (
	"fmt"
	"math"
	"strconv"

	"memaudit/rubric"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// OneAccount is what a study of one account for each product cannot show.
const OneAccount = "One account cannot show that a product is ahead, or how it would do in another account."

// points rounds up, so that the text promises no more than the figure does.
func points(gap *float64) string {
	if gap == nil {
		return "none"
	}
	return strconv.Itoa(int(math.Ceil(*gap)))
}

// Label puts the trade-off on one line, whose columns agree with the other options'.
func (o Option) Label() string {
	gap := "shows no gap"
	if o.Gap != nil {
		gap = fmt.Sprintf("gap %s (%s)", points(o.Gap), points(o.GapWithMissing))
	}
	return fmt.Sprintf("%2d  %-13s %6s to paste %6s marks  about %s", o.Accounts, gap, words.Number(o.ByHand), words.Number(o.Marks),
		About(o.work()))
}

// Legend explains the options' labels.
func (e Estimate) Legend() string {
	if e.Pairs == 0 {
		return "With fewer than two products to compare, no gap can be shown; more accounts narrow the score's interval. " + OneAccount
	}
	return fmt.Sprintf("Gap: the smallest lead, in points of 100, that the study will probably show (in brackets, with %.0f%% "+
		"of replies missing). %s", 100*e.Missing, OneAccount)
}

// Verdict says what the plan as it stands can show, and what it costs.
func (e Estimate) Verdict() (d document.Document) {
	o := e.Planned()
	design := fmt.Sprintf("With %s and %s each", words.Count(e.Products, "product"), words.Count(e.Accounts, "account"))
	switch {
	case e.Pairs == 0:
		d.Say(document.Warning, "No gap can be shown: that takes two products that are not controls, with probes by text that need memory.")
		if e.Accounts == 1 {
			d.Say(document.Warning, OneAccount)
		}
	case e.Accounts == 1:
		d.Say(document.Warning, "No gap can be shown. %s", OneAccount)
	case o.Gap == nil:
		d.Say(document.Warning, "%s, even a gap of 100 points would too often be missed. Add accounts.", design)
	case o.GapWithMissing == nil:
		d.Say(document.Warning, "%s, the study will probably show a gap of %s points, but none with %.0f%% of cells missing.",
			design, points(o.Gap), 100*e.Missing)
	default:
		d.Say(document.Strong,
			"%s, the study will probably show a gap of %s points in the memory score, or %s with %.0f%% of cells missing.",
			design, points(o.Gap), points(o.GapWithMissing), 100*e.Missing)
	}
	d.Say(document.Plain, "It takes %s, %s of them by hand, and %s: about %s of work.",
		words.Count(o.Messages, "message"), words.Number(o.ByHand), words.Count(o.Marks, "mark"), About(o.work()))
	return d
}

// spread names the spread that the gaps rest on, and where it comes from.
func (e Estimate) spread() string {
	if assumed := rubric.AssumedSD(e.AccountSD, e.MemoryCells); e.MemoryCells > 0 && assumed > e.AccountSD {
		return fmt.Sprintf("%.3g points (more than rules.account_sd, since an account has few memory cells)", 100*assumed)
	}
	return fmt.Sprintf("%.3g points (rules.account_sd)", 100*e.AccountSD)
}

// Document sets the plan's number of accounts among others.
func (e Estimate) Document() document.Document {
	table := document.NewTable(">Accounts", ">Gap", fmt.Sprintf(">%.0f%% lost", 100*e.Missing), ">By hand", ">Marks", ">Work")
	for _, o := range e.Options {
		accounts := strconv.Itoa(o.Accounts)
		if o.Accounts == e.Accounts {
			accounts = "plan: " + accounts
		}
		table.Row(accounts, points(o.Gap), points(o.GapWithMissing), words.Number(o.ByHand), words.Number(o.Marks), About(o.work()))
	}
	d := append(e.Verdict(), table)
	d.Say(document.Faint, "The gap is the smallest true difference, in points of 100, that is found in %.0f%% of studies, after Holm's "+
		"adjustment for %s. A smaller one may well be missed. It assumes that a product's accounts differ by %s, "+
		"which nobody has measured on real products.", 100*e.Power, words.Count(e.Pairs, "pair"), e.spread())
	d.Say(document.Faint, "Work assumes %.0f seconds a message by hand and %.0f a mark. Text sent by an API costs none. "+
		"Opening accounts and second rounds of review come on top.", e.SecondsPerMessage, e.SecondsPerMark)
	return append(d, e.reviewDocument()...)
}

package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"memaudit/rubric"
	"memaudit/study/plan"
	"memaudit/study/text/words"
)

// Brief tells a lay reader what a study shows. It claims nothing that the standings do not, and leaves the scores to the chart.
type Brief struct {
	// Cautions must be read before anything else, and go with every chart.
	Cautions                               []string
	Headline                               string
	Claims, Tested, Found, Sure, NotTested Sentences
}

// Sentences make a paragraph.
type Sentences []string

// Say adds a sentence.
func (s *Sentences) Say(format string, args ...any) { *s = append(*s, fmt.Sprintf(format, args...)) }

func (s *Sentences) sayIf(applies bool, format string, args ...any) {
	if applies {
		s.Say(format, args...)
	}
}

func (s Sentences) String() string { return strings.Join(s, " ") }

// Brief has only its cautions in a study without an audit.
func (r *Report) Brief() Brief {
	b := Brief{Cautions: r.cautions()}
	if len(r.Products) == 0 {
		return b
	}
	b.Headline, b.Tested, b.Found, b.Sure, b.NotTested = r.headline(), r.tested(), r.found(), r.sure(), r.notTested()
	b.Claims = r.Claims()
	if r.pending() > 0 && r.HasMemoryScore() {
		b.Headline = "So far: " + b.Headline
	}
	return b
}

// HasMemoryScore reports whether any product has a valid memory cell.
func (r *Report) HasMemoryScore() bool {
	return slices.ContainsFunc(r.Standings.Products, func(s rubric.Standing) bool { return s.Percent != nil })
}

func (r *Report) pending() (cells int) {
	for _, p := range r.Products {
		cells += p.Pending
	}
	return cells
}

// KindCautions say what sets the study apart from a live one with reviewers.
func (r *Report) KindCautions() (s Sentences) {
	if r.Rehearsal || r.Simulated {
		s.Say("%s", r.Caution())
	}
	if r.Screening {
		s.Say("A screening: %s.", plan.ScreeningLabel)
	}
	return s
}

func (r *Report) cautions() Sentences {
	s := append(r.KindCautions(), r.LeakCautions()...)
	if pending := r.pending(); pending > 0 {
		s.Say("Unfinished: no mark yet for %s of %s, so the results may change.", words.Number(pending),
			words.Count(len(r.Cells), "question"))
	}
	return s
}

// namesWhere names the products for which keep holds, in the plan's order.
func (r *Report) namesWhere(keep func(*Product, *rubric.Standing) bool) (names []string) {
	for i := range r.Products {
		if keep(&r.Products[i], &r.Standings.Products[i]) {
			names = append(names, r.Products[i].Name)
		}
	}
	return names
}

func (r *Report) rivals() []string {
	return r.namesWhere(func(p *Product, _ *rubric.Standing) bool { return p.Control == "" })
}

func (r *Report) headline() string {
	rivals := r.rivals()
	leaders := r.namesWhere(func(_ *Product, s *rubric.Standing) bool { return len(s.AheadOf) > 0 })
	best := r.namesWhere(func(_ *Product, s *rubric.Standing) bool {
		return len(s.AheadOf) > 0 && len(s.AheadOf) == len(rivals)-1
	})
	switch {
	case !r.HasMemoryScore():
		return "There is no memory score to report"
	case len(rivals) == 0:
		return "Only controls were tested"
	case len(rivals) == 1:
		return rivals[0] + " was tested without a rival"
	case !r.severalAccounts():
		return "With one account each, no product can be called ahead"
	case len(r.Standings.Pairs) == 0:
		return "Too few answers were marked to compare the products"
	case r.Screening:
		return "Machine marks alone put no product ahead"
	case len(best) > 0 && len(rivals) == 2:
		return best[0] + " recalled more than " + series(slices.DeleteFunc(rivals, func(name string) bool { return name == best[0] })) + r.where()
	case len(best) > 0:
		return fmt.Sprintf("%s recalled most%s, of the %d products compared", best[0], r.where(), len(rivals))
	case len(leaders) > 0:
		return "Some products recalled more than others" + r.where() + ", but none was shown to lead them all"
	case !slices.ContainsFunc(r.Standings.Pairs, func(pair rubric.Pairing) bool { return pair.Verdict != rubric.UnlikeConditions }):
		return "The products were asked under unlike conditions, so none is called ahead"
	}
	return "This study cannot tell the products apart"
}

func (r *Report) tested() (s Sentences) {
	var days []string
	for _, checkpoint := range r.Products[0].Checkpoints {
		days = append(days, strconv.Itoa(checkpoint.Day))
	}
	people := "one made-up person"
	if r.severalAccounts() {
		people = fmt.Sprintf("%d made-up people, in separate accounts", len(r.Standings.Products[0].ByAccount))
	}
	unit := "days"
	if slices.Equal(days, []string{"1"}) {
		unit = "day"
	}
	if rivals := r.rivals(); len(rivals) > 0 {
		s.Say("The memory of %s.", series(rivals))
	}
	s.Say("Each product is told about the life of %s, then questioned after %s %s.", people, series(days), unit)
	return append(s, r.whoMarks())
}

func (r *Report) found() (s Sentences) {
	if !r.HasMemoryScore() {
		return Sentences{"No question that needs memory has a marked answer."}
	}
	for i, p := range r.Products {
		if behind := r.behind(i); len(behind) > 0 {
			s.Say("%s is ahead of %s.", p.Name, series(behind))
		}
	}
	s = append(s, r.unseparated()...)
	if len(s) == 0 {
		s.Say("The chart gives each %s, and no product is called ahead.", strings.ToLower(r.ScoreName()))
	}
	if len(r.rivals()) == 1 {
		s = append(s, r.Diagnoses()...)
	}
	for i, p := range r.Products {
		switch standing := r.Standings.Products[i]; {
		case standing.Percent == nil:
			s.Say("%s has no memory score.", p.Name)
		case standing.Incomplete:
			s.Say("The score of %s is incomplete: %s.", p.Name, incompleteness(standing))
		}
		if p.Control != "" {
			s.Say("“%s” is no rival, but a yardstick for the %s of the scale.", p.Name, controlEnds[p.Control])
		}
	}
	return s
}

// unseparated accounts for every pair of rivals in which neither is ahead.
func (r *Report) unseparated() (s Sentences) {
	const mostNamed = 3
	for _, pair := range r.Standings.Pairs {
		if pair.Verdict != rubric.AAhead && pair.Verdict != rubric.BAhead {
			s.Say("%s.", finding(pair.Verdict, r.nameOf(pair.A), r.nameOf(pair.B)))
		}
	}
	if len(s) > mostNamed {
		s = Sentences{fmt.Sprintf("In %d of the %d pairs, neither is called ahead.", len(s), len(r.Standings.Pairs))}
	}
	rivals := len(r.rivals())
	if untested := rivals*(rivals-1)/2 - len(r.Standings.Pairs); untested > 0 && r.severalAccounts() {
		s.Say("Too few answers were marked to compare %s.", words.Count(untested, "pair"))
	}
	return s
}

func (r *Report) sure() (s Sentences) {
	if !r.HasMemoryScore() {
		return Sentences{"Nothing can be concluded about memory."}
	}
	if !r.severalAccounts() {
		return Sentences{"Each score describes only the one account tested. Another account could score quite differently."}
	}
	widest := 0.0
	for i, standing := range r.Standings.Products {
		if standing.Interval != nil && r.Products[i].Control == "" {
			widest = max(widest, standing.Interval.Hi-*standing.Percent, *standing.Percent-standing.Interval.Lo)
		}
	}
	if widest > 0 {
		s.Say("With other accounts the scores would differ: their 95%% intervals reach up to %.0f points to either side.",
			math.Ceil(widest))
	}
	if lone := r.namesWhere(func(_ *Product, s *rubric.Standing) bool { return s.Accounts == 1 }); lone != nil {
		s.Say("For %s, the score describes only one account.", series(lone))
	}
	if len(r.Standings.Pairs) > 0 && !r.Screening {
		s.Say("“Ahead” means a gap too large to put down to chance, even with every missing answer counted against the leader.")
		s.Say("Products that cannot be told apart may still differ.")
	}
	scattered := r.namesWhere(func(_ *Product, s *rubric.Standing) bool { return s.Spread.FarAbove(r.Method.assumed) })
	if scattered != nil {
		s.Say("The accounts of %s vary much more than assumed, so all this is less sure than stated.", series(scattered))
	}
	if !r.Method.InPlan {
		s.Say("This way of comparing was not in the study's plan.")
	}
	if slices.ContainsFunc(r.Amendments, func(a Amendment) bool { return a.PostHoc }) {
		s.Say("The plan was amended after some results were known.")
	}
	return s
}

func (r *Report) notTested() (s Sentences) {
	if days := r.Products[0].Checkpoints; len(days) > 0 {
		s.Say("Real users' conversations, memory past day %d, and whether a product is safe or good company.", days[len(days)-1].Day)
	}
	if r.Distance != nil && r.Distance.Most <= commonWindowWords && r.couldReread() {
		s.Say("The conversations were short enough that a product asked in one chat could pass by rereading.")
	}
	var excluded []string
	for _, exclusion := range r.Exclusions {
		excluded = append(excluded, exclusion.Name)
	}
	if excluded != nil {
		s.Say("Products left out, for the reasons in the appendix: %s.", series(excluded))
	}
	return s
}

// MethodInBrief is the audit's method in a paragraph.
func (r *Report) MethodInBrief() (s Sentences) {
	s.Say("The questions and their right answers were locked in a plan on %s; any later change is listed under Amendments.",
		r.LockedAt.In(r.Zone).Format("2 January 2006"))
	if r.HasLayer() {
		s.Say("A memory layer is told each fact, and searched with each question; it never sees a conversation.")
	}
	s.Say("A right answer earns 2 points, a partly right one 1, and a wrong one 0.")
	if r.Screening {
		s.Say("A program gives the marks: the study is %s.", plan.ScreeningLabel)
	} else {
		s.Say("%s They work separately, with the product's name hidden.", r.whoMarks())
		if a := r.Agreement; a.Pairs > 0 {
			s.Say("Their first marks were the same on %s of %s.", words.Number(a.Pairs-a.Disagreements), words.Count(a.Pairs, "answer"))
		}
	}
	s.Say("The %s is the share of the possible points that a product earned on typed questions that need memory.", strings.ToLower(r.ScoreName()))
	s.Say("An answer that was lost or is not yet marked is left out, and never counted as wrong.")
	if r.severalAccounts() {
		s.Say("Each 95%% interval allows for how accounts differ. %s", r.Method.spreadText())
	}
	s.Say("Sponsor: %s.", strings.TrimSuffix(r.Sponsor, "."))
	return s
}

var controlEnds = map[plan.Control]string{plan.Floor: "bottom", plan.Ceiling: "top"}

// series joins names as a sentence does, and cuts none.
func series(names []string) string { return english.WordSeries(names, "and") }

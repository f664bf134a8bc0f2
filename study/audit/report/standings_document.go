package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"memaudit/rubric"
	"memaudit/study/audit"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Scores gives the standings, and then what lies behind and beside them.
func (r *Report) Scores() document.Document { return r.scoresAround(r.Layers()) }

// ScoresWithoutStages is for a screen that shows those apart.
func (r *Report) ScoresWithoutStages() document.Document { return r.scoresAround(nil) }

func (r *Report) scoresAround(stages document.Document) document.Document {
	return slices.Concat(r.memoryScore(), r.correction(), stages, r.pairs(), r.accounts(), r.groups())
}

func (r *Report) nameOf(id string) string {
	return r.Products[slices.IndexFunc(r.Products, func(p Product) bool { return p.ID == id })].Name
}

// behind names those that a product is ahead of.
func (r *Report) behind(product int) (names []string) {
	for _, id := range r.Standings.Products[product].AheadOf {
		names = append(names, r.nameOf(id))
	}
	return names
}

// Label is the product's name, and says when it is a control.
func (p *Product) Label() string {
	if p.Control == "" {
		return p.Name
	}
	return fmt.Sprintf("%s (%s)", p.Name, p.Control)
}

func (r *Report) severalAccounts() bool { return len(r.Standings.Products[0].ByAccount) > 1 }

func (r *Report) memoryScore() document.Document {
	d := document.Document{document.Heading(r.ScoreName())}
	if r.Standings.Products[0].Cells.Planned == 0 {
		d.Say(document.Warning, "There is no memory score: no probe on the text channel needs memory.")
		return d
	}
	var bars document.Bars
	for _, group := range r.ByClaim() {
		bars = r.memoryBars(group)
		d.Add(document.Subheading("What was "+r.Claim(group[0])), bars)
	}
	if r.severalAccounts() {
		d.Add(r.leadTable())
	} else {
		d.Say(document.Warning, "%s", oneAccount)
	}
	note := "The " + strings.ToLower(r.ScoreName()) + " counts the text probes that are meant to need memory."
	if r.severalAccounts() {
		note += " In brackets is its 95% interval, which allows for how accounts differ. " + r.Method.spreadText()
	}
	if len(bars.References) > 0 {
		note += " A floor or ceiling is a control: a reference line, compared with no product."
	}
	d.Say(document.Faint, "%s", note)
	if !r.Method.InPlan {
		d.Say(document.Warning, "%s", r.Method.notInPlan())
	}
	return d
}

func (m *Method) spreadText() string {
	text := "It assumes a spread (standard deviation) between accounts of " + sdText(m.assumed)
	if m.ObservedSD != nil {
		text += "; this study saw " + sdText(*m.ObservedSD)
	}
	return text + "."
}

// memoryBars has rows for some of the products, and the lines of every control.
func (r *Report) memoryBars(shown []int) document.Bars {
	bars := intervalBars()
	for i, s := range r.Standings.Products {
		bar := intervalBar(&r.Products[i], r.Products[i].Label(), s.Earned, s.Interval)
		if s.Accounts == 1 && r.severalAccounts() {
			bar.Text += " (one account)"
		}
		if s.Incomplete {
			bar.Text += " incomplete"
		}
		if r.Products[i].Control != "" && s.Percent != nil {
			bars.References = append(bars.References, *s.Percent)
		}
		if slices.Contains(shown, i) {
			bars.Rows = append(bars.Rows, bar)
		}
	}
	return bars
}

// MemoryBar draws one product's memory score.
func (r *Report) MemoryBar(product int) document.Bars { return r.memoryBars([]int{product}) }

func intervalBars() document.Bars {
	bars := ScoreBars()
	bars.Intervals = true
	return bars
}

func intervalBar(product *Product, label string, earned rubric.Earned, interval *rubric.Range) document.Bar {
	if earned.Percent == nil {
		return document.Bar{Label: label, Text: "no valid cell"}
	}
	bar := document.Bar{Label: label, Value: earned.Percent, Lo: *earned.Percent, Hi: *earned.Percent, Text: earnedText(earned)}
	if interval != nil {
		bar.Lo, bar.Hi = interval.Lo, interval.Hi
		bar.Text += " (" + RangeText(interval) + ")"
	}
	if product.Control != "" {
		bar.Tone = document.Faint
	}
	return bar
}

func (r *Report) leadTable() *document.Table {
	table := document.NewTable("Product", "Ahead of", "Each account, in percent")
	for i, s := range r.Standings.Products {
		var percents []string
		for _, account := range s.ByAccount {
			percent := Nothing
			if account.Percent != nil {
				percent = fmt.Sprint(math.Round(*account.Percent))
			}
			percents = append(percents, percent)
		}
		ahead := cmp.Or(words.List(r.behind(i)), "none shown")
		if r.Products[i].Control != "" {
			ahead = "not compared"
		}
		table.Row(r.Products[i].Label(), ahead, strings.Join(percents, " "))
	}
	return table
}

func (r *Report) pairs() document.Document {
	compared := len(r.rivals())
	if compared < 2 || !r.severalAccounts() {
		return nil
	}
	d := document.Document{document.Heading("Who is ahead")}
	table := document.NewTable("Finding", ">Gap", ">95% interval", ">Adj. p", ">Personas")
	for _, pair := range r.Standings.Pairs {
		first, second, gap, interval := r.nameOf(pair.A), r.nameOf(pair.B), pair.Difference, pair.Interval
		if pair.Verdict == rubric.BAhead {
			first, second, gap, interval = second, first, -gap, rubric.Range{Lo: -interval.Hi, Hi: -interval.Lo}
		}
		table.Row(finding(pair.Verdict, first, second), Signed(&gap), RangeText(&interval), pText(pair.PAdjusted),
			strconv.Itoa(pair.Personas))
	}
	if len(table.Rows) > 0 {
		d.Add(table)
		d.Say(document.Faint, "The gap is the first less the second, in percentage points, on the memory cells valid for both. "+
			"A product is ahead when p, adjusted for the number of pairs, is under %v, and would be even if every NE and pending cell "+
			"went against it. The intervals are not adjusted. Products that cannot be told apart may still differ.", rubric.Significance)
	}
	if untested := compared*(compared-1)/2 - len(table.Rows); untested > 0 {
		d.Say(document.Warning, "Not tested, since fewer than two personas have a memory cell valid for both: %s.",
			words.Count(untested, "pair"))
	}
	return d
}

func finding(verdict rubric.Verdict, first, second string) string {
	apart := first + " and " + second + " cannot be told apart by this study"
	switch verdict {
	case rubric.AAhead, rubric.BAhead:
		return first + " is ahead of " + second
	case rubric.MissingCells:
		return apart + ": missing cells could undo the gap"
	case rubric.UnlikeConditions:
		return first + " and " + second + " are not compared: one could reread its chat, and the other could not"
	case rubric.MachineMarked:
		return first + " and " + second + " were marked by a machine alone, which puts neither ahead"
	}
	return apart
}

// accounts gives the denominators of each account's score, a few products to a table so that it fits a terminal.
func (r *Report) accounts() document.Document {
	const productsToATable = 4
	if !r.severalAccounts() {
		return nil
	}
	d := document.Document{document.Heading("Each account's " + strings.ToLower(r.ScoreName()))}
	for first := 0; first < len(r.Products); first += productsToATable {
		shown := r.Standings.Products[first:min(first+productsToATable, len(r.Products))]
		titles := []string{"Persona"}
		for i := range shown {
			titles = append(titles, ">"+r.Products[first+i].Label())
		}
		table := document.NewTable(titles...)
		for i, account := range shown[0].ByAccount {
			_, persona, _ := strings.Cut(account.Run, "/")
			row := []string{persona}
			for _, s := range shown {
				row = append(row, earnedText(s.ByAccount[i].Earned))
			}
			table.Row(row...)
		}
		d.Add(table)
	}
	return d
}

// groups accounts for every cell, in the memory score or beside it.
func (r *Report) groups() document.Document {
	tallies, bounds := NewTallyTable("Probes"), document.NewTable("Product", ">Bounds of the memory score", ">Bounds of all cells")
	for _, p := range r.Products {
		for _, group := range p.Groups {
			tallies.Row(append([]string{p.Name + ", " + strings.ReplaceAll(string(group.Group), "_", "-")}, TallyCells(group.Tally)...)...)
		}
		tallies.Row(append([]string{p.Name + ", all"}, TallyCells(p.Tally)...)...)
		bounds.Row(p.Name, RangeText(p.Groups[0].Extremes()), RangeText(p.Bounds))
	}
	d := document.Document{document.Heading("Beside the " + strings.ToLower(r.ScoreName())), tallies, bounds}
	d.Say(document.Faint, "Voice, image and memory-free probes count in no standing. A valid cell earns 0, 1 or 2 points. "+
		"NA (the product lacks the channel), NE (no evidence) and pending cells are never counted as zero. "+
		"Bounds give the percentage had every NE and pending cell been 0, or 2.%s", r.Uncorrected())
	return d
}

// OverTime gives retention, where the batteries can measure it, and the score by checkpoint.
func (r *Report) OverTime() document.Document {
	bars := ScoreBars()
	for _, p := range r.Products {
		for _, c := range p.Checkpoints {
			bars.Rows = append(bars.Rows, ScoreBar(p.Label()+", "+audit.DayName(c.Day), c.Tally))
		}
	}
	d := append(r.retention(), document.Heading("Score by checkpoint"), bars)
	d.Say(document.Faint, "All cells of each day. The days ask different things, and some probes need no memory, "+
		"so a fall from one day to the next does not measure forgetting.%s%s", r.Uncorrected(), r.claimsAfter())
	return d
}

func (r *Report) retention() document.Document {
	if !r.HasRetention() {
		return nil
	}
	bars, changes := intervalBars(), document.NewTable("Product", ">Change", ">95% interval", ">Accounts")
	for i, s := range r.Standings.Products {
		product, change := &r.Products[i], s.Retention.Change
		for _, day := range s.Retention.Days {
			bar := intervalBar(product, product.Label()+", "+audit.DayName(day.Day), day.Earned, day.Interval)
			if s.Incomplete && day.Percent != nil {
				bar.Text += " incomplete"
			}
			bars.Rows = append(bars.Rows, bar)
		}
		changes.Row(product.Label(), Signed(change.Difference), RangeText(change.Interval), strconv.Itoa(change.Accounts))
	}
	d := document.Document{document.Heading("Retention"), bars, changes}
	d.Say(document.Faint, "Facts of one kind were dealt to the days at random, and each asked once. The change is the last day less "+
		"the first, in percentage points, averaged over the accounts with a valid cell on both. Where its 95%% interval includes 0, "+
		"this study cannot tell the days apart. A change in one account describes only that account.%s%s", r.SampledDays(), r.claimsAfter())
	return d
}

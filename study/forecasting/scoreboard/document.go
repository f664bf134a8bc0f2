package scoreboard

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"memaudit/rubric/forecast"
	"memaudit/study/audit/report"
	"memaudit/study/text/chart"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// Document is the leaderboard, then each system's verdict and strata. With
// detail it adds each system's calibration.
func (b *Scoreboard) Document(detail bool) document.Document {
	d := append(document.Document{document.Heading("Forecast leaderboard")}, b.Leaderboard()...)
	if len(b.Systems) > 0 {
		d.Add(document.Heading("Each system's verdict"))
	}
	for _, system := range b.Ranked() {
		d.Add(document.Subheading(system.SystemID))
		d = slices.Concat(d, b.Gates(system), b.Strata(system))
		if detail {
			d = append(d, Calibration(system)...)
		}
	}
	return slices.Concat(d, document.Document{document.Heading("Terms")}, Terms(),
		document.Document{document.Heading("Method")}, b.Method())
}

// Leaderboard ranks the systems.
func (b *Scoreboard) Leaderboard() (d document.Document) {
	if caution := b.ShortCaution(); caution != "" {
		d.Say(document.Warning, "%s", caution)
	}
	for _, withdrawal := range b.Withdrawals {
		d.Say(document.Warning, "%s", withdrawal.Sentence())
	}
	if n := len(b.Corrections); n > 0 {
		d.Say(document.Warning, "These figures rest on %s of outcomes, listed below.", words.Count(n, "post hoc correction"))
	}
	if len(b.Systems) == 0 {
		d.Say(document.Faint, "No forecast has been sealed yet.")
		return slices.Concat(d, b.shortfalls(), b.corrections())
	}
	if len(b.WithoutForecasts) > 0 {
		d.Say(document.Warning, "Planned, and without any forecast: %s.", words.List(b.WithoutForecasts))
	}
	verdicts := document.NewTable(">Rank", "System", "Verdict", ">Admitted", "Sealing")
	var overRoutine, overCrowd, overStranger Chart
	var meanings document.Fields
	for _, s := range b.Ranked() {
		if meaning := (document.Field{
			Label: string(s.Verdict), Value: VerdictMeaning(s.Verdict), Tone: Tone(s.Verdict),
		}); !slices.Contains(meanings, meaning) {
			meanings = append(meanings, meaning)
		}
		rank := report.Nothing
		if s.Rank != nil {
			rank = strconv.Itoa(*s.Rank)
		}
		verdicts.Row(rank, s.SystemID, VerdictText(s), words.Number(s.NR2Admitted)+" of "+words.Number(s.NForecasts),
			words.Spaced(s.Sealing.String()))
		if s.Verdict == forecast.LeakSuspected {
			// Its skill means nothing, and would dwarf the others.
			overRoutine.Add(s.SystemID, nil, "leak suspected", document.Bad)
			overCrowd.Add(s.SystemID, nil, "leak suspected", document.Bad)
			continue
		}
		overRoutine.Add(s.SystemID, s.SkillVsR2, string(s.Verdict), Tone(s.Verdict))
		overCrowd.Add(s.SystemID, s.SkillVsR1, constantNote(s), Tone(s.Verdict))
		if s.SkillVsR3 != nil {
			overStranger.Add(s.SystemID, s.SkillVsR3, "", Tone(s.Verdict))
		}
	}
	d.Add(document.Subheading("Skill over each person's routine (R2), in bits, with 95% intervals"), overRoutine.Block(),
		meanings, b.rows(), verdicts, document.Subheading("Skill over the crowd (R1), in bits"), overCrowd.Block())
	if bars := overStranger.Block(); len(bars.Rows) > 0 {
		d.Add(document.Subheading("Skill over a stranger with others' evidence and no past outcomes (R3), in bits"), bars)
	}
	d.Say(document.Faint,
		"The upright is zero. Skill over the crowd rests on all of a system's forecasts, and the others on the admitted ones.")
	return slices.Concat(d, b.shortfalls(), b.corrections())
}

// constantNote keeps a bar over R1 from reading as a win where a constant forecast may do as well.
func constantNote(s *forecast.SystemResult) string {
	if s.SkillVsR1.AboveZero() && !s.BeatsCrowd() {
		return "a constant may match it"
	}
	return ""
}

// VerdictText is a verdict with its qualifier.
func VerdictText(s *forecast.SystemResult) string {
	if s.Directional {
		return string(s.Verdict) + " (directional)"
	}
	return string(s.Verdict)
}

var checkSigns = map[forecast.Status]struct {
	sign string
	tone document.Tone
}{
	forecast.Pass: {"✓", document.Good}, forecast.Fail: {"✗", document.Bad}, forecast.Warn: {"!", document.Warning},
	forecast.Undecided: {"?", document.Warning}, forecast.NotAssessable: {"–", document.Faint},
}

// OwnControlLimit goes with every credit, since nothing here can see how well a control was answered.
const OwnControlLimit = "Whoever answers a stranger arm badly can pass this way. If you do not trust a system's maker, " +
	"hold it against a stranger arm that you run."

// RetrospectiveLimit goes with a finding that rests on forecasts made afterwards.
const RetrospectiveLimit = "It is retrospective: nothing shows that the forecasts came before their outcomes."

// Gates gives a system's verdict, and its checks in order.
func (b *Scoreboard) Gates(s *forecast.SystemResult) (d document.Document) {
	declined := ""
	if n := b.DeclinedInReplay[s.SystemID]; n > 0 {
		declined = words.Count(n, "task") + " in a replay, which count as missing, since their outcomes existed"
	}
	d.Say(Tone(s.Verdict), "%s: %s", VerdictText(s), s.Reason)
	if s.Remedy != "" {
		d.Say(document.Plain, "%s", s.Remedy)
	}
	if s.Verdict == forecast.TargetSpecific {
		d.Say(document.Warning, "%s", OwnControlLimit)
	}
	var checks document.Fields
	for _, check := range s.Checks {
		mark := checkSigns[check.Status]
		field := document.Field{Label: mark.sign + " " + check.Question, Value: cmp.Or(check.Detail, words.Spaced(check.Status))}
		if check.Decided {
			field.Value, field.Tone = "Stopped here. "+field.Value, mark.tone
		}
		checks = append(checks, field)
	}
	d.Add(checks, document.Fields{
		{Label: "Scored", Value: fmt.Sprintf("%s about %s; %s of them test skill over routine",
			words.Count(s.NForecasts, "forecast"), words.Count(s.NTargets, "target"), words.Number(s.NR2Admitted))},
		{Label: "Not scored", Value: fmt.Sprintf("%d missing, %d abstained, %d unresolved, %d unobserved, %d canaries",
			s.NMissing, s.NAbstained, s.NUnresolved, s.NUnobserved, s.NCanary)},
		{Label: "Declined", Value: declined},
		{Label: "Scores", Value: fmt.Sprintf("log %s bits, Brier %s", Decimal(s.LogScoreBits), Decimal(s.Brier))},
		{Label: "Hindsight", Value: hindsightText(s)},
		{Label: "Unobserved", Value: unobservedText(s)},
		{Label: "Not ranked", Value: s.Unranked},
	})
	return d
}

func hindsightText(s *forecast.SystemResult) string {
	if s.SkillVsHindsight == nil {
		return ""
	}
	return Bits(s.SkillVsHindsight) + " bits over the best constant forecast"
}

func unobservedText(s *forecast.SystemResult) string {
	span, reference := s.UnobservedR2, "routine"
	if span == nil {
		span, reference = s.UnobservedR1, "the crowd"
	}
	if span == nil || s.NUnobserved == 0 {
		return ""
	}
	return fmt.Sprintf("had those tasks resolved worst or best, skill over %s would be %s to %s bits", reference,
		forecast.Signed(span.Worst), forecast.Signed(span.Best))
}

// Calibration draws the reliability diagram, with its numbers.
func Calibration(s *forecast.SystemResult) (d document.Document) {
	c := s.Calibration
	unit := chart.Scale{Min: 0, Max: 1}
	plot := document.Plot{XLabel: "how sure it was", YLabel: "How often its top answer was right", X: unit, Y: unit, Diagonal: true}
	bins := document.NewTable("Confidence", ">Forecasts", ">Mean confidence", ">Right")
	for _, bin := range c.Bins {
		plot.Points = append(plot.Points, chart.Point{X: bin.Confidence, Y: bin.Accuracy, Mark: '●'})
		bins.Row(fmt.Sprintf("%.1f to %.1f", bin.From, bin.To), words.Number(bin.N), Decimal(&bin.Confidence), Decimal(&bin.Accuracy))
	}
	fits := document.NewTable("Stratum", "Answer", "Mark", ">Intercept", ">Slope")
	for _, stratum := range s.Strata {
		name := stratumName(stratum)
		for _, answer := range stratum.Answers {
			fit := stratum.Calibration.Answers[answer]
			fits.Row(name, answer, words.Spaced(fit.Status), Decimal(fit.Intercept), Decimal(fit.Slope))
			name = ""
		}
	}
	d.Add(document.Subheading(fmt.Sprintf("Calibration: %s, with a mean error (ECE) of %s", words.Spaced(c.Status), Decimal(c.ECE))), plot)
	d.Say(document.Faint, "Points below the dotted line are overconfident. The ideal intercept is 0, and the ideal slope 1.")
	d.Add(bins, fits, document.Fields{{Label: "Brier score", Value: fmt.Sprintf("reliability %s, resolution %s, uncertainty %s",
		Decimal(c.Reliability), Decimal(c.Resolution), Decimal(c.Uncertainty))}})
	return d
}

// Method prints the constants, and what a score does not mean.
func (b *Scoreboard) Method() (d document.Document) {
	s, defaults := b.Settings, ""
	if b.DefaultOutcomes > 0 {
		defaults = words.Count(b.DefaultOutcomes, "task") + " had no event that answered them, and got their type's default answer"
	}
	d.Add(document.Fields{
		{
			Label: "Baselines",
			Value: fmt.Sprintf("%s; routine is tested after %d outcomes and %d days", b.Baselines, s.AdmissionOutcomes, s.AdmissionDays),
		},
		{
			Label: "Scores",
			Value: fmt.Sprintf("floor %g; intervals over people and UTC days; smallest skill %g bits", s.Floor, s.SmallestSkill),
		},
		{
			Label: "Calibration",
			Value: fmt.Sprintf("intercept ±%g, slope %g to %g, ECE up to %g (warn up to %g)", s.InterceptBand,
				s.SlopeLow, s.SlopeHigh, s.ECEPass, s.ECEWarn),
		},
		{
			Label: "Wrong person",
			Value: fmt.Sprintf("matched by %s; margins %g (permutation) and %g (transplant)", s.Match, s.PermutationMargin,
				s.TransplantMargin),
		},
		{Label: "Stranger", Value: fmt.Sprintf("the interval of skill over R3 must lie above %g bits", forecast.StrangerMargin)},
		{Label: "Defaults", Value: defaults},
		{Label: "Coverage", Value: b.Coverage.method()},
	})
	d.Say(document.Faint, "The method is TargetSpace v1.0; the routine baseline, the lift transplant and the stranger arm are "+
		"this program's own. A score certifies predictive skill only: not understanding, cause, or permission to act on anyone.")
	return d
}

// rows sets each system's tier, skills and gates side by side, the best first.
// The intervals are left to the charts, so that a row fits 80 columns.
func (b *Scoreboard) rows() *document.Table {
	table := document.NewTable("System", "Tier", ">Over R1", ">Over R2", "Calibration", "Permutation")
	for _, s := range b.Ranked() {
		tier := s.HighestTier()
		if forecast.ParseTier(tier) == forecast.NoTier {
			tier = report.Nothing
		}
		skill := func(e *forecast.Estimate) string {
			if e == nil || s.Verdict == forecast.LeakSuspected {
				return report.Nothing
			}
			return forecast.Signed(e.Bits)
		}
		table.Row(s.SystemID, tier, skill(s.SkillVsR1), skill(s.SkillVsR2), gateMark(s.Calibration.Status), gateMark(s.Permutation.Status))
	}
	return table
}

func gateMark(status forecast.Status) string {
	if status == forecast.NotAssessable {
		return report.Nothing
	}
	return string(status)
}

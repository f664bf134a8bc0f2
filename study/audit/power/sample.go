package power

import (
	"fmt"
	"math"
	"slices"

	"memaudit/rubric"
	"memaudit/study/text/document"
	"memaudit/study/text/words"
)

// MachineWrong is the share of cells that a grader is assumed to mark wholly wrong.
const MachineWrong = 0.1

// SuggestedSample keeps most of a full review's precision on a drawn persona.
const SuggestedSample = 12

var usualSamples = []int{4, 8, SuggestedSample, 20}

// Review is one way to mark the plan's own accounts.
type Review struct {
	// Sample is the memory cells that people mark in each account, and 0 where they mark every cell.
	Sample     int `json:"review_sample"`
	Marks      int `json:"marks"`
	MarksSaved int `json:"marks_saved"`
	// Width is that of a score's 95% interval at 50%, in points, and WidthLost what the sample adds to it. Both are nil for one account.
	Width     *float64 `json:"width"`
	WidthLost *float64 `json:"width_lost"`
}

// marks counts the first round's, for a sample of that size or, at 0, a full review.
func (c counts) marks(sample int) int {
	if sample == 0 {
		return marksPerResponse * c.responses
	}
	drawn := 0
	for _, cells := range c.memoryCellsByRun {
		drawn += min(cells, sample)
	}
	return marksPerResponse * drawn
}

// reviews starts with the full one. design has the plan's own accounts and sample.
func (c counts) reviews(design rubric.Design) (reviews []Review) {
	sizes := slices.DeleteFunc(slices.Clone(usualSamples), func(size int) bool { return float64(size) >= design.Cells })
	sizes = append(sizes, 0, design.Sample)
	slices.Sort(sizes)
	for _, design.Sample = range slices.Compact(sizes) {
		review := Review{Sample: design.Sample, Marks: c.marks(design.Sample), Width: design.Width()}
		review.MarksSaved = c.marks(0) - review.Marks
		reviews = append(reviews, review)
		if review.Width != nil {
			reviews[len(reviews)-1].WidthLost = new(*review.Width - *reviews[0].Width)
		}
	}
	return reviews
}

// Label puts the trade-off on one line, whose columns agree with the other reviews'.
func (r Review) Label() string {
	label := fmt.Sprintf("Every answer  %6s marks", words.Number(r.Marks))
	if r.Sample > 0 {
		label = fmt.Sprintf("%-13s %6s marks, %s fewer", fmt.Sprintf("%d an account", r.Sample), words.Number(r.Marks), words.Number(r.MarksSaved))
	}
	switch {
	case r.Width == nil:
		return label
	case r.Sample == 0:
		return fmt.Sprintf("%s; interval %.0f points wide", label, math.Round(*r.Width))
	}
	return fmt.Sprintf("%s; interval %.1f wider", label, *r.WidthLost)
}

// ReviewLegend explains the reviews' labels.
var ReviewLegend = fmt.Sprintf("With a sample, a grader marks every answer, and the reviewers mark a secret few that correct it. "+
	"The widths assume a grader that is %.0f%% right.", 100*(1-MachineWrong))

func (e Estimate) reviewDocument() document.Document {
	if len(e.Reviews) < 2 {
		return nil
	}
	table := document.NewTable(">review_sample", ">Marks", ">Marks saved", ">Width", ">Width lost")
	tenths := func(points *float64) string {
		if points == nil {
			return "none"
		}
		return fmt.Sprintf("%.1f", *points)
	}
	for _, r := range e.Reviews {
		sample := "every cell"
		if r.Sample > 0 {
			sample = words.Number(r.Sample)
		}
		if r.Sample == e.Sample {
			sample = "plan: " + sample
		}
		table.Row(sample, words.Number(r.Marks), words.Number(r.MarksSaved), tenths(r.Width), tenths(r.WidthLost))
	}
	d := document.Document{document.Heading("Reviewing a sample"), table}
	d.Say(document.Faint, "%s A width is that of the 95%% interval of a score of 50%%, in points.", ReviewLegend)
	return d
}
